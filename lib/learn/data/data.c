#include "learn/data/data.h"

#include "base/memory.h"
#include "cluster/collective.h"

#include <stdlib.h>
#include <string.h>

/*
 * malloc() gives an array of MAPPED bytes pages of its own, which cost nothing until they are used
 * and move without a copy. A smaller one leaves its old self behind each time that it grows.
 */
enum { SMALL = 1 << 20, MAPPED = 32 << 20 };

static bool reserve(void *array_address, size_t *capacity, size_t needed, size_t size)
{
    if (needed > SMALL / size)
        needed = px_max(needed, MAPPED / size);
    return px_reserve(array_address, capacity, needed, size);
}

static bool reserve_values(px_data *data, size_t rows, size_t columns, px_storage storage)
{
    size_t bytes;
    return !__builtin_mul_overflow(rows, columns * px_storage_size(storage), &bytes) &&
           reserve(&data->values, &data->value_capacity, bytes, 1);
}

PX_INLINE void load_run(const void *values, px_storage storage, size_t first, size_t count,
                        double *run)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        run[i] = px_load(values, storage, first + i);
}

static void load_values(const px_data *data, size_t first, size_t count, double *run)
{
    if (data->storage == PX_BYTES)
        load_run(data->values, PX_BYTES, first, count, run);
    else if (data->storage == PX_FLOATS)
        load_run(data->values, PX_FLOATS, first, count, run);
    else
        load_run(data->values, PX_DOUBLES, first, count, run);
}

void px_data_row(const px_data *data, size_t row, double *values)
{
    if (data->storage != PX_SPARSE) {
        load_values(data, row * data->columns, data->columns, values);
        return;
    }
    const px_entries entries = px_data_entries(data, row);
    memset(values, 0, data->columns * sizeof *values);
    for (size_t i = 0; i < entries.count; i++)
        values[entries.indices[i]] = entries.values[i];
}

void px_data_row_within(const px_data *data, size_t row, size_t columns, double *values)
{
    if (data->storage != PX_SPARSE) {
        px_data_row(data, row, values);
        for (size_t j = data->columns; j < columns; j++)
            values[j] = 0;
        return;
    }
    const px_entries entries = px_data_entries(data, row);
    memset(values, 0, columns * sizeof *values);
    for (size_t i = 0; i < entries.count && entries.indices[i] < columns; i++)
        values[entries.indices[i]] = entries.values[i];
}

bool px_data_resize(px_data *data, size_t rows, px_error *error)
{
    if (!reserve_values(data, rows, data->columns, data->storage))
        return px_fail_memory(error);
    data->rows = rows;
    return true;
}

/* From the end, so that no value is overwritten before it has been read. */
bool px_data_widen(px_data *data, px_storage storage, px_error *error)
{
    enum { RUN = 512 };
    if (storage <= data->storage)
        return true;
    if (!reserve_values(data, data->rows, data->columns, storage))
        return px_fail_memory(error);
    const size_t size = px_storage_size(storage);
    for (size_t first = data->rows * data->columns; first > 0;) {
        const size_t count = px_min(RUN, first);
        double doubles[RUN];
        float floats[RUN];
        first -= count;
        load_values(data, first, count, doubles);
        for (size_t i = 0; storage == PX_FLOATS && i < count; i++)
            floats[i] = (float)doubles[i];
        memcpy((char *)data->values + first * size, storage == PX_FLOATS ? (void *)floats : doubles,
               count * size);
    }
    data->storage = storage;
    return true;
}

bool px_data_agree_on_storage(px_data *data, px_error *error)
{
    double widest = data->storage;
    return px_cluster_greatest(data->cluster, &widest, 1, error) &&
           px_data_widen(data, (px_storage)widest, error);
}

bool px_data_set(px_data *data, size_t row, size_t column, double value, px_error *error)
{
    if (!px_data_widen(data, px_storage_for(value), error))
        return false;
    px_store(data->values, data->storage, row * data->columns + column, value);
    return true;
}

bool px_data_append(px_data *data, const px_matrix *rows, px_error *error)
{
    const size_t first = data->rows * data->columns, count = rows->rows * data->columns;
    px_storage storage = data->storage;
    for (size_t i = 0; i < count && storage < PX_DOUBLES; i++)
        storage = (px_storage)px_max(storage, px_storage_for(rows->values[i]));
    if (!px_data_widen(data, storage, error) ||
        !px_data_resize(data, data->rows + rows->rows, error))
        return false;
    for (size_t i = 0; i < count; i++)
        px_store(data->values, storage, first + i, rows->values[i]);
    return true;
}

bool px_data_append_entries(px_data *data, px_entries row, px_error *error)
{
    const size_t start = data->rows > 0 ? data->starts[data->rows] : 0, end = start + row.count;
    if (!reserve_values(data, end, 1, PX_DOUBLES) ||
        !reserve(&data->indices, &data->index_capacity, end, sizeof *data->indices) ||
        !reserve(&data->starts, &data->start_capacity, data->rows + 2, sizeof *data->starts))
        return px_fail_memory(error);
    if (row.count > 0) {
        memcpy(data->indices + start, row.indices, row.count * sizeof *row.indices);
        memcpy((double *)data->values + start, row.values, row.count * sizeof *row.values);
        data->columns = px_max(data->columns, (size_t)row.indices[row.count - 1] + 1);
    }
    data->starts[data->rows] = start;
    data->starts[++data->rows] = end;
    return true;
}

bool px_data_gather(px_data *result, const px_data *data, const uint32_t *rows, size_t count,
                    px_error *error)
{
    result->columns = data->columns;
    result->storage = data->storage;
    if (data->storage == PX_SPARSE) {
        for (size_t i = 0; i < count; i++)
            if (!px_data_append_entries(result, px_data_entries(data, rows[i]), error))
                return false;
        return true;
    }
    if (!px_data_resize(result, count, error))
        return false;
    const size_t size = data->columns * px_storage_size(data->storage);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)result->values + i * size, (char *)data->values + rows[i] * size, size);
    return true;
}

const px_data *px_known_columns(const px_data *data, size_t columns, px_data *spare,
                                px_error *error)
{
    if (data->storage != PX_SPARSE)
        return data;
    spare->storage = PX_SPARSE;
    spare->rows = 0;
    spare->columns = columns;
    for (size_t row = 0; row < data->rows; row++) {
        px_entries entries = px_data_entries(data, row);
        while (entries.count > 0 && entries.indices[entries.count - 1] >= columns)
            entries.count--;
        if (!px_data_append_entries(spare, entries, error))
            return NULL;
    }
    return spare;
}

void px_data_free(px_data *data)
{
    free(data->values);
    free(data->indices);
    free(data->starts);
    *data = (px_data){0};
}
