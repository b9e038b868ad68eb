/*
 * Linear and logistic models. A fit minimises the weighted mean loss, which is half the squared
 * error or the log loss, plus lambda (alpha |w|_1 + (1 - alpha) |w|^2 / 2), where w are the
 * coefficients of the scaled features.
 */
#ifndef PX_LEARN_GLM_GLM_H
#define PX_LEARN_GLM_GLM_H

#include "base/memory.h"
#include "compute/compute.h"
#include "learn/data/dataset.h"

typedef struct {
    double lambda, alpha, tolerance;
    uint64_t iterations;
} px_glm_settings;

typedef enum {
    PX_GLM_CONVERGED,
    PX_GLM_CUT_SHORT, /* by the limit of iterations */
    PX_GLM_STALLED,   /* no step lowers the objective, although one should */
    PX_GLM_SEPARABLE  /* there is no minimum */
} px_glm_ending;

enum { PX_MOST_NAMED_DEPENDENTS = 3 };

typedef struct {
    px_glm_ending ending;
    uint64_t iterations;
    double objective;
    /* Features that are constant or follow from earlier ones, where no penalty decides. */
    size_t dependent_count, dependents[PX_MOST_NAMED_DEPENDENTS];
} px_glm_report;

/* A row's scores are levels + (row - centre) * coefficients, in the features' own units. */
typedef struct {
    size_t features, width; /* one score, unless there are more than two classes */
    size_t positive;        /* of two classes, the one whose log odds the score is */
    double *coefficients;   /* features x width */
    double *intercepts;     /* the scores at 0 */
    double *centre, *levels;
    px_arena arena;
} px_glm;

static inline size_t px_glm_width(const px_encoding *encoding)
{
    return encoding->classes.count > 2 ? encoding->classes.count : 1;
}

/* Keeps what several fits to one data set can share, and starts each where the last one ended. */
typedef struct px_glm_fitter px_glm_fitter;

/* The data set is prepared, and outlives the fitter. */
px_glm_fitter *px_glm_fitter_new(const px_dataset *dataset, px_compute *compute, px_error *error);

/* Fills in a zeroed model and report. */
PX_MUST_USE bool px_glm_fit(px_glm_fitter *fitter, const px_glm_settings *settings, px_glm *glm,
                            px_glm_report *report, px_error *error);

void px_glm_fitter_free(px_glm_fitter *fitter);
PX_DEFINE_AUTO_POINTER(px_glm_fitter)

static inline void px_glm_free(px_glm *glm)
{
    px_arena_free(&glm->arena);
}

#endif
