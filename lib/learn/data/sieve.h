/* Which rows of a block go into a data set. */
#ifndef PX_LEARN_DATA_SIEVE_H
#define PX_LEARN_DATA_SIEVE_H

#include "learn/data/converter.h"
#include "learn/data/encoding.h"

typedef struct {
    px_missing missing;
    bool *keep;
    size_t capacity;
    size_t incomplete, imputed; /* rows left out, and values to fill in, in all blocks so far */
} px_row_sieve;

/* For a missing value that is not imputed. A row that is out already may lack what it likes. */
PX_MUST_USE static inline bool px_sift_missing(px_row_sieve *sieve, const px_rows *rows, size_t row,
                                               size_t column, const char *advice, px_error *error)
{
    if (sieve->keep[row] && sieve->missing == PX_MISSING_REFUSED)
        return px_refuse_missing(rows, row, column, advice, error);
    sieve->incomplete += sieve->keep[row];
    sieve->keep[row] = false;
    return true;
}

#endif
