/* A few sparse points turned inside out: for each feature, those that have it. */
#ifndef PX_LEARN_SVM_CPU_POSTINGS_H
#define PX_LEARN_SVM_CPU_POSTINGS_H

#include "learn/svm/points.h"

typedef struct {
    struct px_feature_slot *slots; /* a hash table */
    double *values;
    uint8_t *picks;
    unsigned bits;
} px_postings;

/* Takes room for any `most` of the points, up to 256, from the arena, which the caller checks. */
px_postings px_postings_for(const px_points *points, size_t most, px_arena *arena);

void px_postings_fill(px_postings *index, const px_points *points, const uint32_t *picks,
                      size_t count);

/* dots[i] += the i-th pick . point */
void px_postings_multiply(const px_postings *index, px_entries point, double *restrict dots);

/* Squared, and from the differences. */
double px_sparse_distance(px_entries a, px_entries b);

#endif
