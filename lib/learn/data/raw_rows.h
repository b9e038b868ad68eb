/* Data as compute/algebra takes it. */
#ifndef PX_LEARN_DATA_RAW_ROWS_H
#define PX_LEARN_DATA_RAW_ROWS_H

#include "compute/algebra/tableau.h"
#include "learn/data/data.h"

static inline px_raw_rows px_raw_rows_of(const px_data *data, const double *offsets,
                                         const double *divisors)
{
    return (px_raw_rows){.rows = data->rows,
                         .columns = data->columns,
                         .values = data->values,
                         .value_size = px_storage_size(data->storage),
                         .starts = data->storage == PX_SPARSE ? data->starts : NULL,
                         .indices = data->indices,
                         .offsets = offsets,
                         .divisors = divisors};
}

/* Some of the rows, unscaled. */
static inline px_raw_rows px_raw_slice_of(const px_data *data, size_t first, size_t count)
{
    const px_data slice = px_data_slice(data, first, count);
    return px_raw_rows_of(&slice, NULL, NULL);
}

#endif
