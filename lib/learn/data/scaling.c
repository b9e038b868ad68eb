#include "learn/data/scaling.h"

#include "base/memory.h"
#include "base/threads.h"
#include "cluster/collective.h"

#include <stdlib.h>
#include <string.h>

/* Threads take strips of whole columns, so the order of each sum is that of the rows. */
enum { STRIP = 1024, NARROWEST_STRIP = 64, VALUES_PER_THREAD = 1 << 19 };

/*
 * An array for each, by column. Sums are of (value - origin) * unit, where the unit is a power of
 * two that brings the column's range near 1: so they neither overflow nor vanish.
 */
typedef struct {
    double *lows, *highs;
    double *origins, *units;
    double *sums, *squares;
    uint64_t *byte_sums; /* of all values as they are, and then of their squares */
} moments;

typedef enum { EXTREMES, SUMS } stage;

PX_INLINE void take(const moments *m, stage pass, size_t column, double value, double times)
{
    if (pass == EXTREMES) {
        m->lows[column] = value < m->lows[column] ? value : m->lows[column];
        m->highs[column] = value > m->highs[column] ? value : m->highs[column];
    } else {
        const double gap = (value - m->origins[column]) * m->units[column];
        m->sums[column] += times * gap;
        m->squares[column] += times * gap * gap;
    }
}

PX_INLINE void sweep_strip(moments m, stage pass, const px_data *data, px_storage storage,
                           size_t first, size_t end)
{
    const void *values = data->values;
    for (size_t row = 0, start = 0; row < data->rows; row++, start += data->columns)
#pragma omp simd
        for (size_t j = first; j < end; j++)
            take(&m, pass, j, px_load(values, storage, start + j), 1);
}

static void find_byte_extremes(const moments *m, const px_data *data, size_t first, size_t count)
{
    uint8_t lows[STRIP], highs[STRIP] = {0};
    memset(lows, UINT8_MAX, sizeof lows);
    for (size_t row = 0; row < data->rows; row++) {
        const uint8_t *values = (const uint8_t *)data->values + row * data->columns + first;
#pragma omp simd
        for (size_t j = 0; j < count; j++) {
            const uint8_t value = values[j], low = lows[j], high = highs[j];
            lows[j] = value < low ? value : low;
            highs[j] = value > high ? value : high;
        }
    }
    for (size_t j = 0; j < count; j++) {
        m->lows[first + j] = lows[j];
        m->highs[first + j] = highs[j];
    }
}

/* Sums of bytes are exact, so they give the mean and the squares about it at once. */
static void sum_bytes(const moments *m, const px_data *data, size_t first, size_t count)
{
    enum { SAFE_ROWS = UINT32_MAX / (UINT8_MAX * UINT8_MAX) };
    uint64_t sums[STRIP] = {0}, squares[STRIP] = {0};
    for (size_t top = 0; top < data->rows; top += SAFE_ROWS) {
        uint32_t some_sums[STRIP] = {0}, some_squares[STRIP] = {0};
        for (size_t row = top; row < px_min(top + SAFE_ROWS, data->rows); row++) {
            const uint8_t *values = (const uint8_t *)data->values + row * data->columns + first;
#pragma omp simd
            for (size_t j = 0; j < count; j++) {
                some_sums[j] += values[j];
                some_squares[j] += (uint16_t)(values[j] * values[j]);
            }
        }
        for (size_t j = 0; j < count; j++) {
            sums[j] += some_sums[j];
            squares[j] += some_squares[j];
        }
    }
    memcpy(m->byte_sums + first, sums, count * sizeof *sums);
    memcpy(m->byte_sums + data->columns + first, squares, count * sizeof *squares);
}

static void sweep_dense(const moments *m, stage pass, const px_data *data, size_t first, size_t end)
{
    if (data->storage == PX_BYTES)
        (pass == EXTREMES ? find_byte_extremes : sum_bytes)(m, data, first, end - first);
    else if (data->storage == PX_FLOATS && pass == EXTREMES)
        sweep_strip(*m, EXTREMES, data, PX_FLOATS, first, end);
    else if (data->storage == PX_FLOATS)
        sweep_strip(*m, SUMS, data, PX_FLOATS, first, end);
    else if (pass == EXTREMES)
        sweep_strip(*m, EXTREMES, data, PX_DOUBLES, first, end);
    else
        sweep_strip(*m, SUMS, data, PX_DOUBLES, first, end);
}

static void sweep_sparse(const moments *m, stage pass, const px_data *data, uint32_t *present)
{
    memset(present, 0, data->columns * sizeof *present);
    for (size_t i = 0; i < data->starts[data->rows]; i++) {
        take(m, pass, data->indices[i], px_load(data->values, PX_DOUBLES, i), 1);
        present[data->indices[i]]++;
    }
    for (size_t j = 0; j < data->columns; j++)
        if (present[j] < data->rows)
            take(m, pass, j, 0, (double)(data->rows - present[j]));
}

static void sweep(const moments *m, stage pass, const px_data *data, uint32_t *present)
{
    if (data->storage == PX_SPARSE) {
        sweep_sparse(m, pass, data, present);
        return;
    }
    const size_t parts = px_min(px_part_count(data->rows * data->columns, VALUES_PER_THREAD),
                                px_divide_up(data->columns, NARROWEST_STRIP));
#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t end = px_part_start(data->columns, parts, part + 1);
        for (size_t first = px_part_start(data->columns, parts, part); first < end; first += STRIP)
            sweep_dense(m, pass, data, first, px_min(first + STRIP, end));
    }
}

static bool measure_bytes(const moments *m, const px_data *data, px_error *error)
{
    const size_t columns = data->columns, rows = px_total_rows(data);
    sweep(m, SUMS, data, NULL);
    if (!px_cluster_add_counts(data->cluster, m->byte_sums, 2 * columns, error))
        return false;
    for (size_t j = 0; j < columns; j++) {
        const unsigned __int128 sum = m->byte_sums[j], square = m->byte_sums[columns + j];
        m->origins[j] = (double)sum / (double)rows;
        m->squares[j] = (double)(square * rows - sum * sum) / (double)rows;
        m->units[j] = 1;
    }
    return true;
}

/* Sums about the least value give the mean, and sums about that give the deviation. */
static bool measure_numbers(const moments *m, const px_data *data, uint32_t *present,
                            px_error *error)
{
    sweep(m, SUMS, data, present);
    if (!px_cluster_add(data->cluster, m->sums, data->columns, error))
        return false;
    for (size_t j = 0; j < data->columns; j++) {
        m->origins[j] += m->sums[j] / (double)px_total_rows(data) / m->units[j];
        m->sums[j] = m->squares[j] = 0;
    }
    sweep(m, SUMS, data, present);
    return px_cluster_add(data->cluster, m->squares, data->columns, error);
}

static bool standardise(px_scaling *scaling, const moments *m, const px_data *data,
                        uint32_t *present, px_error *error)
{
    enum { MOST_EXPONENT = 1000 };
    for (size_t j = 0; j < data->columns; j++)
        m->units[j] =
            ldexp(1, -(int)px_clamp(ilogb(scaling->divisors[j]), -MOST_EXPONENT, MOST_EXPONENT));
    if (!(data->storage == PX_BYTES ? measure_bytes(m, data, error)
                                    : measure_numbers(m, data, present, error)))
        return false;
    for (size_t j = 0; j < data->columns; j++) {
        const double deviation = sqrt(m->squares[j] / (double)px_total_rows(data)) / m->units[j];
        if (deviation > 0)
            scaling->divisors[j] = deviation;
    }
    return true;
}

static bool find_extremes(const moments *m, const px_data *data, uint32_t *present, px_error *error)
{
    for (size_t j = 0; j < data->columns; j++) {
        m->lows[j] = INFINITY;
        m->highs[j] = -INFINITY;
    }
    sweep(m, EXTREMES, data, present);
    return px_cluster_least(data->cluster, m->lows, data->columns, error) &&
           px_cluster_greatest(data->cluster, m->highs, data->columns, error);
}

bool px_find_extremes(const px_data *data, double *lows, double *highs, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *present = PX_NEW(&scratch, uint32_t, data->columns);
    return px_arena_check(&scratch, error) &&
           find_extremes(&(moments){.lows = lows, .highs = highs}, data, present, error);
}

bool px_scaling_fit(px_scaling *scaling, px_scale method, const px_data *data, px_error *error)
{
    const size_t columns = data->columns;
    px_scaling_free(scaling);
    scaling->method = method;
    if (method == PX_SCALE_NONE)
        return true;

    PX_AUTO(px_arena) scratch = {0};
    scaling->offsets = calloc(columns, sizeof(double));
    scaling->divisors = calloc(columns, sizeof(double));
    const moments m = {.lows = scaling->offsets,
                       .highs = PX_NEW(&scratch, double, columns),
                       .origins = scaling->offsets,
                       .units = PX_NEW(&scratch, double, columns),
                       .sums = PX_NEW(&scratch, double, columns),
                       .squares = PX_NEW(&scratch, double, columns),
                       .byte_sums =
                           PX_NEW(&scratch, uint64_t, data->storage == PX_BYTES ? 2 * columns : 0)};
    uint32_t *present = PX_NEW(&scratch, uint32_t, columns);
    if (!scaling->offsets || !scaling->divisors || scratch.failed)
        return px_fail_memory(error);

    if (!find_extremes(&m, data, present, error))
        return false;
    for (size_t j = 0; j < columns; j++) {
        scaling->divisors[j] = m.highs[j] > m.lows[j] ? m.highs[j] - m.lows[j] : 1;
        if (isinf(scaling->divisors[j]))
            return px_fail(error,
                           "feature %zu runs from %g to %g, which is too far to scale; use larger "
                           "units",
                           j + 1, m.lows[j], m.highs[j]);
    }
    return method != PX_SCALE_STANDARD || standardise(scaling, &m, data, present, error);
}

void px_scaling_free(px_scaling *scaling)
{
    free(scaling->offsets);
    free(scaling->divisors);
    *scaling = (px_scaling){0};
}
