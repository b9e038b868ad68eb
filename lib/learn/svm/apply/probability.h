/* From decision values to probabilities. */
#ifndef PX_LEARN_SVM_APPLY_PROBABILITY_H
#define PX_LEARN_SVM_APPLY_PROBABILITY_H

#include "learn/svm/svm.h"

/*
 * Fits the machine's slope and intercept, by Platt's method, to decisions on rows that were held
 * out. A row's weight is positive for the first class, negative for the second, or 0 for no row.
 * Only the ratios of the weights matter.
 */
void px_fit_sigmoid(px_machine *machine, const double *decisions, const double *weights,
                    size_t count);

/* The doubles of scratch that px_couple() needs. */
static inline size_t px_coupling_room(const px_svm *svm)
{
    return svm->class_count * (svm->class_count + 1);
}

/* The probability of each class, from each machine's decision, as svm-predict has it. */
void px_couple(const px_svm *svm, const double *decisions, double *scratch, double *probabilities);

#endif
