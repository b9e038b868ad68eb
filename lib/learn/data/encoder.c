#include "learn/data/encoder.h"

#include "base/threads.h"
#include "learn/data/converter.h"
#include "learn/data/match.h"
#include "learn/data/pairs.h"
#include "table/number.h"

#include <stdlib.h>

enum { CELLS_PER_THREAD = 8192 };

static const char IF_MISSING[] = "train the model with --missing drop or impute";

/* A column of text. */
typedef struct {
    const px_names *categories;
    size_t column, feature;
    bool warned;
} indicator;

struct px_encoder {
    const px_encoding *encoding;
    const px_reader *reader;
    const px_monitor *monitor;
    px_note_taker *take_note; /* or NULL */
    void *note_context;
    px_columns sources; /* of each input: a table's column, or a sparse file's index */

    px_converter converter;
    double *fills; /* for each of its routes */
    indicator *indicators;
    size_t indicator_count;
    px_pair_buffer pairs;

    px_data data;
    bool *incomplete, has_incomplete;
    size_t incomplete_capacity;
    px_arena arena;
};

static bool lay_routes(px_encoder *e, px_error *error)
{
    static const px_input plain = {0};
    e->fills = PX_NEW(&e->arena, double, e->sources.count);
    e->indicators = PX_NEW(&e->arena, indicator, e->sources.count);
    if (!px_arena_check(&e->arena, error))
        return false;
    for (size_t i = 0, feature = 0; i < e->sources.count; i++) {
        const px_input *input =
            e->encoding->input_names.count > 0 ? &e->encoding->inputs[i] : &plain;
        const size_t column = e->sources.items[i];
        e->fills[e->converter.count] = e->encoding->input_names.count > 0 ? input->fill : NAN;
        if (input->categories.count > 0)
            e->indicators[e->indicator_count++] =
                (indicator){.categories = &input->categories, .column = column, .feature = feature};
        else if (!px_converter_route(&e->converter, column, feature, error))
            return false;
        feature += px_input_width(input);
    }
    return true;
}

px_encoder *px_encoder_new(const px_encoding *encoding, px_reader *reader,
                           const px_monitor *monitor, px_error *error)
{
    px_encoder *e = px_allocate(sizeof *e, error);
    if (!e)
        return NULL;
    *e = (px_encoder){.encoding = encoding, .reader = reader, .monitor = monitor};
    if (px_reader_is_sparse(reader)
            ? px_match_indices(encoding, px_reader_header(reader)->file, &e->sources, error)
            : px_match_columns(encoding, reader, &e->sources, error) && lay_routes(e, error))
        return e;
    px_encoder_free(e);
    return NULL;
}

void px_encoder_divert_notes(px_encoder *encoder, px_note_taker *take, void *context)
{
    encoder->take_note = take;
    encoder->note_context = context;
}

/* For a missing value that is not imputed. */
static bool lack(px_encoder *e, const px_rows *rows, size_t row, size_t column, px_error *error)
{
    e->incomplete[row] = e->has_incomplete = true;
    return e->encoding->missing == PX_MISSING_DROPPED ||
           px_refuse_missing(rows, row, column, IF_MISSING, error);
}

static bool encode_numbers(px_encoder *e, const px_rows *rows, px_error *error)
{
    if (!px_converter_append(&e->converter, rows, &e->data, error))
        return false;
    for (px_odd_cell odd = {0}; px_converter_next_odd(&e->converter, &odd);) {
        const px_route route = e->converter.routes[odd.route];
        const double fill = e->fills[odd.route];
        double value;
        if (px_parse_number(px_rows_cell(rows, odd.row, route.column), &value) != PX_MISSING)
            return px_refuse_number(rows, odd.row, route.column, error);
        if (e->encoding->missing == PX_MISSING_IMPUTED && !isnan(fill)
                ? !px_data_set(&e->data, odd.row, route.feature, fill, error)
                : !lack(e, rows, odd.row, route.column, error))
            return false;
    }
    return true;
}

static size_t find_category(const px_names *categories, px_span cell)
{
    const size_t exact = px_names_find(categories, cell);
    if (exact != PX_NONE || !px_is_truth_value(cell))
        return exact;
    for (size_t code = 0; code < categories->count; code++)
        if (px_span_equal_caseless(px_names_get(categories, code), cell))
            return code;
    return PX_NONE;
}

/* Returns the first row that has a cell of no known category, or PX_NONE. */
static size_t set_indicators(px_encoder *e, const px_rows *rows)
{
    px_data *data = &e->data;
    size_t first_odd = PX_NONE;
    const bool large = px_part_count(rows->count * e->indicator_count, CELLS_PER_THREAD) > 1;
#pragma omp parallel for schedule(static) reduction(min : first_odd) if (large)
    for (size_t row = 0; row < rows->count; row++) {
        for (const indicator *i = e->indicators; i < e->indicators + e->indicator_count; i++) {
            const size_t code = find_category(i->categories, px_rows_cell(rows, row, i->column));
            if (code == PX_NONE)
                first_odd = px_min(first_odd, row);
            else
                px_store(data->values, data->storage, row * data->columns + i->feature + code, 1);
        }
    }
    return first_odd;
}

static void warn_if_new(const px_encoder *e, indicator *i, const px_rows *rows, size_t row)
{
    const px_span cell = px_rows_cell(rows, row, i->column);
    if (i->warned || find_category(i->categories, cell) != PX_NONE)
        return;
    px_error warning;
    px_error_set(&warning, PX_OK,
                 "\"%s\" is new to the model; it and any other new text here count as none of the "
                 "known categories",
                 px_excerpt_of(cell).text);
    px_rows_blame(rows, row, i->column, &warning);
    if (e->take_note)
        e->take_note(e->note_context, i->column, warning.message);
    else
        px_tell(e->monitor, PX_NOTE, "%s", warning.message);
    i->warned = true;
}

static bool encode_words(px_encoder *e, const px_rows *rows, px_error *error)
{
    if (e->indicator_count == 0)
        return true;
    for (size_t row = set_indicators(e, rows); row < rows->count; row++) {
        for (indicator *i = e->indicators; i < e->indicators + e->indicator_count; i++) {
            if (px_rows_cell(rows, row, i->column).length > 0)
                warn_if_new(e, i, rows, row);
            else if (e->encoding->missing != PX_MISSING_IMPUTED &&
                     !lack(e, rows, row, i->column, error))
                return false;
        }
    }
    return true;
}

static int by_index(const void *index, const void *pair)
{
    const size_t sought = *(const size_t *)index, found = ((const px_pair *)pair)->index;
    return (sought > found) - (sought < found);
}

/* For a model of a table, which like any table may have more columns than it uses. */
static bool pick_pairs(px_encoder *e, const px_sparse_row *sparse, size_t row, px_error *error)
{
    if (!px_data_resize(&e->data, row + 1, error))
        return false;
    for (size_t i = 0; i < e->sources.count; i++) {
        const px_pair *pair =
            bsearch(&e->sources.items[i], sparse->pairs, sparse->count, sizeof *pair, by_index);
        px_store(e->data.values, PX_DOUBLES, row * e->data.columns + i,
                 pair && !isnan(pair->value) ? pair->value : 0);
    }
    return true;
}

static bool encode_pairs(px_encoder *e, const px_rows *rows, px_error *error)
{
    const px_sparse_row *sparse = px_reader_sparse_rows(e->reader);
    const bool picks = e->sources.count > 0, may_drop = e->encoding->missing == PX_MISSING_DROPPED;
    const uint32_t first = !e->encoding->zero_based;
    e->data.storage = picks ? PX_DOUBLES : PX_SPARSE;
    for (size_t row = 0; row < rows->count; row++) {
        if (!picks && sparse[row].count > 0 && sparse[row].pairs[0].index < first)
            return px_fail(error,
                           "%s:%zu: index 0, but the model's indices start at 1; number the "
                           "features as in the training file",
                           rows->file, rows->lines[row]);
        bool complete;
        if (!px_check_pairs(rows, sparse, row, may_drop, &complete, error) ||
            !(picks ? pick_pairs(e, &sparse[row], row, error)
                    : px_append_pairs(&e->data, &sparse[row], first, &e->pairs, error)))
            return false;
        e->incomplete[row] = !complete;
        e->has_incomplete |= !complete;
    }
    return true;
}

bool px_encoder_encode(px_encoder *encoder, const px_rows *rows, px_encoded *encoded,
                       px_error *error)
{
    if (!PX_RESERVE(encoder->incomplete, encoder->incomplete_capacity, rows->count))
        return px_fail_memory(error);
    memset(encoder->incomplete, false, rows->count);
    encoder->has_incomplete = false;
    encoder->data.rows = 0;
    encoder->data.columns = encoder->encoding->feature_count;
    if (px_reader_is_sparse(encoder->reader)
            ? !encode_pairs(encoder, rows, error)
            : !encode_numbers(encoder, rows, error) || !encode_words(encoder, rows, error))
        return false;
    *encoded = (px_encoded){&encoder->data, encoder->has_incomplete ? encoder->incomplete : NULL};
    return true;
}

void px_encoder_free(px_encoder *encoder)
{
    if (!encoder)
        return;
    px_columns_free(&encoder->sources);
    px_converter_free(&encoder->converter);
    px_pair_buffer_free(&encoder->pairs);
    px_data_free(&encoder->data);
    free(encoder->incomplete);
    px_arena_free(&encoder->arena);
    free(encoder);
}
