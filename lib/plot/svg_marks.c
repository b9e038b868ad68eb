#include "plot/svg_marks.h"

#include <math.h>
#include <stdlib.h>

/* In a panel of more dots than this, all but the smallest layers are merged on a grid. */
enum { MOST_CIRCLES = 2500, HANDFUL = 40, FEW_DOTS = 150, MANY_DOTS = 30000 };

static const double OUTLINE = 1.1, RING_GAP = 0.9;

void px_svg_content(px_text *svg, const char *text, size_t columns)
{
    px_span rest = px_span_of(text);
    const bool cut = px_text_width(rest) > columns;
    for (size_t used = 0; rest.length > 0;) {
        uint32_t c = 0;
        const px_span character = {rest.bytes, px_max(1, px_utf8_decode(rest, &c))};
        rest = px_span_after(rest, character.length);
        used += px_character_width(c);
        if (cut && used >= columns)
            break;
        if (c < ' ' || c == 0xfffe || c == 0xffff) /* XML has no way to write these */
            px_text_put(svg, " ");
        else if (c == '<' || c == '>' || c == '&')
            px_text_put(svg, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else
            px_text_add(svg, character);
    }
    px_text_put(svg, cut ? "\u2026" : "");
}

static double dot_radius(const px_layer *layer, size_t crowd)
{
    const size_t count = layer->style.ink == PX_INK_FRONT ? layer->count : crowd;
    const double radius = crowd <= HANDFUL     ? 4
                          : count <= FEW_DOTS  ? 3
                          : count <= 1500      ? 2.2
                          : count <= MANY_DOTS ? 1.6
                                               : 1.4;
    return layer->style.ink < PX_INK_PLAIN ? fmax(1.4, 0.85 * radius) : radius;
}

static double opacity(const px_style *style, size_t crowd)
{
    if (style->shape == PX_SEGMENTS)
        return (style->ink == PX_INK_FRONT ? 1.5 : 1) * (crowd <= 200    ? 0.6
                                                         : crowd <= 2000 ? 0.35
                                                                         : 0.15);
    return style->ink == PX_INK_DOMINATED && crowd > FEW_DOTS ? 0.7 : 1;
}

static void draw_circles(px_text *svg, const px_layer *layer, const px_rectangle *box,
                         double radius, px_colour colour, size_t crowd)
{
    px_text_format(svg, "<g fill=\"#%06x\" fill-opacity=\"%g\">\n", colour,
                   opacity(&layer->style, crowd));
    for (const px_plot_point *p = layer->points; p < layer->points + layer->count; p++)
        px_text_format(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n",
                       px_rectangle_x(box, p->x), px_rectangle_y(box, p->y), radius);
    px_text_put(svg, "</g>\n");
}

/* Each run of occupied cells is one stroke with round ends; a run of one is a dot. */
static void draw_runs(px_text *svg, const bool *row, size_t columns, size_t y)
{
    size_t pen = PX_NONE;
    for (size_t start = 0, end; start < columns; start = end + 1) {
        for (end = start; end < columns && row[end];)
            end++;
        if (end == start)
            continue;
        if (pen == PX_NONE)
            px_text_format(svg, "\nM%zu %zuh%zu", start, y, end - start - 1);
        else
            px_text_format(svg, "m%zu 0h%zu", start - pen, end - start - 1);
        pen = end - 1;
    }
}

static void draw_merged_dots(px_text *svg, const px_layer *layer, const px_rectangle *box,
                             double radius, px_colour colour, size_t crowd)
{
    const double cell = crowd > MANY_DOTS && layer->style.ink != PX_INK_FRONT ? 2 : 1;
    const size_t columns = (size_t)(box->width / cell) + 2, rows = (size_t)(box->height / cell) + 2;
    bool *occupied = calloc(rows, columns);
    if (!occupied) {
        svg->failed = true;
        return;
    }
    for (const px_plot_point *p = layer->points; p < layer->points + layer->count; p++)
        occupied[(size_t)lround((1 - p->y) * box->height / cell) * columns +
                 (size_t)lround(p->x * box->width / cell)] = true;

    px_text_format(svg,
                   "<path transform=\"translate(%.1f %.1f) scale(%g)\" fill=\"none\" "
                   "stroke=\"#%06x\" stroke-opacity=\"%g\" stroke-width=\"%.2f\" "
                   "stroke-linecap=\"round\" d=\"",
                   box->left, box->top, cell, colour, opacity(&layer->style, crowd),
                   2 * radius / cell);
    for (size_t y = 0; y < rows; y++)
        draw_runs(svg, occupied + y * columns, columns, y);
    px_text_put(svg, "\"/>\n");
    free(occupied);
}

static void draw_path(px_text *svg, const px_layer *layer, const px_rectangle *box, double width,
                      px_colour colour)
{
    px_text_format(svg,
                   "<polyline fill=\"none\" stroke=\"#%06x\" stroke-width=\"%.1f\" "
                   "stroke-linejoin=\"round\" points=\"",
                   colour, width);
    for (size_t i = 0; i < layer->count; i++)
        px_text_format(svg, "%c%.1f,%.1f", i % 8 == 0 ? '\n' : ' ',
                       px_rectangle_x(box, layer->points[i].x),
                       px_rectangle_y(box, layer->points[i].y));
    px_text_put(svg, "\"/>\n");
}

/* Separate elements, so that they darken where they cross. */
static void draw_segments(px_text *svg, const px_layer *layer, const px_rectangle *box,
                          double width, px_colour colour, size_t crowd)
{
    px_text_format(
        svg, "<g fill=\"none\" stroke=\"#%06x\" stroke-width=\"%.1f\" stroke-opacity=\"%g\">\n",
        colour, width, opacity(&layer->style, crowd));
    for (const px_plot_point *p = layer->points; p + 1 < layer->points + layer->count; p += 2)
        px_text_format(svg, "<path d=\"M%.0f %.1fL%.0f %.1f\"/>\n", px_rectangle_x(box, p[0].x),
                       px_rectangle_y(box, p[0].y), px_rectangle_x(box, p[1].x),
                       px_rectangle_y(box, p[1].y));
    px_text_put(svg, "</g>\n");
}

static void draw_in(px_text *svg, const px_layer *layer, const px_rectangle *box, size_t crowd,
                    px_colour colour, double extra)
{
    const double radius = dot_radius(layer, crowd) + extra;
    if (layer->style.shape == PX_PATH)
        draw_path(svg, layer, box, 1.8, colour);
    else if (layer->style.shape == PX_SEGMENTS)
        draw_segments(svg, layer, box, 1.1 + 1.5 * extra, colour, crowd);
    else if (crowd <= MOST_CIRCLES || layer->count <= FEW_DOTS)
        draw_circles(svg, layer, box, radius, colour, crowd);
    else
        draw_merged_dots(svg, layer, box, radius, colour, crowd);
}

void px_svg_layer(px_text *svg, const px_layer *layer, const px_rectangle *box, size_t crowd)
{
    if (layer->style.outlined && layer->style.shape == PX_DOTS) {
        /* A ring that touched its dot would blend with it into another colour. */
        draw_in(svg, layer, box, crowd, PX_FRONT_COLOUR, RING_GAP + OUTLINE);
        draw_in(svg, layer, box, crowd, 0xffffff, RING_GAP);
    } else if (layer->style.outlined) {
        draw_in(svg, layer, box, crowd, PX_FRONT_COLOUR, OUTLINE);
    }
    draw_in(svg, layer, box, crowd, layer->style.colour, 0);
}
