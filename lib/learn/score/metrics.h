/* How good predictions are. Each function fills in its own metrics, with NaN for undefined. */
#ifndef PX_LEARN_SCORE_METRICS_H
#define PX_LEARN_SCORE_METRICS_H

#include "base/matrix.h"
#include "base/sum.h"

typedef enum {
    PX_ACCURACY,
    PX_BALANCED_ACCURACY,
    PX_WORST_RECALL,
    PX_F1,
    PX_LOG_LOSS,
    PX_AUC,
    PX_RMSE,
    PX_MAE,
    PX_WORST_ERROR,
    PX_R2,
    PX_METRIC_COUNT
} px_metric;

/* As columns are named, with their direction. */
extern const char *const px_metric_names[PX_METRIC_COUNT];

typedef struct {
    size_t rows;
    double values[PX_METRIC_COUNT];
} px_grades;

/* The rows that are of a class, that are said to be, and that are both. */
typedef struct {
    size_t actual, predicted, right;
} px_class_count;

/* The rows, and PX_ACCURACY to PX_F1. */
void px_grade_classes(const px_class_count *counts, size_t classes, px_grades *grades);

static inline bool px_is_probability(double value)
{
    return value >= 0 && value <= 1;
}

typedef struct {
    const px_matrix *probabilities;
    const size_t *columns; /* of each class; PX_NONE stands for the probability 0 */
    size_t classes;
    const uint32_t *rows, *truths; /* the rows that count, and the class of each of them */
    size_t count;
} px_forecasts;

/* PX_LOG_LOSS and PX_AUC. */
PX_MUST_USE bool px_grade_forecasts(const px_forecasts *forecasts, px_grades *grades,
                                    px_error *error);

/* All that is kept of a regression's rows. Start with a zeroed one. */
typedef struct {
    size_t count;
    px_sum squares, sizes;
    double worst;
    double origin, mean; /* the first true value, and the mean's distance from it */
    px_sum variation;
} px_residuals;

/* Welford's update, about an origin so that a large offset costs the mean no digits. */
static inline void px_residuals_add(px_residuals *r, double truth, double prediction)
{
    const double size = fabs(prediction - truth);
    px_sum_add(&r->squares, size * size);
    px_sum_add(&r->sizes, size);
    if (size > r->worst || isnan(size))
        r->worst = size;

    if (r->count++ == 0)
        r->origin = truth;
    const double value = truth - r->origin, step = value - r->mean;
    r->mean += step * (1 / (double)r->count);
    px_sum_add(&r->variation, step * (value - r->mean));
}

/* The rows, and PX_RMSE to PX_R2. */
void px_grade_residuals(const px_residuals *residuals, px_grades *grades);

#endif
