#include "compute/algebra/engine.h"

#include <string.h>

static const double *or_constant(const double *values, double constant, size_t count,
                                 px_arena *arena)
{
    if (values)
        return values;
    double *constants = PX_NEW(arena, double, count);
    for (size_t j = 0; constants && j < count; j++)
        constants[j] = constant;
    return constants;
}

bool px_check_sparse_device(bool is_sparse, const px_compute *compute, px_error *error)
{
    return !is_sparse || !px_insists_on_opencl(compute) ||
           px_fail(error, "sparse rows are multiplied on the CPU; give --device cpu");
}

static bool sweep_nothing(px_tableau *tableau, const px_tableau_sweep *sweep, px_error *error)
{
    (void)error;
    if (sweep->sums)
        memset(sweep->sums, 0, tableau->raw.columns * sweep->width * sizeof *sweep->sums);
    return true;
}

static bool gram_of_nothing(px_tableau *tableau, const double *weights, double *gram,
                            px_error *error)
{
    (void)weights;
    (void)error;
    memset(gram, 0, tableau->raw.columns * tableau->raw.columns * sizeof *gram);
    return true;
}

/* For a rank without rows. */
static px_tableau *empty_tableau(px_arena *arena, px_error *error)
{
    static const px_tableau_engine engine = {.sweep = sweep_nothing, .gram = gram_of_nothing};
    px_tableau *tableau = PX_NEW(arena, px_tableau, 1);
    if (!px_arena_check(arena, error))
        return NULL;
    tableau->engine = &engine;
    return tableau;
}

px_tableau *px_tableau_load(const px_raw_rows *rows, px_arithmetic arithmetic, px_simd simd,
                            px_opencl *opencl, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    px_raw_rows raw = *rows;
    raw.offsets = or_constant(raw.offsets, 0, raw.columns, &arena);
    raw.divisors = or_constant(raw.divisors, 1, raw.columns, &arena);
    if (!px_arena_check(&arena, error))
        return NULL;
    px_tableau *tableau = raw.rows == 0 ? empty_tableau(&arena, error)
                          : raw.starts  ? px_sparse_tableau(&raw, &arena, error)
                          : opencl      ? px_opencl_tableau(&raw, arithmetic, opencl, &arena, error)
                                        : px_native_tableau(&raw, arithmetic, simd, &arena, error);
    if (tableau) {
        tableau->raw = raw;
        tableau->arena = arena;
        arena = (px_arena){0};
    }
    return tableau;
}

void px_tableau_free(px_tableau *tableau)
{
    if (!tableau)
        return;
    if (tableau->engine->release)
        tableau->engine->release(tableau);
    px_arena arena = tableau->arena;
    px_arena_free(&arena);
}

bool px_tableau_pass(px_tableau *tableau, const double *factor, size_t width,
                     px_block_visitor *visit, void *context, double *sums, px_error *error)
{
    px_tableau_sweep sweep = {NULL, tableau->raw.rows, factor, width, visit, context, NULL};
    sweep.sums = sums;
    return tableau->engine->sweep(tableau, &sweep, error);
}

bool px_tableau_visit(px_tableau *tableau, const uint32_t *picks, size_t count,
                      const double *factor, size_t width, px_block_visitor *visit, void *context,
                      px_error *error)
{
    const px_tableau_sweep sweep = {picks, count, factor, width, visit, context, NULL};
    return count == 0 || tableau->engine->sweep(tableau, &sweep, error);
}

typedef struct {
    const double *from;
    double *to;
    size_t width;
} transfer;

static void copy_block(void *context, size_t first, size_t count, double *products)
{
    const transfer *t = context;
    const size_t start = first * t->width, size = count * t->width * sizeof *products;
    if (t->to)
        memcpy(t->to + start, products, size);
    else
        memcpy(products, t->from + start, size);
}

bool px_tableau_times(px_tableau *tableau, const double *factor, size_t width, double *product,
                      px_error *error)
{
    transfer out = {.width = width};
    out.to = product;
    return px_tableau_pass(tableau, factor, width, copy_block, &out, NULL, error);
}

bool px_tableau_transposed_times(px_tableau *tableau, const double *factor, size_t width,
                                 double *product, px_error *error)
{
    transfer in = {.from = factor, .width = width};
    return px_tableau_pass(tableau, NULL, width, copy_block, &in, product, error);
}

bool px_tableau_gram(px_tableau *tableau, const double *weights, double *gram, px_error *error)
{
    const size_t order = tableau->raw.columns;
    if (!tableau->engine->gram(tableau, weights, gram, error))
        return false;
    for (size_t i = 0; i < order; i++)
        for (size_t j = 0; j < i; j++)
            gram[i * order + j] = gram[j * order + i];
    return true;
}

void px_raw_row_values(const px_raw_rows *rows, size_t row, double *values)
{
    const size_t columns = rows->columns, start = row * columns;
    if (rows->starts) {
        memset(values, 0, columns * sizeof *values);
        for (size_t i = rows->starts[row]; i < rows->starts[row + 1]; i++)
            values[rows->indices[i]] = ((const double *)rows->values)[i];
    } else if (rows->value_size == 1) {
        const uint8_t *bytes = (const uint8_t *)rows->values + start;
#pragma omp simd
        for (size_t j = 0; j < columns; j++)
            values[j] = bytes[j];
    } else if (rows->value_size == sizeof(float)) {
        const float *floats = (const float *)rows->values + start;
#pragma omp simd
        for (size_t j = 0; j < columns; j++)
            values[j] = floats[j];
    } else {
        memcpy(values, (const double *)rows->values + start, columns * sizeof *values);
    }
}

void px_expand_rows(const px_raw_rows *rows, size_t first, size_t count, double *values)
{
    const size_t columns = rows->columns;
    const double *offsets = rows->offsets, *divisors = rows->divisors;
    for (size_t row = first; row < first + count; row++, values += columns) {
        px_raw_row_values(rows, row, values);
        if (offsets)
#pragma omp simd
            for (size_t j = 0; j < columns; j++)
                values[j] -= offsets[j];
        if (divisors)
#pragma omp simd
            for (size_t j = 0; j < columns; j++)
                values[j] /= divisors[j];
    }
}
