/* The products of a tableau against plain loops, and the factorisations against their definitions.
 */
#include "compute/algebra/tableau.h"
#include "base/memory.h"
#include "compute/algebra/lapack.h"
#include "unit.h"

#include <omp.h>

static double *random_values(px_arena *arena, size_t count, px_random *random)
{
    double *values = PX_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = px_random_unit(random) - 0.25;
    return values;
}

/* A size of 0 is sparse. The first column of doubles has a huge offset. */
static px_raw_rows random_rows(px_arena *arena, size_t rows, size_t columns, size_t size,
                               px_random *random)
{
    double *offsets = PX_NEW(arena, double, columns), *divisors = PX_NEW(arena, double, columns);
    void *values = PX_NEW(arena, double, rows *columns);
    uint32_t *indices = PX_NEW(arena, uint32_t, rows * columns);
    size_t *starts = PX_NEW(arena, size_t, rows + 1), at = 0;
    const double huge = size % sizeof(double) == 0 ? 1e12 : 0;
    for (size_t j = 0; j < columns; j++) {
        offsets[j] = 255 * px_random_unit(random) + (j == 0 ? huge : 0);
        divisors[j] = 100 + 100 * px_random_unit(random);
    }
    for (size_t i = 0; i < rows; starts[++i] = at)
        for (size_t j = 0; j < columns; j++) {
            const double value = 256 * px_random_unit(random) + (j == 0 ? huge : 0);
            indices[at] = j;
            if (size == 1)
                ((uint8_t *)values)[at++] = (uint8_t)value;
            else if (size == sizeof(float))
                ((float *)values)[at++] = (float)value;
            else if (size > 0 || value > 200)
                ((double *)values)[at++] = value;
        }
    return (px_raw_rows){
        rows,    columns, values,  size ? size : sizeof(double), size ? NULL : starts,
        indices, offsets, divisors};
}

/* Whether c (rows x width) = a * b, where a[i * down + k * along] is read. */
static void expect_product(const double *c, const double *a, size_t down, size_t along,
                           const px_matrix *b, size_t rows, double tolerance)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < b->columns; j++) {
            double sum = 0;
            for (size_t k = 0; k < b->rows; k++)
                sum += a[i * down + k * along] * px_row(b, k)[j];
            EXPECT(fabs(sum - c[i * b->columns + j]) <= tolerance * (double)b->rows,
                   "at %zu, %zu: %.17g, not %.17g", i, j, c[i * b->columns + j], sum);
        }
}

typedef struct {
    const uint32_t *picks;
    const double *products;
    size_t width;
} expectation;

/* No row depends on its company. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is a px_block_visitor */
static void expect_same_rows(void *context, size_t first, size_t count, double *products)
{
    const expectation *e = context;
    for (size_t i = 0; i < count * e->width; i++)
        EXPECT(products[i] == e->products[e->picks[first + i / e->width] * e->width + i % e->width],
               "place %zu differs", first + i / e->width);
}

static void check_products(px_tableau *tableau, const px_raw_rows *raw, size_t width,
                           double tolerance, px_random *random)
{
    const size_t n = raw->rows, d = raw->columns;
    PX_AUTO(px_arena) arena = {0};
    double *x = PX_NEW(&arena, double, n *d), *weighted = PX_NEW(&arena, double, n *d);
    double *products = PX_NEW(&arena, double, n *width), *gram = PX_NEW(&arena, double, d *d);
    double *sums = PX_NEW(&arena, double, d *width), *weights = random_values(&arena, n, random);
    double *factor = random_values(&arena, d * width, random);
    uint32_t *picks = PX_NEW(&arena, uint32_t, n);
    px_expand_rows(raw, 0, n, x);
    for (size_t i = 0; i < n * d; i++)
        weighted[i] = x[i] * weights[i / d];
    for (size_t i = 0; i < n; i++)
        picks[i] = px_random_below(random, n);

    MUST(px_tableau_times(tableau, factor, width, products, &failure));
    expect_product(products, x, d, 1, &(px_matrix){factor, d, width, 0}, n, tolerance);
    MUST(px_tableau_visit(tableau, picks, n / 2, factor, width, expect_same_rows,
                          &(expectation){picks, products, width}, &failure));
    MUST(px_tableau_transposed_times(tableau, products, width, sums, &failure));
    expect_product(sums, x, 1, d, &(px_matrix){products, n, width, 0}, d, 10 * tolerance);
    MUST(px_tableau_gram(tableau, NULL, gram, &failure));
    expect_product(gram, x, 1, d, &(px_matrix){x, n, d, 0}, d, tolerance);
    MUST(px_tableau_gram(tableau, weights, gram, &failure));
    expect_product(gram, x, 1, d, &(px_matrix){weighted, n, d, 0}, d, tolerance);
}

START_TEST(products_equal_plain_loops)
{
    static const size_t sizes[] = {1, 8, 4, 0, 1, 8, 4};
    static const size_t shapes[][3] = {{1, 1, 1},    {97, 3, 2},   {301, 19, 7}, {5, 128, 70},
                                       {260, 48, 1}, {13, 203, 7}, {1103, 5, 2}};
    px_compute compute = open_test_device();
    px_random random = {1};
    /* OpenCL compiles a program for each case. */
    for (size_t i = 0; i < (compute.opencl ? 2 : PX_LENGTH(sizes)); i++)
        for (size_t s = 0; s < PX_LENGTH(shapes); s++) {
            const px_arithmetic arithmetic = i == 0 || i > 4 ? PX_IN_FLOAT : PX_IN_DOUBLE;
            PX_AUTO(px_arena) arena = {0};
            const px_raw_rows raw =
                random_rows(&arena, shapes[s][0], shapes[s][1], sizes[i], &random);
            PX_AUTO_POINTER(px_tableau) tableau =
                px_tableau_load(&raw, arithmetic, compute.simd, compute.opencl, &failure);
            MUST(tableau);
            check_products(tableau, &raw, shapes[s][2], arithmetic == PX_IN_FLOAT ? 3e-6 : 5e-14,
                           &random);
        }
    px_compute_free(&compute);
}
END_TEST

START_TEST(many_rows_sum_alike_on_any_threads)
{
    enum { ROWS = 70001, COLUMNS = 9 };
    px_compute compute = open_test_device();
    px_random random = {2};
    PX_AUTO(px_arena) arena = {0};
    const px_raw_rows raw = random_rows(&arena, ROWS, COLUMNS, 1, &random);
    const double *factor = random_values(&arena, ROWS, &random);
    px_tableau *tableau =
        px_tableau_load(&raw, PX_IN_FLOAT, compute.simd, compute.opencl, &failure);
    MUST(tableau);
    double sums[2][COLUMNS];
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 2 * i);
        MUST(px_tableau_transposed_times(tableau, factor, 1, sums[i], &failure));
    }
    for (size_t j = 0; j < COLUMNS; j++)
        ck_assert(sums[0][j] == sums[1][j]);
    check_products(tableau, &raw, 2, 3e-6, &random);
    px_tableau_free(tableau);
    px_compute_free(&compute);
}
END_TEST

START_TEST(factorisations_agree)
{
    enum { N = 9, D = 4 };
    PX_AUTO(px_arena) arena = {0};
    double *x = random_values(&arena, (size_t)N * D, &(px_random){3});
    double lost[N * D], left[N * D], values[D], right[D * D], r[D * D] = {0}, gram[D * D] = {0};
    for (size_t i = 0; i < PX_LENGTH(gram); i++)
        for (size_t k = 0; k < N; k++)
            gram[i] += x[k * D + i / D] * x[k * D + i % D];

    memcpy(lost, x, sizeof lost);
    MUST(px_qr_absorb(r, D, lost, 2, &failure) &&
         px_qr_absorb(r, D, &lost[2 * (size_t)D], N - 2, &failure));
    expect_product(gram, r, 1, D, &(px_matrix){r, D, D, 0}, D, 1e-14);

    MUST(px_svd(memcpy(lost, x, sizeof lost), N, D, left, values, right, &failure));
    for (size_t i = 0; i < PX_LENGTH(left); i++)
        left[i] *= values[i % D];
    expect_product(x, left, D, 1, &(px_matrix){right, D, D, 0}, N, 1e-14);

    double squares[2], vectors[2 * D];
    MUST(px_greatest_eigenpairs(memcpy(lost, gram, sizeof gram), D, 2, squares, vectors, &failure));
    for (size_t i = 0; i < PX_LENGTH(vectors); i++) {
        ck_assert_double_eq_tol(squares[i / D], values[i / D] * values[i / D], 1e-13);
        ck_assert_double_eq_tol(fabs(vectors[i]), fabs(right[i]), 1e-12);
    }

    bool definite;
    MUST(px_cholesky(memcpy(lost, gram, sizeof gram), D, &definite, &failure) && definite);
    MUST(px_cholesky_solve(lost, D, memcpy(left, x, sizeof left), N, &failure));
    expect_product(x, left, D, 1, &(px_matrix){gram, D, D, 0}, N, 1e-13);
    MUST(px_cholesky((double[]){1, 2, 2, 1}, 2, &definite, &failure) && !definite);

    MUST(px_orthonormalise(x, N, D, &failure));
    const double identity[D * D] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    expect_product(identity, x, 1, D, &(px_matrix){x, N, D, 0}, D, 1e-14);
}
END_TEST

TESTS
{
    tcase_add_test(on_device, products_equal_plain_loops);
    tcase_add_test(on_device, many_rows_sum_alike_on_any_threads);
    tcase_add_test(plain, factorisations_agree);
}
