/* The training rows as the duals see them: class by class, each padded to whole panels. */
#ifndef PX_LEARN_SVM_LINEUP_H
#define PX_LEARN_SVM_LINEUP_H

#include "learn/svm/dual.h"
#include "learn/svm/fit.h"

enum { PX_SVM_FOLDS = 5, PX_ALL_FOLDS = PX_SVM_FOLDS };

typedef struct {
    size_t class_count, point_count;
    px_side *classes; /* one, unless it classifies */

    /* For each point. Padding has the row PX_PADDING and the weight 0. */
    uint32_t *rows;
    double *weights;
    double *targets; /* for regression, less the typical one */
    uint8_t *folds;  /* for probabilities */
    double typical_target;
    px_arena arena;
} px_lineup;

PX_MUST_USE bool px_lineup_make(px_lineup *lineup, const px_dataset *dataset,
                                const px_svm_settings *settings, px_error *error);

void px_lineup_free(px_lineup *lineup);

#endif
