/*
 * Spreads carving over threads. A fixed crew of carvers works in rounds of so many steps, between
 * which the idle take pieces from the busy. So who adds up what depends on the boxes alone.
 */
#include "mcou/quality/crew.h"

#include "mcou/quality/carve.h"

enum { FIRST_ROUND = 1 << 15, LONGEST_ROUND = 1 << 20 }; /* steps of each carver */
enum { MOST_CARVERS = 64, FEWEST_PATHS = 16 };

/* A cut can multiply a piece's memory by the axes, so with many there are fewer carvers. */
enum { MOST_AXES_IN_ALL = 2048 };

/* Some hours of one core. */
static const double MOST_STEPS = 1e13;

/* Divided by the square of the axes: with many, the forecast must come before the memory is gone.
 */
static const double FIRST_FORECAST = 1e9;

typedef struct {
    px_carver carvers[MOST_CARVERS], scout;
    size_t size;
    px_random random;
    double next_forecast, expected; /* in steps from the start */
} crew;

static void crew_free(crew *c)
{
    for (size_t i = 0; i < c->size; i++)
        px_carver_free(&c->carvers[i]);
    px_carver_free(&c->scout);
}

/* Of those who can spare a piece, the one whose oldest has the most boxes; or NULL. */
static px_carver *busiest_of(crew *c)
{
    px_carver *busiest = NULL;
    for (px_carver *each = c->carvers; each < c->carvers + c->size; each++)
        if (each->pieces > 1 && (!busiest || each->counts[0] > busiest->counts[0]))
            busiest = each;
    return busiest;
}

static void share_pieces(crew *c)
{
    for (px_carver *idle = c->carvers; idle < c->carvers + c->size; idle++) {
        px_carver *busiest = idle->pieces == 0 ? busiest_of(c) : NULL;
        if (busiest)
            px_carver_share(busiest, idle);
    }
}

typedef struct {
    size_t busy;
    double steps;
    bool failed;
} census;

static census census_of(const crew *c)
{
    census all = {.failed = c->scout.failed};
    for (const px_carver *each = c->carvers; each < c->carvers + c->size; each++) {
        all.busy += each->pieces > 0;
        all.steps += each->steps;
        all.failed |= each->failed;
    }
    return all;
}

static void work_round(crew *c, double steps, bool on_threads)
{
#pragma omp parallel for schedule(dynamic) if (on_threads)
    for (size_t i = 0; i < c->size; i++) {
        px_carver own = c->carvers[i]; /* a copy, off the other threads' cache lines */
        px_carver_work(&own, steps);
        c->carvers[i] = own;
    }
}

/* The forecast is renewed when the work has doubled, or half of what was left is done. */
static bool is_hopeless(crew *c, census now)
{
    if (now.steps < c->next_forecast)
        return false;
    const size_t repeats = px_divide_up(FEWEST_PATHS, now.busy);
    double left = 0;
    for (size_t i = 0; i < repeats * c->size; i++)
        left += px_carver_forecast(&c->carvers[i % c->size], &c->scout, &c->random);
    left /= (double)repeats;
    c->expected = now.steps + left;
    c->next_forecast = now.steps + px_clamp(left / 2, now.steps / 16, now.steps);
    return left > MOST_STEPS;
}

static bool carve_all(crew *c, const px_matrix *boxes, const px_monitor *monitor, px_error *error)
{
    px_carver_load(c->carvers, boxes);
    for (size_t steps = FIRST_ROUND;; steps = px_min(2 * steps, LONGEST_ROUND)) {
        share_pieces(c);
        const census now = census_of(c);
        if (now.failed || now.busy == 0)
            return !now.failed || px_fail_memory(error);
        if (is_hopeless(c, now))
            return px_fail(error,
                           "the hypervolume of %zu points in %zu criteria would take some %.0e "
                           "steps, and the most is %.0e; thin the front with mcou-pareto --keep, "
                           "choose fewer criteria, or give --no-hypervolume",
                           boxes->rows, boxes->columns, c->expected, MOST_STEPS);
        if (c->expected > 0 && !px_progress(monitor, now.steps / c->expected,
                                            "the hypervolume of %zu points", boxes->rows))
            return px_fail(error, "interrupted");
        work_round(c, (double)steps, now.busy > 1);
    }
}

bool px_carve_volume(const px_matrix *boxes, const px_monitor *monitor, double *volume,
                     px_error *error)
{
    const size_t axes = boxes->columns;
    PX_AUTO(crew) c = {.scout.axes = axes,
                       .size = px_min(MOST_CARVERS, MOST_AXES_IN_ALL / axes),
                       .next_forecast = FIRST_FORECAST / (double)(axes * axes)};
    for (size_t i = 0; i < c.size; i++)
        c.carvers[i].axes = axes;
    if (!carve_all(&c, boxes, monitor, error))
        return false;
    px_sum sum = {0};
    for (size_t i = 0; i < c.size; i++)
        px_sum_add(&sum, px_sum_total(c.carvers[i].volume));
    *volume = px_sum_total(sum);
    return true;
}
