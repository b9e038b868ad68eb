/* Grades the predictions of one target as they stream by, and finds out the task on the way. */
#ifndef PX_LEARN_SCORE_GRADER_H
#define PX_LEARN_SCORE_GRADER_H

#include "learn/data/encoding.h"
#include "learn/score/odds.h"

/* Set the first two members and confusion.key in a zeroed one; px_odds_find() may follow. */
typedef struct {
    const char *name;
    px_task task; /* PX_NO_TASK while the rows have not settled it */

    bool guessed; /* the rows have settled it as a regression */
    size_t offered;
    px_confusion confusion;
    px_odds odds;
    px_residuals *residuals; /* for each group */
    size_t residual_count, capacity;
    px_matrix block;

    px_grades *grades;     /* once finished: for each group */
    px_metric first, last; /* those that it holds */
} px_grader;

/* groups.count is the number of groups so far. */
PX_MUST_USE bool px_grader_add(px_grader *grader, const px_rows *rows, px_keys groups,
                               px_error *error);

/* Call it once, after some rows. It fails if none of them can be graded. */
PX_MUST_USE bool px_grader_finish(px_grader *grader, size_t groups, const px_monitor *monitor,
                                  px_error *error);

void px_grader_free(px_grader *grader);

#endif
