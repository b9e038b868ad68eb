/* How the machines' sums become results. */
#ifndef PX_LEARN_SVM_APPLY_RULE_H
#define PX_LEARN_SVM_APPLY_RULE_H

#include "learn/svm/apply/expansion.h"
#include "learn/svm/apply/predictor.h"

typedef struct {
    const px_svm *svm;
    px_extras extras;
    px_simd simd;
    px_frame frame;
    double *biases;     /* a decision is the machine's sum plus this */
    px_leeway *margins; /* NULL unless the sums are quick */
} px_rule;

/* Whether it predicts by a vote, and not by the decision itself. */
static inline bool px_svm_labels(px_svm_type type)
{
    return px_svm_classifies(type) || type == PX_ONE_CLASS;
}

/* One thread's memory. */
typedef struct {
    px_points tile, doubtful;
    px_reckoner reckoner;
    void *kernel; /* PX_TILE_ROOM doubles */
    double *sums, *decisions, *wins, *losses, *coupling;
    px_arena arena;
} px_desk;

/* Some rows on their way to their results. */
typedef struct {
    const px_data *data;
    px_matrix *results;
    size_t first, count; /* at most PX_TILE */
    px_points points;    /* a view that starts with them */
    px_sums sums;
} px_tile;

/* Fills in a zeroed desk, with sums for so many lanes. */
PX_MUST_USE bool px_desk_start(px_desk *desk, const px_rule *rule, size_t lanes, px_error *error);
void px_desk_free(px_desk *desk);

/* Fills in the margins, and says whether they are narrow enough to settle most rows. */
bool px_set_margins(px_leeway *margins, const px_svm *svm, const px_points *vectors,
                    double *errors);

/* Writes the tile's results. From quick sums they are what precise ones would have given. */
PX_MUST_USE bool px_rule_apply(const px_rule *rule, px_desk *desk, const px_tile *tile,
                               px_error *error);

#endif
