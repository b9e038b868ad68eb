/* Shares the machines among the ranks and their workers, first with quick points. */
#include "learn/svm/fit.h"

#include "base/threads.h"
#include "learn/svm/assemble.h"
#include "learn/svm/cluster/engine.h"
#include "learn/svm/cluster/exchange.h"
#include "learn/svm/cluster/plan.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

typedef struct {
    const px_dataset *dataset;
    const px_svm_order *orders;
    size_t order_count;
    px_compute *compute;
    px_lineup lineup;
    px_frame frame;

    px_assignment *assignments; /* for each order, its machines */
    px_assignment **queue; /* the first order's, where any is yet to be solved; largest first */
    size_t count, queued;
    px_arena *results; /* one for each thread */
    px_arena arena;
} training;

static void training_free(training *t)
{
    for (size_t i = 0; t->results && i < px_thread_count(); i++)
        px_arena_free(&t->results[i]);
    px_arena_free(&t->arena);
    px_frame_free(&t->frame);
    px_lineup_free(&t->lineup);
}

static bool blame_classes(const training *t, const px_assignment *assignment, px_error *error)
{
    const px_names *names = &t->dataset->encoding.classes;
    return t->lineup.class_count > 1 &&
           px_fail_within(error, "classes \"%s\" and \"%s\": ",
                          px_excerpt_of(px_names_get(names, assignment->classes[0])).text,
                          px_excerpt_of(px_names_get(names, assignment->classes[1])).text);
}

static bool check_nu(const training *t, const px_svm_settings *settings, px_error *error)
{
    const px_assignment *tightest = NULL;
    double greatest = INFINITY;
    for (const px_assignment *each = t->assignments; each < t->assignments + t->count; each++) {
        const double nu = px_greatest_nu(&t->lineup, each->sides);
        if (nu < greatest) {
            greatest = nu;
            tightest = each;
        }
    }
    if (settings->nu <= greatest * (1 + 1e-12))
        return true;
    px_error_set(error, PX_FAILED,
                 "--nu %g is infeasible for classes of such unequal size; give at most %.4g, or "
                 "--class-weight balanced",
                 settings->nu, greatest * (1 - 5e-4));
    return blame_classes(t, tightest, error);
}

static bool assign(training *t, px_error *error)
{
    const px_side *sides = t->lineup.classes;
    const size_t classes = t->lineup.class_count;
    t->count = px_machine_count(classes);
    t->assignments = PX_NEW(&t->arena, px_assignment, t->order_count * t->count);
    t->queue = PX_NEW(&t->arena, px_assignment *, t->count);
    t->results = PX_NEW(&t->arena, px_arena, px_thread_count());
    if (!px_arena_check(&t->arena, error))
        return false;
    px_assignment *next = t->assignments;
    if (classes == 1)
        *next++ = (px_assignment){.sides = {sides[0], t->lineup.targets ? sides[0] : (px_side){0}}};
    for (size_t a = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++)
            *next++ = (px_assignment){.sides = {sides[a], sides[b]}, .classes = {a, b}};
    for (; next < t->assignments + t->order_count * t->count; next++)
        *next = *(next - t->count);
    for (const px_svm_order *order = t->orders; order < t->orders + t->order_count; order++)
        if (order->settings->type == PX_NU_SVC && !check_nu(t, order->settings, error))
            return false;
    return true;
}

static int larger_first(const void *left, const void *right)
{
    const px_assignment *a = *(px_assignment *const *)left, *b = *(px_assignment *const *)right;
    if (px_assignment_size(a) != px_assignment_size(b))
        return px_assignment_size(a) > px_assignment_size(b) ? -1 : 1;
    return (a > b) - (a < b);
}

static bool is_solved(const training *t, size_t machine)
{
    for (size_t i = 0; i < t->order_count; i++)
        if (t->assignments[i * t->count + machine].state != PX_SOLVED)
            return false;
    return true;
}

static void queue_unsolved(training *t)
{
    t->queued = 0;
    for (size_t i = 0; i < t->count; i++)
        if (!is_solved(t, i))
            t->queue[t->queued++] = &t->assignments[i];
    qsort(t->queue, t->queued, sizeof(px_assignment *), larger_first);
}

/* One machine of each order in succession, while the worker still has its kernel rows. */
static bool solve_orders(const training *t, px_solver *solver, px_assignment *first,
                         px_error *error)
{
    for (size_t i = 0; i < t->order_count; i++) {
        px_assignment *assignment = first + i * t->count;
        solver->settings = t->orders[i].settings;
        if (assignment->state != PX_SOLVED && !px_solve(solver, assignment, error))
            return false;
    }
    return true;
}

/* Returns the place in the docket at which it failed; or PX_NONE. */
static size_t work(const training *t, px_docket *docket, px_engine *engine, const px_points *points,
                   size_t worker, px_error *error)
{
    const px_monitor *monitor = worker == 0 ? t->compute->monitor : NULL;
    PX_AUTO(px_solver) solver = {.settings = t->orders->settings,
                                 .lineup = &t->lineup,
                                 .points = points,
                                 .engine = engine,
                                 .worker = worker,
                                 .results = &t->results[worker],
                                 .monitor = monitor};
    if (!px_solver_start(&solver, px_assignment_size(docket->queue[0]), error))
        return 0;
    for (size_t place; px_docket_next(docket, &place, error);) {
        if (place == PX_NONE)
            return PX_NONE;
        const size_t number = (size_t)(docket->queue - t->queue) + place;
        solver.share_done = t->queued > 1 ? (double)number / (double)t->queued : NAN;
        px_progress(monitor, solver.share_done, "machine %zu of %zu", number + 1, t->queued);
        if (!solve_orders(t, &solver, docket->queue[place], error)) {
            blame_classes(t, docket->queue[place], error);
            return place;
        }
    }
    return 0;
}

/* Threads that have no machine of their own wait at the end, where they take the others' tasks. */
static void work_together(const training *t, px_docket *docket, px_engine *engine,
                          const px_points *points)
{
#pragma omp parallel
    {
        const size_t worker = (size_t)omp_get_thread_num();
        px_error error;
        const size_t failure =
            worker < engine->workers ? work(t, docket, engine, points, worker, &error) : PX_NONE;
        if (failure != PX_NONE)
            px_docket_fail(docket, failure, &error);
    }
}

static px_engine *open_engine(const training *t, const px_workload *workload, px_error *error)
{
    const px_points *points = workload->points;
    const px_job job = {.core_seconds = px_solving_seconds(points, points->count)};
    px_opencl *opencl = px_compute_choose(t->compute, job);
    return opencl ? px_opencl_engine(workload, opencl, error)
                  : px_cpu_engine(workload, t->compute->simd, error);
}

/* All ranks work on each of the first `count` machines in turn. */
static bool solve_jointly(const training *t, const px_points *points, size_t count, px_error *error)
{
    px_cluster *cluster = t->compute->cluster;
    const px_workload workload = {.points = points,
                                  .dual_count = count,
                                  .largest_dual = px_assignment_size(t->queue[0]),
                                  .cache_bytes = t->orders->settings->cache_bytes,
                                  .cluster = cluster};
    PX_AUTO_POINTER(px_engine) local = open_engine(t, &workload, error);
    PX_AUTO_POINTER(px_engine) engine =
        local ? px_joint_engine(&workload, local, cluster, t->compute->simd, error) : NULL;
    PX_AUTO(px_docket) docket = {0};
    if (!engine || !px_docket_open(&docket, t->queue, count, points, NULL, error))
        return false;
    work_together(t, &docket, engine, points);
    return px_docket_check(&docket, error);
}

/* Each of the machines from `first` on goes to one rank, and then all get the results. */
static bool solve_apart(training *t, const px_points *points, size_t first, px_error *error)
{
    px_cluster *cluster = t->compute->cluster;
    const size_t count = t->queued - first;
    const px_workload workload = {.points = points,
                                  .dual_count = px_divide_up(count, px_rank_count(cluster)),
                                  .largest_dual = px_assignment_size(t->queue[first]),
                                  .cache_bytes = t->orders->settings->cache_bytes};
    PX_AUTO_POINTER(px_engine) engine = open_engine(t, &workload, error);
    PX_AUTO(px_docket) docket = {0};
    if (!engine || !px_docket_open(&docket, t->queue + first, count, points, cluster, error))
        return false;
    work_together(t, &docket, engine, points);
    return px_exchange_machines(&docket, t->order_count, t->count, &t->arena, error) &&
           px_docket_check(&docket, error);
}

static bool are_too_rough(const px_points *points)
{
    const double roughest = 1e-3; /* beyond which not even a start can be trusted */
    for (size_t point = 0; point < points->count; point++)
        if (!(px_quick_error(points, point) < roughest))
            return true;
    return false;
}

/* The kernel's values must be fit to square. */
static bool check_range(const px_points *points, px_error *error)
{
    const double largest = 1e150;
    for (size_t point = 0; point < points->count; point++)
        if (!(px_point_magnitude(points, point) < largest))
            return px_fail(
                error, "the kernel overflows; scale the data (--scale standard)%s",
                points->frame->kernel.shape == PX_LINEAR ? "" : ", or lower --gamma or --degree");
    return true;
}

static bool solve_with(training *t, px_precision precision, px_error *error)
{
    queue_unsolved(t);
    if (t->queued == 0)
        return true;
    PX_AUTO(px_points) points = {0};
    if (!px_points_make(&points, &t->frame, precision, &t->dataset->data, t->lineup.rows, 0,
                        t->lineup.point_count, error) ||
        !check_range(&points, error))
        return false;
    if (precision == PX_QUICK && are_too_rough(&points))
        return true;
    px_tell(t->compute->monitor, PX_DETAIL, "%zu machine%s in %s precision", t->queued,
            px_plural(t->queued), precision == PX_QUICK ? "single" : "double");

    const size_t ranks = px_rank_count(t->compute->cluster);
    const size_t joint = px_count_joint_machines(t->queue, t->queued, &points, ranks);
    if (ranks > 1 && px_is_first_rank(t->compute->cluster))
        px_tell(t->compute->monitor, PX_DETAIL, "%zu spread by rows, %zu dealt to the ranks", joint,
                t->queued - joint);
    return (joint == 0 || solve_jointly(t, &points, joint, error)) &&
           (joint == t->queued || solve_apart(t, &points, joint, error));
}

static bool deliver(const training *t, size_t number, px_error *error)
{
    const px_svm_order *order = &t->orders[number];
    const px_assignment *assignments = t->assignments + number * t->count;
    px_svm_report report = {0};
    for (const px_assignment *each = assignments; each < assignments + t->count; each++) {
        report.objective += each->objective;
        report.steps += each->steps;
        report.unconverged += !each->converged;
        report.gap = fmax(report.gap, each->gap);
    }
    *order->report = report;
    *order->svm = (px_svm){.type = order->settings->type,
                           .kernel = order->settings->kernel,
                           .class_count = t->lineup.class_count,
                           .machine_count = t->count,
                           .has_probabilities = order->settings->probability};
    return px_svm_assemble(order->svm, assignments, &t->lineup, &t->dataset->data, error);
}

bool px_svm_fit_several(const px_svm_order *orders, size_t count, const px_dataset *dataset,
                        px_compute *compute, px_error *error)
{
    const px_svm_settings *settings = orders->settings;
    PX_AUTO(training) t = {
        .dataset = dataset, .orders = orders, .order_count = count, .compute = compute};
    if (!px_lineup_make(&t.lineup, dataset, settings, error) || !assign(&t, error) ||
        !px_frame_fit(&t.frame, &settings->kernel, &dataset->data, &dataset->encoding.scaling,
                      error))
        return false;
    /* Where the coefficients sum to 0, moving all points alike changes nothing but rho. */
    t.frame.lifted = settings->kernel.shape != PX_LINEAR || settings->type == PX_ONE_CLASS;
    const bool may_be_quick = settings->kernel.shape == PX_RBF && !t.frame.sparse;
    if ((may_be_quick && !solve_with(&t, PX_QUICK, error)) || !solve_with(&t, PX_PRECISE, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!deliver(&t, i, error))
            return false;
    return true;
}

bool px_svm_fit(px_svm *svm, const px_dataset *dataset, const px_svm_settings *settings,
                px_compute *compute, px_svm_report *report, px_error *error)
{
    return px_svm_fit_several(&(px_svm_order){settings, svm, report}, 1, dataset, compute, error);
}
