/* Makes one model of the machines that have been solved. */
#ifndef PX_LEARN_SVM_ASSEMBLE_H
#define PX_LEARN_SVM_ASSEMBLE_H

#include "learn/svm/solver.h"

/* Gives its vectors and machines to an SVM that knows how many classes and machines it has. */
PX_MUST_USE bool px_svm_assemble(px_svm *svm, const px_assignment *assignments,
                                 const px_lineup *lineup, const px_data *data, px_error *error);

#endif
