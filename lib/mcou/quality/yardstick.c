#include "mcou/quality/yardstick.h"

#include "table/number.h"

#include <float.h>

bool px_reference_parse(const char *list, const px_criteria *criteria, double *reference,
                        px_error *error)
{
    size_t found = 0;
    for (px_span rest = px_span_of(list), item; px_span_split(&rest, ',', &item); found++) {
        double value;
        if (px_parse_number(px_span_trim(item), &value) != PX_NUMBER || isinf(value))
            return px_fail_usage(error, "--reference: \"%s\" is not a finite number",
                                 px_excerpt_of(item).text);
        for (size_t j = found; j < criteria->count; j++)
            reference[j] = value * criteria->directions[j];
    }
    return found == 1 || found == criteria->count ||
           px_fail_usage(error,
                         "--reference has %zu numbers; give one for all, or %zu, one for each "
                         "criterion",
                         found, criteria->count);
}

static double beyond(px_limits extent)
{
    const double best = extent.low, worst = extent.high;
    if (best > worst)
        return 0;
    /* A criterion that does not vary gets a side of 1, which leaves the volume as it is. */
    const double margin = worst > best ? (worst / 2 - best / 2) / 5 : 1;
    return fmin(fmax(worst + margin, nextafter(worst, INFINITY)), DBL_MAX);
}

bool px_reference_choose(const px_limits *extents, const px_criteria *criteria,
                         const px_monitor *monitor, double *reference, px_error *error)
{
    enum { LONGEST_LINE = PX_MESSAGE_SIZE - 2 * PX_NUMBER_SIZE };
    PX_AUTO(px_text) line = {0};
    px_text_put(&line, "using --reference ");
    for (size_t j = 0; j < criteria->count; j++) {
        const bool last = j + 1 == criteria->count;
        reference[j] = beyond(extents[j]);
        px_text_format(&line, "%s%s",
                       px_numeral_of(reference[j] * criteria->directions[j] + 0.0).text,
                       last ? "" : ",");
        if (!px_text_check(&line, error))
            return false;
        if (last || line.length > LONGEST_LINE) {
            px_tell(monitor, PX_NOTE, "%.*s", (int)line.length, line.bytes);
            line.length = 0;
        }
    }
    return true;
}

/* "min:cost" is also found as "cost", but never as "max:cost". */
static bool find_namesake(const px_header *header, const char *name, px_direction direction,
                          size_t *column, px_error *error)
{
    *column = px_header_exact(header, name);
    if (*column != PX_NONE)
        return true;
    if (!px_header_find(header, px_span_of(px_bare_name(name)), column, error))
        return false;
    const char *found = px_header_name(header, *column);
    return px_name_direction(found) != -direction ||
           px_fail(error, "%s: the column \"%s\" is %s in the input; give both one direction",
                   header->file, px_excerpt_of(px_span_of(found)).text,
                   direction == PX_MINIMIZE ? "minimised" : "maximised");
}

static bool match_criteria(const px_header *from, const px_criteria *criteria, const px_header *to,
                           px_criteria *matched, px_error *error)
{
    matched->count = criteria->count;
    matched->directions = criteria->directions;
    for (size_t j = 0; j < criteria->count; j++) {
        size_t column;
        if (!find_namesake(to, px_header_name(from, criteria->columns.items[j]),
                           criteria->directions[j], &column, error))
            return false;
        if (px_columns_have(&matched->columns, column))
            return px_fail(error, "%s: the column \"%s\" matches two criteria; name it exactly",
                           to->file, px_column_excerpt(to, column).text);
        if (!px_columns_add(&matched->columns, column, error))
            return false;
    }
    return px_criteria_add_violation(matched, to, error);
}

static bool add_true_points(const px_rows *rows, const px_criteria *criteria, px_matrix *truth,
                            px_error *error)
{
    PX_AUTO(px_matrix) scores = {0};
    if (!px_criteria_read(criteria, rows, &scores, error))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        const px_matrix point = {px_row(&scores, row), .rows = 1, .columns = criteria->count};
        if (px_standing_of(&scores, row) != PX_IS_FEASIBLE)
            continue;
        for (size_t j = 0; j < criteria->count; j++) {
            if (isinf(point.values[j])) {
                px_error_set(error, PX_FAILED, "a true front must be finite; remove the row");
                return px_rows_blame(rows, row, criteria->columns.items[j], error);
            }
        }
        if (!px_matrix_append(truth, &point, error))
            return false;
    }
    return true;
}

bool px_true_front_load(const char *path, const px_reader_options *reading, const px_header *header,
                        const px_criteria *criteria, px_matrix *truth, px_error *error)
{
    PX_AUTO(px_criteria) matched = {0};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&path, 1, reading, error);
    if (!reader || !match_criteria(header, criteria, px_reader_header(reader), &matched, error))
        return false;
    for (px_rows rows = {.count = 1}; rows.count > 0;)
        if (!px_reader_next(reader, &rows, error) ||
            (rows.count > 0 && !add_true_points(&rows, &matched, truth, error)))
            return false;

    const char *file = px_reader_header(reader)->file;
    const size_t left_out = px_reader_row_count(reader) - truth->rows;
    if (truth->rows == 0)
        return px_fail(error, "%s: the true front has no row that is feasible and complete", file);
    if (left_out > 0)
        px_tell(reading->monitor, PX_NOTE,
                "%s: left out %zu row%s, infeasible or with a criterion missing", file, left_out,
                px_plural(left_out));
    return true;
}
