/* Rows of doubles, one after another: populations, scenario sets and their outcomes. */
#ifndef PX_BASE_MATRIX_H
#define PX_BASE_MATRIX_H

#include "base/error.h"

#include <math.h>

typedef struct {
    double *values;
    size_t rows, columns;
    size_t capacity; /* in values */
} px_matrix;

static inline double *px_row(const px_matrix *matrix, size_t row)
{
    return matrix->values + row * matrix->columns;
}

/* Returns the end of the copy. Rows are short, and a call would cost more than this loop. */
static inline double *px_copy_row(double *to, const px_matrix *matrix, size_t row)
{
    const double *from = px_row(matrix, row);
    for (size_t j = 0; j < matrix->columns; j++)
        to[j] = from[j];
    return to + matrix->columns;
}

/* A view of some rows. It owns nothing, and must be neither resized nor freed. */
static inline px_matrix px_matrix_view(const px_matrix *matrix, size_t first, size_t count)
{
    return (px_matrix){.values = px_row(matrix, first), .rows = count, .columns = matrix->columns};
}

/* Keeps the values that fit; new ones are undefined. */
PX_MUST_USE bool px_matrix_resize(px_matrix *matrix, size_t rows, size_t columns, px_error *error);

PX_MUST_USE bool px_matrix_append(px_matrix *matrix, const px_matrix *more, px_error *error);

/* Makes `result` the listed rows of `matrix`, in that order. */
PX_MUST_USE bool px_matrix_gather(px_matrix *result, const px_matrix *matrix, const uint32_t *rows,
                                  size_t count, px_error *error);

/* The same for `columns` columns from `first` on. With no list, it takes the first `count` rows. */
PX_MUST_USE bool px_matrix_cut(px_matrix *result, const px_matrix *matrix, const uint32_t *rows,
                               size_t count, size_t first, size_t columns, px_error *error);

/* Drops the rows whose flag is false. */
void px_matrix_keep(px_matrix *matrix, const bool *keep);

/* The range of some finite values. */
typedef struct {
    double low, high;
} px_limits;
#define PX_NO_LIMITS ((px_limits){INFINITY, -INFINITY})

/* Makes the limits take in the finite values of a column. */
void px_limits_widen(px_limits *limits, const px_matrix *matrix, size_t column);

void px_matrix_free(px_matrix *matrix);

#endif
