/*
 * Evaluates formulas for every candidate in every scenario, on the CPU or in OpenCL. Its plan
 * hoists all that depends on the candidate alone or the scenario alone; program.h describes the
 * native loop, and kernels/pessimism.cl the other.
 */
#ifndef PX_FORMULA_EVALUATOR_H
#define PX_FORMULA_EVALUATOR_H

#include "base/matrix.h"
#include "compute/compute.h"
#include "formula/graph.h"

/* A value that is wanted, and which of its extremes. If any outcome is NaN, so is the extreme. */
typedef struct {
    px_ref node;
    bool greatest;
} px_target;

typedef enum {
    PX_EXTREMES,  /* a row for each candidate: the targets' extremes */
    PX_WITNESSES, /* the same, and then the number of the first scenario that has each */
    PX_OUTCOMES   /* a row for each candidate and scenario: the targets' values */
} px_reduction;

/* The evaluator borrows all of this. */
typedef struct {
    const px_graph *graph;
    const px_target *targets;
    size_t target_count;
    size_t variable_count;
    const px_matrix *scenarios; /* at least one row, even if it has no columns */
    px_reduction reduction;
} px_formula_task;

typedef struct px_evaluator px_evaluator;

px_evaluator *px_evaluator_new(const px_formula_task *task, px_compute *compute, px_error *error);

/* How many candidates all calls are likely to bring: it helps to choose the device. */
void px_evaluator_expect(px_evaluator *evaluator, double candidates);

/* A candidate's results depend on nothing else: neither on its neighbours nor on the threads. */
PX_MUST_USE bool px_evaluate(px_evaluator *evaluator, const px_matrix *candidates,
                             px_matrix *results, px_error *error);

/* Roughly how long one core takes over a candidate. */
double px_evaluator_seconds(const px_evaluator *evaluator);

void px_evaluator_free(px_evaluator *evaluator);
PX_DEFINE_AUTO_POINTER(px_evaluator)

#endif
