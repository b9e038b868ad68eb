#include "formula/evaluator.h"

#include "formula/magnitude.h"

#include <math.h>
#include <stdlib.h>

struct px_evaluator {
    px_plan plan;
    px_compute *compute;
    void *cpu, *opencl;
    double candidates_seen;
};

px_evaluator *px_evaluator_new(const px_task *task, px_compute *compute, px_error *error)
{
    px_evaluator *evaluator = px_allocate(sizeof *evaluator, error);
    if (!evaluator)
        return NULL;
    evaluator->compute = compute;
    if (px_plan_make(&evaluator->plan, task, error))
        evaluator->cpu = px_formula_cpu.create(&evaluator->plan, compute, error);
    if (!evaluator->cpu) {
        px_evaluator_free(evaluator);
        return NULL;
    }
    px_bound_table(&evaluator->plan);
    return evaluator;
}

bool px_evaluate(px_evaluator *evaluator, const px_matrix *candidates, px_matrix *results,
                 px_error *error)
{
    px_plan *plan = &evaluator->plan;
    const size_t rows_each = plan->task.reduction == PX_OUTCOMES ? plan->table.rows : 1;
    if (!px_matrix_resize(results, candidates->rows * rows_each, px_plan_result_width(plan), error))
        return false;
    if (candidates->rows == 0)
        return true;
    const bool finite = px_prove_finite(plan, candidates);

#ifdef PX_HAVE_OPENCL
    /* A stream's length is unknown, so it moves to a device once it has proved long. */
    static const double WORTH_A_LAUNCH = 1e-3;
    evaluator->candidates_seen += (double)candidates->rows;
    const double in_all = fmax(evaluator->candidates_seen, plan->task.expected_candidates);
    const bool tiny = (double)candidates->rows * plan->candidate_seconds < WORTH_A_LAUNCH;
    const px_job job = {tiny ? 0 : in_all * plan->candidate_seconds, plan->gains_from_compiling};
    if (px_compute_choose(evaluator->compute, job)) {
        if (!evaluator->opencl)
            evaluator->opencl = px_formula_opencl.create(plan, evaluator->compute, error);
        return evaluator->opencl &&
               px_formula_opencl.run(evaluator->opencl, candidates, finite, results->values, error);
    }
#endif
    return px_formula_cpu.run(evaluator->cpu, candidates, finite, results->values, error);
}

double px_evaluator_seconds(const px_evaluator *evaluator)
{
    return evaluator->plan.candidate_seconds;
}

void px_evaluator_free(px_evaluator *evaluator)
{
    if (!evaluator)
        return;
#ifdef PX_HAVE_OPENCL
    px_formula_opencl.free(evaluator->opencl);
#endif
    px_formula_cpu.free(evaluator->cpu);
    px_plan_free(&evaluator->plan);
    free(evaluator);
}
