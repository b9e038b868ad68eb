/* A table's prob_CLASS columns, which are kept whole since the AUC needs them sorted. */
#ifndef PX_LEARN_SCORE_ODDS_H
#define PX_LEARN_SCORE_ODDS_H

#include "learn/score/confusion.h"

/* A zeroed one has no columns. */
typedef struct {
    struct px_odds_column *columns;
    size_t column_count;
    px_matrix values;
    uint32_t *verdicts; /* of each row */
    size_t column_capacity, verdict_capacity;
} px_odds;

/* Finds the columns, and enters their classes in the glossary. */
PX_MUST_USE bool px_odds_find(px_odds *odds, const px_header *header, px_confusion *confusion,
                              px_error *error);

/* `verdicts` is as px_confusion_add() has left it. */
PX_MUST_USE bool px_odds_add(px_odds *odds, const px_rows *rows, const px_confusion *confusion,
                             const uint32_t *verdicts, px_error *error);

/*
 * px_grade_forecasts() for each group, once the glossary is settled. Nothing is `graded` unless
 * every predicted class has a column: a feature may have such a name too.
 */
PX_MUST_USE bool px_odds_grade(const px_odds *odds, const px_confusion *confusion, size_t groups,
                               px_grades *grades, bool *graded, const px_monitor *monitor,
                               px_error *error);

void px_odds_free(px_odds *odds);

#endif
