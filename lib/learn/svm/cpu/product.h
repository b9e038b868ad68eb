/* Adds weighted kernel rows to a vector over a dual's variables: how a gradient is kept true. */
#ifndef PX_LEARN_SVM_CPU_PRODUCT_H
#define PX_LEARN_SVM_CPU_PRODUCT_H

#include "learn/svm/cpu/cache.h"
#include "learn/svm/engine.h"

typedef struct {
    const px_points *points;
    const px_cluster *cluster;
    px_side sides[2];
    px_pages pages;
    px_shelf shelves[2];

    uint32_t *keys, *term_points;
    double *factors;
    size_t term_count;
    uint32_t *term_of; /* for each key, from 1 */

    double *shared_sum; /* where both sides are the same points */
    double *normal;     /* for the linear kernel, which needs no rows */
    px_arena arena;
} px_product;

/* It keeps `bytes` of rows, or one row if that is more. */
PX_MUST_USE bool px_product_start(px_product *product, const px_workload *workload,
                                  px_row_store *store, size_t bytes, px_simd simd, px_error *error);

/* As an engine's multiply(). It adds the rows in order, and the team's idle threads help. */
void px_product_add(px_product *product, const px_dual *dual, px_combination vector, double *sum);

void px_product_free(px_product *product);

#endif
