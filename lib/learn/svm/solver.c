#include "learn/svm/solver.h"

#include "learn/svm/apply/probability.h"
#include "learn/svm/gradient.h"

#include <math.h>

/* A margin below this cannot be told from none. */
static const double LEAST_MARGIN = 1e-11;

bool px_solver_start(px_solver *solver, size_t largest_dual, px_error *error)
{
    px_dual *dual = &solver->dual;
    double **arrays[] = {&dual->lower, &dual->upper, &dual->linear, &dual->beta, &dual->gradient};
    for (size_t i = 0; i < PX_LENGTH(arrays); i++)
        *arrays[i] = PX_NEW(&solver->arena, double, largest_dual);
    if (solver->settings->probability) {
        solver->decisions = PX_NEW(&solver->arena, double, largest_dual);
        solver->signed_weights = PX_NEW(&solver->arena, double, largest_dual);
    }
    if (!solver->points->frame->lifted)
        solver->normal = PX_NEW(&solver->arena, double, solver->points->frame->dimension);
    return px_arena_check(&solver->arena, error);
}

/* How far rounding in the kernel is likely to have moved a gradient. */
static double rounding_noise(const px_solver *solver)
{
    if (solver->points->precision == PX_PRECISE)
        return 0;
    const px_dual *dual = &solver->dual;
    double squares = 0;
    for (size_t i = 0; i < px_dual_size(dual); i++)
        if (dual->beta[i] != 0) {
            const double term =
                dual->beta[i] * px_quick_error(solver->points, px_dual_point(dual, i));
            squares += term * term;
        }
    return sqrt(squares);
}

static uint64_t step_limit(const px_solver *solver)
{
    enum { SMO_STEPS = 10000000, SMO_STEPS_EACH = 100, GRADIENT_STEPS = 100000 };
    if (solver->settings->step_limit > 0)
        return solver->settings->step_limit;
    return solver->settings->solver == PX_SOLVER_GRADIENT
               ? GRADIENT_STEPS
               : px_max(SMO_STEPS, SMO_STEPS_EACH * px_dual_size(&solver->dual));
}

/* Takes a stretch of steps, short enough to show progress. */
static bool advance(px_solver *solver, double aim, double *gap, bool *stuck, px_error *error)
{
    enum { SMO_STRETCH = 50000, GRADIENT_STRETCH = 2000 };
    px_dual *dual = &solver->dual;
    const bool by_gradient = solver->settings->solver == PX_SOLVER_GRADIENT;
    const uint64_t stretch = by_gradient ? GRADIENT_STRETCH : SMO_STRETCH;
    const uint64_t limit = step_limit(solver);
    const uint64_t until = dual->steps + stretch < limit ? dual->steps + stretch : limit;
    if (!(by_gradient ? px_descend_by_gradient : solver->engine->descend)(
            solver->engine, solver->worker, dual, aim, until, error))
        return false;
    *gap = px_dual_gap(dual);
    *stuck = isnan(*gap) || dual->steps >= limit || (dual->steps<until && * gap> aim);
    return true;
}

typedef struct {
    px_solution solution;
    double gap; /* NaN after an overflow */
    bool converged, too_rough;
} ending;

/*
 * In nu-classification the decision is divided by the margin, and so is the gap's effect on it.
 * The margin shows only as the gap closes, so the aim is lowered step by step.
 */
static bool converge(px_solver *solver, ending *end, px_error *error)
{
    px_dual *dual = &solver->dual;
    const double tolerance = solver->settings->tolerance;
    if (!solver->engine->multiply(solver->engine, solver->worker, dual, dual->beta, dual->gradient,
                                  error))
        return false;
    for (double aim = tolerance;;) {
        bool stuck;
        if (!advance(solver, aim, &end->gap, &stuck, error))
            return false;
        end->solution = px_dual_solution(dual, solver->settings->type);
        const double margin = end->solution.margin, noise = rounding_noise(solver);
        const double needed = tolerance * px_clamp(margin, LEAST_MARGIN, 1);
        const bool marginless = fabs(margin) + end->gap < LEAST_MARGIN;
        end->converged = end->gap <= needed;
        const bool ends = end->converged || stuck || marginless;
        end->too_rough = !(noise <= needed && !isnan(end->gap)) && (ends || end->gap <= noise) &&
                         solver->points->precision == PX_QUICK;
        if (ends || end->too_rough)
            return true;
        aim = fmax(end->gap <= aim ? aim / 10 : aim, fmax(needed, noise));
        px_progress(solver->monitor, solver->share_done, "%llu steps, gap %.2g",
                    (unsigned long long)dual->steps, end->gap);
    }
}

/* Both of a point's variables count, in regression. */
static double coefficient_of(const px_dual *dual, size_t variable, bool twinned)
{
    return dual->beta[variable] + (twinned ? dual->beta[variable + dual->sides[0].count] : 0);
}

/* Keeps the coefficients that are not 0, each with the number of its variable. */
static bool record(const px_solver *solver, bool twinned, px_machine *machine, px_error *error)
{
    const px_dual *dual = &solver->dual;
    const size_t size = twinned ? dual->sides[0].count : px_dual_size(dual);
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += coefficient_of(dual, i, twinned) != 0;
    machine->vectors = PX_NEW(solver->results, uint32_t, count);
    machine->coefficients = PX_NEW(solver->results, double, count);
    if (!px_arena_check(solver->results, error))
        return false;
    machine->count = 0;
    for (size_t i = 0; machine->count < count; i++)
        if (coefficient_of(dual, i, twinned) != 0) {
            machine->vectors[machine->count] = (uint32_t)i;
            machine->coefficients[machine->count++] = coefficient_of(dual, i, twinned);
        }
    return true;
}

static void resume(px_dual *dual, const px_assignment *assignment)
{
    memset(dual->beta, 0, px_dual_size(dual) * sizeof *dual->beta);
    for (size_t i = 0; i < assignment->machine.count; i++)
        dual->beta[assignment->machine.vectors[i]] = assignment->machine.coefficients[i];
    dual->steps = assignment->steps;
}

/* The linear kernel was solved about the centre, and rho makes up for that. */
static double shift_of_rho(const px_solver *solver, const px_machine *machine)
{
    const px_frame *frame = solver->points->frame;
    double sum = 0;
    memset(solver->normal, 0, frame->dimension * sizeof *solver->normal);
    for (size_t i = 0; i < machine->count; i++)
        px_point_add(solver->points, machine->vectors[i], machine->coefficients[i], solver->normal);
    for (size_t k = 0; k < frame->dimension; k++)
        sum += solver->normal[k] * frame->shift[k];
    return sum;
}

static bool refuse_overflow(px_error *error)
{
    return px_fail(error, "the numbers overflow; scale the data (--scale standard), or lower "
                          "--cost, --gamma or --degree");
}

static bool conclude(const px_solver *solver, const ending *end, px_assignment *assignment,
                     px_error *error)
{
    px_machine *machine = &assignment->machine;
    const px_solution solution = end->solution;
    if (isnan(end->gap))
        return refuse_overflow(error);
    if (!(solution.margin > LEAST_MARGIN) && solver->dual.steps >= step_limit(solver))
        return px_fail(error,
                       "no margin between them was found in %llu iterations; raise "
                       "--iterations or --nu, or use --cost",
                       (unsigned long long)solver->dual.steps);
    if (!(solution.margin > LEAST_MARGIN))
        return px_fail(
            error, "they overlap so much that --nu %g leaves no margin; raise it, or use --cost",
            solver->settings->nu);
    if (!record(solver, solver->lineup->targets, machine, error))
        return false;
    for (size_t i = 0; i < machine->count; i++) {
        machine->vectors[i] = (uint32_t)px_dual_point(&solver->dual, machine->vectors[i]);
        machine->coefficients[i] /= solution.margin;
    }
    machine->rho = solution.level / solution.margin - solver->lineup->typical_target +
                   (solver->normal ? shift_of_rho(solver, machine) : 0);
    assignment->objective = solution.objective;
    assignment->gap = end->gap / fmin(solution.margin, 1);
    assignment->converged = end->converged;
    assignment->state = PX_SOLVED;
    return isfinite(machine->rho + solution.objective) || refuse_overflow(error);
}

static bool side_has_rows(const px_dual *dual, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (dual->lower[i] < dual->upper[i])
            return true;
    return false;
}

/* The gradient is kept for the rows that are held out too, and is their decision value. */
static bool decide_fold(px_solver *solver, size_t fold, px_error *error)
{
    px_dual *dual = &solver->dual;
    const size_t size = px_dual_size(dual), split = dual->sides[0].count;
    ending end = {0};
    px_dual_pose(dual, solver->lineup, solver->settings, fold);
    const int lead = side_has_rows(dual, 0, split) - side_has_rows(dual, split, size);
    if (lead == 0 && !converge(solver, &end, error))
        return false;
    for (size_t i = 0; i < size; i++) {
        const size_t point = px_dual_point(dual, i);
        if (solver->lineup->folds[point] != fold)
            continue;
        const double decision =
            (dual->gradient[i] - dual->linear[i] - end.solution.level) / end.solution.margin;
        solver->decisions[i] =
            end.solution.margin > LEAST_MARGIN && isfinite(decision) ? decision : lead;
        solver->signed_weights[i] = (i < split ? 1 : -1) * solver->lineup->weights[point];
    }
    return true;
}

static bool calibrate(px_solver *solver, px_machine *machine, px_error *error)
{
    for (size_t fold = 0; fold < PX_SVM_FOLDS; fold++)
        if (!decide_fold(solver, fold, error))
            return false;
    px_fit_sigmoid(machine, solver->decisions, solver->signed_weights, px_dual_size(&solver->dual));
    return true;
}

bool px_solve(px_solver *solver, px_assignment *assignment, px_error *error)
{
    px_dual *dual = &solver->dual;
    ending end;
    memcpy(dual->sides, assignment->sides, sizeof dual->sides);
    px_dual_pose(dual, solver->lineup, solver->settings, PX_ALL_FOLDS);
    if (assignment->state == PX_NEEDS_PRECISION)
        resume(dual, assignment);
    if (!converge(solver, &end, error))
        return false;
    assignment->steps = dual->steps;
    if (end.too_rough) {
        assignment->state = PX_NEEDS_PRECISION;
        return record(solver, false, &assignment->machine, error);
    }
    return conclude(solver, &end, assignment, error) &&
           (!solver->settings->probability || calibrate(solver, &assignment->machine, error));
}

void px_solver_free(px_solver *solver)
{
    px_arena_free(&solver->arena);
}
