/*
 * Amounts that are short decimals become whole units exactly. Any other is rounded so as to relax
 * the problem, demands down and the rest up: then three thirds make a whole, however written.
 */
#include "flow/network/reduce.h"

#include "base/sum.h"
#include "flow/network/cycles.h"
#include "flow/network/decimal.h"
#include "table/number.h"

static const double MOST_UNITS = 0x1p50;
static const double BLUR = 1e-14;        /* the relative error of a number written with 15 digits */
static const double LARGEST_DUST = 1e-9; /* beside a total of which it is less than the blur */

/* Rounding is harmless if the unit is small, in itself or beside the amount. */
enum { FINE_PLACES = 6, MANY_UNITS = 1000000000 };

typedef enum { DOWN = -1, UP = 1 } direction;

typedef struct {
    const px_network *network;
    px_reduced *reduction;
    double cycle_width; /* each cycle that pays has an arc no wider */
    double largest;     /* of all the sums of amounts */
    int finest;         /* the most places that leave room for it */
    double largest_dust;
    double unfit; /* an amount that the units are too coarse for, or 0 */
} scaling;

static double demand_in(const px_network *network, size_t scenario)
{
    const double *supplies = px_network_supplies(network, scenario);
    px_sum demand = {0};
    for (size_t node = 0; node < network->nodes.count; node++)
        px_sum_add(&demand, fmax(0, -supplies[node]));
    return px_sum_total(demand);
}

/* The most that cycles which pay can add to an arc's flow. */
static double circulation_of(const scaling *s)
{
    double sum = 0;
    for (size_t arc = 0; arc < s->network->arc_count; arc++)
        if (s->network->arcs[arc].capacity <= s->cycle_width)
            sum += s->network->arcs[arc].capacity;
    return sum;
}

static bool find_finest(scaling *s, px_error *error)
{
    const px_network *network = s->network;
    const double circulation = circulation_of(s);
    for (size_t scenario = 0; scenario < px_scenario_count(network); scenario++) {
        const double *supplies = px_network_supplies(network, scenario);
        const double demand = demand_in(network, scenario);
        double supply = 0;
        for (size_t node = 0; node < network->nodes.count; node++)
            supply += px_clamp(supplies[node], 0, demand);
        s->largest = fmax(s->largest, fmax(supply, demand + circulation));
    }
    for (s->finest = PX_MOST_PLACES; s->finest >= -PX_MOST_PLACES; s->finest--)
        if (px_shift(s->largest, s->finest) <= MOST_UNITS)
            return true;
    return px_fail(error, "the amounts add up to more than 1e37; use a larger unit");
}

static px_decimal meaning_of(const scaling *s, double amount, direction way)
{
    const int fewest = s->finest < 0 ? s->finest : 0;
    if (amount < LARGEST_DUST && amount < BLUR * s->largest)
        return (px_decimal){0, fewest};
    px_decimal meant = px_decimal_of(amount, fewest);
    if (!isnan(meant.digits))
        return meant;
    meant = px_decimal_near(amount, fewest);
    return way * (px_shift(meant.digits, -meant.places) - amount) > 0 ? meant
                                                                      : (px_decimal){NAN, 0};
}

static void make_room_for(scaling *s, double amount, direction way)
{
    const px_decimal meant = meaning_of(s, amount, way);
    const int places = isnan(meant.digits) || meant.places > s->finest ? s->finest : meant.places;
    if (places > s->reduction->places)
        s->reduction->places = places;
}

/* Supplies and capacities beyond what can be used are clipped, so their digits do not matter. */
static void choose_places(scaling *s)
{
    const px_network *network = s->network;
    double most_demand = 0;
    s->reduction->places = s->finest < 0 ? s->finest : 0;
    for (size_t scenario = 0; scenario < px_scenario_count(network); scenario++) {
        const double *supplies = px_network_supplies(network, scenario);
        const double demand = demand_in(network, scenario);
        most_demand = fmax(most_demand, demand);
        for (size_t node = 0; node < network->nodes.count; node++)
            if (supplies[node] < demand)
                make_room_for(s, fabs(supplies[node]), supplies[node] < 0 ? DOWN : UP);
    }
    const double most_flow = most_demand + circulation_of(s);
    for (size_t arc = 0; arc < network->arc_count; arc++)
        if (network->arcs[arc].capacity <= most_flow)
            make_room_for(s, network->arcs[arc].capacity, UP);
}

static double units_of(scaling *s, double amount, direction way)
{
    const int places = s->reduction->places;
    const px_decimal meant = meaning_of(s, amount, way);
    if (meant.digits == 0)
        s->largest_dust = fmax(s->largest_dust, amount);
    if (!isnan(meant.digits) && meant.places <= places)
        return px_shift(meant.digits, places - meant.places);

    const double units = px_shift(amount, places) * (1 + way * BLUR);
    if (units < (places < FINE_PLACES ? MANY_UNITS : 1))
        s->unfit = amount;
    s->reduction->slack = fmax(s->reduction->slack, px_shift(1, -places) + BLUR * amount);
    return way == UP ? ceil(units) : floor(units);
}

/* Returns the scenario's demand. The root is the last node. */
static double convert_supplies(scaling *s, size_t scenario)
{
    const size_t root = s->network->nodes.count;
    const double *amounts = px_network_supplies(s->network, scenario);
    const double demand_amount = demand_in(s->network, scenario);
    double *supplies = s->reduction->digraph.supplies + scenario * (root + 1);
    double demand = 0;
    for (size_t node = 0; node < root; node++) {
        if (amounts[node] < 0) {
            supplies[node] -= units_of(s, -amounts[node], DOWN);
            demand -= supplies[node];
        }
    }
    for (size_t node = 0; node < root; node++) {
        if (amounts[node] > 0)
            supplies[node] =
                amounts[node] < demand_amount ? units_of(s, amounts[node], UP) : demand;
        supplies[root] -= supplies[node];
    }
    return demand;
}

static void convert_amounts(scaling *s)
{
    const px_network *network = s->network;
    const px_digraph *digraph = &s->reduction->digraph;
    const double circulation_amount = circulation_of(s);
    double circulation = 0;
    for (size_t arc = 0; arc < network->arc_count; arc++)
        if (network->arcs[arc].capacity <= s->cycle_width)
            circulation += units_of(s, network->arcs[arc].capacity, UP);

    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        const double most = convert_supplies(s, scenario) + circulation;
        const double most_amount = demand_in(network, scenario) + circulation_amount;
        const double *supplies = px_supplies_in(digraph, scenario);
        double *capacities = digraph->capacities + scenario * digraph->arc_count;
        for (size_t arc = 0; arc < network->arc_count; arc++) {
            const double amount = network->arcs[arc].capacity;
            capacities[arc] = amount <= most_amount ? fmin(most, units_of(s, amount, UP)) : most;
        }
        for (size_t arc = network->arc_count; arc < digraph->arc_count; arc++) {
            const bool is_surplus = digraph->heads[arc] == network->nodes.count;
            const double room =
                is_surplus ? supplies[digraph->tails[arc]] : -supplies[digraph->heads[arc]];
            capacities[arc] = room > 0 ? room : 0;
        }
    }
}

static void convert_costs(px_reduced *reduction, const px_network *network)
{
    const px_digraph *digraph = &reduction->digraph;
    for (size_t arc = 0; arc < network->arc_count; arc++) {
        digraph->fees[arc] = network->arcs[arc].fixed;
        digraph->costs[arc] = px_shift(network->arcs[arc].cost, -reduction->places);
    }
    for (size_t arc = network->arc_count; arc < digraph->arc_count; arc++)
        if (digraph->tails[arc] == network->nodes.count)
            digraph->costs[arc] = px_shift(network->shortage_cost, -reduction->places);
}

/* Counts the arcs to and from the root, and lays them too if the digraph has its arrays. */
static size_t lay_root_arcs(px_digraph *digraph, const px_network *network)
{
    const uint32_t root = (uint32_t)network->nodes.count;
    size_t arc = network->arc_count;
    for (uint32_t node = 0; node < root; node++) {
        bool has_surplus = false, has_shortage = false;
        for (size_t scenario = 0; scenario < px_scenario_count(network); scenario++) {
            const double supply = px_network_supplies(network, scenario)[node];
            has_surplus |= supply > 0;
            has_shortage |= supply < 0 && network->allows_shortage;
        }
        if (has_surplus && digraph->tails) {
            digraph->tails[arc] = node;
            digraph->heads[arc] = root;
        }
        arc += has_surplus;
        if (has_shortage && digraph->tails) {
            digraph->tails[arc] = root;
            digraph->heads[arc] = node;
        }
        arc += has_shortage;
    }
    return arc - network->arc_count;
}

static bool lay_arcs(px_digraph *digraph, const px_network *network, px_error *error)
{
    digraph->node_count = network->nodes.count + 1;
    digraph->scenario_count = px_scenario_count(network);
    digraph->arc_count = network->arc_count + lay_root_arcs(digraph, network);
    if (!px_digraph_allocate(digraph, error))
        return false;
    for (size_t arc = 0; arc < network->arc_count; arc++) {
        digraph->tails[arc] = network->arcs[arc].tail;
        digraph->heads[arc] = network->arcs[arc].head;
    }
    lay_root_arcs(digraph, network);
    return true;
}

/* A table's reader has checked its own, but a model's come unchecked. */
static bool check_costs(const px_network *network, px_error *error)
{
    for (const px_arc *arc = network->arcs; arc < network->arcs + network->arc_count; arc++)
        if (!(arc->fixed >= 0 && arc->fixed <= PX_DEAREST && fabs(arc->cost) <= PX_DEAREST))
            return px_fail(error,
                           "the arc from \"%s\" to \"%s\" has a negative fixed cost, or a cost "
                           "beyond %g",
                           px_node_excerpt(network, arc->tail).text,
                           px_node_excerpt(network, arc->head).text, PX_DEAREST);
    return true;
}

bool px_reduce_network(px_reduced *reduction, const px_network *network, const px_monitor *monitor,
                       px_error *error)
{
    scaling s = {.network = network, .reduction = reduction};
    *reduction = (px_reduced){0};
    if (!check_costs(network, error) || !lay_arcs(&reduction->digraph, network, error) ||
        !px_widest_paying_cycle(network, &reduction->digraph, monitor, &s.cycle_width, error) ||
        !find_finest(&s, error))
        return false;
    choose_places(&s);
    convert_amounts(&s);
    convert_costs(reduction, network);
    if (s.unfit > 0)
        return px_fail(error,
                       "the amounts range too widely: %s would be lost beside a total of %.6g; "
                       "round it, or leave it out",
                       px_numeral_of(s.unfit).text, s.largest);
    if (s.largest_dust > 0)
        px_tell(monitor, PX_NOTE, "amounts of %.3g and less are taken for rounding dust, and as 0",
                s.largest_dust);
    if (reduction->slack > 0)
        px_tell(monitor, PX_DETAIL, "amounts are rounded by up to %.1g", reduction->slack);
    reduction->slack = fmax(reduction->slack, s.largest_dust);
    return true;
}

void px_reduced_free(px_reduced *reduction)
{
    px_digraph_free(&reduction->digraph);
}
