/*
 * Two ways to the greatest eigenpairs of the scatter: the sum of weight * x * x transposed. Ranks
 * add up their parts of it. The first does all else for them, since hosts may round differently.
 */
#ifndef PX_LEARN_PCA_SPECTRUM_H
#define PX_LEARN_PCA_SPECTRUM_H

#include "learn/data/centring.h"

/* x is a row of the tableau, less the residues. */
typedef struct {
    px_tableau *tableau;
    px_cluster *cluster;   /* if the tableau is one rank's share */
    size_t rows, columns;  /* of all ranks */
    const double *weights; /* their mean is 1; or NULL */
    const double *residues;
    px_simd simd;
    const px_monitor *monitor;
} px_scatter;

typedef struct {
    size_t count;
    double *values, *vectors; /* falling; and a row for each */
} px_spectrum;

/* Each fills in the arrays for the spectrum's count, alike on every rank. */
PX_MUST_USE bool px_spectrum_by_covariance(px_spectrum *spectrum, const px_scatter *scatter,
                                           double *trace, px_error *error);
PX_MUST_USE bool px_spectrum_by_iteration(px_spectrum *spectrum, const px_scatter *scatter,
                                          uint64_t seed, bool *converged, px_error *error);

/* The vectors that are iterated to find so many. If they are the most, two passes are exact. */
size_t px_subspace_width(size_t count, size_t most);

#endif
