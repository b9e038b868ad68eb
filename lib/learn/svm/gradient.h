/* Projected gradient descent on the dual: the baseline that SMO is compared with. */
#ifndef PX_LEARN_SVM_GRADIENT_H
#define PX_LEARN_SVM_GRADIENT_H

#include "learn/svm/engine.h"

/* Makes the promises of an engine's descend(), and needs only its multiply(). */
PX_MUST_USE bool px_descend_by_gradient(px_engine *engine, size_t worker, px_dual *dual,
                                        double tolerance, uint64_t until, px_error *error);

#endif
