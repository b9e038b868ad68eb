#include "compute/nearest/sketch.h"

#include "base/threads.h"
#include "compute/nearest/directions.h"

enum { VALUES_PER_THREAD = 1 << 14 };

bool px_sketcher_make(px_sketcher *sketcher, const px_space *space, size_t queries, px_arena *arena,
                      px_error *error)
{
    const size_t columns = space->rows.columns;
    PX_AUTO(px_arena) scratch = {0};
    px_directions found = {0};
    *sketcher = (px_sketcher){.space = space, .width = columns, .stretch = 1, .blur = 0x1p-23};
    if (!px_find_directions(&found, space, queries, &scratch, error))
        return false;
    if (found.count == 0)
        return true;

    sketcher->directions =
        PX_NEW(arena, float, px_divide_up(found.count, PX_PANEL) * PX_PANEL * columns);
    if (!px_arena_check(arena, error))
        return false;
    for (size_t i = 0; i < found.count; i++)
        for (size_t j = 0; j < columns; j++)
            sketcher->directions[px_panel_index(columns, i, j)] = found.values[i * columns + j];
    sketcher->width = found.count;
    sketcher->stretch = found.stretch;
    sketcher->blur = found.stretch * px_projection_blur(found.count, columns);
    return true;
}

static void project(const px_sketcher *sketcher, const float *centred, size_t count,
                    float *sketches, size_t stride)
{
    const px_space *space = sketcher->space;
    const size_t columns = space->rows.columns;
    _Alignas(64) float products[PX_TILE * PX_PANEL];
    for (size_t first = 0; first < sketcher->width; first += PX_PANEL) {
        space->loops->multiply(centred, count, columns, sketcher->directions + first * columns,
                               columns, products);
        for (size_t i = 0; i < count; i++)
            memcpy(sketches + i * stride + first, products + i * PX_PANEL,
                   px_min(PX_PANEL, sketcher->width - first) * sizeof *products);
    }
}

typedef struct {
    const px_sketcher *sketcher;
    const px_raw_rows *rows;
    const uint32_t *list;
    const px_sketches *sketches;
} order;

static void sketch_tile(const order *o, size_t first, size_t count, double *point, float *room)
{
    const px_space *space = o->sketcher->space;
    const px_sketches *to = o->sketches;
    const size_t columns = space->rows.columns;
    for (size_t i = 0, at = first; i < count; i++, at++) {
        float *centred =
            o->sketcher->directions ? room + i * columns : to->values + at * to->stride;
        const double length = px_space_place(space, o->rows, o->list ? o->list[at] : at, point);
        space->loops->centre(point, space->centre, space->gains, columns, centred);
        if (to->lengths)
            to->lengths[at] = length;
        if (to->radii)
            to->radii[at] = sqrt(space->loops->dot(centred, centred, columns) *
                                 (1 + (double)(columns + 2) * 0x1p-22));
    }
    if (o->sketcher->directions)
        project(o->sketcher, room, count, to->values + first * to->stride, to->stride);
}

bool px_sketch(const px_sketcher *sketcher, const px_raw_rows *rows, const uint32_t *list,
               size_t count, const px_sketches *sketches, px_error *error)
{
    enum { APART = 16 }; /* values, so that threads share no cache line */
    const size_t columns = sketcher->space->rows.columns, room = columns + APART;
    const size_t parts = px_part_count(count * columns, VALUES_PER_THREAD);
    const order o = {sketcher, rows, list, sketches};
    PX_AUTO(px_arena) scratch = {0};
    double *points = PX_NEW(&scratch, double, (parts * room));
    float *tiles = PX_NEW(&scratch, float, (parts * PX_TILE * room));
    if (!px_arena_check(&scratch, error))
        return false;
#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t end = px_part_start(count, parts, part + 1);
        for (size_t first = px_part_start(count, parts, part); first < end; first += PX_TILE)
            sketch_tile(&o, first, px_min(PX_TILE, end - first), points + part * room,
                        tiles + part * PX_TILE * room);
    }
    return true;
}
