/* Least squares from a matrix of the order squared, which all penalties share. */
#ifndef PX_LEARN_GLM_SQUARES_SQUARES_H
#define PX_LEARN_GLM_SQUARES_SQUARES_H

#include "learn/glm/design.h"

/* Set `design` in a zeroed one. With S the rows' shares, each of these is made when first needed.
 */
typedef struct {
    const px_glm_design *design;
    double *gram, *moments; /* U' S U and U' S targets */
    double *triangle;       /* R of the QR of sqrt(S) U, on the first rank */
    px_arena arena;
} px_glm_squares;

PX_MUST_USE bool px_glm_need_gram(px_glm_squares *squares, px_error *error);
PX_MUST_USE bool px_glm_need_triangle(px_glm_squares *squares, px_error *error);

/* For a design without an L1 penalty, and perhaps without any. */
PX_MUST_USE bool px_glm_ridge(px_glm_squares *squares, const px_glm_settings *settings,
                              double *point, px_glm_report *report, px_error *error);

/* For a design with one. It starts from the point. */
PX_MUST_USE bool px_glm_lasso(px_glm_squares *squares, const px_glm_settings *settings,
                              double *point, px_glm_report *report, px_error *error);

void px_glm_squares_free(px_glm_squares *squares);

#endif
