#include "learn/data/dataset.h"

#include <stdlib.h>

static bool read_rows(px_dataset *d, px_reader *reader, const px_columns *features,
                      const px_columns *target, px_error *error)
{
    PX_AUTO(px_matrix) numbers = {0};
    size_t capacity = 0;
    for (px_rows rows; px_reader_next(reader, &rows, error);) {
        const size_t first = d->data.rows;
        if (rows.count == 0)
            return first > 0 || px_fail(error, "%s: no rows", rows.header->file);
        if (!px_rows_numbers(&rows, features, &numbers, error) ||
            !px_data_append(&d->data, &numbers, error))
            return false;
        if (d->encoding.task == PX_REGRESS && (!px_rows_numbers(&rows, target, &numbers, error) ||
                                               !px_matrix_append(&d->outcomes, &numbers, error)))
            return false;
        if (d->encoding.task == PX_CLASSIFY &&
            (!(PX_RESERVE(d->labels, capacity, d->data.rows) || px_fail_memory(error)) ||
             !px_rows_group(&rows, target, &d->encoding.classes, d->labels + first, error)))
            return false;
    }
    return false;
}

bool px_dataset_read(px_dataset *dataset, px_reader *reader, const px_data_choice *choice,
                     const px_monitor *monitor, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    px_encoding *e = &dataset->encoding;
    PX_AUTO(px_columns) features = {0};
    size_t target = header->count - 1, number;
    if (choice->target && !px_header_find(header, px_span_of(choice->target), &target, error))
        return false;
    e->inputs = px_allocate(header->count * sizeof *e->inputs, error);
    if (!e->inputs ||
        !px_names_add(&e->targets, px_names_get(&header->names, target), &number, error))
        return false;
    for (size_t j = 0; j < header->count; j++) {
        if (j == target)
            continue;
        if (!px_columns_add(&features, j, error) ||
            !px_names_add(&e->input_names, px_names_get(&header->names, j), &number, error))
            return false;
        e->inputs[number].position = j;
    }
    e->table_width = header->count;
    e->feature_count = dataset->data.columns = features.count;
    if (choice->targets != PX_UNUSED_TARGET)
        e->task = choice->task == PX_REGRESS ? PX_REGRESS : PX_CLASSIFY;
    px_tell(monitor, PX_DETAIL, "%zu features", features.count);
    return read_rows(dataset, reader, &features, &(px_columns){&target, 1, 1}, error);
}

bool px_dataset_prepare(px_dataset *dataset, const px_data_choice *choice, px_error *error)
{
    const px_scale method =
        choice->scale == PX_BY_DEFAULT ? choice->usual_scale : (px_scale)choice->scale;
    return px_scaling_fit(&dataset->encoding.scaling, method, &dataset->data, error);
}

void px_dataset_free(px_dataset *dataset)
{
    px_encoding_free(&dataset->encoding);
    px_data_free(&dataset->data);
    free(dataset->labels);
    px_matrix_free(&dataset->outcomes);
    free(dataset->weights);
    *dataset = (px_dataset){0};
}
