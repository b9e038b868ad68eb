/* The product of probes and a panel of dense points, a tile of registers at a time. */
#ifndef PX_LEARN_SVM_CPU_TILES_H
#define PX_LEARN_SVM_CPU_TILES_H

#include "compute/reals.h"
#include "learn/svm/cpu/loops.h"

/* Twelve sums leave registers enough for the operands. */
enum { ACROSS = PX_PANEL / LANES, TILE = 12 / ACROSS };
_Static_assert(PX_MOST_PROBES % TILE == 0, "the probes are whole tiles");

typedef reals panel_row[ACROSS];

static void pack(px_probes *probes)
{
    const px_points *points = probes->points;
    const size_t dimension = points->frame->dimension;
    for (size_t first = 0; first < probes->count; first += TILE) {
        const real *from[TILE];
        for (size_t i = 0; i < TILE; i++)
            from[i] = (const real *)points->panels +
                      px_point_offset(points, probes->picks[px_min(first + i, probes->count - 1)]);
        real *to = (real *)probes->packed + first * dimension;
        for (size_t k = 0; k < dimension; k++)
            UNROLL (i, TILE)
                to[k * TILE + i] = from[i][k * PX_PANEL];
    }
}

/* Memory to ask for, a little with each feature. It may lie beyond the points, which is harmless.
 */
typedef struct {
    uintptr_t address;
    size_t step;
} lookahead;

/* Dot products, or squared distances, of the first `height` probes of a tile. */
PX_INLINE void multiply_tile(const real *tile, const panel_row *panel, size_t dimension,
                             size_t height, bool distances, lookahead *ahead, panel_row *results)
{
    reals sums[TILE][ACROSS];
    UNROLL (i, height)
        UNROLL (v, ACROSS)
            sums[i][v] = (reals){0};
    for (size_t k = 0; k < dimension; k++, ahead->address += ahead->step) {
        __builtin_prefetch((const void *)ahead->address, 0, 2); // NOLINT(performance-no-int-to-ptr)
        UNROLL (i, height) {
            const reals a = splat(tile[k * TILE + i]);
            UNROLL (v, ACROSS) {
                const reals b = panel[k][v];
                sums[i][v] = distances ? multiply_add(a - b, a - b, sums[i][v])
                                       : multiply_add(a, b, sums[i][v]);
            }
        }
    }
    UNROLL (i, height)
        UNROLL (v, ACROSS)
            results[i][v] = sums[i][v];
}

/* `results` has a row for each of PX_MOST_PROBES. */
PX_INLINE void multiply_panel(const px_probes *probes, const px_points *points, size_t first,
                              bool distances, panel_row *results)
{
    enum { SHORT_TILE = (TILE + 1) / 2 };
    const size_t dimension = points->frame->dimension;
    const panel_row *panel = (const panel_row *)points->panels + first / PX_PANEL * dimension;
    /* The first tile would wait for a panel that memory cannot deliver so fast: so all fetch the
     * next. */
    lookahead ahead = {(uintptr_t)(panel + dimension),
                       px_divide_up(sizeof *panel, px_divide_up(probes->count, TILE))};
    for (size_t i = 0; i < probes->count; i += TILE) {
        const real *tile = (const real *)probes->packed + i * dimension;
        if (probes->count - i > SHORT_TILE)
            multiply_tile(tile, panel, dimension, TILE, distances, &ahead, results + i);
        else
            multiply_tile(tile, panel, dimension, SHORT_TILE, distances, &ahead, results + i);
    }
}

#endif
