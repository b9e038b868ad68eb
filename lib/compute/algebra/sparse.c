/*
 * Sparse rows, in double: X = entries + a row of shifts. A column that has few gaps is filled,
 * and takes its offset in the entries, since a huge one would cancel the digits of the sums.
 */
#include "compute/algebra/engine.h"
#include "compute/algebra/shares.h"

#include <string.h>

enum { COST_OF_ENTRY = 16 }; /* against a multiplication in a dense product */

typedef struct {
    px_tableau base;
    size_t *starts;
    uint32_t *indices;
    double *entries, *shifts;
} sparse;

typedef struct {
    const sparse *tableau;
    const px_tableau_sweep *sweep;
    const double *shifted; /* shifts * factor */
    const double *weights;
} task;

static void add_multiple(double *to, double multiple, const double *from, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] += multiple * from[i];
}

/* The sums have a further row, for a column of ones. */
static void sweep_share(const void *context, px_share share)
{
    const task *job = context;
    const px_tableau_sweep *sweep = job->sweep;
    const sparse *t = job->tableau;
    const px_raw_rows *raw = &t->base.raw;
    const double *entries = t->entries;
    const size_t width = sweep->width;
    double *products = share.scratch;
    for (size_t first = share.first; first < share.end; first += PX_TABLEAU_BLOCK) {
        const size_t count = px_min(PX_TABLEAU_BLOCK, share.end - first);
        for (size_t i = 0; sweep->factor && i < count; i++) {
            const size_t row = px_picked(sweep->picks, first + i);
            memcpy(products + i * width, job->shifted, width * sizeof *products);
            for (size_t at = t->starts[row]; at < t->starts[row + 1]; at++)
                add_multiple(products + i * width, entries[at],
                             sweep->factor + t->indices[at] * width, width);
        }
        sweep->visit(sweep->context, first, count, products);
        for (size_t i = 0; sweep->sums && i < count; i++) {
            const size_t row = px_picked(sweep->picks, first + i);
            add_multiple(share.sums + raw->columns * width, 1, products + i * width, width);
            for (size_t at = t->starts[row]; at < t->starts[row + 1]; at++)
                add_multiple(share.sums + t->indices[at] * width, entries[at], products + i * width,
                             width);
        }
    }
}

static bool run_sweep(px_tableau *tableau, const px_tableau_sweep *sweep, px_error *error)
{
    const sparse *t = (const sparse *)tableau;
    const size_t columns = tableau->raw.columns, width = sweep->width;
    const size_t size = sweep->sums ? (columns + 1) * width : 0;
    PX_AUTO(px_arena) scratch = {0};
    double *shifted = PX_NEW(&scratch, double, width), *total = PX_NEW(&scratch, double, size);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t j = 0; sweep->factor && j < columns; j++)
        if (t->shifts[j] != 0)
            add_multiple(shifted, t->shifts[j], sweep->factor + j * width, width);

    const px_row_sum sum = {.rows = sweep->count,
                            .size = size,
                            .row_cost = COST_OF_ENTRY * px_values_per_row(&tableau->raw) * width,
                            .scratch_bytes = PX_TABLEAU_BLOCK * width * sizeof(double),
                            .add = sweep_share,
                            .context = &(task){t, sweep, shifted, NULL}};
    if (!px_sum_rows(&sum, total, error))
        return false;
    for (size_t j = 0; sweep->sums && j < columns; j++)
        for (size_t c = 0; c < width; c++)
            sweep->sums[j * width + c] =
                total[j * width + c] + t->shifts[j] * total[columns * width + c];
    return true;
}

/* After the triangle come the columns' sums, and then that of the weights. */
static void add_gram_share(const void *context, px_share share)
{
    const task *job = context;
    const sparse *t = job->tableau;
    const px_raw_rows *raw = &t->base.raw;
    const double *entries = t->entries;
    double *sums = share.sums + raw->columns * raw->columns;
    for (size_t row = share.first; row < share.end; row++) {
        const double weight = job->weights ? job->weights[row] : 1;
        sums[raw->columns] += weight;
        for (size_t a = t->starts[row], end = t->starts[row + 1]; a < end; a++) {
            double *line = share.sums + t->indices[a] * raw->columns;
            const double weighted = weight * entries[a];
            sums[t->indices[a]] += weighted;
            for (size_t b = a; b < end; b++)
                line[t->indices[b]] += weighted * entries[b];
        }
    }
}

static bool find_gram(px_tableau *tableau, const double *weights, double *gram, px_error *error)
{
    const sparse *t = (const sparse *)tableau;
    const size_t columns = tableau->raw.columns, entries = px_values_per_row(&tableau->raw);
    const px_row_sum sum = {.rows = tableau->raw.rows,
                            .size = columns * columns + columns + 1,
                            .row_cost = COST_OF_ENTRY * entries * entries,
                            .add = add_gram_share,
                            .context = &(task){.tableau = t, .weights = weights}};
    PX_AUTO(px_arena) scratch = {0};
    double *total = PX_NEW(&scratch, double, sum.size);
    if (!px_arena_check(&scratch, error) || !px_sum_rows(&sum, total, error))
        return false;
    const double *sums = total + columns * columns, *shifts = t->shifts;
    for (size_t i = 0; i < columns; i++)
        for (size_t j = i; j < columns; j++)
            gram[i * columns + j] = total[i * columns + j] + shifts[i] * sums[j] +
                                    shifts[j] * (sums[i] + shifts[i] * sums[columns]);
    return true;
}

/* `filled` lists the columns that get an entry in every row. */
static void write_entries(sparse *t, const px_raw_rows *raw, const uint32_t *filled, size_t count)
{
    const double *values = raw->values;
    for (size_t row = 0, to = 0; row < raw->rows; t->starts[++row] = to) {
        const size_t end = raw->starts[row + 1];
        for (size_t at = raw->starts[row], f = 0; at < end || f < count; to++) {
            const bool is_filled = f < count && (at == end || filled[f] <= raw->indices[at]);
            const uint32_t j = t->indices[to] = is_filled ? filled[f++] : raw->indices[at];
            const double value = at < end && raw->indices[at] == j ? values[at++] : 0;
            t->entries[to] = (value - (is_filled ? raw->offsets[j] : 0)) / raw->divisors[j];
        }
    }
}

px_tableau *px_sparse_tableau(const px_raw_rows *raw, px_arena *arena, px_error *error)
{
    enum { ROWS_PER_GAP = 16 }; /* a column with fewer gaps is filled */
    static const px_tableau_engine engine = {.sweep = run_sweep, .gram = find_gram};
    PX_AUTO(px_arena) scratch = {0};
    size_t *present = PX_NEW(&scratch, size_t, raw->columns);
    uint32_t *filled = PX_NEW(&scratch, uint32_t, raw->columns);
    sparse *t = PX_NEW(arena, sparse, 1);
    double *shifts = PX_NEW(arena, double, raw->columns);
    if (!px_arena_check(&scratch, error) || !px_arena_check(arena, error))
        return NULL;
    for (size_t at = raw->starts[0]; at < raw->starts[raw->rows]; at++)
        present[raw->indices[at]]++;
    size_t filled_count = 0, count = 0;
    for (uint32_t j = 0; j < raw->columns; j++)
        if (raw->rows - present[j] <= raw->rows / ROWS_PER_GAP) {
            filled[filled_count++] = j;
            count += raw->rows;
        } else {
            shifts[j] = -raw->offsets[j] / raw->divisors[j];
            count += present[j];
        }
    *t = (sparse){.base.engine = &engine,
                  .starts = PX_NEW(arena, size_t, raw->rows + 1),
                  .indices = PX_NEW(arena, uint32_t, count),
                  .entries = PX_NEW(arena, double, count),
                  .shifts = shifts};
    if (!px_arena_check(arena, error))
        return NULL;
    write_entries(t, raw, filled, filled_count);
    return &t->base;
}
