/* Values forward through a layer, and deltas back. */
#ifndef PX_COMPUTE_DENSE_LAYERS_H
#define PX_COMPUTE_DENSE_LAYERS_H

#include "compute/dense/curves.h"
#include "compute/dense/tiles.h"

enum { SLAB_DEPTH = 64 };

/* Some of a layer's inputs, and their weights. */
typedef struct {
    const float *weights;
    const float *biases; /* NULL if the outputs hold the sums of earlier inputs */
    size_t depth, units;
    float least; /* of an output */
} slab;

PX_INLINE void forward_tile(size_t rows, const slab *s, size_t unit, const reals *inputs,
                            reals *outputs)
{
    tile sums;
    if (s->biases)
        UNROLL (r, rows)
            UNROLL (v, VECTORS)
                sums[r][v] = splat(s->biases[unit + r]);
    else
        UNROLL (r, rows)
            UNROLL (v, VECTORS)
                sums[r][v] = outputs[r * VECTORS + v];
    accumulate(rows, VECTORS, sums, s->weights + unit, 1, s->units, inputs, s->depth);
    const reals least = splat(s->least);
    UNROLL (r, rows)
        UNROLL (v, VECTORS)
            outputs[r * VECTORS + v] = greater(least, sums[r][v]);
}

/* Meanwhile it fetches the next slab's weights, if they are given. */
static void forward_panel(const slab *s, const float *next, const reals *inputs, reals *outputs)
{
    for (size_t unit = 0, rows; unit < s->units; unit += rows) {
        rows = next_rows(s->units - unit);
        for (size_t at = 0; next && at < rows * SLAB_DEPTH; at += LINE)
            __builtin_prefetch(next + unit * SLAB_DEPTH + at, 0, 2);
        WITH_CONSTANT_ROWS(rows, forward_tile, s, unit, inputs, outputs + unit * VECTORS)
    }
}

static void bend(px_curve curve, reals *values, size_t count)
{
    if (curve == PX_CURVE_TANH)
        for (size_t i = 0; i < count; i++)
            values[i] = hyperbolic_tangent(values[i]);
    if (curve == PX_CURVE_LOGISTIC)
        for (size_t i = 0; i < count; i++)
            values[i] = logistic(values[i]);
}

/* One slab serves all the examples while it is in the cache. Sums keep the order of the inputs. */
static void forward(px_wiring layer, px_curve curve, const px_sheet *inputs,
                    const px_sheet *outputs, px_stretch range)
{
    const size_t fan_in = inputs->units, units = outputs->units;
    for (size_t n = 0; n < layer.networks; n++) {
        const float *weights = (const float *)layer.weights->host + layer.start + n * layer.stride;
        for (size_t input = 0, end; input < fan_in; input = end) {
            end = fan_in - input < 2 * SLAB_DEPTH ? fan_in : input + SLAB_DEPTH;
            const slab s = {.weights = weights + input * units,
                            .biases = input == 0 ? weights + fan_in * units : NULL,
                            .depth = end - input,
                            .units = units,
                            .least = end == fan_in && curve == PX_CURVE_RELU ? 0 : -INFINITY};
            for (size_t example = range.first; example < range.end; example += PANEL) {
                const bool fetches = example == range.first && end < fan_in;
                const reals *values = panel_at(inputs, inputs->networks > 1 ? n : 0, example);
                reals *sums = panel_at(outputs, n, example);
                forward_panel(&s, fetches ? weights + end * units : NULL, values + input * VECTORS,
                              sums);
                if (end == fan_in)
                    bend(curve, sums, units * VECTORS);
            }
        }
    }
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

#endif
