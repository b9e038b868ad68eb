/* The inner loops. quick.c and precise.c compile them for each instruction set. */
#ifndef PX_LEARN_SVM_CPU_LOOPS_H
#define PX_LEARN_SVM_CPU_LOOPS_H

#include "learn/svm/cpu/gram.h"
#include "learn/svm/dual.h"

/* A power of two: a seat's number travels in the low bits of its score. */
enum { PX_SEATS = 512 };

/* Not a power of two, so that a column of the matrix does not crowd into one set of the cache. */
enum { PX_MATRIX_STRIDE = PX_SEATS + PX_PANEL };

/* The part of a dual that SMO works on in one round. Empty seats have both bounds 0. */
typedef struct {
    size_t extent; /* whole panels, with no member beyond them */
    void *matrix;  /* the kernel between seats, in the points' precision */
    double lower[PX_SEATS], upper[PX_SEATS], beta[PX_SEATS];
    double gradient[PX_SEATS]; /* less its group's level, and in units of the gap */
    double gap;
    uint8_t groups[PX_SEATS]; /* whose sums are kept: all 0, unless the sides are separate */
    size_t group_count;
} px_subproblem;

/* The worst violators among some of the variables. A slope is infinite where there is none. */
typedef struct {
    px_slopes slopes;
    uint32_t riser, faller;
} px_heat;

typedef struct px_loops {
    void (*pack)(px_probes *probes);
    /* As px_gram_rows(). For sparse points, a list may say which stands in each place. */
    void (*rows)(const px_probes *probes, const px_points *points, const uint32_t *list,
                 size_t first, size_t end, void *const *rows);
    /* sum[j] += factors[i] * rows[i][j] for one i after another, in double. */
    void (*accumulate)(const void *const *rows, const double *factors, size_t count, size_t first,
                       size_t end, double *sum);
    /*
     * Deals the variables first .. end - 1 in turn to `count` heats, a multiple of PX_PANEL.
     * Returns whether their gradients are all finite.
     */
    bool (*survey)(const px_dual *dual, size_t first, size_t end, size_t count, px_heat *heats);
    /* Copies the listed seats' rows of the matrix into their columns. */
    void (*mirror)(px_subproblem *problem, const uint32_t *seats, size_t count);
    /* Changes beta until only a share of the gap is left. Returns the number of steps. */
    size_t (*optimise)(px_subproblem *problem, double share, size_t most_steps);
} px_loops;

extern const px_loops px_quick_baseline, px_quick_avx2, px_quick_avx512;
extern const px_loops px_precise_baseline, px_precise_avx2, px_precise_avx512;

#endif
