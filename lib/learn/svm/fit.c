/* Shares the machines among the workers, first with quick points. */
#include "learn/svm/fit.h"

#include "base/threads.h"
#include "learn/svm/assemble.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const px_dataset *dataset;
    const px_svm_settings *settings;
    px_compute *compute;
    px_lineup lineup;
    px_frame frame;

    px_assignment *assignments; /* in the order of the machines */
    px_assignment **queue;      /* those still to be solved, largest first */
    size_t count, queued;
    atomic_size_t next;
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

static bool check_nu(const training *t, px_error *error)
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
    if (t->settings->nu <= greatest * (1 + 1e-12))
        return true;
    px_error_set(error, PX_FAILED,
                 "--nu %g is infeasible for classes of such unequal size; give at most %.4g, or "
                 "--class-weight balanced",
                 t->settings->nu, greatest * (1 - 5e-4));
    return blame_classes(t, tightest, error);
}

static bool assign(training *t, px_error *error)
{
    const px_side *sides = t->lineup.classes;
    const size_t classes = t->lineup.class_count;
    t->count = classes > 1 ? classes * (classes - 1) / 2 : 1;
    t->assignments = PX_NEW(&t->arena, px_assignment, t->count);
    t->queue = PX_NEW(&t->arena, px_assignment *, t->count);
    t->results = PX_NEW(&t->arena, px_arena, px_thread_count());
    if (!px_arena_check(&t->arena, error))
        return false;
    px_assignment *next = t->assignments;
    if (classes == 1)
        *next = (px_assignment){.sides = {sides[0], t->lineup.targets ? sides[0] : (px_side){0}}};
    for (size_t a = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++)
            *next++ = (px_assignment){.sides = {sides[a], sides[b]}, .classes = {a, b}};
    return t->settings->type != PX_NU_SVC || check_nu(t, error);
}

static size_t size_of(const px_assignment *assignment)
{
    return assignment->sides[0].count + assignment->sides[1].count;
}

static int larger_first(const void *left, const void *right)
{
    const px_assignment *a = *(px_assignment *const *)left, *b = *(px_assignment *const *)right;
    if (size_of(a) != size_of(b))
        return size_of(a) > size_of(b) ? -1 : 1;
    return (a > b) - (a < b);
}

static void queue_unsolved(training *t)
{
    t->queued = 0;
    t->next = 0;
    for (size_t i = 0; i < t->count; i++)
        if (t->assignments[i].state != PX_SOLVED)
            t->queue[t->queued++] = &t->assignments[i];
    qsort(t->queue, t->queued, sizeof(px_assignment *), larger_first);
}

/* Returns the place in the queue at which it failed, which stops the others too; or PX_NONE. */
static size_t work(training *t, px_engine *engine, const px_points *points, size_t worker,
                   px_error *error)
{
    const px_monitor *monitor = worker == 0 ? t->compute->monitor : NULL;
    PX_AUTO(px_solver) solver = {.settings = t->settings,
                                 .lineup = &t->lineup,
                                 .points = points,
                                 .engine = engine,
                                 .worker = worker,
                                 .results = &t->results[worker],
                                 .monitor = monitor};
    if (!px_solver_start(&solver, size_of(t->queue[0]), error))
        return 0;
    for (size_t place = t->next++; place < t->queued; place = t->next++) {
        solver.share_done = t->queued > 1 ? (double)place / (double)t->queued : NAN;
        px_progress(monitor, solver.share_done, "machine %zu of %zu", place + 1, t->queued);
        if (!px_solve(&solver, t->queue[place], error)) {
            t->next = t->queued;
            blame_classes(t, t->queue[place], error);
            return place;
        }
    }
    return PX_NONE;
}

/* Threads that have no machine of their own wait at the end, where they take the others' tasks. */
static bool work_together(training *t, px_engine *engine, const px_points *points, px_error *error)
{
    size_t first_failure = PX_NONE;
#pragma omp parallel
    {
        const size_t worker = (size_t)omp_get_thread_num();
        px_error own;
        const size_t failure =
            worker < engine->workers ? work(t, engine, points, worker, &own) : PX_NONE;
#pragma omp critical
        if (failure < first_failure) {
            first_failure = failure;
            *error = own;
        }
    }
    return first_failure == PX_NONE;
}

/* It supposes that a tenth of the rows are support vectors. */
static px_job estimate(const px_points *points)
{
    const double multiplications_a_second = 2e10, count = (double)points->count;
    return (px_job){.core_seconds = count * count / 10 * (double)(px_points_width(points) + 20) /
                                    multiplications_a_second};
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

    const px_workload workload = {&points, t->queued, size_of(t->queue[0]),
                                  t->settings->cache_bytes};
    px_opencl *opencl = px_compute_choose(t->compute, estimate(&points));
    PX_AUTO_POINTER(px_engine) engine = opencl ? px_opencl_engine(&workload, opencl, error)
                                               : px_cpu_engine(&workload, t->compute->simd, error);
    return engine && work_together(t, engine, &points, error);
}

static px_svm_report summarise(const training *t)
{
    px_svm_report report = {0};
    for (const px_assignment *each = t->assignments; each < t->assignments + t->count; each++) {
        report.objective += each->objective;
        report.steps += each->steps;
        report.unconverged += !each->converged;
        report.gap = fmax(report.gap, each->gap);
    }
    return report;
}

bool px_svm_fit(px_svm *svm, const px_dataset *dataset, const px_svm_settings *settings,
                px_compute *compute, px_svm_report *report, px_error *error)
{
    PX_AUTO(training) t = {.dataset = dataset, .settings = settings, .compute = compute};
    if (!px_lineup_make(&t.lineup, dataset, settings, error) || !assign(&t, error) ||
        !px_frame_fit(&t.frame, &settings->kernel, &dataset->data, &dataset->encoding.scaling,
                      error))
        return false;
    /* Where the coefficients sum to 0, moving all points alike changes nothing but rho. */
    t.frame.lifted = settings->kernel.shape != PX_LINEAR || settings->type == PX_ONE_CLASS;
    const bool may_be_quick = settings->kernel.shape == PX_RBF && !t.frame.sparse;
    if ((may_be_quick && !solve_with(&t, PX_QUICK, error)) || !solve_with(&t, PX_PRECISE, error))
        return false;
    *report = summarise(&t);
    *svm = (px_svm){.type = settings->type,
                    .kernel = settings->kernel,
                    .class_count = t.lineup.class_count,
                    .machine_count = t.count,
                    .has_probabilities = settings->probability};
    return px_svm_assemble(svm, t.assignments, &t.lineup, &dataset->data, error);
}
