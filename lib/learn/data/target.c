#include "learn/data/target.h"

#include "table/number.h"

static const char IF_STRAY[] = "give --task classify";

bool px_target_reader_open(px_target_reader *reader, const px_columns *columns,
                           const px_data_choice *choice, bool sparse, px_error *error)
{
    static const px_columns none = {0};
    reader->columns = px_predicts_target(choice->targets) ? columns : &none;
    if (reader->columns->count == 0)
        return true;
    reader->labels.column = columns->items[0];
    reader->told = choice->task == PX_CLASSIFY || choice->task == PX_REGRESS;
    if (reader->told)
        reader->task = (px_task)choice->task;
    else if (sparse)
        reader->task = PX_CLASSIFY;
    if (columns->count > 1 && reader->task == PX_CLASSIFY)
        return px_fail_usage(error, "only regression takes several targets; name one with -y");
    if (columns->count > 1)
        reader->task = PX_REGRESS;
    return true;
}

/* Among words only an empty cell is missing, as NA may be a class. */
static bool sift_cell(px_target_reader *r, const px_rows *rows, size_t row, size_t target,
                      px_row_sieve *sieve, px_error *error)
{
    const size_t column = r->columns->items[target];
    const px_span cell = px_rows_cell(rows, row, column);
    if (cell.length > 0 && r->labels.content == PX_WORDS)
        return true;
    double *value = px_row(&r->block, row) + target;
    const px_reading reading = px_parse_number(cell, value);
    if (reading == PX_MISSING)
        return px_sift_missing(sieve, rows, row, column, "give --missing drop", error);
    if (isfinite(*value) || r->task == PX_CLASSIFY)
        return true;
    if (r->columns->count == 1 || reading == PX_NUMBER)
        return px_refuse_number(rows, row, column, error);
    px_error_set(error, PX_FAILED, "\"%s\" %s; several targets must all be numbers",
                 px_excerpt_of(cell).text, px_number_complaint(cell));
    return px_rows_blame(rows, row, column, error);
}

bool px_target_reader_sift(px_target_reader *reader, const px_rows *rows, px_row_sieve *sieve,
                           px_error *error)
{
    const size_t count = reader->columns->count;
    if (count == 0)
        return true;
    if (!px_matrix_resize(&reader->block, rows->count, count, error) ||
        (reader->task != PX_REGRESS && !px_attribute_seek_word(&reader->labels, rows, error)))
        return false;
    px_attribute_settle(&reader->labels, rows);
    for (size_t row = 0; row < rows->count; row++)
        for (size_t target = 0; target < count && sieve->keep[row]; target++)
            if (!sift_cell(reader, rows, row, target, sieve, error))
                return false;
    return true;
}

static bool are_whole(const px_matrix *numbers)
{
    for (size_t row = 0; row < numbers->rows; row++)
        if (numbers->values[row] != rint(numbers->values[row]))
            return false;
    return true;
}

bool px_target_reader_take(px_target_reader *reader, const px_rows *rows, const bool *keep,
                           px_error *error)
{
    px_attribute *labels = &reader->labels;
    if (reader->columns->count == 0)
        return true;
    if (reader->task == PX_CLASSIFY)
        return px_attribute_code(labels, rows, keep, error);
    if (labels->content == PX_WORDS)
        return px_attribute_code(labels, rows, keep, error) &&
               px_attribute_check_words(labels, rows, keep, IF_STRAY, error);

    px_matrix_keep(&reader->block, keep);
    if (reader->task == PX_NO_TASK) {
        const bool whole = are_whole(&reader->block);
        if (whole && !px_attribute_code(labels, rows, keep, error))
            return false;
        if (!whole || labels->names.count > PX_MOST_NUMBERED_CLASSES)
            reader->task = PX_REGRESS;
    }
    return px_matrix_append(&reader->outcomes, &reader->block, error);
}

/* NaN if it is no number. */
static double value_of(const px_names *classes, size_t number)
{
    double value;
    px_parse_number(px_names_get(classes, number), &value);
    return value;
}

/* Labels that the user has not called classes, and that seem to be names or measurements. */
static bool are_too_many(const px_attribute *labels)
{
    bool fractions = false;
    for (size_t i = 0; labels->content == PX_NUMBERS && i < labels->names.count; i++)
        fractions |= value_of(&labels->names, i) != rint(value_of(&labels->names, i));
    return px_attribute_identifies(labels, PX_MOST_NUMBERED_CLASSES) ||
           (fractions && labels->names.count > PX_MOST_NUMBERED_CLASSES);
}

static bool check_classes(const px_target_reader *r, px_error *error)
{
    const px_attribute *labels = &r->labels;
    if (labels->names.count == 1)
        return px_fail(error, "every row has the class \"%s\"; a classifier needs two or more",
                       px_excerpt_of(px_names_get(&labels->names, 0)).text);
    return r->told || !are_too_many(labels) ||
           px_fail(error,
                   "%zu different values in %zu rows hardly make classes; %s, or insist with "
                   "--task classify",
                   labels->names.count, px_attribute_rows(labels),
                   labels->content == PX_WORDS ? "name another target with -y"
                                               : "give --task regress");
}

bool px_must_swap_classes(const px_names *classes)
{
    return classes->count == 2 && value_of(classes, 0) == -1 && value_of(classes, 1) == 1;
}

static bool hand_over_classes(px_attribute *labels, px_dataset *dataset, px_error *error)
{
    const px_names *names = &labels->names;
    const bool swap = px_must_swap_classes(names);
    for (size_t i = 0, number; i < names->count; i++)
        if (!px_names_add(&dataset->encoding.classes, px_names_get(names, i ^ swap), &number,
                          error))
            return false;
    for (size_t row = 0; swap && row < labels->count; row++)
        labels->codes[row] ^= 1;
    dataset->labels = labels->codes;
    labels->codes = NULL;
    return true;
}

bool px_target_reader_finish(px_target_reader *reader, const px_header *header, px_dataset *dataset,
                             const px_monitor *monitor, px_error *error)
{
    if (reader->columns->count == 0)
        return true;
    if (!px_attribute_judge_words(&reader->labels, IF_STRAY, error))
        return false;
    if (reader->task == PX_REGRESS) {
        dataset->encoding.task = PX_REGRESS;
        dataset->outcomes = reader->outcomes;
        reader->outcomes = (px_matrix){0};
        return true;
    }
    dataset->encoding.task = PX_CLASSIFY;
    if (!reader->told)
        px_attribute_note_amounts(&reader->labels, header, monitor);
    if (!check_classes(reader, error))
        return px_fail_within(error, "%s: column \"%s\": ", header->file,
                              px_column_excerpt(header, reader->labels.column).text);
    if (!reader->told)
        px_attribute_note_twins(&reader->labels, header, monitor);
    return hand_over_classes(&reader->labels, dataset, error);
}

void px_target_reader_free(px_target_reader *reader)
{
    px_attribute_free(&reader->labels);
    px_matrix_free(&reader->block);
    px_matrix_free(&reader->outcomes);
}

bool px_looks_like_labels(px_attribute *attribute, const px_rows *rows, bool *likely,
                          px_error *error)
{
    *likely = true;
    if (attribute->content == PX_WORDS)
        return true;
    if (!px_attribute_seek_word(attribute, rows, error))
        return false;
    if (attribute->content == PX_WORDS)
        return px_attribute_code(attribute, rows, NULL, error) &&
               px_attribute_check_words(attribute, rows, NULL, "name the column with -y", error);

    px_attribute_settle(attribute, rows);
    for (size_t row = 0, code; *likely && row < rows->count; row++) {
        const px_span cell = px_rows_cell(rows, row, attribute->column);
        double value;
        if (px_parse_number(cell, &value) == PX_MISSING)
            continue;
        if (!px_names_add(&attribute->names, cell, &code, error))
            return false;
        *likely = value == rint(value) && code < PX_MOST_NUMBERED_CLASSES;
    }
    return true;
}
