#include "learn/applier.h"

#include "learn/foreign.h"

#include <math.h>

/* A block may hold 500000 short rows, and a row as many decision values. */
enum { RESULTS_AT_ONCE = 1 << 21 };

bool px_applier_start(px_applier *applier, px_error *error)
{
    const px_model *model = applier->model;
    return model->learner->name_results(model, applier->wishes, &applier->columns, error);
}

/* Beside a prediction that is replaced, they would pass for the new model's. */
static bool is_stale(const px_applier *applier, const char *name)
{
    const px_span text = px_span_of(name);
    const px_encoding *encoding = &applier->model->encoding;
    if (px_header_exact(&applier->columns, name) != PX_NONE ||
        px_names_find(&encoding->input_names, text) != PX_NONE ||
        px_names_find(&encoding->targets, text) != PX_NONE)
        return false;
    if (px_span_starts(text, "prob_"))
        return px_names_find(&encoding->classes, px_span_after(text, strlen("prob_"))) != PX_NONE;
    return px_span_is(text, "decision") ||
           (px_span_starts(text, "decision_") && strstr(name, "_vs_"));
}

bool px_applier_pass_input(px_applier *applier, const px_header *input, px_error *error)
{
    const bool replaces = px_header_exact(input, px_header_name(&applier->columns, 0)) != PX_NONE;
    size_t dropped = 0;
    for (size_t column = 0; column < input->count; column++) {
        if (replaces && is_stale(applier, px_header_name(input, column)))
            dropped++;
        else if (!px_writer_pass(applier->writer, input, column, error))
            return false;
    }
    if (dropped > 0)
        px_tell(applier->compute->monitor, PX_NOTE,
                "%s: dropping %zu column%s of an earlier prediction", input->file, dropped,
                px_plural(dropped));
    return true;
}

bool px_applier_open(px_applier *applier, px_reader *reader, px_error *error)
{
    px_encoding *encoding = &applier->model->encoding;
    const px_monitor *monitor = applier->compute->monitor;
    if (applier->model->is_foreign &&
        !px_adopt_columns(encoding, reader, &applier->columns, monitor, error))
        return false;
    applier->reader = reader;
    applier->encoder = px_encoder_new(encoding, reader, monitor, error);
    if (!applier->encoder)
        return false;
    for (size_t j = 0; j < applier->columns.count; j++) {
        const bool is_class = j == 0 && encoding->task == PX_CLASSIFY;
        if (!px_writer_add_texts(applier->writer, px_header_name(&applier->columns, j),
                                 is_class ? &encoding->classes : NULL, error))
            return false;
    }
    return true;
}

/* Of a pipe, only the first block is known. */
static size_t guess_rows(const px_reader *reader)
{
    const double share = px_reader_share(reader), rows = (double)px_reader_row_count(reader);
    return (size_t)(share > 0 ? rows / share : rows);
}

static bool predict(px_applier *applier, const px_data *data, px_error *error)
{
    const px_learner *learner = applier->model->learner;
    if (!applier->started)
        applier->started = learner->start(applier->model, applier->wishes,
                                          guess_rows(applier->reader), applier->compute, error);
    return applier->started && learner->apply(applier->started, data, &applier->results, error);
}

/* A view, which owns nothing. */
static px_data slice_data(const px_data *data, size_t first, size_t count)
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

static void mark_misses(px_applier *applier, const px_rows *rows, const bool *incomplete)
{
    for (size_t row = 0; row < rows->count; row++) {
        double *results = px_row(&applier->results, row);
        const bool lacks_value = incomplete && incomplete[row];
        if (!lacks_value && !isnan(results[0]))
            continue;
        px_misses *misses = lacks_value ? &applier->incomplete : &applier->overflowed;
        if (misses->count++ == 0)
            *misses = (px_misses){1, rows->file, rows->lines[row]};
        for (size_t j = 0; j < applier->results.columns; j++)
            results[j] = NAN;
    }
}

bool px_applier_write(px_applier *applier, const px_rows *rows, px_error *error)
{
    px_encoded encoded;
    if (!px_encoder_encode(applier->encoder, rows, &encoded, error))
        return false;
    const size_t step = px_divide_up(RESULTS_AT_ONCE, applier->columns.count);
    for (size_t first = 0; first < rows->count; first += step) {
        const px_rows some = px_rows_slice(rows, first, px_min(step, rows->count - first));
        const px_data data = slice_data(encoded.data, first, some.count);
        px_compute_begin(applier->compute);
        const bool predicted = predict(applier, &data, error);
        px_compute_end(applier->compute);
        if (!predicted)
            return false;
        mark_misses(applier, &some, encoded.incomplete ? encoded.incomplete + first : NULL);
        if (!px_writer_write(applier->writer, &some, &applier->results, error))
            return false;
    }
    return true;
}

static void tell_misses(const px_monitor *monitor, const px_misses *misses, const char *cause)
{
    if (misses->count == 1)
        px_tell(monitor, PX_NOTE, "%s:%zu: no prediction for this row: %s", misses->file,
                misses->line, cause);
    else if (misses->count > 1)
        px_tell(monitor, PX_NOTE, "%s:%zu: no prediction for this row and %zu more: %s",
                misses->file, misses->line, misses->count - 1, cause);
}

void px_applier_report(const px_applier *applier)
{
    const px_monitor *monitor = applier->compute->monitor;
    tell_misses(monitor, &applier->incomplete,
                "a value is missing; train with --missing impute to fill such values in");
    tell_misses(monitor, &applier->overflowed,
                "the arithmetic overflows; are the values in the units of the training data?");
}

void px_applier_free(px_applier *applier)
{
    if (applier->started)
        applier->model->learner->stop(applier->started);
    px_encoder_free(applier->encoder);
    px_matrix_free(&applier->results);
    px_header_free(&applier->columns);
}
