#include "flow/design.h"
#include "base/clock.h"
#include "digraphs.h"

#include <omp.h>
#include <pthread.h>

static px_design search(const px_digraph *d, const px_routing *start, px_design_settings settings,
                        const px_monitor *monitor, px_arena *arena)
{
    PX_AUTO_POINTER(px_bridge) bridge = NULL;
    if (settings.method == PX_DESIGN_EXACT)
        MUST(settings.bridge = bridge = px_bridge_new(&failure));
    settings.started = px_now();
    settings.deadline = settings.deadline ? settings.started + settings.deadline : INFINITY;

    px_design design = {.best = px_routing_take(d, arena)};
    px_routing_copy(d, &design.best, start);
    EXPECT(px_design_search(&design, d, &settings, monitor, &failure), "%s", failure.message);

    EXPECT(px_routing_check(d, design.best.flows, &failure), "%s", failure.message);
    EXPECT(design.best.cost == px_routing_cost(d, design.best.flows), "the cost is wrong");
    EXPECT(isfinite(design.bound) && design.bound <= design.best.cost, "the bound is wrong");
    const px_improvement *first = design.trace, *last = first + design.trace_count - 1;
    EXPECT(first->cost == start->cost && last->cost == design.best.cost, "the trace is cut short");
    for (const px_improvement *step = first; step < last; step++)
        EXPECT(step[1].cost < step->cost && step[1].seconds >= step->seconds, "the trace turns");
    return design;
}

static const px_design_method METHODS[] = {PX_DESIGN_HYBRID, PX_DESIGN_BPSO, PX_DESIGN_EXACT};

/* In a race and in lockstep, on one thread or several, with up to three scenarios. */
START_TEST(proves_what_enumeration_finds)
{
    px_random random = {1 + (uint64_t)_i};
    for (size_t round = 0; round < 60; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 5, round % 11, .scenario_count = 1 + round % 3};
        const px_routing start = draw_digraph(&d, &random);
        const double least = enumerate_designs(&d, &start);
        omp_set_num_threads(METHODS[_i] == PX_DESIGN_EXACT ? 1 : 1 + (int)(round % 4));
        const px_design_settings settings = {METHODS[_i], 2, round % 7 < 3 ? 1000 : 0,
                                             .seed = round};
        PX_AUTO(px_design) design = search(&d, &start, settings, NULL, &d.arena);
        EXPECT(design.best.cost == least && design.bound == least, "round %zu: %g to %g, not %g",
               round, design.bound, design.best.cost, least);
    }
}
END_TEST

/* Too large to enumerate, or to be settled before GLPK starts. */
START_TEST(proves_what_glpk_does)
{
    px_random random = {4};
    omp_set_num_threads(1);
    for (size_t round = 0; round < 6; round++) {
        PX_AUTO(px_digraph) d = {10, 40, .scenario_count = 1 + round % 2};
        const px_routing start = draw_digraph(&d, &random);
        px_design_settings settings = {PX_DESIGN_EXACT, .particles = 1};
        PX_AUTO(px_design) exact = search(&d, &start, settings, NULL, &d.arena);
        settings = (px_design_settings){PX_DESIGN_HYBRID, .iterations = 2, .particles = 1};
        PX_AUTO(px_design) hybrid = search(&d, &start, settings, NULL, &d.arena);
        ck_assert_double_eq(exact.bound, exact.best.cost);
        ck_assert(hybrid.bound <= exact.best.cost && exact.best.cost <= hybrid.best.cost);
    }
}
END_TEST

/* No search of a few iterations settles it. */
static px_routing draw_hard_digraph(px_digraph *d, size_t scenarios)
{
    *d = (px_digraph){60, 600, .scenario_count = scenarios};
    return draw_digraph(d, &(px_random){5});
}

START_TEST(counts_iterations_alike_on_any_threads)
{
    PX_AUTO(px_digraph) d = {0};
    const px_routing start = draw_hard_digraph(&d, 1 + (size_t)_i % 2);
    const px_design_settings settings = {METHODS[_i], .particles = 3, .iterations = 3, .seed = 7};
    omp_set_num_threads(1);
    PX_AUTO(px_design) alone = search(&d, &start, settings, NULL, &d.arena);
    ck_assert(alone.bound < alone.best.cost && alone.best.cost < start.cost);

    for (int threads = 2; threads <= 5; threads += 3) {
        omp_set_num_threads(threads);
        PX_AUTO(px_design) shared = search(&d, &start, settings, NULL, &d.arena);
        ck_assert_mem_eq(shared.best.flows, alone.best.flows,
                         d.scenario_count * d.arc_count * sizeof(double));
        ck_assert_double_eq(shared.bound, alone.bound);
        ck_assert_uint_eq(shared.evaluations, alone.evaluations);
        ck_assert_uint_eq(shared.trace_count, alone.trace_count);
        for (size_t i = 0; i < alone.trace_count; i++)
            ck_assert_uint_eq(shared.trace[i].particle, alone.trace[i].particle);
    }
}
END_TEST

typedef struct {
    pthread_t thread;
    int patience;
    bool was_called_elsewhere;
} watcher;

static bool lose_patience(void *context, double share, const char *status)
{
    watcher *w = context;
    (void)share, (void)status;
    w->was_called_elsewhere |= !pthread_equal(w->thread, pthread_self());
    return --w->patience > 0;
}

static void ignore(void *context, px_verbosity verbosity, const char *message)
{
    (void)context, (void)verbosity, (void)message;
}

/* Each of these is the only limit, so that a search which passed over it would not end. */
START_TEST(stops_for_the_monitor_the_deadline_or_the_gap)
{
    PX_AUTO(px_digraph) d = {0};
    const px_routing start = draw_hard_digraph(&d, 1);
    omp_set_num_threads(3);
    for (size_t iterations = 0; iterations <= 1000000; iterations += 1000000) {
        px_design_settings settings = {METHODS[_i], .particles = 2, .iterations = iterations};
        watcher w = {pthread_self(), .patience = 12};
        const px_monitor monitor = {ignore, lose_patience, &w};
        PX_AUTO(px_design) watched = search(&d, &start, settings, &monitor, &d.arena);
        ck_assert(w.patience <= 0 && !w.was_called_elsewhere && watched.bound < watched.best.cost);

        settings.deadline = 0.02;
        PX_AUTO(px_design) timed = search(&d, &start, settings, NULL, &d.arena);
        ck_assert(timed.bound < timed.best.cost);

        /* Beside this constant the first gap is small enough. */
        settings.deadline = 0;
        settings.constant = 1e12;
        settings.gap = 1e-6;
        PX_AUTO(px_design) content = search(&d, &start, settings, NULL, &d.arena);
        ck_assert(content.best.cost == start.cost && content.evaluations == 0);
    }
}
END_TEST

START_TEST(measures_gaps)
{
    ck_assert_double_eq(px_design_gap(8, 6), 0.25);
    ck_assert_double_eq(px_design_gap(-8, -10), 0.25);
    ck_assert_double_eq(px_design_gap(0, 0), 0);
    ck_assert(px_design_gap(0, -1) == INFINITY);
}
END_TEST

TESTS
{
    const int methods = PX_LENGTH(METHODS);
    tcase_add_loop_test(plain, proves_what_enumeration_finds, 0, methods);
    tcase_add_test(plain, proves_what_glpk_does);
    tcase_add_loop_test(plain, counts_iterations_alike_on_any_threads, 0, methods);
    tcase_add_loop_test(plain, stops_for_the_monitor_the_deadline_or_the_gap, 0, methods);
    tcase_add_test(plain, measures_gaps);
}
