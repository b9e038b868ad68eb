/*
 * The inverse of the Hessian of least squares with an L2 penalty, good enough to refine with. It
 * comes from Cholesky's factor of the Gram matrix where rounding leaves that several digits, and
 * otherwise from the SVD of the rows' QR, without the directions in which the columns are
 * collinear. Of several ranks only the first has the factors, and it applies them for all.
 */
#ifndef PX_LEARN_GLM_SQUARES_INVERSE_H
#define PX_LEARN_GLM_SQUARES_INVERSE_H

#include "learn/glm/squares/squares.h"

typedef struct {
    px_cluster *cluster;
    size_t order, rank;
    double least_eigenvalue; /* of the Hessian with a unit diagonal, roughly; 0 after a QR */
    double *units;           /* that give it that diagonal */
    double *factor;          /* Cholesky's, or the right singular vectors as rows */
    double *singular_values; /* NULL with Cholesky's */
    double *spare;
    px_arena arena;
} px_glm_inverse;

/* Fills in a zeroed one. */
PX_MUST_USE bool px_glm_invert(px_glm_inverse *inverse, px_glm_squares *squares, px_error *error);

PX_MUST_USE bool px_glm_inverse_apply(const px_glm_inverse *inverse, double *vector,
                                      px_error *error);

/*
 * Flags the columns that are combinations of earlier ones. This spoils the rows past the rank. For
 * the first process of a cluster.
 */
void px_glm_find_dependents(px_glm_inverse *inverse, bool *is_dependent);

void px_glm_inverse_free(px_glm_inverse *inverse);

#endif
