/* The three matrix products of a layer, each fused with what follows it. */
#ifndef PX_COMPUTE_DENSE_LAYERS_H
#define PX_COMPUTE_DENSE_LAYERS_H

#include "compute/dense/curves.h"

/*
 * A tile is the part of a product that is summed in registers: up to MOST_ROWS rows of VECTORS.
 * WITH_CONSTANT_ROWS() has a function compiled for each number of rows, its first argument.
 */
#define ROWS_CASE(rows, function, ...) \
    case rows:                         \
        function(rows, __VA_ARGS__);   \
        break;
#define UP_TO_6_ROWS(...)     \
    ROWS_CASE(1, __VA_ARGS__) \
    ROWS_CASE(2, __VA_ARGS__) \
    ROWS_CASE(3, __VA_ARGS__) \
    ROWS_CASE(4, __VA_ARGS__) \
    ROWS_CASE(5, __VA_ARGS__) \
    ROWS_CASE(6, __VA_ARGS__)
#ifdef PX_FOR_AVX512
enum { MOST_ROWS = 8 };
#define WITH_CONSTANT_ROWS(rows, ...) \
    switch (rows) {                   \
        UP_TO_6_ROWS(__VA_ARGS__)     \
        ROWS_CASE(7, __VA_ARGS__)     \
        ROWS_CASE(8, __VA_ARGS__)     \
    }
#else
enum { MOST_ROWS = 6 };
#define WITH_CONSTANT_ROWS(rows, ...) \
    switch (rows) {                   \
        UP_TO_6_ROWS(__VA_ARGS__)     \
    }
#endif

typedef reals tile[MOST_ROWS][VECTORS];

/* The last two tiles share what is left, since a low one would wait for its own sums. */
PX_INLINE size_t next_rows(size_t left)
{
    return left <= MOST_ROWS ? left : left < 2 * MOST_ROWS ? left / 2 : MOST_ROWS;
}

/* sums[r][v] += a[r * down + k * along] * b[k * VECTORS + v], for each k below `depth` in turn. */
PX_INLINE void accumulate(size_t rows, size_t vectors, tile sums, const float *a, size_t down,
                          size_t along, const reals *b, size_t depth)
{
    for (size_t k = 0; k < depth; k++, a += along, b += VECTORS)
        UNROLL (r, rows)
            UNROLL (v, vectors)
                sums[r][v] = multiply_add(splat(a[r * down]), b[v], sums[r][v]);
}

PX_INLINE void forward_tile(size_t rows, const float *weights, size_t fan_in, size_t units,
                            const reals *inputs, bool rectifies, reals *outputs)
{
    tile sums;
    UNROLL (r, rows)
        UNROLL (v, VECTORS)
            sums[r][v] = splat(weights[fan_in * units + r]);
    accumulate(rows, VECTORS, sums, weights, 1, units, inputs, fan_in);
    const reals least = splat(rectifies ? 0 : -INFINITY);
    UNROLL (r, rows)
        UNROLL (v, VECTORS)
            outputs[r * VECTORS + v] = greater(least, sums[r][v]);
}

static void forward_panel(const float *weights, size_t fan_in, size_t units, px_curve curve,
                          const reals *inputs, reals *outputs)
{
    for (size_t unit = 0, rows; unit < units; unit += rows) {
        rows = next_rows(units - unit);
        WITH_CONSTANT_ROWS(rows, forward_tile, weights + unit, fan_in, units, inputs,
                           curve == PX_CURVE_RELU, outputs + unit * VECTORS)
    }
    if (curve == PX_CURVE_TANH)
        for (size_t i = 0; i < units * VECTORS; i++)
            outputs[i] = hyperbolic_tangent(outputs[i]);
    if (curve == PX_CURVE_LOGISTIC)
        for (size_t i = 0; i < units * VECTORS; i++)
            outputs[i] = logistic(outputs[i]);
}

static void forward(px_wiring layer, px_curve curve, const px_sheet *inputs,
                    const px_sheet *outputs, px_stretch range)
{
    const float *weights = (const float *)layer.weights->host + layer.start;
    for (size_t n = 0; n < layer.networks; n++)
        for (size_t example = range.first; example < range.end; example += PANEL)
            forward_panel(weights + n * layer.stride, inputs->units, outputs->units, curve,
                          panel_at(inputs, inputs->networks > 1 ? n : 0, example),
                          panel_at(outputs, n, example));
}

PX_INLINE void backward_tile(size_t rows, const float *weights, size_t units, const reals *deltas,
                             reals *earlier)
{
    tile sums = {0};
    accumulate(rows, VECTORS, sums, weights, units, 1, deltas, units);
    UNROLL (r, rows)
        UNROLL (v, VECTORS)
            earlier[r * VECTORS + v] = sums[r][v];
}

static void backward(px_wiring layer, px_curve curve, const px_sheet *inputs,
                     const px_sheet *deltas, const px_sheet *earlier, px_stretch range)
{
    const float *weights = (const float *)layer.weights->host + layer.start;
    const size_t fan_in = inputs->units, units = deltas->units;
    for (size_t example = range.first; example < range.end; example += PANEL) {
        const reals *values = panel_at(inputs, 0, example), *later = panel_at(deltas, 0, example);
        reals *results = panel_at(earlier, 0, example);
        for (size_t input = 0, rows; input < fan_in; input += rows) {
            rows = next_rows(fan_in - input);
            WITH_CONSTANT_ROWS(rows, backward_tile, weights + input * units, units, later,
                               results + input * VECTORS)
        }
        for (size_t i = 0; i < fan_in * VECTORS; i++)
            results[i] *= slope(curve, values[i]);
        transpose_deltas(earlier, example);
    }
}

/* The derivatives of the weights from some inputs to a panel's width of units. */
PX_INLINE void derive_tile(size_t rows, size_t vectors, const float *inputs, size_t fan_in,
                           const reals *deltas, size_t examples, tile derivatives)
{
    tile sums = {0};
    for (size_t example = 0; example < examples; example += PANEL)
        accumulate(rows, vectors, sums, inputs + example * (fan_in + 1), PANEL, 1,
                   deltas + example * VECTORS, px_min(PANEL, examples - example));
    UNROLL (r, rows)
        UNROLL (v, vectors)
            derivatives[r][v] = sums[r][v];
}

/* A layer's part of the arrays that Adam changes. */
typedef struct {
    float *weights, *means, *squares;
    float rate, epsilon;
} stepper;

PX_INLINE void step(stepper s, size_t at, size_t count, reals derivative, float decay)
{
    const reals weight = load_some(s.weights + at, count);
    reals mean = load_some(s.means + at, count), square = load_some(s.squares + at, count);
    derivative = multiply_add(splat(decay), weight, derivative);
    mean = multiply_add(splat((float)(1 - PX_ADAM_MEAN)), derivative - mean, mean);
    square = multiply_add(splat((float)(1 - PX_ADAM_SQUARE)),
                          multiply_add(derivative, derivative, -square), square);
    store_some(s.means + at, mean, count);
    store_some(s.squares + at, square, count);
    store_some(s.weights + at, weight - over_root(s.rate * mean, square, splat(s.epsilon)), count);
}

static void descend(px_wiring layer, const px_adam *adam, const px_sheet *inputs,
                    const px_sheet *deltas, px_stretch range)
{
    const size_t fan_in = inputs->units, units = deltas->units;
    const stepper s = {(float *)layer.weights->host + layer.start,
                       (float *)adam->means->host + layer.start,
                       (float *)adam->squares->host + layer.start, adam->rate, adam->epsilon};
    for (size_t unit = 0; unit < units; unit += PANEL) {
        const size_t width = px_min(PANEL, units - unit);
        const reals *block = transposed_at(deltas, unit);
        for (size_t row = range.first, rows; row < range.end; row += rows) {
            const float *values = (const float *)inputs->memory + row * PANEL;
            tile derivatives;
            rows = next_rows(range.end - row);
            if (width > LANES)
                WITH_CONSTANT_ROWS(rows, derive_tile, VECTORS, values, fan_in, block,
                                   adam->examples, derivatives)
            else
                WITH_CONSTANT_ROWS(rows, derive_tile, 1, values, fan_in, block, adam->examples,
                                   derivatives)
            for (size_t r = 0; r < rows; r++)
                for (size_t lane = 0; lane < width; lane += LANES)
                    step(s, (row + r) * units + unit + lane, width - lane,
                         derivatives[r][lane / LANES], row + r < fan_in ? adam->decay : 0);
        }
    }
}

#endif
