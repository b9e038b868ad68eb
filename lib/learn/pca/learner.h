/* Principal components as a learner. */
#ifndef PX_LEARN_PCA_LEARNER_H
#define PX_LEARN_PCA_LEARNER_H

#include "learn/learner.h"
#include "learn/pca/pca.h"

extern const px_learner px_pca_learner;

typedef struct {
    px_pca pca;
    bool whiten;
} px_pca_body;

/* results.c */
void *px_pca_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error);
PX_MUST_USE bool px_pca_apply(void *started, const px_data *data, px_matrix *results,
                              px_error *error);
void px_pca_stop(void *started);

#endif
