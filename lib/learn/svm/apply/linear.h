/*
 * The linear kernel, about the frame's centre. With a vector u + s, a row v + s and the weights
 * w = the sum of coefficient * (u + s), a decision is w.v + (w.s - rho).
 */
#ifndef PX_LEARN_SVM_APPLY_LINEAR_H
#define PX_LEARN_SVM_APPLY_LINEAR_H

#include "learn/svm/apply/lanes.h"
#include "learn/svm/svm.h"

/* Whether every machine's coefficients sum to 0, rounding apart. Then s drops out of w. */
bool px_is_balanced(const px_svm *svm);

/* Adds w.s to each machine's bias. `vectors` are the SVM's, and precise. */
PX_MUST_USE bool px_add_shift(double *biases, const px_svm *svm, const px_points *vectors,
                              px_error *error);

/* Whether the weights would take little memory, or no more than the vectors. */
bool px_is_worth_collapsing(const px_svm *svm);

/* Fills in zeroed weights: the frame's dimension of them for each machine. */
void px_collapse(double *weights, const px_svm *svm, const px_points *vectors);

/* sums = w.v, for a tile of precise points. */
void px_weigh(const double *weights, size_t machines, const px_points *tile, px_sums sums);

#endif
