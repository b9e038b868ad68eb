/* Rows of features in their own units: dense in the narrowest exact type, or sparse. */
#ifndef PX_LEARN_DATA_DATA_H
#define PX_LEARN_DATA_DATA_H

#include "base/matrix.h"

typedef enum { PX_BYTES, PX_FLOATS, PX_DOUBLES, PX_SPARSE } px_storage;

/* Set `columns` in a zeroed one, and PX_SPARSE if it is to be so; then append rows. */
typedef struct {
    size_t rows, columns;
    px_storage storage;
    void *values;      /* row by row; where sparse, the doubles that are not 0 */
    uint32_t *indices; /* where sparse: each value's column, rising within a row */
    size_t *starts;    /* and where each row starts, and the last one ends */
    size_t value_capacity, index_capacity, start_capacity;
} px_data;

typedef struct {
    const uint32_t *indices;
    const double *values;
    size_t count;
} px_entries;

/* A row of sparse data. */
static inline px_entries px_data_entries(const px_data *data, size_t row)
{
    const size_t start = data->starts[row];
    return (px_entries){data->indices + start, (const double *)data->values + start,
                        data->starts[row + 1] - start};
}

/* Writes out all the columns of a row, however it is stored. */
void px_data_row(const px_data *data, size_t row, double *values);

/* For dense data, whose storage widens if the new rows need it. */
PX_MUST_USE bool px_data_append(px_data *data, const px_matrix *rows, px_error *error);

/* For sparse data, whose columns grow in number if the new row needs it. */
PX_MUST_USE bool px_data_append_entries(px_data *data, px_entries row, px_error *error);

/* Makes a zeroed `result` the listed rows, in that order. */
PX_MUST_USE bool px_data_gather(px_data *result, const px_data *data, const uint32_t *rows,
                                size_t count, px_error *error);

void px_data_free(px_data *data);

#endif
