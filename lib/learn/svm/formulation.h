/* How each type of SVM is posed as a dual, and what is read off its solution. */
#ifndef PX_LEARN_SVM_FORMULATION_H
#define PX_LEARN_SVM_FORMULATION_H

#include "learn/svm/lineup.h"

/*
 * Sets all of a dual but its sides, which are given: the bounds, less the rows of the fold that is
 * held out, if any; a feasible beta; and as the gradient, its linear part alone.
 */
void px_dual_pose(px_dual *dual, const px_lineup *lineup, const px_svm_settings *settings,
                  size_t held_out);

/* decision = (K beta - level) / margin */
typedef struct {
    double level;
    double margin;    /* 1, except in nu-classification */
    double objective; /* LIBSVM reports it over the margin squared */
} px_solution;

px_solution px_dual_solution(const px_dual *dual, px_svm_type type);

/* The greatest nu that leaves a pair of classes a feasible dual. */
double px_greatest_nu(const px_lineup *lineup, const px_side sides[2]);

#endif
