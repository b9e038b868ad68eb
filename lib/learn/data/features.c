#include "learn/data/features.h"

#include "table/number.h"

#include <stdlib.h>

enum { FEW_CATEGORIES = 10 };

static const char IF_MISSING[] = "give --missing drop or impute";
static const char IF_STRAY[] = "leave the column out with --ignore";

bool px_features_open(px_features *features, const px_columns *columns, px_data *data,
                      px_error *error)
{
    features->attributes = px_allocate(columns->count * sizeof *features->attributes, error);
    if (!features->attributes)
        return false;
    features->data = data;
    features->count = data->columns = columns->count;
    for (size_t i = 0; i < columns->count; i++)
        features->attributes[i].column = columns->items[i];
    return true;
}

/* Most words show in the first row, which saves trying to read them all as numbers. */
static bool convert(px_features *f, const px_rows *rows, px_error *error)
{
    const px_rows first = px_rows_slice(rows, 0, 1);
    f->converter.count = 0;
    for (size_t i = 0; i < f->count; i++) {
        px_attribute *a = &f->attributes[i];
        if (!px_attribute_seek_word(a, &first, error) ||
            (a->content != PX_WORDS && !px_converter_route(&f->converter, a->column, i, error)))
            return false;
    }
    return px_converter_append(&f->converter, rows, f->data, error);
}

static bool settle_contents(px_features *f, const px_rows *rows, px_error *error)
{
    for (px_odd_cell odd = {0}; px_converter_next_odd(&f->converter, &odd);) {
        px_attribute *a = &f->attributes[f->converter.routes[odd.route].feature];
        const px_rows one = px_rows_slice(rows, odd.row, 1);
        if (!px_attribute_seek_word(a, &one, error))
            return false;
    }
    for (size_t i = 0; i < f->count; i++)
        px_attribute_settle(&f->attributes[i], rows);
    return true;
}

static bool sift_numbers(px_features *f, const px_rows *rows, px_row_sieve *sieve, px_error *error)
{
    for (px_odd_cell odd = {0}; px_converter_next_odd(&f->converter, &odd);) {
        const px_route route = f->converter.routes[odd.route];
        double value;
        if (f->attributes[route.feature].content == PX_WORDS)
            continue;
        if (px_parse_number(px_rows_cell(rows, odd.row, route.column), &value) != PX_MISSING)
            return px_refuse_number(rows, odd.row, route.column, error);
        if (!sieve->keep[odd.row])
            continue;
        sieve->imputed += sieve->missing == PX_MISSING_IMPUTED;
        if (sieve->missing == PX_MISSING_IMPUTED
                ? !px_data_set(f->data, f->data->rows - rows->count + odd.row, route.feature, NAN,
                               error)
                : !px_sift_missing(sieve, rows, odd.row, route.column, IF_MISSING, error))
            return false;
    }
    return true;
}

static bool sift_words(const px_attribute *a, const px_rows *rows, px_row_sieve *sieve,
                       px_error *error)
{
    for (size_t row = 0; row < rows->count; row++) {
        if (px_rows_cell(rows, row, a->column).length > 0)
            continue;
        if (sieve->missing == PX_MISSING_IMPUTED)
            sieve->imputed += sieve->keep[row];
        else if (!px_sift_missing(sieve, rows, row, a->column, IF_MISSING, error))
            return false;
    }
    return true;
}

bool px_features_sift(px_features *features, const px_rows *rows, px_row_sieve *sieve,
                      px_error *error)
{
    if (!convert(features, rows, error) || !settle_contents(features, rows, error) ||
        !sift_numbers(features, rows, sieve, error))
        return false;
    for (const px_attribute *a = features->attributes; a < features->attributes + features->count;
         a++)
        if (a->content == PX_WORDS && !sift_words(a, rows, sieve, error))
            return false;
    return true;
}

static const char *if_too_many(const px_attribute *a)
{
    return px_attribute_first_amount(a) == PX_NONE
               ? "leave it out with --ignore"
               : "save amounts as plain numbers, without % or a currency";
}

/* Reading stops at the limit, so the true counts are not known. Strays may be the real cause. */
static bool check_limit(const px_attribute *a, const px_header *header, px_error *error)
{
    return a->names.count <= PX_MOST_CATEGORIES ||
           (px_attribute_judge_words(a, IF_STRAY, error) &&
            px_fail(error,
                    "%s: column \"%s\": more than %d different texts are too many for "
                    "categories; %s",
                    header->file, px_column_excerpt(header, a->column).text, PX_MOST_CATEGORIES,
                    if_too_many(a)));
}

/* If the words have only just shown, all the cells before them were empty. */
static bool take_words(px_attribute *a, size_t before, const px_rows *rows, const bool *keep,
                       px_error *error)
{
    if (!PX_RESERVE(a->codes, a->capacity, before))
        return px_fail_memory(error);
    while (a->count < before)
        a->codes[a->count++] = PX_NO_CODE;
    return px_attribute_code(a, rows, keep, error) &&
           px_attribute_check_words(a, rows, keep, IF_STRAY, error) &&
           check_limit(a, rows->header, error);
}

bool px_features_take(px_features *features, const px_rows *rows, px_row_sieve *sieve,
                      px_error *error)
{
    px_data *data = features->data;
    const size_t size = data->columns * px_storage_size(data->storage);
    const size_t before = data->rows - rows->count;
    char *block = (char *)data->values + before * size;
    size_t kept = 0;
    for (size_t row = 0; row < rows->count; row++) {
        if (sieve->keep[row] && kept < row)
            memcpy(block + kept * size, block + row * size, size);
        kept += sieve->keep[row];
    }
    data->rows = before + kept;
    for (px_attribute *a = features->attributes; a < features->attributes + features->count; a++)
        if (a->content == PX_WORDS && !take_words(a, before, rows, sieve->keep, error))
            return false;
    return true;
}

static size_t width_of(const px_attribute *a)
{
    return px_max(1, a->names.count);
}

/* In place: from the end, each row moves to where it overwrites none that is yet to move. */
static bool spread_indicators(const px_features *f, size_t width, px_error *error)
{
    px_data *data = f->data;
    PX_AUTO(px_arena) scratch = {0};
    const size_t size = px_storage_size(data->storage);
    void *narrow = px_arena_take(&scratch, f->count, size);
    data->columns = width;
    if (!px_arena_check(&scratch, error) || !px_data_resize(data, data->rows, error))
        return false;
    for (size_t row = data->rows; row-- > 0;) {
        memcpy(narrow, (char *)data->values + row * f->count * size, f->count * size);
        void *wide = memset((char *)data->values + row * width * size, 0, width * size);
        for (size_t i = 0, feature = 0; i < f->count; i++) {
            const px_attribute *a = &f->attributes[i];
            if (a->content != PX_WORDS)
                px_store(wide, data->storage, feature, px_load(narrow, data->storage, i));
            else if (a->codes[row] != PX_NO_CODE)
                px_store(wide, data->storage, feature + a->codes[row], 1);
            feature += width_of(a);
        }
    }
    return true;
}

static bool check_categories(const px_attribute *a, const px_header *header,
                             const px_monitor *monitor, px_error *error)
{
    const px_excerpt name = px_column_excerpt(header, a->column);
    if (!px_attribute_judge_words(a, IF_STRAY, error) || !check_limit(a, header, error))
        return false;
    if (px_attribute_identifies(a, FEW_CATEGORIES))
        return px_fail(error,
                       "%s: column \"%s\": %zu different texts in %zu rows are too many for "
                       "categories; %s",
                       header->file, name.text, a->names.count, px_attribute_rows(a),
                       if_too_many(a));
    if (a->names.count == 0)
        return px_fail(error,
                       "%s: column \"%s\": every value is missing; leave it out with --ignore",
                       header->file, name.text);
    px_attribute_note_amounts(a, header, monitor);
    px_attribute_note_twins(a, header, monitor);
    px_tell(monitor, PX_DETAIL, "%s: column \"%s\" is text, and becomes %zu indicator%s",
            header->file, name.text, a->names.count, px_plural(a->names.count));
    return true;
}

bool px_features_finish(px_features *features, const px_header *header, px_encoding *encoding,
                        const px_monitor *monitor, px_error *error)
{
    bool has_words = false;
    for (const px_attribute *a = features->attributes; a < features->attributes + features->count;
         a++) {
        if (a->content == PX_WORDS && !check_categories(a, header, monitor, error))
            return false;
        has_words |= a->content == PX_WORDS;
        encoding->feature_count += width_of(a);
    }
    if (has_words && !spread_indicators(features, encoding->feature_count, error))
        return false;

    encoding->table_width = header->count;
    encoding->inputs = px_allocate(features->count * sizeof *encoding->inputs, error);
    if (!encoding->inputs)
        return false;
    for (px_attribute *a = features->attributes; a < features->attributes + features->count; a++) {
        size_t i;
        if (!px_names_add(&encoding->input_names, px_names_get(&header->names, a->column), &i,
                          error))
            return false;
        encoding->inputs[i] = (px_input){.categories = a->names, .position = a->column};
        a->names = (px_names){0};
    }
    return true;
}

void px_features_free(px_features *features)
{
    for (size_t i = 0; i < features->count; i++)
        px_attribute_free(&features->attributes[i]);
    free(features->attributes);
    px_converter_free(&features->converter);
    *features = (px_features){0};
}
