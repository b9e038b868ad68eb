/* Support vector machines, as an entry of the learner table. */
#ifndef PX_LEARN_SVM_STORE_LEARNER_H
#define PX_LEARN_SVM_STORE_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_svm_learner;

/* Fills in a model of that learner, which has just been started, from a file of LIBSVM's. */
PX_MUST_USE bool px_libsvm_read(px_model *model, const char *file, px_span text, px_error *error);

#endif
