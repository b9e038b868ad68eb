/* From a block of rows' scores to their losses and slopes, compiled for each instruction set. */
#ifndef PX_LEARN_GLM_LINK_H
#define PX_LEARN_GLM_LINK_H

#include "compute/compute.h"

typedef struct {
    size_t count, width;
    size_t positive; /* the class that a single score speaks for */
    const double *intercepts;
    const uint32_t *labels;
    const double *shares;
} px_glm_block;

/* Returns the weighted loss, and replaces each score by its slope: share (probability - truth). */
typedef double px_glm_link(const px_glm_block *block, double *scores);

px_glm_link px_glm_link_baseline, px_glm_link_avx2, px_glm_link_avx512;

#endif
