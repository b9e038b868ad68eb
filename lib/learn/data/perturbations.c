/* Reads a file of perturbations. */
#include "learn/data/perturbations.h"

#include "base/suggest.h"
#include "learn/data/converter.h"
#include "learn/data/match.h"
#include "table/number.h"

enum { GAIN, OFFSET, KINDS };
static const char *const kind_words[KINDS] = {"gain", "offset"};

typedef struct {
    px_perturbations *set;
    const px_encoding *encoding;
    const px_header *header;
    size_t *starts; /* each input's first feature */

    size_t label_column, general[KINDS];
    size_t *value_of[KINDS]; /* the set's gain_of and offset_of */
    px_columns columns;      /* of the file, for each column of values */
    px_columns remarks;      /* those of other names, which may hold anything but numbers */
    px_matrix block;
    double *sums; /* of each column of values, over the rows so far */
    px_arena arena;
} loader;

static void loader_free(loader *l)
{
    px_columns_free(&l->columns);
    px_columns_free(&l->remarks);
    px_matrix_free(&l->block);
    px_arena_free(&l->arena);
}

static bool find_numbered(const px_encoding *encoding, px_span name, size_t *feature,
                          px_error *error)
{
    const size_t first = !encoding->zero_based, index = px_index_named(name);
    *feature = index - first;
    return (index != PX_NONE && *feature < encoding->feature_count) ||
           px_fail(error, "\"%s\" is no feature; they are f%zu to f%zu", px_excerpt_of(name).text,
                   first, first + encoding->feature_count - 1);
}

static bool find_feature(const loader *l, px_span name, size_t *feature, px_error *error)
{
    const px_names *names = &l->encoding->input_names;
    if (names->count == 0)
        return find_numbered(l->encoding, name, feature, error);
    const size_t input =
        px_header_lookup(&(px_header){.count = names->count, .names = *names}, name);
    if (input == PX_NONE && px_names_find(&l->encoding->targets, name) != PX_NONE)
        return px_fail(error, "\"%s\" is no feature but a target; leave the column out",
                       px_excerpt_of(name).text);
    if (input == PX_NONE) {
        px_suggestion suggestion = {.typed = name};
        for (size_t i = 0; i < names->count; i++)
            px_suggest(&suggestion, px_names_get(names, i).bytes);
        return px_fail(error, "\"%s\" is no feature; %s", px_excerpt_of(name).text,
                       px_suggestion_or(&suggestion, "name a column that the model learns from"));
    }
    *feature = l->starts[input];
    return l->encoding->inputs[input].categories.count == 0 ||
           px_fail(error, "\"%s\" is text, which has no gain or offset; leave the column out",
                   px_excerpt_of(name).text);
}

/* Gives the slot the next column of values. */
static bool claim(loader *l, size_t *slot, size_t column, px_error *error)
{
    if (*slot != PX_NONE)
        return px_fail(error, "it means the same as \"%s\"; keep one of them",
                       px_column_excerpt(l->header, l->columns.items[*slot]).text);
    *slot = l->columns.count;
    return px_columns_add(&l->columns, column, error);
}

static bool cast_column(loader *l, size_t column, px_error *error)
{
    px_span name = px_span_of(px_header_name(l->header, column)), word;
    if (!px_column_is_named(l->header, column) || column == l->label_column)
        return true;
    px_span_split(&name, ':', &word);
    for (int kind = 0; kind < KINDS; kind++) {
        size_t feature;
        if (!px_span_equal_caseless(px_span_trim(word), px_span_of(kind_words[kind])))
            continue;
        return name.bytes ? find_feature(l, px_span_trim(name), &feature, error) &&
                                claim(l, &l->value_of[kind][feature], column, error)
                          : claim(l, &l->general[kind], column, error);
    }
    return px_columns_add(&l->remarks, column, error);
}

static bool refuse_remark(const loader *l, size_t column, px_error *error)
{
    return px_fail(error,
                   "%s: column \"%s\": perturbations have no such column; theirs are gain, offset, "
                   "gain:NAME, offset:NAME and scenario",
                   l->header->file, px_column_excerpt(l->header, column).text);
}

/* A number there may well be a gain or an offset under a mistyped name. */
static bool check_remarks(const loader *l, const px_rows *rows, size_t row, px_error *error)
{
    for (size_t j = 0; j < l->remarks.count; j++) {
        double value;
        if (px_parse_number(px_rows_cell(rows, row, l->remarks.items[j]), &value) == PX_NUMBER)
            return refuse_remark(l, l->remarks.items[j], error);
    }
    return true;
}

/* A general column serves the features of numbers that have none of their own. */
static bool spread_general(loader *l, int kind, px_error *error)
{
    const px_encoding *encoding = l->encoding;
    const bool named = encoding->input_names.count > 0;
    size_t numbers = 0;
    for (size_t i = 0; i < (named ? encoding->input_names.count : encoding->feature_count); i++) {
        if (named && encoding->inputs[i].categories.count > 0)
            continue;
        size_t *slot = &l->value_of[kind][named ? l->starts[i] : i];
        if (*slot == PX_NONE)
            *slot = l->general[kind];
        l->set->has_offsets |= kind == OFFSET && *slot != PX_NONE;
        numbers++;
    }
    return numbers > 0 ||
           px_fail(error, "%s: every feature is text, so none can be perturbed", l->header->file);
}

static bool make_tables(loader *l, px_error *error)
{
    const px_encoding *encoding = l->encoding;
    px_perturbations *set = l->set;
    set->features = encoding->feature_count;
    l->value_of[GAIN] = set->gain_of = PX_NEW(&set->arena, size_t, set->features);
    l->value_of[OFFSET] = set->offset_of = PX_NEW(&set->arena, size_t, set->features);
    l->starts = PX_NEW(&l->arena, size_t, encoding->input_names.count + 1);
    if (!px_arena_check(&set->arena, error) || !px_arena_check(&l->arena, error))
        return false;
    for (size_t j = 0; j < set->features; j++)
        set->gain_of[j] = set->offset_of[j] = PX_NONE;
    for (size_t i = 0; i < encoding->input_names.count; i++)
        l->starts[i + 1] = l->starts[i] + px_input_width(&encoding->inputs[i]);
    return true;
}

static bool cast_columns(loader *l, const px_reader *reader, px_error *error)
{
    const px_header *header = l->header;
    if (!px_reader_has_names(reader))
        return px_fail(error, "%s: no header; start with one such as gain,offset", header->file);
    l->label_column = px_header_lookup(header, px_span_of(PX_SCENARIO_COLUMN));
    for (size_t column = 0; column < header->count; column++)
        if (!cast_column(l, column, error))
            return px_fail_within(error, "%s: column \"%s\": ", header->file,
                                  px_column_excerpt(header, column).text);
    if (l->columns.count == 0 && l->remarks.count > 0)
        return refuse_remark(l, l->remarks.items[0], error);
    if (l->columns.count == 0)
        return px_fail(error, "%s: nothing is perturbed; add a column gain or offset",
                       header->file);
    l->sums = PX_NEW(&l->arena, double, l->columns.count);
    return px_arena_check(&l->arena, error) && spread_general(l, GAIN, error) &&
           spread_general(l, OFFSET, error);
}

static bool take_label(const loader *l, const px_rows *rows, size_t row, px_error *error)
{
    px_names *labels = &l->set->labels;
    const size_t known = labels->count, column = l->label_column;
    const px_numeral numeral = px_numeral_of((double)known + 1);
    const px_span label =
        column == PX_NONE ? px_span_of(numeral.text) : px_rows_cell(rows, row, column);
    size_t number;
    if (label.length == 0)
        return px_refuse_missing(rows, row, column, "remove the column", error);
    if (!px_names_add(labels, label, &number, error))
        return false;
    if (number == known)
        return true;
    px_error_set(error, PX_FAILED, "\"%s\" comes twice; give each scenario a name of its own",
                 px_excerpt_of(label).text);
    return px_rows_blame(rows, row, column, error);
}

static bool says_total(px_span cell)
{
    static const char *const words[] = {"total", "totals", "subtotal", "sum"};
    for (px_span word; px_span_split(&cell, ' ', &word);) {
        word.length -= word.length > 0 && word.bytes[word.length - 1] == ':';
        for (size_t i = 0; i < PX_LENGTH(words); i++)
            if (px_span_equal_caseless(word, px_span_of(words[i])))
                return true;
    }
    return false;
}

/* A spreadsheet's row of sums is told by its name and its numbers: a failure may be total too. */
static bool check_total(const loader *l, const px_rows *rows, size_t row, px_error *error)
{
    static const double ROUNDING = 0.02;
    bool adds_up = l->set->labels.count > 1;
    for (size_t j = 0; j < l->columns.count; j++) {
        const double value = px_row(&l->block, row)[j];
        adds_up &= fabs(value - l->sums[j]) <= ROUNDING * fmax(1, fabs(value));
        l->sums[j] += value;
    }
    for (size_t column = 0; adds_up && column < l->header->count; column++) {
        const px_span cell = px_rows_cell(rows, row, column);
        if (says_total(cell)) {
            px_error_set(error, PX_FAILED,
                         "\"%s\" adds up the rows above, and is no scenario; remove the row",
                         px_excerpt_of(cell).text);
            return px_rows_blame(rows, row, column, error);
        }
    }
    return true;
}

static bool take_block(loader *l, const px_rows *rows, px_error *error)
{
    if (rows->count > PX_MOST_PERTURBATIONS - l->set->count)
        return px_fail(error, "%s: more than %d perturbations; take a sample of them", rows->file,
                       PX_MOST_PERTURBATIONS);
    if (!px_rows_numbers(rows, &l->columns, &l->block, error))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t j = 0; j < l->columns.count; j++) {
            const double value = px_row(&l->block, row)[j];
            if (isnan(value))
                return px_refuse_missing(
                    rows, row, l->columns.items[j],
                    "remove the row; a gain of 1 or an offset of 0 changes nothing", error);
            if (isinf(value))
                return px_refuse_number(rows, row, l->columns.items[j], error);
        }
        if (!check_total(l, rows, row, error) || !check_remarks(l, rows, row, error) ||
            !take_label(l, rows, row, error))
            return false;
    }
    l->set->count += rows->count;
    return px_matrix_append(&l->set->values, &l->block, error);
}

static bool finish(const loader *l, const px_monitor *monitor, px_error *error)
{
    if (l->set->count == 0)
        return px_fail(error, "%s: no rows; give one for each scenario", l->header->file);
    for (size_t j = 0; j < l->remarks.count; j++)
        px_tell(monitor, PX_NOTE, "%s: passing over the column \"%s\"", l->header->file,
                px_column_excerpt(l->header, l->remarks.items[j]).text);
    return true;
}

bool px_perturbations_load(px_perturbations *perturbations, const char *path,
                           const px_encoding *encoding, px_cluster *cluster,
                           const px_monitor *monitor, px_error *error)
{
    const px_reader_options options = {.monitor = monitor, .cluster = cluster};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&path, 1, &options, error);
    if (!reader)
        return false;
    PX_AUTO(loader) l = {.set = perturbations,
                         .encoding = encoding,
                         .header = px_reader_header(reader),
                         .general = {PX_NONE, PX_NONE}};
    if (!make_tables(&l, error) || !cast_columns(&l, reader, error))
        return false;
    for (px_rows rows; px_reader_next(reader, &rows, error);) {
        if (rows.count == 0)
            return finish(&l, monitor, error);
        if (!take_block(&l, &rows, error))
            return false;
    }
    return false;
}

void px_perturbations_free(px_perturbations *perturbations)
{
    px_matrix_free(&perturbations->values);
    px_names_free(&perturbations->labels);
    px_arena_free(&perturbations->arena);
    *perturbations = (px_perturbations){0};
}
