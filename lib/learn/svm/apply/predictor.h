/* Applies a support vector machine to rows. A row's result depends on no other row. */
#ifndef PX_LEARN_SVM_APPLY_PREDICTOR_H
#define PX_LEARN_SVM_APPLY_PREDICTOR_H

#include "compute/compute.h"
#include "learn/data/scaling.h"
#include "learn/svm/svm.h"

typedef struct px_predictor px_predictor;

/* What to write after the prediction, in this order. */
typedef struct {
    bool probabilities; /* one for each class; the likeliest class is then the prediction */
    bool decisions;     /* one for each machine */
} px_extras;

/* The arguments must outlive the predictor. `rows` guesses how many will come, to pick a device. */
px_predictor *px_predictor_new(const px_svm *svm, const px_scaling *scaling, px_extras extras,
                               size_t rows, px_compute *compute, px_error *error);

/*
 * Gives each row its prediction and the extras. The prediction is a class's number, an estimate,
 * or for one class 1 inside and -1 outside; all is NaN where the kernel overflows. As in LIBSVM,
 * a sparse row's features beyond the vectors' count towards its distance from them.
 */
PX_MUST_USE bool px_predictor_apply(px_predictor *predictor, const px_data *data,
                                    px_matrix *results, px_error *error);

void px_predictor_free(px_predictor *predictor);
PX_DEFINE_AUTO_POINTER(px_predictor)

#endif
