#include "learn/data/pairs.h"

#include <stdlib.h>

bool px_append_pairs(px_data *data, const px_sparse_row *row, uint32_t first,
                     px_pair_buffer *buffer, px_error *error)
{
    if (!PX_RESERVE(buffer->indices, buffer->index_capacity, row->count) ||
        !PX_RESERVE(buffer->values, buffer->value_capacity, row->count))
        return px_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        buffer->indices[count] = row->pairs[i].index - first;
        buffer->values[count] = row->pairs[i].value;
        count += fabs(row->pairs[i].value) > 0;
    }
    if (row->count > 0)
        data->columns = px_max(data->columns, row->pairs[row->count - 1].index + 1 - first);
    return px_data_append_entries(data, (px_entries){buffer->indices, buffer->values, count},
                                  error);
}

void px_pair_buffer_free(px_pair_buffer *buffer)
{
    free(buffer->indices);
    free(buffer->values);
    *buffer = (px_pair_buffer){0};
}

bool px_check_pairs(const px_rows *rows, const px_sparse_row *sparse, size_t row, bool may_drop,
                    bool *complete, px_error *error)
{
    const px_pair *pair = sparse[row].pairs, *end = pair + sparse[row].count;
    while (pair < end && !isnan(pair->value))
        pair++;
    *complete = pair == end;
    return *complete || may_drop ||
           px_fail(error,
                   "%s:%zu: index %u: a missing value, which a sparse file cannot have imputed; "
                   "fill it in, or train with --missing drop",
                   rows->file, rows->lines[row], pair->index);
}
