/* The predictor's inner loops. They work across a tile: a few panels of rows, one row to a lane. */
#ifndef PX_LEARN_SVM_APPLY_LANES_H
#define PX_LEARN_SVM_APPLY_LANES_H

#include "compute/compute.h"
#include "learn/svm/points.h"

enum { PX_TILE = 4 * PX_PANEL }; /* the most lanes */

/* A number for each machine and lane. Every machine's are aligned to 64 bytes. */
typedef struct {
    double *values;
    size_t lanes, stride; /* whole panels */
} px_sums;

static inline double *px_sums_of(px_sums sums, size_t machine)
{
    return sums.values + machine * sums.stride;
}

typedef struct {
    union {
        float quick;
        double precise;
    } coefficient;
    uint32_t probe, machine;
} px_term;

/* A quick decision is within fixed + factor * px_quick_error(row) of the precise one. */
typedef struct {
    double fixed, factor;
} px_leeway;

typedef struct {
    size_t classes;
    const double *biases; /* a decision is the machine's sum plus this */
    const px_leeway *leeways;
    double *wins, *losses; /* room for a panel of each class */
} px_poll;

typedef struct {
    /* For each precision: adds coefficient * values[probe * PX_TILE + lane] to a machine. */
    void (*add_terms[2])(const px_term *terms, size_t count, const void *values, px_sums sums);

    /* The sum of ((a - b) / divisor)^2. The divisors may be NULL. */
    double (*distance)(const double *a, const double *b, const double *divisors, size_t count);

    /* For one panel: the class that wins the vote, or NaN if the errors could change that. */
    void (*poll)(const px_poll *poll, px_sums sums, const double *errors, double *winners);
} px_lane_loops;

extern const px_lane_loops px_lane_loops_baseline, px_lane_loops_avx2, px_lane_loops_avx512;

static inline const px_lane_loops *px_lane_loops_for(px_simd simd)
{
    switch (simd) {
#ifdef PX_HAVE_X86_SIMD
    case PX_SIMD_AVX512: return &px_lane_loops_avx512;
    case PX_SIMD_AVX2: return &px_lane_loops_avx2;
#endif
    default: return &px_lane_loops_baseline;
    }
}

#endif
