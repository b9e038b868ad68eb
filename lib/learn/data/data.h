/* Rows of features in their own units: dense in the narrowest exact type, or sparse. */
#ifndef PX_LEARN_DATA_DATA_H
#define PX_LEARN_DATA_DATA_H

#include "base/matrix.h"
#include "cluster/cluster.h"

#include <math.h>

typedef enum { PX_BYTES, PX_FLOATS, PX_DOUBLES, PX_SPARSE } px_storage;

/* Set `columns` in a zeroed one, and PX_SPARSE if it is to be so; then append rows. */
typedef struct {
    size_t rows, columns;
    px_storage storage;
    void *values;          /* row by row; where sparse, the doubles that are not 0 */
    uint32_t *indices;     /* where sparse: each value's column, rising within a row */
    size_t *starts;        /* and where each row starts, and the last one ends */
    size_t value_capacity; /* in bytes */
    size_t index_capacity, start_capacity;

    /*
     * Set only where these rows are one rank's share, which may be empty. Shares follow the order
     * of the ranks, and agree in their columns and storage.
     */
    px_cluster *cluster;
    size_t first_row;  /* the rows of all lower ranks */
    size_t other_rows; /* and of all others */
} px_data;

/* The rows of all ranks. */
static inline size_t px_total_rows(const px_data *data)
{
    return data->rows + data->other_rows;
}

/* Where a row's values start among all the data's, and the last one's end. */
static inline size_t px_row_start(const px_data *data, size_t row)
{
    return data->storage == PX_SPARSE ? data->starts[row] : row * data->columns;
}

/* Those that are stored. Sparse data without rows may have no starts. */
static inline size_t px_value_count(const px_data *data)
{
    return data->rows > 0 ? px_row_start(data, data->rows) : 0;
}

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

/* The same for so many columns, with 0 in any that it lacks. A dense row needs room for its own. */
void px_data_row_within(const px_data *data, size_t row, size_t columns, double *values);

/* The narrowest storage that keeps the value. */
static inline px_storage px_storage_for(double value)
{
    if (value >= 0 && value <= UINT8_MAX && (uint8_t)value == value)
        return PX_BYTES;
    return (float)value == value || isnan(value) ? PX_FLOATS : PX_DOUBLES;
}

static inline size_t px_storage_size(px_storage storage)
{
    return storage == PX_BYTES ? 1 : storage == PX_FLOATS ? sizeof(float) : sizeof(double);
}

/* A view of some rows. It owns nothing, and must be neither changed nor freed. */
static inline px_data px_data_slice(const px_data *data, size_t first, size_t count)
{
    px_data slice = *data;
    slice.rows = count;
    if (data->storage == PX_SPARSE)
        slice.starts += first;
    else
        slice.values =
            (char *)data->values + first * data->columns * px_storage_size(data->storage);
    return slice;
}

static inline double px_load(const void *values, px_storage storage, size_t at)
{
    return storage == PX_BYTES    ? ((const uint8_t *)values)[at]
           : storage == PX_FLOATS ? ((const float *)values)[at]
                                  : ((const double *)values)[at];
}

/* The storage must be able to keep the value. */
static inline void px_store(void *values, px_storage storage, size_t at, double value)
{
    if (storage == PX_BYTES)
        ((uint8_t *)values)[at] = (uint8_t)value;
    else if (storage == PX_FLOATS)
        ((float *)values)[at] = (float)value;
    else
        ((double *)values)[at] = value;
}

/* For dense data. The first rows stay, and new ones are undefined. */
PX_MUST_USE bool px_data_resize(px_data *data, size_t rows, px_error *error);

/* Makes dense data at least so wide, in place. */
PX_MUST_USE bool px_data_widen(px_data *data, px_storage storage, px_error *error);

/* Collective, if the rows are shared out: makes them as wide as any rank has them. */
PX_MUST_USE bool px_data_agree_on_storage(px_data *data, px_error *error);

/* Changes a value of dense data, whose storage widens if that needs it. */
PX_MUST_USE bool px_data_set(px_data *data, size_t row, size_t column, double value,
                             px_error *error);

/* For dense data, whose storage widens if the new rows need it. */
PX_MUST_USE bool px_data_append(px_data *data, const px_matrix *rows, px_error *error);

/* For sparse data, whose columns grow in number if the new row needs it. */
PX_MUST_USE bool px_data_append_entries(px_data *data, px_entries row, px_error *error);

/* Makes a zeroed `result` the listed rows, in that order. */
PX_MUST_USE bool px_data_gather(px_data *result, const px_data *data, const uint32_t *rows,
                                size_t count, px_error *error);

/* The rows with so many columns: `data` itself if it is dense, or else a copy in `spare`. */
const px_data *px_known_columns(const px_data *data, size_t columns, px_data *spare,
                                px_error *error);

void px_data_free(px_data *data);

#endif
