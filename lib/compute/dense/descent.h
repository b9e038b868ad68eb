/* The derivatives of a layer's weights, which Adam uses at once: only ranks store them. */
#ifndef PX_COMPUTE_DENSE_DESCENT_H
#define PX_COMPUTE_DENSE_DESCENT_H

#include "compute/dense/curves.h"
#include "compute/dense/tiles.h"

/* The weights from some inputs to a panel's width of units, and their moments. */
typedef struct {
    float *weights, *means, *squares;
    size_t pitch;
} patch;

PX_INLINE void prefetch_patch_row(const patch *p, size_t row)
{
    for (size_t at = row * p->pitch; at < row * p->pitch + PANEL; at += LINE) {
        __builtin_prefetch(p->weights + at, 1);
        __builtin_prefetch(p->means + at, 1);
        __builtin_prefetch(p->squares + at, 1);
    }
}

/* The patch's derivatives. Meanwhile it is fetched, a little at a time. */
PX_INLINE void derive_tile(size_t rows, size_t vectors, const patch *p, const float *inputs,
                           size_t fan_in, const reals *deltas, size_t examples, tile derivatives)
{
    tile sums = {0};
    for (size_t example = 0, row = 0; example < examples; example += LANES, row++) {
        const size_t lane = example % PANEL;
        if (row < rows)
            prefetch_patch_row(p, row);
        accumulate(rows, vectors, sums, inputs + (example - lane) * (fan_in + 1) + lane, PANEL, 1,
                   deltas + example * VECTORS, px_min(LANES, examples - example));
    }
    UNROLL (r, rows)
        UNROLL (v, vectors)
            derivatives[r][v] = sums[r][v];
}

PX_INLINE void derive_patch(size_t rows, size_t width, const patch *p, const float *inputs,
                            size_t fan_in, const reals *deltas, size_t examples, tile derivatives)
{
    if (width > LANES)
        WITH_CONSTANT_ROWS(rows, derive_tile, VECTORS, p, inputs, fan_in, deltas, examples,
                           derivatives)
    else
        WITH_CONSTANT_ROWS(rows, derive_tile, 1, p, inputs, fan_in, deltas, examples, derivatives)
}

/* The first `decaying` rows are no biases. Two short loops overlap better than a long one. */
PX_INLINE void step_patch(patch p, size_t width, size_t rows, size_t decaying, px_adam adam,
                          tile derivatives)
{
    tile means, squares;
    for (size_t r = 0; r < rows; r++) {
        const reals decay = splat(r < decaying ? adam.decay : 0);
        for (size_t v = 0; v < VECTORS && v * LANES < width; v++) {
            const size_t at = r * p.pitch + v * LANES, count = width - v * LANES;
            const reals g =
                multiply_add(decay, load_some(p.weights + at, count), derivatives[r][v]);
            const reals mean = load_some(p.means + at, count);
            const reals square = load_some(p.squares + at, count);
            means[r][v] = multiply_add(splat((float)(1 - PX_ADAM_MEAN)), g - mean, mean);
            squares[r][v] = multiply_add(splat((float)(1 - PX_ADAM_SQUARE)),
                                         multiply_add(g, g, -square), square);
        }
    }
    for (size_t r = 0; r < rows; r++)
        for (size_t v = 0; v < VECTORS && v * LANES < width; v++) {
            const size_t at = r * p.pitch + v * LANES, count = width - v * LANES;
            const reals weight = load_some(p.weights + at, count);
            const reals step = over_root(means[r][v], squares[r][v], splat(adam.epsilon));
            store_some(p.means + at, means[r][v], count);
            store_some(p.squares + at, squares[r][v], count);
            store_some(p.weights + at, multiply_add(splat(-adam.rate), step, weight), count);
        }
}

static void descend(px_wiring layer, const px_adam *adam, const px_sheet *inputs,
                    const px_sheet *deltas, px_stretch range)
{
    const size_t fan_in = inputs->units, units = deltas->units;
    for (size_t unit = 0; unit < units; unit += PANEL) {
        const size_t width = px_min(PANEL, units - unit);
        const reals *block = transposed_at(deltas, unit);
        for (size_t row = range.first, rows; row < range.end; row += rows) {
            const size_t at = layer.start + row * units + unit;
            const patch p = {(float *)layer.weights->host + at, (float *)adam->means->host + at,
                             (float *)adam->squares->host + at, units};
            const float *values = (const float *)inputs->memory + row * PANEL;
            tile derivatives;
            rows = next_rows(range.end - row);
            derive_patch(rows, width, &p, values, fan_in, block, adam->examples, derivatives);
            if (width == PANEL)
                step_patch(p, PANEL, rows, fan_in - row, *adam, derivatives);
            else
                step_patch(p, width, rows, fan_in - row, *adam, derivatives);
        }
    }
}

static void derive(px_wiring layer, size_t examples, const px_sheet *inputs, const px_sheet *deltas,
                   px_stretch range)
{
    const size_t fan_in = inputs->units, units = deltas->units;
    for (size_t unit = 0; unit < units; unit += PANEL) {
        const size_t width = px_min(PANEL, units - unit);
        const reals *block = transposed_at(deltas, unit);
        for (size_t row = range.first, rows; row < range.end; row += rows) {
            float *place = (float *)layer.weights->host + layer.start + row * units + unit;
            const patch wanted = {place, place, place, units};
            const float *values = (const float *)inputs->memory + row * PANEL;
            tile derivatives;
            rows = next_rows(range.end - row);
            derive_patch(rows, width, &wanted, values, fan_in, block, examples, derivatives);
            for (size_t r = 0; r < rows; r++)
                for (size_t v = 0; v < VECTORS && v * LANES < width; v++)
                    store_some(place + r * units + v * LANES, derivatives[r][v], width - v * LANES);
        }
    }
}

PX_INLINE void adjust_row(patch p, size_t width, px_adam adam, const float *given)
{
    tile derivatives;
    for (size_t v = 0; v < VECTORS && v * LANES < width; v++)
        derivatives[0][v] = load_some(given + v * LANES, width - v * LANES);
    step_patch(p, width, 1, 1, adam, derivatives);
}

static void adjust(const px_mirror *weights, const px_adam *adam, px_wiring derivatives,
                   px_stretch range)
{
    const float *given = (const float *)derivatives.weights->host + derivatives.start;
    for (size_t at = range.first; at < range.end; at += PANEL) {
        const patch p = {(float *)weights->host + at, (float *)adam->means->host + at,
                         (float *)adam->squares->host + at, PANEL};
        if (range.end - at >= PANEL)
            adjust_row(p, PANEL, *adam, given + at);
        else
            adjust_row(p, range.end - at, *adam, given + at);
    }
}

#endif
