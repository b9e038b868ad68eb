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

enum { LINE = 64 / sizeof(float), SLAB_DEPTH = 64 };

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

/* Meanwhile it fetches a stretch of the slab's weights, which are those of the next slab. */
static void forward_panel(const slab *s, px_stretch coming, const reals *inputs, reals *outputs)
{
    const size_t tiles = px_divide_up(s->units, MOST_ROWS);
    const size_t helping =
        coming.end > coming.first ? px_divide_up(coming.end - coming.first, tiles) : 0;
    for (size_t unit = 0, rows; unit < s->units; unit += rows) {
        for (size_t end = px_min(coming.first + helping, coming.end); coming.first < end;
             coming.first += LINE)
            __builtin_prefetch(s->weights + coming.first, 0, 2);
        rows = next_rows(s->units - unit);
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
    const size_t panels = px_divide_up(range.end - range.first, PANEL);
    for (size_t n = 0; n < layer.networks; n++) {
        const float *weights = (const float *)layer.weights->host + layer.start + n * layer.stride;
        for (size_t input = 0, end; input < fan_in; input = end) {
            end = fan_in - input < 2 * SLAB_DEPTH ? fan_in : input + SLAB_DEPTH;
            const slab s = {.weights = weights + input * units,
                            .biases = input == 0 ? weights + fan_in * units : NULL,
                            .depth = end - input,
                            .units = units,
                            .least = end == fan_in && curve == PX_CURVE_RELU ? 0 : -INFINITY};
            const size_t share = end < fan_in ? SLAB_DEPTH * units / panels : 0;
            for (size_t i = 0; i < panels; i++) {
                const size_t example = range.first + i * PANEL;
                const size_t coming = s.depth * units + i * share;
                reals *sums = panel_at(outputs, n, example);
                forward_panel(&s, (px_stretch){coming, coming + share},
                              panel_at(inputs, inputs->networks > 1 ? n : 0, example) +
                                  input * VECTORS,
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

/* The weights from some inputs to a panel's width of units, and their moments. */
typedef struct {
    float *weights, *means, *squares;
    size_t pitch, width;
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
            const reals step = over_root(means[r][v], squares[r][v], splat(adam.epsilon));
            store_some(p.means + at, means[r][v], count);
            store_some(p.squares + at, squares[r][v], count);
            derivatives[r][v] =
                multiply_add(splat(-adam.rate), step, load_some(p.weights + at, count));
            store_some(p.weights + at, derivatives[r][v], count);
        }
}

static void descend(px_wiring layer, const px_adam *adam, const px_sheet *inputs,
                    const px_sheet *deltas, px_stretch range)
{
    const size_t fan_in = inputs->units, units = deltas->units;
    for (size_t unit = 0; unit < units; unit += PANEL) {
        const reals *block = transposed_at(deltas, unit);
        for (size_t row = range.first, rows; row < range.end; row += rows) {
            const size_t at = layer.start + row * units + unit;
            const patch p = {(float *)layer.weights->host + at, (float *)adam->means->host + at,
                             (float *)adam->squares->host + at, units, px_min(PANEL, units - unit)};
            const float *values = (const float *)inputs->memory + row * PANEL;
            tile derivatives;
            rows = next_rows(range.end - row);
            if (p.width > LANES)
                WITH_CONSTANT_ROWS(rows, derive_tile, VECTORS, &p, values, fan_in, block,
                                   adam->examples, derivatives)
            else
                WITH_CONSTANT_ROWS(rows, derive_tile, 1, &p, values, fan_in, block, adam->examples,
                                   derivatives)
            if (p.width == PANEL)
                step_patch(p, PANEL, rows, fan_in - row, *adam, derivatives);
            else
                step_patch(p, p.width, rows, fan_in - row, *adam, derivatives);
        }
    }
}

#endif
