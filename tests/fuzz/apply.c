#include "apply.h"

#include "base/random.h"
#include "fuzz.h"
#include "learn/applier.h"

enum { ROWS = 4, MOST_FEATURES = 20000, MOST_PAIRS = 6 };

static const char *pick_number(px_random *random)
{
    static const char *const numbers[] = {"0",   "1",    "2",      "-1.5", "7",
                                          "255", "1e30", "-1e308", "NA"};
    const size_t usual = 6;
    return numbers[px_random_below(random,
                                   px_random_below(random, 4) ? usual : PX_LENGTH(numbers))];
}

static void add_sparse_row(px_text *table, const px_encoding *encoding, px_random *random)
{
    size_t index = !encoding->zero_based;
    px_text_put(table, "0");
    for (size_t i = 0; i < MOST_PAIRS; i++, index += 1 + px_random_below(random, 2))
        px_text_format(table, " %zu:%s", index, pick_number(random));
    px_text_put(table, "\n");
}

/* With no `random`, the header. */
static void add_dense_row(px_text *table, const px_encoding *encoding, px_random *random)
{
    for (size_t i = 0; i < encoding->input_names.count; i++) {
        const px_names *categories = &encoding->inputs[i].categories;
        px_span cell = px_names_get(&encoding->input_names, i);
        if (random)
            cell = categories->count == 0
                       ? px_span_of(pick_number(random))
                       : px_names_get(categories, px_random_below(random, categories->count));
        px_writer_format_cell(&(px_writer){0}, cell, table);
        px_text_put(table, ",");
    }
    px_text_put(table, random ? "0\n" : "spare\n");
}

/* The last row repeats the first. */
static void make_table(px_text *table, const px_encoding *encoding, uint64_t seed)
{
    const bool is_sparse = encoding->input_names.count == 0;
    if (!is_sparse)
        add_dense_row(table, encoding, NULL);
    for (size_t row = 0; row < ROWS; row++) {
        px_random random = px_random_stream(seed, row % (ROWS - 1));
        (is_sparse ? add_sparse_row : add_dense_row)(table, encoding, &random);
    }
}

static void check_row(const px_applier *applier, const double *results)
{
    const px_encoding *encoding = &applier->model->encoding;
    const size_t classes = encoding->classes.count;
    if (encoding->task != PX_CLASSIFY || isnan(results[0]))
        return;
    EXPECT(results[0] >= 0 && results[0] < (double)classes, "the class %g", results[0]);
    if (!applier->wishes.probabilities)
        return;
    double sum = 0;
    for (size_t j = 1; j <= classes; j++) {
        EXPECT(results[j] >= 0 && results[j] <= 1 + 1e-6, "a probability of %g", results[j]);
        sum += results[j];
    }
    EXPECT(fabs(sum - 1) < 1e-3, "the probabilities add up to %g", sum);
}

static void check_results(const px_applier *applier)
{
    const px_matrix *results = &applier->results;
    EXPECT(results->columns == applier->columns.count, "results without names");
    for (size_t row = 0; row < results->rows; row++)
        check_row(applier, px_row(results, row));
    for (size_t j = 0; results->rows == ROWS && j < results->columns; j++)
        EXPECT(same_number(px_row(results, 0)[j], px_row(results, ROWS - 1)[j]),
               "one row gives both %a and %a", px_row(results, 0)[j], px_row(results, ROWS - 1)[j]);
}

static void apply(px_model *model, px_wishes wishes, px_span table, px_text *results)
{
    const bool is_sparse = model->encoding.input_names.count == 0;
    const px_reader_options options = {
        .accepts_sparse = true,
        .overrides = {.delimiter = is_sparse ? 0 : ',', .header = !is_sparse}};
    px_output output = {.text = results};
    PX_AUTO(px_writer) writer = {.output = &output};
    PX_AUTO(px_compute) compute = {
        .choice = PX_DEVICE_CPU, .simd = px_best_simd(), .monitor = &proofreader};
    PX_AUTO(px_applier) applier = {
        .model = model, .wishes = wishes, .compute = &compute, .writer = &writer};
    if (!accepted(px_applier_start(&applier, &failure)))
        return;
    PX_AUTO_POINTER(px_reader) reader = px_reader_open_text("rows", table, &options, &failure);
    px_rows rows;
    if (!accepted(reader && px_applier_open(&applier, reader, &failure) &&
                  px_reader_next(reader, &rows, &failure) &&
                  px_applier_write(&applier, &rows, &failure)))
        return;
    px_applier_report(&applier);
    check_results(&applier);
}

void apply_model(px_model *model, uint64_t seed, px_text *results)
{
    static const px_wishes wishes[] = {
        {0}, {.probabilities = true}, {.decisions = true}, {.neighbors = true}, {.member = 2}};
    PX_AUTO(px_text) table = {0};
    if (model->encoding.feature_count > MOST_FEATURES)
        return;
    make_table(&table, &model->encoding, seed);
    for (size_t i = 0; i < PX_LENGTH(wishes); i++)
        apply(model, wishes[i], px_text_span(&table), results);
}
