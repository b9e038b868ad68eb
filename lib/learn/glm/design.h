/*
 * The design matrix U that the solvers see: the features, standardised whatever scaling the user
 * chose, and a last column of ones. That scaling only sets each feature's share of the penalty.
 * A point has a row for each column of U, and a column for each score.
 *
 * The rows may be one rank's share. All ranks then follow one path, so they must have the same
 * bits: sums over rows are pooled, and whatever passes through LAPACK, which rounds differently on
 * different hosts, is worked out by one rank for all.
 */
#ifndef PX_LEARN_GLM_DESIGN_H
#define PX_LEARN_GLM_DESIGN_H

#include "compute/algebra/tableau.h"
#include "learn/glm/glm.h"

typedef struct {
    const px_dataset *dataset;
    px_compute *compute;
    px_opencl *opencl;
    px_cluster *cluster;                 /* the ranks that share the rows, or NULL */
    size_t rows, features, order, width; /* the order counts the column of ones too */
    size_t total_rows;                   /* of all ranks, */
    uint64_t total_values;               /* and the values that are stored in them */
    size_t positive;

    px_scaling standard;
    px_raw_rows raw;
    px_tableau *tableau; /* U without its ones */
    bool *is_constant;
    double *shares;                   /* the rows' weights, which sum to 1 */
    double *targets;                  /* to regress: less their mean, */
    double target_mean, target_reach; /* and the greatest size of those */

    double *l1, *l2; /* for each column of U, the penalty is l1 |v| + l2 v^2 / 2 */
    px_arena arena;
} px_glm_design;

/* Fills in a zeroed design. */
PX_MUST_USE bool px_glm_design_open(px_glm_design *design, const px_dataset *dataset,
                                    px_compute *compute, px_error *error);

/* Sets l1 and l2. A constant feature, which is all 0 in U, always has a penalty. */
PX_MUST_USE bool px_glm_design_penalise(px_glm_design *design, const px_glm_settings *settings,
                                        px_error *error);

double px_glm_penalty(const px_glm_design *design, const double *point);

/*
 * Adding one number to a row of a point changes no probability, and L2 wants their sum at 0. This
 * makes it so from the row `first` on.
 */
void px_glm_centre_classes(const px_glm_design *design, size_t first, double *point);

/* U' diagonal(weights) U, over this rank's listed rows, or all for NULL. Weights follow the list.
 */
PX_MUST_USE bool px_glm_gram(const px_glm_design *design, const uint32_t *rows, size_t count,
                             const double *weights, px_arithmetic arithmetic, double *gram,
                             px_error *error);

/* Makes a zeroed model of the point. */
PX_MUST_USE bool px_glm_from_point(px_glm *glm, const px_glm_design *design, const double *point,
                                   px_error *error);

void px_glm_design_free(px_glm_design *design);

static inline double px_glm_dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* to += factor * from */
static inline void px_glm_add(double *to, double factor, const double *from, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] += factor * from[i];
}

#endif
