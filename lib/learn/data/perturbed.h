/* Rows as they read under perturbations, for a learner that knows nothing of those. */
#ifndef PX_LEARN_DATA_PERTURBED_H
#define PX_LEARN_DATA_PERTURBED_H

#include "learn/data/perturbations.h"

typedef struct {
    px_data data;     /* finite; sparse if the original is */
    bool *overflowed; /* for each row: a value did, and 0 stands in for it */
    size_t capacity;
} px_perturbed;

/* The most values that one of the rows can have, once it is perturbed. */
size_t px_perturbed_width(const px_data *data, const px_perturbations *set);

/* Makes `result` each row in turn, under each of `count` scenarios from `first` on. */
PX_MUST_USE bool px_perturb(px_perturbed *result, const px_data *data, const px_perturbations *set,
                            size_t first, size_t count, px_error *error);

void px_perturbed_free(px_perturbed *perturbed);

#endif
