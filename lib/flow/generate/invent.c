/*
 * Invented timetables. Up to any period the supply covers the demand, stock can be held without
 * limit, and a ring of unlimited lanes joins the depots in each period: so every one is feasible.
 */
#include "flow/generate/timetable.h"

#include "base/random.h"

#include <stdio.h>

typedef struct {
    size_t least, most;
} range;

static const range FIXED = {20000, 60000}, COST = {0, 10}, CAPACITY = {1000, 4000};
static const range AMOUNT = {1000, 2000};
static const double IDLE_SHARE = 0.2;  /* of the nodes, which neither supply nor demand */
static const double FULL_STOCK = 7000; /* at which no more is supplied */

static double draw(px_random *random, range r)
{
    return (double)(r.least + px_random_below(random, r.most - r.least + 1));
}

/* The more is in stock, the likelier is a demand; and it is certain if few nodes are left. */
static double draw_supply(px_random *random, double stock, size_t nodes_left)
{
    if (nodes_left == 0)
        return 0 - stock;
    const double amount = draw(random, AMOUNT);
    if (stock > (double)(nodes_left * AMOUNT.least))
        return -fmin(amount, stock);
    if (stock > 0 && px_random_unit(random) < IDLE_SHARE)
        return 0;
    return amount <= stock && px_random_unit(random) * FULL_STOCK < stock ? -amount : amount;
}

bool px_invent_timetable(px_timetable *t, size_t depots, size_t periods, uint64_t seed,
                         px_error *error)
{
    t->first_period = 1;
    t->period_count = periods;
    t->lane_count = depots * (2 * depots - 1);
    t->seed = px_mix(px_mix(seed, depots), periods);
    for (size_t depot = 0, number; depot < depots; depot++) {
        char name[32];
        snprintf(name, sizeof name, "d%zu", depot + 1);
        if (!px_names_add(&t->depots, px_span_of(name), &number, error))
            return false;
    }
    if (!px_timetable_allocate(t, error))
        return false;

    px_random random = px_random_stream(t->seed, UINT64_MAX);
    double stock = 0;
    for (size_t node = 0, count = depots * periods; node < count; node++) {
        t->supplies[node] = draw_supply(&random, stock, count - node - 1);
        stock += t->supplies[node];
    }
    return true;
}

/* A depot's lanes lead to each of the others at once, and then to every depot a period later. */
px_lane px_invent_lane(const px_timetable *t, size_t period, size_t number)
{
    const size_t depots = t->depots.count, from = number / (2 * depots - 1);
    size_t place = number % (2 * depots - 1);
    place += place >= from;

    px_random random = px_random_stream(t->seed, period * t->lane_count + number);
    px_lane lane = {from, place % depots, place / depots, .capacity = NAN};
    lane.fixed = draw(&random, FIXED);
    lane.cost = draw(&random, COST);
    const bool is_on_ring = lane.lag == 0 && lane.to == (from + 1) % depots;
    if (lane.to != from && !is_on_ring && px_random_below(&random, 2))
        lane.capacity = draw(&random, CAPACITY);
    return lane;
}
