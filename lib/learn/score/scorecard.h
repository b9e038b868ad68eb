/* Scores a table of predictions: each pair of columns T and predicted_T, in each group of rows. */
#ifndef PX_LEARN_SCORE_SCORECARD_H
#define PX_LEARN_SCORE_SCORECARD_H

#include "learn/score/grader.h"
#include "table/writer.h"

typedef struct {
    const char *targets, *by; /* lists of columns, or NULL */
    px_task task;             /* PX_NO_TASK leaves it to the rows */
    bool confusion;           /* the matrix is wanted, instead of the metrics */
} px_score_choice;

typedef struct {
    const px_header *header;
    const px_monitor *monitor;
    bool wants_confusion;
    px_columns by;
    px_names groups;
    px_grader *graders;
    size_t grader_count, capacity;
} px_scorecard;

/* Sets up a zeroed scorecard, which the header must outlive. */
PX_MUST_USE bool px_scorecard_open(px_scorecard *card, const px_header *header,
                                   const px_score_choice *choice, const px_monitor *monitor,
                                   px_error *error);

PX_MUST_USE bool px_scorecard_add(px_scorecard *card, const px_rows *rows, px_error *error);

/* Works out the metrics. Call it once, after the last rows. */
PX_MUST_USE bool px_scorecard_finish(px_scorecard *card, px_error *error);

/* Writes the groups in the order of their first rows, to a writer that has no columns yet. */
PX_MUST_USE bool px_scorecard_write(const px_scorecard *card, px_writer *writer, px_error *error);

static inline size_t px_scorecard_groups(const px_scorecard *card)
{
    return px_max(card->groups.count, 1);
}

void px_scorecard_free(px_scorecard *card);

#endif
