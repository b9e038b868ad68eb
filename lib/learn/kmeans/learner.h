/* k-means as a learner. */
#ifndef PX_LEARN_KMEANS_LEARNER_H
#define PX_LEARN_KMEANS_LEARNER_H

#include "learn/kmeans/kmeans.h"
#include "learn/learner.h"

extern const px_learner px_kmeans_learner;

typedef struct {
    px_kmeans kmeans;
    px_kmeans_wish wish;
} px_kmeans_body;

/* results.c */
void *px_kmeans_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                      px_error *error);
PX_MUST_USE bool px_kmeans_apply(void *started, const px_data *data, px_matrix *results,
                                 px_error *error);
void px_kmeans_stop(void *started);

#endif
