/* Stable radix sorts of row numbers by the rows' values, and a sort of a few values. */
#ifndef PX_BASE_SORT_H
#define PX_BASE_SORT_H

#include "base/matrix.h"

/*
 * Orders the listed rows by the column `first`, ties by the next column, and so on for `columns`
 * columns. Rows that tie throughout keep their order. -0 equals 0, and NaN comes last.
 */
PX_MUST_USE bool px_sort_rows(const px_matrix *matrix, size_t first, size_t columns, uint32_t *rows,
                              size_t count, px_error *error);

/* Makes `order` the numbers 0 .. count - 1, ordered by their values in the same way. */
PX_MUST_USE bool px_sort_values(const double *values, size_t count, uint32_t *order,
                                px_error *error);

/* By insertion, for a few dozen values at most. */
static inline void px_sort_few(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const double value = values[i];
        size_t place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

#endif
