#include "learn/svm/solver.h"

#include "learn/svm/apply/probability.h"
#include "learn/svm/gradient.h"

#include <float.h>
#include <math.h>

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
    *stuck = isnan(*gap) || dual->steps >= limit || (*gap > aim && dual->steps < until);
    return true;
}

typedef struct {
    px_solution solution;
    double gap;  /* NaN after an overflow */
    double unit; /* of the tolerance */
    bool has_margin, converged, too_rough;
} ending;

/* A margin below this cannot be told from the rounding of a gradient's terms. */
static double least_margin(const px_solver *solver)
{
    const px_dual *dual = &solver->dual;
    double terms = 0;
    for (size_t i = 0; i < px_dual_size(dual); i++)
        if (dual->beta[i] != 0)
            terms +=
                fabs(dual->beta[i]) * px_point_magnitude(solver->points, px_dual_point(dual, i));
    return fmax(1e-13 * terms, DBL_MIN);
}

/*
 * Where nu sets the margin, the gap matters in proportion to that. For one class it is the distance
 * from the origin. Returns whether there is surely none.
 */
static bool weigh_margin(const px_solver *solver, ending *end)
{
    const px_svm_type type = solver->settings->type;
    end->unit = 1;
    end->has_margin = true;
    if (type != PX_NU_SVC && type != PX_ONE_CLASS)
        return false;
    const double margin = type == PX_NU_SVC ? end->solution.margin : fabs(end->solution.level);
    const double least = least_margin(solver);
    end->unit = fmin(fmax(margin, least), 1);
    end->has_margin = margin > least;
    return fabs(margin) + end->gap <= least;
}

/* A margin shows only as the gap closes, so the aim is lowered step by step. */
static bool converge(px_solver *solver, ending *end, px_error *error)
{
    px_dual *dual = &solver->dual;
    const double tolerance = solver->settings->tolerance;
    if (!solver->engine->multiply(solver->engine, solver->worker, dual,
                                  px_dual_vector(dual, dual->beta), dual->gradient, error))
        return false;
    for (double aim = tolerance;;) {
        bool stuck;
        if (!advance(solver, aim, &end->gap, &stuck, error))
            return false;
        end->solution = px_dual_solution(dual, solver->settings->type);
        const bool hopeless = weigh_margin(solver, end);
        const double needed = tolerance * end->unit, noise = rounding_noise(solver);
        end->converged = end->gap <= needed;
        const bool ends = end->converged || stuck || hopeless;
        end->too_rough = solver->points->precision == PX_QUICK &&
                         (isnan(end->gap) || (noise > needed && (ends || end->gap <= noise)));
        if (ends || end->too_rough)
            return true;
        aim = fmax(end->gap <= aim ? fmin(aim, end->gap * 5) / 10 : aim, fmax(needed, noise));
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

static bool refuse_marginless(const px_svm_settings *settings, px_error *error)
{
    if (settings->type == PX_ONE_CLASS)
        return px_fail(error, "with this kernel the rows surround the origin, from which one class "
                              "is separated; use --kernel rbf, or --scale range or none");
    return px_fail(error,
                   "they overlap so much that --nu %g leaves no margin; raise it, or use --cost",
                   settings->nu);
}

/* A fit that was cut short before any margin showed is kept as it is. */
static bool conclude(const px_solver *solver, const ending *end, px_assignment *assignment,
                     px_error *error)
{
    px_machine *machine = &assignment->machine;
    const px_solution solution = end->solution;
    const double margin = end->has_margin ? solution.margin : 1;
    if (isnan(end->gap))
        return refuse_overflow(error);
    if (!end->has_margin && solver->dual.steps < step_limit(solver))
        return refuse_marginless(solver->settings, error);
    if (!record(solver, solver->lineup->targets, machine, error))
        return false;
    for (size_t i = 0; i < machine->count; i++) {
        machine->vectors[i] = (uint32_t)px_dual_point(&solver->dual, machine->vectors[i]);
        machine->coefficients[i] /= margin;
    }
    machine->rho = solution.level / margin - solver->lineup->typical_target +
                   (solver->normal ? shift_of_rho(solver, machine) : 0);
    assignment->objective = solution.objective / margin / margin;
    assignment->gap = fmin(end->gap / end->unit, DBL_MAX);
    assignment->converged = end->converged && end->has_margin;
    assignment->state = PX_SOLVED;
    return isfinite(machine->rho + assignment->objective) || refuse_overflow(error);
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
        solver->decisions[i] = end.has_margin && isfinite(decision) ? decision : lead;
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
