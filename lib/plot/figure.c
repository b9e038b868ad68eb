#include "plot/figure.h"

#include <stdlib.h>

enum { PATH_COLUMNS = 1000 };

/* Samples of Smith and van der Walt's viridis, which reads in grey and to the colour-blind. */
px_colour px_ramp_colour(size_t step)
{
    static const px_colour ramp[PX_RAMP_STEPS] = {0x440154, 0x482173, 0x433e85, 0x38588c,
                                                  0x2d708e, 0x25858e, 0x1e9b8a, 0x2ab07f,
                                                  0x52c569, 0x86d549, 0xc2df23, 0xfde725};
    return ramp[step];
}

px_colour px_palette_colour(size_t series)
{
    static const px_colour palette[PX_PALETTE_SIZE] = {
        0x1f77b4, 0xe69f00, 0x009e73, 0x7b4fb0, 0x56b4e9, 0x8c564b, 0xcc79a7,
        0x333333, 0xa3a920, 0x17becf, 0x1b2f7a, 0xf0cf65, 0x115c3a, 0xb9a0e0,
        0x9cc9c2, 0xc49c74, 0x7a1f5c, 0x8a8a8a, 0x8fd14f, 0x4d6a80};
    return palette[series % PX_PALETTE_SIZE];
}

/* Keeps the first, lowest, highest and last point of each narrow column: the same picture. */
static size_t thin_path(px_plot_point *points, size_t count)
{
    size_t kept = 0;
    for (size_t start = 0, end; start < count; start = end) {
        const int column = (int)(points[start].x * PATH_COLUMNS);
        size_t lowest = start, highest = start;
        for (end = start; end < count && (int)(points[end].x * PATH_COLUMNS) == column; end++) {
            lowest = points[end].y < points[lowest].y ? end : lowest;
            highest = points[end].y > points[highest].y ? end : highest;
        }
        const size_t chosen[] = {start, px_min(lowest, highest), px_max(lowest, highest), end - 1};
        for (size_t i = 0; i < PX_LENGTH(chosen); i++)
            if (i == 0 || chosen[i] != chosen[i - 1])
                points[kept++] = points[chosen[i]];
    }
    return kept;
}

bool px_panel_add(px_panel *panel, px_style style, px_plot_point *points, size_t count,
                  px_error *error)
{
    if (!PX_RESERVE(panel->layers, panel->capacity, panel->layer_count + 1))
        return px_fail_memory(error);
    if (style.shape == PX_PATH && count > PATH_COLUMNS)
        count = thin_path(points, count);
    panel->layers[panel->layer_count++] = (px_layer){style, points, count};
    return true;
}

void px_figure_free(px_figure *figure)
{
    for (size_t i = 0; i < figure->panel_count; i++)
        free(figure->panels[i].layers);
    px_names_free(&figure->categories);
    px_arena_free(&figure->arena);
    *figure = (px_figure){0};
}
