#include "learn/applier.h"

#include "learn/foreign.h"

#include <math.h>
#include <stdio.h>

/* A block may hold 500000 short rows, and a row as many decision values. */
enum { RESULTS_AT_ONCE = 1 << 21, PERTURBED_AT_ONCE = 1 << 20 };

bool px_applier_start(px_applier *applier, px_error *error)
{
    const px_model *model = applier->model;
    const size_t count = model->member_count;
    if (applier->wishes.member > 0 && count == 0)
        return px_fail_usage(error, "--member: this model has no members; mlp-train makes those");
    if (applier->wishes.member > count)
        return px_fail_usage(error, "--member: this model has only %zu member%s", count,
                             px_plural(count));
    if (applier->wishes.neighbors && !model->learner->finds_neighbors)
        return px_fail_usage(error, "--neighbors: this model keeps no rows; knn-train makes those");
    return model->learner->name_results(model, applier->wishes, &applier->columns, error);
}

/* Whether it is one of a pair such as neighbor2 and distance2. */
static bool is_of_neighbor(const px_header *input, const char *name)
{
    const char *number = name + strcspn(name, "123456789");
    char neighbor[32], distance[32];
    snprintf(neighbor, sizeof neighbor, "neighbor%.10s", number);
    snprintf(distance, sizeof distance, "distance%.10s", number);
    return *number && (strcmp(name, neighbor) == 0 || strcmp(name, distance) == 0) &&
           px_header_exact(input, neighbor) != PX_NONE &&
           px_header_exact(input, distance) != PX_NONE;
}

/* Beside a prediction that is replaced, they would pass for the new model's. */
static bool is_stale(const px_applier *applier, const px_header *input, const char *name)
{
    const px_span text = px_span_of(name);
    const px_encoding *encoding = &applier->model->encoding;
    if (px_header_exact(&applier->columns, name) != PX_NONE ||
        px_names_find(&encoding->input_names, text) != PX_NONE ||
        px_names_find(&encoding->targets, text) != PX_NONE)
        return false;
    if (px_span_starts(text, "prob_"))
        return px_names_find(&encoding->classes, px_span_after(text, strlen("prob_"))) != PX_NONE;
    return px_span_is(text, "decision") || is_of_neighbor(input, name) ||
           (px_span_starts(text, "decision_") && strstr(name, "_vs_"));
}

bool px_applier_pass_input(px_applier *applier, const px_header *input, px_error *error)
{
    const bool replaces = px_header_exact(input, px_header_name(&applier->columns, 0)) != PX_NONE;
    size_t dropped = 0;
    for (size_t column = 0; column < input->count; column++) {
        if (replaces && is_stale(applier, input, px_header_name(input, column)))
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

static bool open_scenarios(px_applier *applier, px_error *error)
{
    const px_encoding *encoding = &applier->model->encoding;
    const px_monitor *monitor = applier->compute->monitor;
    const px_span name = px_span_of(PX_SCENARIO_COLUMN);
    if (px_header_exact(&applier->writer->header, name.bytes) != PX_NONE) {
        const char *file = px_reader_header(applier->reader)->file;
        if (px_names_find(&encoding->input_names, name) != PX_NONE ||
            px_names_find(&encoding->targets, name) != PX_NONE)
            return px_fail_usage(error,
                                 "%s: --perturb would replace the column \"%s\", which is the "
                                 "model's own; give --only, or rename it and train again",
                                 file, name.bytes);
        px_tell(monitor, PX_NOTE, "%s: replacing the column \"%s\"", file, name.bytes);
    }
    return px_perturbations_load(&applier->perturbations, applier->perturb_path, encoding,
                                 applier->compute->cluster, monitor, error) &&
           px_writer_add_texts(applier->writer, name.bytes, &applier->perturbations.labels, error);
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
    if (!applier->encoder || (applier->perturb_path && !open_scenarios(applier, error)))
        return false;
    for (size_t j = 0; j < applier->columns.count; j++) {
        const bool is_class = j == 0 && encoding->task == PX_CLASSIFY;
        if (!px_writer_add_texts(applier->writer, px_header_name(&applier->columns, j),
                                 is_class ? &encoding->classes : NULL, error))
            return false;
    }
    return true;
}

size_t px_guess_rows(const px_reader *reader, size_t rows)
{
    const double share = px_reader_progress(reader);
    return share > 0 ? (size_t)((double)rows / share) : rows;
}

static size_t scenario_count(const px_applier *applier)
{
    return px_max(1, applier->perturbations.count);
}

static bool predict(px_applier *applier, const px_data *data, px_error *error)
{
    const px_learner *learner = applier->model->learner;
    if (!applier->started)
        applier->started = learner->start(applier->model, applier->wishes,
                                          applier->expected_rows * scenario_count(applier),
                                          applier->compute, error);
    return applier->started && learner->apply(applier->started, data, &applier->results, error);
}

/* Some rows of a block, each under a run of the scenarios. */
typedef struct {
    px_rows rows;
    px_data data;
    const bool *incomplete; /* for each row, or NULL */
    size_t first_scenario, scenarios;
} portion;

static void mark_misses(px_applier *applier, const portion *p)
{
    const bool *overflowed = applier->perturbed.overflowed;
    for (size_t row = 0, i = 0; row < p->rows.count; row++) {
        const bool lacks_value = p->incomplete && p->incomplete[row];
        px_misses *misses = lacks_value ? &applier->incomplete : &applier->overflowed;
        for (const size_t end = i + p->scenarios; i < end; i++) {
            double *results = px_row(&applier->results, i);
            if (!lacks_value && !isnan(results[0]) && !(overflowed && overflowed[i]))
                continue;
            if (misses->count++ == 0)
                *misses = (px_misses){1, p->rows.file, p->rows.lines[row]};
            for (size_t j = 0; j < applier->results.columns; j++)
                results[j] = NAN;
        }
    }
}

static bool predict_portion(px_applier *applier, const portion *p, px_error *error)
{
    if (!applier->perturb_path)
        return predict(applier, &p->data, error);
    return px_perturb(&applier->perturbed, &p->data, &applier->perturbations, p->first_scenario,
                      p->scenarios, error) &&
           predict(applier, &applier->perturbed.data, error);
}

static bool write_portion(px_applier *applier, const portion *p, px_error *error)
{
    const px_matrix *results = &applier->results;
    px_matrix *labelled = &applier->labelled;
    px_compute_begin(applier->compute);
    const bool predicted = predict_portion(applier, p, error);
    px_compute_end(applier->compute);
    if (!predicted)
        return false;
    mark_misses(applier, p);
    if (!applier->perturb_path)
        return px_writer_write(applier->writer, &p->rows, results, error);

    if (!px_matrix_resize(labelled, results->rows, 1 + results->columns, error))
        return false;
    for (size_t i = 0; i < results->rows; i++) {
        px_row(labelled, i)[0] = (double)(p->first_scenario + i % p->scenarios);
        px_copy_row(px_row(labelled, i) + 1, results, i);
    }
    return px_writer_write(applier->writer, &p->rows, labelled, error);
}

/* How many rows of results to make at once. A classifier may weigh every class for each. */
static size_t portion_size(const px_applier *applier, const px_data *data)
{
    const size_t width = px_max(applier->columns.count, applier->model->encoding.classes.count);
    const size_t size = px_divide_up(RESULTS_AT_ONCE, width);
    if (!applier->perturb_path)
        return size;
    return px_min(
        size, px_divide_up(PERTURBED_AT_ONCE, px_perturbed_width(data, &applier->perturbations)));
}

bool px_applier_write_run(px_applier *applier, const px_rows *rows, const px_encoded *encoded,
                          size_t first, size_t count, px_error *error)
{
    const size_t size = portion_size(applier, encoded->data), scenarios = scenario_count(applier);
    const size_t step = px_max(1, size / scenarios);
    for (const size_t end = first + count; first < end; first += step) {
        const size_t length = px_min(step, end - first);
        portion p = {.rows = px_rows_slice(rows, first, length),
                     .data = px_data_slice(encoded->data, first, length),
                     .incomplete = encoded->incomplete ? encoded->incomplete + first : NULL};
        for (; p.first_scenario < scenarios; p.first_scenario += size) {
            p.scenarios = px_min(size, scenarios - p.first_scenario);
            if (!write_portion(applier, &p, error))
                return false;
        }
    }
    return true;
}

bool px_applier_write(px_applier *applier, const px_rows *rows, px_error *error)
{
    px_encoded encoded;
    applier->expected_rows = px_guess_rows(applier->reader, px_reader_row_count(applier->reader));
    return px_encoder_encode(applier->encoder, rows, &encoded, error) &&
           px_applier_write_run(applier, rows, &encoded, 0, rows->count, error);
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
    px_perturbations_free(&applier->perturbations);
    px_perturbed_free(&applier->perturbed);
    px_matrix_free(&applier->results);
    px_matrix_free(&applier->labelled);
    px_header_free(&applier->columns);
    px_arena_free(&applier->arena);
}
