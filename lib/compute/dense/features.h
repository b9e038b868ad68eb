/* Rows in their own units -> a sheet of features. */
#ifndef PX_COMPUTE_DENSE_FEATURES_H
#define PX_COMPUTE_DENSE_FEATURES_H

#include "compute/dense/floats.h"
#include "compute/values.h"

enum { CHUNK = 256 }; /* the columns that are converted before they are transposed */

typedef float half_floats __attribute__((vector_size(PX_VECTOR_BYTES / 2), may_alias));

/* Some columns of one example. Each array can be read up to a whole vector. */
typedef struct {
    const void *values;
    const double *gains, *shifts; /* or NULL */
    const double *offsets, *scales;
    size_t count;
    bool divides;
} excerpt;

PX_INLINE void convert(excerpt e, size_t size, half_floats *features)
{
    for (size_t at = 0; at < e.count; at += PX_VECTOR_WIDTH) {
        px_vector value = values_at(e.values, size, at);
        if (e.gains)
            value = value * doubles_at(e.gains, at) + doubles_at(e.shifts, at);
        value -= doubles_at(e.offsets, at);
        const px_vector scale = doubles_at(e.scales, at);
        *features++ =
            __builtin_convertvector(e.divides ? value / scale : value * scale, half_floats);
    }
}

/* Returns the columns' values: in place, or else in `spare`. */
PX_INLINE const void *find_values(const px_supply *supply, size_t row, px_stretch columns,
                                  double *spare)
{
    const size_t count = columns.end - columns.first, size = supply->value_size;
    const size_t padded = px_divide_up(count, PX_VECTOR_WIDTH) * PX_VECTOR_WIDTH;
    const size_t start = row * supply->columns + columns.first;
    if (!supply->starts && start + padded <= supply->rows * supply->columns)
        return (const char *)supply->values + start * size;

    memset(spare, 0, padded * size);
    if (!supply->starts)
        return memcpy(spare, (const char *)supply->values + start * size, count * size);
    size_t entry = supply->starts[row];
    const size_t end = supply->starts[row + 1];
    for (size_t above = end; entry < above;) {
        const size_t middle = entry + (above - entry) / 2;
        if (supply->indices[middle] < columns.first)
            entry = middle + 1;
        else
            above = middle;
    }
    for (; entry < end && supply->indices[entry] < columns.end; entry++)
        spare[supply->indices[entry] - columns.first] = ((const double *)supply->values)[entry];
    return spare;
}

PX_INLINE void convert_example(const px_stock *stock, size_t row, const uint32_t *variant,
                               px_stretch columns, half_floats *features)
{
    const px_supply *supply = &stock->supply;
    double values[CHUNK], gains[CHUNK], shifts[CHUNK];
    excerpt e = {.values = find_values(supply, row, columns, values),
                 .offsets = stock->offsets + columns.first,
                 .scales = stock->scales + columns.first,
                 .count = columns.end - columns.first,
                 .divides = stock->divides};
    if (variant && stock->gains) {
        e.gains = stock->gains + *variant * supply->columns + columns.first;
        e.shifts = stock->shifts + *variant * supply->columns + columns.first;
    } else if (variant) {
        const size_t last = (e.count - 1) / PX_VECTOR_WIDTH * PX_VECTOR_WIDTH;
        UNROLL (lane, PX_VECTOR_WIDTH)
            gains[last + lane] = shifts[last + lane] = 0;
        px_expand_variant(supply, *variant, columns, gains, shifts);
        e.gains = gains;
        e.shifts = shifts;
    }
    if (supply->value_size == 1)
        convert(e, 1, features);
    else if (supply->value_size == sizeof(float))
        convert(e, sizeof(float), features);
    else
        convert(e, sizeof(double), features);
}

/* Rows come in any order, so the processor cannot foresee them. */
PX_INLINE void prefetch_row(const px_supply *supply, size_t row, px_stretch columns)
{
    if (supply->starts)
        return;
    const size_t size = supply->value_size;
    const char *values = (const char *)supply->values + row * supply->columns * size;
    for (size_t at = columns.first * size; at < columns.end * size; at += PX_CACHE_LINE)
        __builtin_prefetch(values + at, 0, 2);
    __builtin_prefetch(values + columns.end * size - 1, 0, 2);
}

/* Writes `count` columns of LANES examples as rows of a panel. */
static void transpose_features(reals lines[LANES][CHUNK / LANES], size_t count, reals *rows)
{
    for (size_t column = 0; column < count; column += LANES) {
        reals square[LANES];
        UNROLL (i, LANES)
            square[i] = lines[i][column / LANES];
        transpose(square);
        UNROLL (i, LANES)
            if (column + i < count)
                rows[(column + i) * VECTORS] = square[i];
    }
}

/* The last example fills the rest of its panel. */
static void gather(const px_stock *stock, px_picks picks, const px_sheet *features,
                   px_stretch range)
{
    const px_supply *supply = &stock->supply;
    const uint32_t *rows = (const uint32_t *)picks.rows->host + picks.first;
    const uint32_t *variants = supply->variants ? px_host_of(picks.variants) : NULL;
    const size_t end = px_divide_up(range.end, PANEL) * PANEL;
    reals lines[LANES][CHUNK / LANES];
    for (size_t first = range.first; first < end; first += LANES) {
        for (size_t column = 0; column < supply->columns; column += CHUNK) {
            const px_stretch columns = {column, px_min(column + CHUNK, supply->columns)};
            for (size_t lane = 0; lane < LANES; lane++) {
                const size_t i = px_min(first + lane, range.end - 1);
                if (picks.first + i + LANES < picks.rows->count)
                    prefetch_row(supply, rows[i + LANES], columns);
                convert_example(stock, rows[i], variants ? &variants[picks.first + i] : NULL,
                                columns, (half_floats *)lines[lane]);
            }
            transpose_features(lines, columns.end - column,
                               panel_at(features, 0, first) + column * VECTORS);
        }
    }
}

#endif
