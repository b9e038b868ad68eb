/* How the machines' sums become results. */
#ifndef PX_LEARN_SVM_APPLY_RULE_H
#define PX_LEARN_SVM_APPLY_RULE_H

#include "learn/svm/apply/lanes.h"
#include "learn/svm/apply/predictor.h"

typedef struct {
    const px_svm *svm;
    px_extras extras;
    const px_lane_loops *loops;
    px_frame frame;
    double *biases;     /* a decision is the machine's sum plus this */
    px_leeway *leeways; /* NULL unless the sums are quick */
} px_rule;

/* The classes among which a vote decides. One class has an inside and an outside. */
static inline size_t px_candidates(const px_svm *svm)
{
    return svm->type == PX_ONE_CLASS ? 2 : px_svm_classifies(svm->type) ? svm->class_count : 0;
}

static inline double px_prediction_for(const px_svm *svm, double winner)
{
    return svm->type == PX_ONE_CLASS ? 1 - 2 * winner : winner;
}

/* One thread's memory. */
typedef struct {
    px_points points;
    double *kernel, *sums, *decisions, *coupling;
    double *votes, *wins, *losses; /* of each candidate: for a row, and for a panel */
    double *row, *vector;          /* their features, where the sums are quick */
    px_arena arena;
} px_tile_desk;

/* Some rows on their way to their results. */
typedef struct {
    const px_data *data;
    px_matrix *results;
    size_t first, count; /* at most PX_TILE */
    px_points points;    /* a view that starts with them */
    px_sums sums;
} px_tile;

/* The factor by which a row's features beyond the vectors' shrink its values of the kernel. */
double px_fade(const px_frame *frame, const px_data *data, size_t row);
void px_fade_tile(const px_rule *rule, const px_tile *tile);

/* Writes a row's results, from sums that are good enough for them. */
void px_conclude(const px_rule *rule, const px_tile_desk *desk, const px_tile *tile, size_t lane);

#endif
