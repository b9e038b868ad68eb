#include "mcou/judge/conditions.h"

#include "mcou/population.h"

#include <math.h>

bool px_read_weights(const px_rows *rows, size_t column, px_matrix *weights, px_error *error)
{
    if (!px_rows_numbers(rows, &(px_columns){.items = &column, .count = 1}, weights, error))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        const double weight = weights->values[row];
        if (weight >= 0 && isfinite(weight))
            continue;
        px_error_set(error, PX_FAILED, "the weight is %s; it must be a number from 0 up",
                     isnan(weight) ? "missing"
                     : weight < 0  ? "negative"
                                   : "infinite");
        return px_rows_blame(rows, row, column, error);
    }
    return true;
}

static bool check_weights(const px_conditions *conditions, const char *file, px_error *error)
{
    double total = 0;
    for (size_t i = 0; i < conditions->weights.rows; i++)
        total += conditions->weights.values[i];
    return conditions->weights.rows == 0 || (total > 0 && isfinite(total)) ||
           px_fail(error, "%s: the weights add up to %s", file, total > 0 ? "infinity" : "0");
}

bool px_conditions_load(px_conditions *conditions, const px_problem *problem, const char *path,
                        const char *weight, const px_reader_options *options, px_error *error)
{
    PX_AUTO(px_columns) columns = {0};
    PX_AUTO(px_matrix) block = {0};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&path, 1, options, error);
    if (!reader)
        return false;
    const px_header *header = px_reader_header(reader);
    size_t weight_column = PX_NONE;
    if (!px_find_factors(header, &problem->uncertain, &columns, error) ||
        (weight && !px_header_find(header, px_span_of(weight), &weight_column, error)))
        return false;
    px_warn_of_unread_params(problem, header, options->monitor);
    for (px_rows rows; px_load_more_factors(reader, &problem->uncertain, &columns, PX_MUST_EXIST,
                                            &rows, &conditions->scenarios, error);) {
        if (rows.count == 0)
            return check_weights(conditions, header->file, error);
        if (weight && !(px_read_weights(&rows, weight_column, &block, error) &&
                        px_matrix_append(&conditions->weights, &block, error)))
            return false;
    }
    return false;
}

bool px_nominal_scenario(const px_problem *problem, px_matrix *scenarios, px_error *error)
{
    if (!px_matrix_resize(scenarios, 1, problem->uncertain.count, error))
        return false;
    for (size_t j = 0; j < problem->uncertain.count; j++) {
        const px_factor *factor = &problem->uncertain.items[j];
        if (isnan(factor->nominal))
            return px_fail(error,
                           "%s: \"%s\" has no nominal value; give it a range, or add: "
                           "nominal VALUE",
                           factor->place, factor->name);
        scenarios->values[j] = factor->nominal;
    }
    return true;
}

void px_conditions_free(px_conditions *conditions)
{
    px_matrix_free(&conditions->scenarios);
    px_matrix_free(&conditions->weights);
}
