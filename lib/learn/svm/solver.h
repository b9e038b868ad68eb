/* Trains one machine after another, on one of an engine's workers. */
#ifndef PX_LEARN_SVM_SOLVER_H
#define PX_LEARN_SVM_SOLVER_H

#include "learn/svm/engine.h"
#include "learn/svm/formulation.h"

/* One machine in the making. */
typedef struct {
    px_side sides[2];
    size_t classes[2];
    enum { PX_UNSOLVED, PX_NEEDS_PRECISION, PX_SOLVED } state;

    /*
     * Its vectors are points as yet. While it needs precision, they are variables, and its
     * coefficients their beta.
     */
    px_machine machine;
    double objective, gap;
    uint64_t steps;
    bool converged;
} px_assignment;

static inline size_t px_assignment_size(const px_assignment *assignment)
{
    return assignment->sides[0].count + assignment->sides[1].count;
}

/* Set the first block of members, and start it. */
typedef struct {
    const px_svm_settings *settings;
    const px_lineup *lineup;
    const px_points *points;
    px_engine *engine;
    size_t worker;
    px_arena *results;         /* for the machines' arrays */
    const px_monitor *monitor; /* for at most one solver */
    double share_done;         /* to show there */

    px_dual dual;
    double *decisions, *signed_weights, *normal;
    px_arena arena;
} px_solver;

PX_MUST_USE bool px_solver_start(px_solver *solver, size_t largest_dual, px_error *error);

/* Leaves the assignment solved; or, with quick points only, in need of precise ones. */
PX_MUST_USE bool px_solve(px_solver *solver, px_assignment *assignment, px_error *error);

void px_solver_free(px_solver *solver);

#endif
