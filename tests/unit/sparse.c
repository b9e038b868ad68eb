/* LIBSVM's files. */
#include "table/sparse.h"
#include "learn/data/dataset.h"
#include "unit.h"

#include <omp.h>

enum { ROWS = 60000, COLUMNS = 12 };

static const char *pick(px_random *random, const char *a, const char *b, const char *c)
{
    return (const char *[]){a, b, c}[px_random_below(random, 3)];
}

/* The label comes first among the values. Indices start anywhere and wrap round. */
static void write_row(px_text *text, double *values, size_t first_index, px_random *random)
{
    const char *end = pick(random, "\n", "\r\n", " # 9:9 \"\n");
    values[0] = px_random_below(random, 2) ? 1 : -1;
    px_text_put(text, pick(random, "", "\n", "# a comment\r\n"));
    px_text_put(text, values[0] > 0 ? pick(random, "1", "+1", " 1.0") : "-1");
    px_text_put(text, pick(random, "", "", " qid:4"));
    for (size_t i = 0, start = px_random_below(random, COLUMNS); i < COLUMNS; i++) {
        const size_t column = (start + i) % COLUMNS;
        if (px_random_below(random, 4) > 0)
            continue;
        values[1 + column] = (double)px_random_below(random, 30) / 10 - 1;
        px_text_format(text, "%s%zu:%.17g", pick(random, " ", "\t", "  "), first_index + column,
                       values[1 + column]);
    }
    px_text_put(text, end);
}

START_TEST(a_sparse_file_equals_its_matrix)
{
    static double rows[ROWS][1 + COLUMNS];
    px_random random = {1};
    PX_AUTO(px_text) text = {0};
    PX_AUTO(px_dataset) dataset = {0};
    omp_set_num_threads(3);
    memset(rows, 0, sizeof rows);
    for (size_t row = 0; row < ROWS; row++)
        write_row(&text, rows[row], (size_t)_i, &random);
    PX_AUTO_POINTER(px_reader) reader = px_reader_open_text(
        "text", px_text_span(&text), &(px_reader_options){.accepts_sparse = true}, &failure);
    MUST(reader);
    MUST(px_dataset_read(&dataset, reader, &(px_data_choice){.task = PX_BY_DEFAULT}, NULL,
                         &failure));
    ck_assert(dataset.data.rows == ROWS && dataset.data.columns == COLUMNS);
    ck_assert_int_eq(dataset.encoding.zero_based, _i == 0);
    ck_assert_uint_eq(dataset.encoding.classes.count, 2);
    for (size_t row = 0; row < ROWS; row++) {
        double found[1 + COLUMNS] = {dataset.labels[row] == 0 ? 1 : -1};
        px_data_row(&dataset.data, row, found + 1);
        for (size_t j = 0; j <= COLUMNS; j++)
            EXPECT(found[j] == rows[row][j], "row %zu, value %zu", row, j);
        const px_entries entries = px_data_entries(&dataset.data, row);
        for (size_t i = 0; i < entries.count; i++)
            EXPECT(entries.values[i] != 0 &&
                       (i == 0 || entries.indices[i - 1] < entries.indices[i]),
                   "row %zu is out of order, or holds a 0", row);
    }
}
END_TEST

START_TEST(tables_do_not_look_sparse)
{
    static const char *const tables[] = {"",           "1\n2\n",        "1 2\n",
                                         "1,2\n3 4:5", "1 12:30:59\n",  "1,2020-01-01 12:30\n",
                                         "a b:c\n",    "1, 12:30, 5\n", "x y\n1 2:3\n"};
    static const char *const sparse[] = {"1 2:3", "# x\n\n1\n-1\t7:1e3 # y\n", "2 qid:1\n",
                                         "1,2 3:4\n", "1:2 3:4\n"};
    for (size_t i = 0; i < PX_LENGTH(tables); i++)
        ck_assert_msg(!px_looks_sparse(px_span_of(tables[i])), "%s", tables[i]);
    for (size_t i = 0; i < PX_LENGTH(sparse); i++)
        ck_assert_msg(px_looks_sparse(px_span_of(sparse[i])), "%s", sparse[i]);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, a_sparse_file_equals_its_matrix, 0, 2);
    tcase_add_test(plain, tables_do_not_look_sparse);
}
