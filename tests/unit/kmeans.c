/* k-means with its bounds and floats, against Lloyd's iteration as the textbook has it. */
#include "learn/kmeans/kmeans.h"
#include "unit.h"

enum { ROWS = 500, MOST_COLUMNS = 90, MOST_CLUSTERS = 40, ITERATIONS = 12 };

static size_t nearest(const double *row, const px_matrix *centres, double *least)
{
    size_t best = 0;
    *least = INFINITY;
    for (size_t c = 0; c < centres->rows; c++) {
        double square = 0;
        for (size_t j = 0; j < centres->columns; j++)
            square += (row[j] - px_row(centres, c)[j]) * (row[j] - px_row(centres, c)[j]);
        if (square < *least) {
            *least = square;
            best = c;
        }
    }
    return best;
}

/* Returns the inertia before the move. */
static double move_plainly(const px_matrix *x, const px_matrix *centres, bool moves)
{
    double sums[MOST_CLUSTERS][MOST_COLUMNS] = {0}, sizes[MOST_CLUSTERS] = {0}, inertia = 0;
    for (size_t i = 0; i < x->rows; i++) {
        double square;
        const size_t c = nearest(px_row(x, i), centres, &square);
        inertia += square;
        sizes[c]++;
        for (size_t j = 0; j < x->columns; j++)
            sums[c][j] += px_row(x, i)[j];
    }
    for (size_t c = 0; moves && c < centres->rows; c++)
        for (size_t j = 0; j < x->columns; j++)
            px_row(centres, c)[j] = sums[c][j] / sizes[c];
    return inertia;
}

START_TEST(lloyd_equals_the_textbook)
{
    /* Bytes tie often. Where rows lie far apart, floats cannot tell the near ones' centres apart.
     */
    static const struct {
        size_t columns, clusters;
        double apart;
    } cases[] = {{2, 7, 0}, {90, 10, 0}, {20, 40, 0}, {3, 6, 1e8}, {70, 9, 3e5}};
    px_compute compute = open_test_device();
    px_random random = {5};
    for (size_t n = 0; n < PX_LENGTH(cases); n++) {
        const size_t columns = cases[n].columns, clusters = cases[n].clusters;
        PX_AUTO(px_matrix) x = {0};
        PX_AUTO(px_matrix) centres = {0};
        PX_AUTO(px_dataset) dataset = {.data.columns = columns};
        PX_AUTO(px_kmeans) kmeans = {0};
        MUST(px_matrix_resize(&x, ROWS, columns, &failure));
        for (size_t i = 0; i < ROWS * columns; i++)
            x.values[i] =
                floor(200 * px_random_unit(&random)) +
                cases[n].apart * ((double)(i / columns % 2) + 1e-9 * px_random_unit(&random));
        const px_matrix first = px_matrix_view(&x, 0, clusters);
        const px_kmeans_wish wish = {clusters, 1, ITERATIONS, first.values, 0};
        MUST(px_data_append(&dataset.data, &x, &failure) &&
             px_matrix_cut(&centres, &x, NULL, clusters, 0, columns, &failure) &&
             px_kmeans_fit(&kmeans, &dataset, wish, &compute, &failure));
        for (size_t i = 0; i < ITERATIONS; i++)
            move_plainly(&x, &centres, true);
        for (size_t i = 0; i < clusters * columns; i++)
            EXPECT(fabs(centres.values[i] - kmeans.centres.values[i]) < 1e-6, "case %zu differs",
                   n);
        ck_assert_double_eq_tol(kmeans.inertia / move_plainly(&x, &centres, false), 1, 1e-9);
    }
    px_compute_free(&compute);
}
END_TEST

TESTS
{
    tcase_add_test(on_device, lloyd_equals_the_textbook);
}
