/* The search for a round's newcomers: variables are dealt to heats, each with two winners. */
#ifndef PX_LEARN_SVM_CPU_CONTEST_H
#define PX_LEARN_SVM_CPU_CONTEST_H

#include "learn/svm/cpu/loops.h"

enum { PX_MOST_HEATS = PX_SEATS / 4 };

typedef struct {
    size_t group_count, edges[3]; /* of the runs of variables that keep their sums */
    size_t heat_count;            /* in each group */
    px_heat heats[PX_MOST_HEATS];
    bool is_void; /* a gradient is not finite */
} px_contest;

/* Starts one with no entrants. */
void px_contest_open(px_contest *contest, const px_dual *dual);

/*
 * Enters the variables first .. end - 1, which are whole panels and follow those entered before.
 * A tie goes to the earliest, so the winners do not depend on how the variables are cut up.
 */
void px_contest_enter(px_contest *contest, const px_loops *loops, const px_dual *dual, size_t first,
                      size_t end);

/* The extremes over a group's heats. */
px_slopes px_contest_slopes(const px_contest *contest, size_t group);

#endif
