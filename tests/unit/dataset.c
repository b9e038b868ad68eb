/* Tables become data sets, and the encoder makes the same of them. */
#include "learn/data/dataset.h"
#include "learn/data/encoder.h"
#include "unit.h"

#include <omp.h>

static const px_data_choice usual = {.task = PX_BY_DEFAULT, .scale = PX_BY_DEFAULT};

static px_reader *open_text(px_span text)
{
    px_reader *reader = px_reader_open_text("text", text, &(px_reader_options){0}, &failure);
    MUST(reader);
    return reader;
}

static bool load(px_dataset *dataset, px_span text, const px_data_choice *choice)
{
    PX_AUTO_POINTER(px_reader) reader = open_text(text);
    return px_dataset_read(dataset, reader, choice, NULL, &failure) &&
           px_dataset_prepare(dataset, choice, &failure);
}

/* The columns are a, colour, b, late, w and y. -1 is missing. */
typedef struct {
    int a, colour, b, late, weight, label;
} record;

enum { RECORDS = 150000, COLOURS = 3, LATE_WORDS = 2, FEATURES = 2 + COLOURS + LATE_WORDS };

static int draw(px_random *random, size_t count)
{
    return px_random_below(random, 50) == 0 ? -1 : (int)px_random_below(random, count);
}

static void write_cell(px_text *text, const char *prefix, int value, const char *end)
{
    if (value >= 0)
        px_text_format(text, "%s%d", prefix, value);
    px_text_put(text, end);
}

/* The first rows fix the order of the names. `late` is empty for more than a block. */
static void invent(record *records, px_text *text, bool late)
{
    px_random random = {1};
    px_text_put(text, "a,colour,b,late,w,y\n");
    for (int i = 0; i < RECORDS; i++) {
        const int wait = late ? 2 * RECORDS / 3 : 0;
        record r = {draw(&random, 200),        draw(&random, COLOURS), draw(&random, 100000),
                    draw(&random, LATE_WORDS), draw(&random, 4),       draw(&random, 3)};
        if (i < COLOURS || (i >= wait && i < wait + LATE_WORDS))
            r = (record){1, i % COLOURS, 1, (i - wait) % LATE_WORDS, 1, i % COLOURS};
        r.late = i < wait ? -1 : r.late;
        records[i] = r;
        write_cell(text, "", r.a, ",");
        write_cell(text, "colour ", r.colour, ",");
        write_cell(text, "", r.b, ",");
        write_cell(text, "word", r.late, ",");
        write_cell(text, "", r.weight, ",");
        write_cell(text, "", r.label, "\n");
    }
}

static bool is_complete(record r)
{
    return r.a >= 0 && r.colour >= 0 && r.b >= 0 && r.late >= 0;
}

static bool is_kept(record r, px_missing missing)
{
    return r.weight > 0 && r.label >= 0 && (missing == PX_MISSING_IMPUTED || is_complete(r));
}

static void expect_features(const px_data *data, size_t row, record r, const px_input *inputs)
{
    double found[FEATURES];
    const double expected[FEATURES] = {
        r.a < 0 ? inputs[0].fill : r.a, r.colour == 0, r.colour == 1, r.colour == 2,
        r.b < 0 ? inputs[2].fill : r.b, r.late == 0,   r.late == 1};
    px_data_row(data, row, found);
    for (size_t j = 0; j < FEATURES; j++)
        EXPECT(found[j] == expected[j], "row %zu, feature %zu: %g, not %g", row, j, found[j],
               expected[j]);
}

static void expect_encoded(const px_encoding *encoding, px_span text, const record *records)
{
    PX_AUTO_POINTER(px_reader) reader = open_text(text);
    PX_AUTO_POINTER(px_encoder) encoder = px_encoder_new(encoding, reader, NULL, &failure);
    MUST(encoder);
    px_rows rows;
    for (size_t done = 0; done < RECORDS; done += rows.count) {
        px_encoded encoded;
        MUST(px_reader_next(reader, &rows, &failure) && rows.count > 0);
        MUST(px_encoder_encode(encoder, &rows, &encoded, &failure));
        for (size_t row = 0; row < rows.count; row++) {
            const record r = records[done + row];
            const bool lacks = encoding->missing == PX_MISSING_DROPPED && !is_complete(r);
            EXPECT(lacks == (encoded.incomplete && encoded.incomplete[row]), "row %zu", done + row);
            if (!lacks)
                expect_features(encoded.data, row, r, encoding->inputs);
        }
    }
}

START_TEST(a_table_of_many_blocks_equals_its_records)
{
    static record records[RECORDS];
    PX_AUTO(px_text) text = {0};
    PX_AUTO(px_dataset) dataset = {0};
    px_data_choice choice = usual;
    choice.missing = _i;
    choice.weight = "w";
    choice.class_weights = "1=10";
    omp_set_num_threads(3);
    invent(records, &text, choice.missing == PX_MISSING_IMPUTED);
    MUST(load(&dataset, px_text_span(&text), &choice));
    ck_assert_uint_eq(dataset.data.columns, FEATURES);

    size_t row = 0;
    double sum = 0, count = 0;
    for (const record *r = records; r < records + RECORDS; r++) {
        if (!is_kept(*r, choice.missing))
            continue;
        expect_features(&dataset.data, row, *r, dataset.encoding.inputs);
        EXPECT(dataset.labels[row] == (uint32_t)r->label, "the label of row %zu", row);
        EXPECT(dataset.weights[row] == r->weight * (r->label == 1 ? 10 : 1), "weight %zu", row);
        sum += r->b >= 0 ? r->b : 0;
        count += r->b >= 0;
        row++;
    }
    ck_assert_uint_eq(dataset.data.rows, row);
    if (choice.missing == PX_MISSING_IMPUTED)
        ck_assert_double_eq_tol(dataset.encoding.inputs[2].fill, sum / count, 1e-9);
    expect_encoded(&dataset.encoding, px_text_span(&text), records);
}
END_TEST

START_TEST(a_target_may_turn_out_late_to_be_no_class)
{
    enum { ROWS = 400000 };
    PX_AUTO(px_text) text = {0};
    PX_AUTO(px_dataset) dataset = {0}, unused = {0};
    px_text_put(&text, "x,y\n");
    px_text_repeat(&text, "1,5\n2,6\n", ROWS / 2);
    px_text_put(&text, "3,0.5\n");
    MUST(load(&dataset, px_text_span(&text), &usual));
    ck_assert_int_eq(dataset.encoding.task, PX_REGRESS);
    ck_assert_uint_eq(dataset.outcomes.rows, ROWS + 1);
    for (size_t row = 0; row <= ROWS; row++)
        EXPECT(dataset.outcomes.values[row] == (row == ROWS ? 0.5 : 5 + row % 2), "row %zu", row);

    px_data_choice choice = usual;
    choice.targets = PX_UNUSED_TARGET;
    ck_assert(!load(&unused, px_text_span(&text), &choice));
    ck_assert_ptr_nonnull(strstr(failure.message, "class labels only at first"));
}
END_TEST

START_TEST(balanced_classes_weigh_the_same)
{
    PX_AUTO(px_dataset) dataset = {0};
    px_data_choice choice = usual;
    choice.weight = "w";
    choice.class_weights = "balanced";
    MUST(load(&dataset, px_span_of("x,y,w\n1,a,1\n2,a,3\n3,b,12\n4,c,0\n"), &choice));
    ck_assert_uint_eq(dataset.encoding.classes.count, 2);
    ck_assert_mem_eq(dataset.weights, ((double[]){2, 6, 8}), 3 * sizeof(double));
}
END_TEST

START_TEST(there_may_be_several_targets_or_none)
{
    const px_span text = px_span_of("u,x,v\n1,2,3\n4,5,6\n");
    PX_AUTO(px_dataset) several = {0}, none = {0};
    px_data_choice choice = usual;
    choice.targets = PX_NO_TARGET;
    MUST(load(&none, text, &choice));
    ck_assert(none.encoding.task == PX_NO_TASK && none.data.columns == 3);

    choice.targets = PX_SEVERAL_TARGETS;
    choice.target = "v,u";
    MUST(load(&several, text, &choice));
    ck_assert(several.encoding.task == PX_REGRESS && several.data.columns == 1);
    ck_assert_mem_eq(several.outcomes.values, ((double[]){3, 1, 6, 4}), 4 * sizeof(double));
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, a_table_of_many_blocks_equals_its_records, PX_MISSING_DROPPED,
                        PX_MISSING_IMPUTED + 1);
    tcase_add_test(plain, a_target_may_turn_out_late_to_be_no_class);
    tcase_add_test(plain, balanced_classes_weigh_the_same);
    tcase_add_test(plain, there_may_be_several_targets_or_none);
}
