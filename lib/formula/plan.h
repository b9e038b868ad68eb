/* What both back ends need to know of a task: which nodes count, and which leave the inner loop. */
#ifndef PX_FORMULA_PLAN_H
#define PX_FORMULA_PLAN_H

#include "base/memory.h"
#include "formula/evaluator.h"

typedef struct {
    px_formula_task task;
    uint32_t *uses; /* of each node, by targets and by nodes in use; 0 for the rest */
    bool *hoisted;  /* it depends on the candidate or the scenario alone, and the loop needs it */

    /* The hoisted nodes that depend on the scenario are computed once, into a table. */
    px_ref *tabled;
    size_t tabled_count;
    px_matrix table; /* a row for each scenario */

    double *bounds; /* of each node, for magnitude.c */
    double candidate_seconds;
    bool gains_from_compiling; /* as in px_job */
    px_arena arena;
} px_plan;

/* Leaves the table for the CPU to fill. The plan must be freed even if this fails. */
PX_MUST_USE bool px_plan_make(px_plan *plan, const px_formula_task *task, px_error *error);
void px_plan_free(px_plan *plan);

/* The numbers in a row of results, and in all the rows of one candidate. */
size_t px_plan_result_width(const px_plan *plan);
size_t px_plan_results_per_candidate(const px_plan *plan);

/* A back end. Its state borrows the plan. */
typedef struct {
    void *(*create)(px_plan *plan, px_compute *compute, px_error *error);
    /* `finite` promises that no outcome is NaN. */
    bool (*run)(void *state, const px_matrix *candidates, bool finite, double *results,
                px_error *error);
    void (*free)(void *state);
} px_formula_backend;

/* Creating the first fills the plan's table, which the second needs too. */
extern const px_formula_backend px_formula_cpu, px_formula_opencl;

/* A hash of the program that the second would compile, whatever the device. */
uint64_t px_formula_fingerprint(const px_plan *plan);

#endif
