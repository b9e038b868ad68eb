/* A trained support vector machine. */
#ifndef PX_LEARN_SVM_SVM_H
#define PX_LEARN_SVM_SVM_H

#include "base/memory.h"
#include "learn/data/data.h"
#include "learn/svm/kernel.h"

/* In the order of LIBSVM's -s. */
typedef enum { PX_C_SVC, PX_NU_SVC, PX_ONE_CLASS, PX_EPSILON_SVR, PX_NU_SVR } px_svm_type;

/* decision(x) = the sum of coefficient * K(vector, x), less rho. */
typedef struct {
    size_t count;
    uint32_t *vectors;    /* rising */
    double *coefficients; /* none is 0; but for one class, they sum to 0 */
    double rho;
    double slope, intercept; /* P(first class) = 1 / (1 + exp(slope * decision + intercept)) */
} px_machine;

typedef struct {
    px_svm_type type;
    px_svm_kernel kernel;
    px_data vectors;                  /* unscaled, and class by class; there may be none */
    size_t class_count, *class_sizes; /* 1 unless it classifies; and the vectors of each */

    /* One; or one for each pair (0,1), (0,2), ..., whose first class is voted for if above 0. */
    px_machine *machines;
    size_t machine_count;
    bool has_probabilities;
    px_arena arena; /* owns the sizes and the machines */
} px_svm;

static inline bool px_svm_classifies(px_svm_type type)
{
    return type == PX_C_SVC || type == PX_NU_SVC;
}

static inline size_t px_machine_count(size_t classes)
{
    return px_max(1, classes * (classes - 1) / 2);
}

static inline void px_svm_free(px_svm *svm)
{
    px_data_free(&svm->vectors);
    px_arena_free(&svm->arena);
}

#endif
