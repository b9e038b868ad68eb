/* One of LIBSVM's files: a model if it starts as one, and else data. */
#include "apply.h"
#include "fuzz.h"
#include "learn/svm/store/store.h"
#include "table/number.h"

#include <stdlib.h>

static bool read_model(px_model *model, px_span text)
{
    char *copy = copy_exactly(text);
    const bool ok = px_model_start(model, &px_svm_learner, &failure) &&
                    px_libsvm_read(model, "model", (px_span){copy, text.length}, &failure);
    free(copy);
    return ok;
}

/* Written out and read again, it must predict the same. */
static void check_model(px_span text)
{
    PX_AUTO(px_model) model = {0}, twin = {0};
    PX_AUTO(px_text) copy = {0}, results = {0}, twin_results = {0};
    if (!accepted(read_model(&model, text)))
        return;
    MUST(px_libsvm_write(&model, &(px_output){.text = &copy}, &proofreader, &failure) &&
         read_model(&twin, px_text_span(&copy)));
    apply_model(&model, text.length, &results);
    apply_model(&twin, text.length, &twin_results);
    /* Only LIBSVM writes the probabilities of a model that does not classify. */
    if (!((const px_svm_body *)model.body)->has_marks)
        expect_same_text(&twin_results, &results);
}

static void write_rows(px_text *copy, const px_sparse_row *rows, size_t count)
{
    for (const px_sparse_row *row = rows; row < rows + count; row++) {
        EXPECT(isfinite(row->label), "a label of %g", row->label);
        px_text_put(copy, px_numeral_of(row->label).text);
        for (const px_pair *pair = row->pairs; pair < row->pairs + row->count; pair++) {
            EXPECT(!isinf(pair->value) && pair->index <= PX_LARGEST_SPARSE_INDEX &&
                       (pair == row->pairs || pair[-1].index < pair->index),
                   "the pair %u:%g", pair->index, pair->value);
            px_text_format(copy, " %u:%s", pair->index, px_numeral_of(pair->value).text);
        }
        px_text_put(copy, "\n");
    }
}

static bool copy_data(px_span text, px_text *copy)
{
    PX_AUTO(px_sparse_scanner) scanner = {0};
    px_rows rows = {.file = "data", .width = 1};
    char *exact = copy_exactly(text);
    const bool ok =
        px_scan_sparse(&scanner, (px_span){exact, text.length}, &(size_t){1}, &rows, &failure);
    free(exact);
    if (ok)
        write_rows(copy, scanner.rows, rows.count);
    return ok;
}

/* Each row of the data set must hold the values of its line. */
static void check_data_set(px_span text)
{
    const px_reader_options options = {.accepts_sparse = true, .monitor = &proofreader};
    const px_data_choice choice = {.task = PX_BY_DEFAULT, .scale = PX_BY_DEFAULT};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open_text("data", text, &options, &failure);
    PX_AUTO(px_dataset) dataset = {0};
    PX_AUTO(px_sparse_scanner) scanner = {0};
    px_rows rows = {.file = "data", .width = 1};
    if (!accepted(reader) || !px_reader_is_sparse(reader) ||
        !accepted(px_dataset_read(&dataset, reader, &choice, &proofreader, &failure)) ||
        !px_scan_sparse(&scanner, text, &(size_t){1}, &rows, &failure))
        return;
    const px_data *data = &dataset.data;
    EXPECT(data->rows == rows.count, "%zu rows of %zu", data->rows, rows.count);
    for (size_t row = 0; row < rows.count; row++) {
        const px_sparse_row *line = &scanner.rows[row];
        size_t at = px_row_start(data, row);
        for (const px_pair *pair = line->pairs; pair < line->pairs + line->count; pair++) {
            const size_t column = pair->index - !dataset.encoding.zero_based;
            if (pair->value == 0)
                continue;
            const bool is_sparse = data->storage == PX_SPARSE;
            const size_t place = is_sparse ? at++ : at + column;
            EXPECT(place < px_row_start(data, row + 1) &&
                       (!is_sparse || data->indices[place] == column) &&
                       px_load(data->values, data->storage, place) == pair->value,
                   "row %zu lacks %u:%a", row, pair->index, pair->value);
        }
    }
}

void fuzz_libsvm(px_span input)
{
    PX_AUTO(px_text) copy = {0}, copy_again = {0};
    if (px_span_starts(input, "svm_type ")) {
        check_model(input);
        return;
    }
    if (accepted(copy_data(input, &copy))) {
        MUST(copy_data(px_text_span(&copy), &copy_again));
        expect_same_text(&copy_again, &copy);
    }
    check_data_set(input);
}
