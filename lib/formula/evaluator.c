#include "formula/evaluator.h"

#include "compute/opencl/device.h"
#include "compute/opencl/marks.h"
#include "formula/magnitude.h"

#include <math.h>
#include <stdlib.h>

struct px_evaluator {
    px_plan plan;
    px_compute *compute;
    void *cpu, *opencl;
    double candidates_seen, candidates_expected;
    uint64_t fingerprint; /* 0 until it is needed */
};

px_evaluator *px_evaluator_new(const px_formula_task *task, px_compute *compute, px_error *error)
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

void px_evaluator_expect(px_evaluator *evaluator, double candidates)
{
    evaluator->candidates_expected = candidates;
}

#ifdef PX_HAVE_OPENCL
static uint64_t fingerprint_of(px_evaluator *evaluator, bool finite)
{
    if (evaluator->fingerprint == 0)
        evaluator->fingerprint = px_formula_fingerprint(&evaluator->plan);
    return evaluator->fingerprint + finite;
}

/* A stream's length is unknown, so it moves to a device once it has proved long. */
static px_job next_job(px_evaluator *evaluator, size_t candidates, bool finite)
{
    static const double WORTH_A_LAUNCH = 1e-3;
    const px_plan *plan = &evaluator->plan;
    evaluator->candidates_seen += (double)candidates;
    if (evaluator->compute->choice == PX_DEVICE_CPU ||
        (double)candidates * plan->candidate_seconds < WORTH_A_LAUNCH)
        return (px_job){0};
    const double in_all = fmax(evaluator->candidates_seen, evaluator->candidates_expected);
    return (px_job){.core_seconds = in_all * plan->candidate_seconds,
                    .gains_from_compiling = plan->gains_from_compiling,
                    .is_compiled = plan->gains_from_compiling &&
                                   px_is_marked_compiled(fingerprint_of(evaluator, finite))};
}

static bool run_in_opencl(px_evaluator *evaluator, px_job job, const px_matrix *candidates,
                          bool finite, double *results, px_error *error)
{
    if (!evaluator->opencl)
        evaluator->opencl = px_formula_opencl.create(&evaluator->plan, evaluator->compute, error);
    if (!evaluator->opencl ||
        !px_formula_opencl.run(evaluator->opencl, candidates, finite, results, error))
        return false;
    if (job.gains_from_compiling && !job.is_compiled &&
        px_opencl_is_cpu(evaluator->compute->opencl))
        px_mark_compiled(fingerprint_of(evaluator, finite));
    return true;
}
#endif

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
    const px_job job = next_job(evaluator, candidates->rows, finite);
    if (px_compute_choose(evaluator->compute, job))
        return run_in_opencl(evaluator, job, candidates, finite, results->values, error);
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
