#include "flow/bound/child.h"

#include "base/fork.h"
#include "flow/bound/bounder.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NICENESS = 10 };

/* For which a child without work sleeps. */
static const struct timespec NAP = {.tv_nsec = 50000000};

/* What the processes share. The flows of its two routings follow it. */
typedef struct {
    atomic_flag is_busy; /* guards the offer; whoever finds it set comes back later */
    px_routing offer;
    atomic_bool is_paused;

    _Atomic double bound;
    atomic_bool has_proof; /* after which the optimum never changes */
    px_routing optimum;
} window;

struct px_bound_child {
    const px_digraph *digraph;
    window *window;
    size_t window_bytes;
    pid_t process;  /* 0 once it has ended */
    double offered; /* the cost of the last routing that went into the window */
};

/* A bound that equals a routing's cost must never be seen before that routing. */
static void publish(const px_bound_child *c, const px_bounder *bounder)
{
    const px_routing *best = px_bounder_give(bounder);
    const double bound = px_bounder_bound(bounder);
    if (bound >= best->cost) {
        px_routing_copy(c->digraph, &c->window->optimum, best);
        c->window->has_proof = true;
    }
    c->window->bound = bound;
}

/* When the bounder is done without a proof, a better routing may yet give it one. */
static _Noreturn void work(const px_bound_child *c, px_bounder *bounder)
{
    window *w = c->window;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    while (!w->has_proof) {
        px_error unheard;
        if (!atomic_flag_test_and_set(&w->is_busy)) {
            px_bounder_take(bounder, &w->offer);
            atomic_flag_clear(&w->is_busy);
        }
        if (w->is_paused || px_bounder_appetite(bounder) == 0)
            nanosleep(&NAP, NULL);
        else if (!px_bounder_update(bounder, &unheard))
            _exit(EXIT_FAILURE);
        publish(c, bounder);
    }
    _exit(EXIT_SUCCESS);
}

static bool open_window(px_bound_child *c, px_error *error)
{
    const size_t flow_count = c->digraph->scenario_count * c->digraph->arc_count;
    c->window_bytes = sizeof(window) + 2 * flow_count * sizeof(double);
    window *w =
        mmap(NULL, c->window_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (w == MAP_FAILED)
        return px_fail_memory(error);
    c->window = w;
    atomic_flag_clear(&w->is_busy);
    w->is_paused = true;
    w->offer = (px_routing){(double *)(w + 1), INFINITY};
    w->optimum = (px_routing){w->offer.flows + flow_count, INFINITY};
    return true;
}

/* The bounder is made here, so that there is a bound whatever becomes of the child. */
static bool launch(px_bound_child *c, const px_routing *start, px_error *error)
{
    PX_AUTO_POINTER(px_bounder) bounder = px_bounder_new(c->digraph, start, error);
    if (!bounder)
        return false;
    publish(c, bounder);
    c->process = px_fork_bare("pessimax-bound", NULL);
    if (c->process == 0)
        work(c, bounder);
    /* Later children, which strangers may direct, are not to see the window. */
    return (c->process > 0 && madvise(c->window, c->window_bytes, MADV_DONTFORK) == 0) ||
           px_fail(error, "cannot start a process for the bound: %s", strerror(errno));
}

px_bound_child *px_bound_child_new(const px_digraph *digraph, const px_routing *start,
                                   px_error *error)
{
    px_bound_child *child = px_allocate(sizeof *child, error);
    if (!child)
        return NULL;
    *child = (px_bound_child){digraph, .offered = start->cost};
    if (open_window(child, error) && launch(child, start, error))
        return child;
    px_bound_child_free(child);
    return NULL;
}

px_bound_news px_bound_child_exchange(px_bound_child *child, const px_routing *best)
{
    window *w = child->window;
    if (child->process > 0 && waitpid(child->process, NULL, WNOHANG) != 0)
        child->process = 0;
    if (child->process > 0 && best->cost < child->offered &&
        !atomic_flag_test_and_set(&w->is_busy)) {
        px_routing_copy(child->digraph, &w->offer, best);
        atomic_flag_clear(&w->is_busy);
        child->offered = best->cost;
    }
    const double bound = w->bound;
    if (w->has_proof)
        return (px_bound_news){w->optimum.cost, .optimum = &w->optimum};
    return (px_bound_news){bound, .has_died = child->process == 0};
}

void px_bound_child_pause(px_bound_child *child, bool is_paused)
{
    child->window->is_paused = is_paused;
}

void px_bound_child_free(px_bound_child *child)
{
    if (!child)
        return;
    px_end_process(child->process);
    if (child->window)
        munmap(child->window, child->window_bytes);
    free(child);
}
