/* Principal components: the greatest eigenvectors of the features' covariance. */
#ifndef PX_LEARN_PCA_PCA_H
#define PX_LEARN_PCA_PCA_H

#include "compute/compute.h"
#include "learn/data/dataset.h"

typedef enum { PX_PCA_BY_SHAPE, PX_PCA_COVARIANCE, PX_PCA_RANDOMISED } px_pca_method;

/* Without a count or a share, all components are wanted that have any variance. */
typedef struct {
    size_t count;
    double share; /* of the variance, below 1 */
    px_pca_method method;
    uint64_t seed;
} px_pca_wish;

typedef struct {
    size_t count, columns;
    double *means;      /* in the features' own units */
    double *components; /* a row for each; its largest loading is positive */
    double *deviations, *ratios;
    size_t varying; /* how many have more variance than rounding accounts for */
    px_pca_method method;
    px_arena arena;
} px_pca;

/* Fills in a zeroed one. Collective, if the rows are shared out. */
PX_MUST_USE bool px_pca_fit(px_pca *pca, const px_dataset *dataset, px_pca_wish wish,
                            px_compute *compute, px_error *error);

/* Makes room for the arrays, once the count and the columns are set. */
PX_MUST_USE bool px_pca_allocate(px_pca *pca, px_error *error);

void px_pca_free(px_pca *pca);

#endif
