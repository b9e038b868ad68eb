/* From the pairs of a sparse file to rows of sparse data. */
#ifndef PX_LEARN_DATA_PAIRS_H
#define PX_LEARN_DATA_PAIRS_H

#include "learn/data/data.h"
#include "table/sparse.h"

/* Room for one row. */
typedef struct {
    uint32_t *indices;
    double *values;
    size_t index_capacity, value_capacity;
} px_pair_buffer;

/* Appends a row in which the least index, `first`, is column 0. Missing values count as 0. */
PX_MUST_USE bool px_append_pairs(px_data *data, const px_sparse_row *row, uint32_t first,
                                 px_pair_buffer *buffer, px_error *error);

void px_pair_buffer_free(px_pair_buffer *buffer);

/* Says whether no value of the row is missing, and fails if one is, unless it may be dropped. */
PX_MUST_USE bool px_check_pairs(const px_rows *rows, const px_sparse_row *sparse, size_t row,
                                bool may_drop, bool *complete, px_error *error);

#endif
