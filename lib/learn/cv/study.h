/* Cross-validation: every setting of a learner is fitted to every fold, and marked. */
#ifndef PX_LEARN_CV_STUDY_H
#define PX_LEARN_CV_STUDY_H

#include "formula/problem.h"
#include "learn/cv/rubric.h"

/* Those of one study may differ in the learner's options, the seed, the scale and class weights. */
typedef struct {
    const void *options; /* the learner's, settled */
    px_training training;
    const char *name; /* for messages, such as "cost=1 gamma=2: "; or empty */
} px_setting;

/* The first fold in which a setting failed, or PX_NONE; and why. */
typedef struct {
    size_t fold;
    px_error error;
} px_mishap;

/* Set the first block in a zeroed one. */
typedef struct {
    const px_learner *learner;
    const px_setting *settings;
    size_t setting_count;
    const px_folds *folds;
    const px_rubric *rubric;
    px_compute *compute;
    bool keeps_going; /* after a setting has failed */

    px_mishap *mishaps; /* for each setting */
    px_matrix marks;    /* a row for each setting and, within it, each fold */
    px_arena arena;
} px_study;

static inline bool px_has_failed(const px_study *study, size_t setting)
{
    return study->mishaps[setting].fold != PX_NONE;
}

static inline double *px_marks_of(const px_study *study, size_t setting, size_t fold)
{
    return px_row(&study->marks, setting * study->folds->count + fold);
}

/* Collective. Fails if a setting does; or, keeping going, if all do, however the work is cut. */
PX_MUST_USE bool px_study_run(px_study *study, px_error *error);

/* The first of the settings whose first column is best by the measure, and that measure's value. */
PX_MUST_USE bool px_study_choose(const px_study *study, px_measure measure, size_t *best,
                                 double *value, px_error *error);

/*
 * Fits a zeroed model to all rows, of which it says how many counted. Collective; only the first
 * rank's model is of use.
 */
PX_MUST_USE bool px_study_refit(const px_study *study, size_t setting, px_model *model,
                                size_t *rows, px_error *error);

void px_study_free(px_study *study);

#endif
