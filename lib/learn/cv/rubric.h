/* What is measured of a model on the rows that were held out from it. */
#ifndef PX_LEARN_CV_RUBRIC_H
#define PX_LEARN_CV_RUBRIC_H

#include "learn/cv/folds.h"
#include "learn/learner.h"
#include "learn/score/metrics.h"

/* The one that needs no rows. */
enum { PX_MODEL_SIZE = PX_METRIC_COUNT };

typedef struct {
    int metrics[PX_METRIC_COUNT + 1]; /* each a px_metric, or PX_MODEL_SIZE */
    size_t count;
    px_header columns; /* one for each metric; or, but for the size, for each target */
} px_rubric;

/* Reads a comma list of names into a zeroed one. NULL leaves the choice to the task. */
PX_MUST_USE bool px_rubric_parse(px_rubric *rubric, const char *list, px_error *error);

/* Refuses the metrics that do not suit the task, and names the columns. */
PX_MUST_USE bool px_rubric_settle(px_rubric *rubric, const px_encoding *encoding, px_error *error);

/* Makes `marks` a number for each column: what model-apply and model-score would find. */
PX_MUST_USE bool px_rubric_mark(const px_rubric *rubric, const px_model *model, const px_fold *fold,
                                px_compute *compute, double *marks, px_error *error);

void px_rubric_free(px_rubric *rubric);

#endif
