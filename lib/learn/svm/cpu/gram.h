/* Rows of the kernel matrix, on one thread. A value depends on nothing but its two points. */
#ifndef PX_LEARN_SVM_CPU_GRAM_H
#define PX_LEARN_SVM_CPU_GRAM_H

#include "compute/compute.h"
#include "learn/svm/cpu/postings.h"

enum { PX_MOST_PROBES = 96 };

/* A few points, packed so that their rows can be computed together. Threads may share them. */
typedef struct {
    const px_points *points;
    size_t count;
    uint32_t picks[PX_MOST_PROBES];
    const struct px_loops *loops;
    void *packed;         /* dense points: tile by tile, as panels are */
    px_postings postings; /* sparse ones */
    px_arena arena;
} px_probes;

/* Makes zeroed probes ready to pick from the points, which must outlive them. */
PX_MUST_USE bool px_probes_start(px_probes *probes, const px_points *points, px_simd simd,
                                 px_error *error);

/* Picks 1 .. PX_MOST_PROBES of the points. */
void px_probes_pick(px_probes *probes, const uint32_t *picks, size_t count);

/*
 * rows[i][j] = K(probe i, point j), for j in first .. end - 1, which are whole panels. The points
 * have the probes' frame and precision, and so have the values: floats or doubles. Rows are
 * aligned to 64 bytes.
 */
void px_gram_rows(const px_probes *probes, const px_points *points, size_t first, size_t end,
                  void *const *rows);

void px_probes_free(px_probes *probes);

#endif
