/* The randomised way to principal components, against the covariance. */
#include "learn/pca/pca.h"
#include "unit.h"

#include <stdlib.h>

START_TEST(both_methods_agree)
{
    enum { ROWS = 170, COLUMNS = 150 };
    px_compute compute = open_test_device();
    px_random random = {7};
    PX_AUTO(px_matrix) x = {0};
    PX_AUTO(px_dataset) dataset = {.data.columns = COLUMNS,
                                   .weights = calloc(ROWS, sizeof(double))};
    MUST(px_matrix_resize(&x, ROWS, COLUMNS, &failure));
    for (size_t i = 0; i < ROWS; i++) {
        dataset.weights[i] = 1 + px_random_unit(&random);
        for (size_t j = 0; j < COLUMNS; j++)
            px_row(&x, i)[j] = 1e13 + px_random_unit(&random) / (double)(j + 1);
    }
    MUST(px_data_append(&dataset.data, &x, &failure));

    const px_pca_wish wishes[] = {{.count = 3}, {.share = 0.8}};
    for (size_t w = 0; w < PX_LENGTH(wishes); w++) {
        PX_AUTO(px_pca) exact = {0};
        PX_AUTO(px_pca) drawn = {0};
        px_pca_wish wish = wishes[w];
        wish.method = PX_PCA_COVARIANCE;
        MUST(px_pca_fit(&exact, &dataset, wish, &compute, &failure));
        wish.method = PX_PCA_RANDOMISED;
        MUST(px_pca_fit(&drawn, &dataset, wish, &compute, &failure));
        ck_assert_uint_eq(drawn.count, exact.count);
        for (size_t i = 0; i < exact.count * COLUMNS; i++)
            EXPECT(fabs(drawn.components[i] - exact.components[i]) < 1e-5 &&
                       fabs(drawn.ratios[i / COLUMNS] - exact.ratios[i / COLUMNS]) < 1e-11,
                   "wish %zu differs at %zu", w, i);
    }
    px_compute_free(&compute);
}
END_TEST

TESTS
{
    tcase_add_test(on_device, both_methods_agree);
}
