#include "base/matrix.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

bool px_matrix_resize(px_matrix *matrix, size_t rows, size_t columns, px_error *error)
{
    size_t count;
    if (__builtin_mul_overflow(rows, columns, &count) ||
        !PX_RESERVE(matrix->values, matrix->capacity, count))
        return px_fail_memory(error);
    matrix->rows = rows;
    matrix->columns = columns;
    return true;
}

bool px_matrix_append(px_matrix *matrix, const px_matrix *more, px_error *error)
{
    const size_t first = matrix->rows;
    if (!px_matrix_resize(matrix, first + more->rows, more->columns, error))
        return false;
    if (more->rows > 0)
        memcpy(px_row(matrix, first), more->values, more->rows * more->columns * sizeof(double));
    return true;
}

bool px_matrix_gather(px_matrix *result, const px_matrix *matrix, const uint32_t *rows,
                      size_t count, px_error *error)
{
    if (!px_matrix_resize(result, count, matrix->columns, error))
        return false;
    for (size_t i = 0; i < count; i++)
        px_copy_row(px_row(result, i), matrix, rows[i]);
    return true;
}

bool px_matrix_cut(px_matrix *result, const px_matrix *matrix, const uint32_t *rows, size_t count,
                   size_t first, size_t columns, px_error *error)
{
    if (!px_matrix_resize(result, count, columns, error))
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(px_row(result, i), px_row(matrix, rows ? rows[i] : i) + first,
               columns * sizeof(double));
    return true;
}

void px_matrix_keep(px_matrix *matrix, const bool *keep)
{
    size_t kept = 0;
    for (size_t i = 0; i < matrix->rows; i++)
        if (keep[i])
            px_copy_row(px_row(matrix, kept++), matrix, i);
    matrix->rows = kept;
}

void px_limits_widen(px_limits *limits, const px_matrix *matrix, size_t column)
{
    double low = limits->low, high = limits->high;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double value = px_row(matrix, row)[column];
        low = isfinite(value) && value < low ? value : low;
        high = isfinite(value) && value > high ? value : high;
    }
    *limits = (px_limits){low, high};
}

void px_matrix_free(px_matrix *matrix)
{
    free(matrix->values);
    *matrix = (px_matrix){0};
}
