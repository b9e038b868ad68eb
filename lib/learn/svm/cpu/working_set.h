/* The variables that SMO works on in a round: those that are free, and the worst violators. */
#ifndef PX_LEARN_SVM_CPU_WORKING_SET_H
#define PX_LEARN_SVM_CPU_WORKING_SET_H

#include "learn/svm/cpu/contest.h"

#define PX_EMPTY_SEAT UINT32_MAX

/* A member keeps its seat, so that only newcomers' kernel values have to be computed. */
typedef struct {
    px_subproblem problem;
    uint32_t members[PX_SEATS];      /* variables */
    uint64_t calls[PX_SEATS], round; /* when each was last picked */
    uint16_t *seat_of;               /* for each variable, from 1 */

    /* Of the round in hand. */
    px_slopes slopes[2]; /* of each group */
    uint32_t new_seats[PX_SEATS], movers[PX_SEATS];
    size_t newcomer_count;
    double moves[PX_SEATS];

    const px_points *points;   /* if they are dense */
    px_points copies;          /* and then the members' */
    uint32_t places[PX_SEATS]; /* of the members among all points */
    px_probes probes;
    px_arena arena;
} px_working_set;

/* For duals of up to `size` variables. */
PX_MUST_USE bool px_working_set_start(px_working_set *set, const px_points *points, size_t size,
                                      px_simd simd, px_error *error);

void px_working_set_clear(px_working_set *set);

/* Begins a round by seating the winners, unless the gap is within the tolerance or is NaN. */
bool px_working_set_renew(px_working_set *set, const px_dual *dual, const px_contest *contest,
                          double tolerance);

/* Improves the subproblem's beta, from the members' gradients. Returns the number of steps. */
size_t px_working_set_optimise(px_working_set *set, const px_dual *dual, double tolerance,
                               uint64_t most_steps);

/* Gives the dual that beta, and returns the changes, by which its gradient is yet to move. */
px_combination px_working_set_commit(px_working_set *set, px_dual *dual);

void px_working_set_free(px_working_set *set);

#endif
