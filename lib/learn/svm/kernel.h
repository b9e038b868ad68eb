/* The kernel functions, as LIBSVM defines them. */
#ifndef PX_LEARN_SVM_KERNEL_H
#define PX_LEARN_SVM_KERNEL_H

#include "base/base.h"

typedef enum {
    PX_RBF,        /* exp(-gamma |x - y|^2) */
    PX_LINEAR,     /* x.y */
    PX_POLYNOMIAL, /* (gamma x.y + coef0)^degree */
    PX_SIGMOID     /* tanh(gamma x.y + coef0) */
} px_kernel_shape;

typedef struct {
    px_kernel_shape shape;
    double gamma, coef0;
    unsigned degree;
} px_svm_kernel;

#endif
