/*
 * Trains a support vector machine. RBF machines start in float, and those whose rounding could cost
 * the tolerance are finished in double.
 */
#ifndef PX_LEARN_SVM_FIT_H
#define PX_LEARN_SVM_FIT_H

#include "compute/compute.h"
#include "learn/data/dataset.h"
#include "learn/svm/svm.h"

typedef enum { PX_SOLVER_SMO, PX_SOLVER_GRADIENT } px_svm_solver;

typedef struct {
    px_svm_type type; /* which must suit the data's task */
    px_svm_kernel kernel;
    px_svm_solver solver;
    double cost, nu, tube, tolerance;
    size_t cache_bytes;
    uint64_t step_limit; /* for each machine; 0 for the solver's own */
    bool probability;    /* only where it classifies */
    uint64_t seed;       /* of the folds that probabilities are fitted on */
} px_svm_settings;

typedef struct {
    double objective; /* LIBSVM's, summed over the machines */
    uint64_t steps;
    size_t unconverged; /* machines */
    double gap;         /* the widest that is left, which is what the tolerance bounds */
} px_svm_report;

/*
 * Fills in a zeroed machine from a prepared data set. The caller reports a lack of convergence.
 * Collective: every rank gives the whole data set, and gets the whole result.
 */
PX_MUST_USE bool px_svm_fit(px_svm *svm, const px_dataset *dataset, const px_svm_settings *settings,
                            px_compute *compute, px_svm_report *report, px_error *error);

typedef struct {
    const px_svm_settings *settings;
    px_svm *svm;
    px_svm_report *report;
} px_svm_order;

/*
 * The same for settings that differ at most in cost, nu, tube and when to stop. They share the
 * points, on the device too, and the kernel's rows. If one fails, all do.
 */
PX_MUST_USE bool px_svm_fit_several(const px_svm_order *orders, size_t count,
                                    const px_dataset *dataset, px_compute *compute,
                                    px_error *error);

#endif
