/*
 * An estimate of the Hessian, factored, as a preconditioner. The Hessian of the log loss is a sum
 * over pairs of classes of Gram matrices, in which a row weighs the product of its two
 * probabilities. Few rows weigh much in any one, so a sample by weight comes close.
 *
 * All calls are collective. The matrices are dealt to the ranks in turn, and only a matrix's keeper
 * factors it and solves with it.
 */
#ifndef PX_LEARN_GLM_DESCENT_CURVATURE_H
#define PX_LEARN_GLM_DESCENT_CURVATURE_H

#include "learn/glm/descent/costs.h"

/* Set `design` in a zeroed one. */
typedef struct {
    const px_glm_design *design;
    px_glm_shape shape;
    double caution;
    bool is_sampled;
    size_t count;      /* of matrices: by class there may be one for all */
    px_matrix factors; /* a row for each that this rank keeps */
    double *chances;   /* of each score and row */
    double *norms;     /* of the rows of U, squared */
    double *weights, *sides;
    uint32_t *sample;
    px_matrix gram, lent; /* of a pair of classes; and this rank's part of another's matrix */
    px_arena arena;
} px_glm_curvature;

enum { PX_GLM_EXACTLY = -1 }; /* in place of a caution: none, and all rows */

/*
 * Measures it at the point, at a cost in passes over the data. A row that is sure of its class has
 * no curvature, yet would suffer from a long step: so each score's is raised by the caution.
 */
PX_MUST_USE bool px_glm_curvature_measure(px_glm_curvature *curvature, px_glm_shape shape,
                                          const double *point, double caution, double *cost,
                                          px_error *error);

/* The exact Hessian of the log loss, in the place of the factors; or NULL. */
double *px_glm_hessian(px_glm_curvature *curvature, const double *point, px_error *error);

/* Multiplies a vector of the point's shape by the inverse. */
PX_MUST_USE bool px_glm_curvature_divide(const px_glm_curvature *curvature, double *vector,
                                         px_error *error);

void px_glm_curvature_free(px_glm_curvature *curvature);

#endif
