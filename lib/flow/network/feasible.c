/*
 * Any flows become feasible ones in the same way. Each node that they leave out of balance gets a
 * prop, an arc to or from the root that carries the difference, and the simplex method empties it.
 * That opens few arcs, but takes quadratic time on chains and stars, where a preflow takes over.
 */
#include "flow/core/preflow.h"
#include "flow/core/simplex.h"
#include "flow/network/reduce.h"
#include "flow/network/shortfall.h"

#include <math.h>

/* Between two looks at the monitor: some milliseconds. */
enum { STRIDE = 1 << 20 };

/* The effort for each arc after which the simplex method is taken to be stuck. */
enum { PATIENCE = 512 };

typedef struct {
    const px_digraph *digraph;
    const px_monitor *monitor;
    px_digraph propped; /* its arcs and then a prop for each node; one scenario; costs are prices */
    px_simplex *simplex;
    double *flows, *props; /* the second is the end of the first */
    uint64_t next_look;
    bool is_slow; /* the simplex method, on this digraph */
} scaffold;

typedef enum { BALANCED, SHORT, STOPPED, FAILED } outcome;

static void scaffold_free(scaffold *s)
{
    px_simplex_free(s->simplex);
    px_digraph_free(&s->propped);
}

static bool erect(scaffold *s, px_error *error)
{
    const px_digraph *digraph = s->digraph;
    s->propped = (px_digraph){.node_count = digraph->node_count,
                              .arc_count = digraph->arc_count + digraph->node_count - 1,
                              .scenario_count = 1};
    s->flows = PX_NEW(&s->propped.arena, double, s->propped.arc_count);
    if (!px_digraph_allocate(&s->propped, error))
        return false;
    s->props = s->flows + digraph->arc_count;
    s->next_look = STRIDE;
    memcpy(s->propped.tails, digraph->tails, digraph->arc_count * sizeof *digraph->tails);
    memcpy(s->propped.heads, digraph->heads, digraph->arc_count * sizeof *digraph->heads);
    s->simplex = px_simplex_new(&s->propped, error);
    return s->simplex;
}

/* The root's own arcs come last, and take up what they can. Returns what is left to the props. */
static double prop_up(scaffold *s, size_t scenario, const double *flows)
{
    const px_digraph *digraph = s->digraph, *propped = &s->propped;
    const uint32_t root = (uint32_t)digraph->node_count - 1;
    double *excesses = propped->supplies, misfit = 0;
    memcpy(excesses, px_supplies_in(digraph, scenario), digraph->node_count * sizeof *excesses);
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        const uint32_t tail = digraph->tails[arc], head = digraph->heads[arc];
        const double wanted = head == root   ? excesses[tail]
                              : tail == root ? -excesses[head]
                                             : flows[arc];
        propped->capacities[arc] = px_capacities_in(digraph, scenario)[arc];
        s->flows[arc] = wanted > 0 ? fmin(wanted, propped->capacities[arc]) : 0;
        excesses[tail] -= s->flows[arc];
        excesses[head] += s->flows[arc];
    }
    for (uint32_t node = 0; node < root; node++) {
        const size_t prop = digraph->arc_count + node;
        propped->tails[prop] = excesses[node] > 0 ? node : root;
        propped->heads[prop] = excesses[node] > 0 ? root : node;
        propped->capacities[prop] = s->flows[prop] = fabs(excesses[node]);
        misfit += s->flows[prop];
    }
    return misfit;
}

static bool stands_alone(const scaffold *s)
{
    for (size_t node = 0; node + 1 < s->digraph->node_count; node++)
        if (s->props[node] > 0)
            return false;
    return true;
}

static bool may_go_on(const scaffold *s)
{
    return px_progress(s->monitor, NAN, "looking for feasible flows");
}

/* False if the monitor stops it, or it runs out of patience. */
static bool lower_price(scaffold *s, bool (*is_enough)(const scaffold *))
{
    const uint64_t limit = px_simplex_effort(s->simplex) + PATIENCE * s->propped.arc_count;
    px_simplex_load(s->simplex, s->propped.capacities, s->flows);
    px_simplex_price(s->simplex, s->propped.costs);
    while (!px_simplex_improve(s->simplex, STRIDE) && !(is_enough && is_enough(s))) {
        if ((is_enough && px_simplex_effort(s->simplex) > limit) || !may_go_on(s))
            return false;
    }
    return true;
}

/* Leaves on the props what the nodes still lack. */
static outcome push_excesses(scaffold *s, size_t scenario, px_error *error)
{
    PX_AUTO(px_preflow) preflow = {0};
    if (!px_preflow_start(&preflow, s->digraph, scenario, s->flows, error))
        return FAILED;
    do {
        if (!may_go_on(s))
            return STOPPED;
    } while (!px_preflow_advance(&preflow, STRIDE));
    const size_t root = s->digraph->node_count - 1;
    for (size_t node = 0; node < root; node++)
        s->props[node] = fmax(0, -preflow.excesses[node]);
    return stands_alone(s) && preflow.excesses[root] == 0 ? BALANCED : SHORT;
}

static outcome empty_props(scaffold *s, size_t scenario, px_error *error)
{
    if (stands_alone(s))
        return BALANCED;
    if (px_simplex_effort(s->simplex) >= s->next_look) {
        s->next_look = px_simplex_effort(s->simplex) + STRIDE;
        if (!may_go_on(s))
            return STOPPED;
    }
    for (size_t arc = 0; arc < s->propped.arc_count; arc++)
        s->propped.costs[arc] = arc >= s->digraph->arc_count;
    s->is_slow = s->is_slow || !lower_price(s, stands_alone);
    if (s->is_slow)
        return push_excesses(s, scenario, error);
    return stands_alone(s) ? BALANCED : SHORT;
}

/* Spreads the fee of an arc that was closed over the most that the repair can need of it. */
static void prefer_open_arcs(scaffold *s, const bool *is_open, double misfit)
{
    const px_digraph *digraph = s->digraph, *propped = &s->propped;
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        const double amount = px_clamp(propped->capacities[arc], 1, misfit);
        propped->costs[arc] =
            digraph->costs[arc] + (is_open[arc] ? 0 : digraph->fees[arc] / amount);
    }
    for (size_t prop = digraph->arc_count; prop < propped->arc_count; prop++)
        propped->capacities[prop] = 0;
    lower_price(s, NULL); /* the flows stay feasible if it is stopped */
}

/* Only from empty arcs are the props that remain the unmet demand. True if it is stopped. */
static bool explain(scaffold *s, const px_reduced *reduction, const px_network *network,
                    size_t scenario, px_error *error)
{
    if (scenario > 0) {
        memset(s->flows, 0, s->digraph->arc_count * sizeof *s->flows);
        prop_up(s, scenario, s->flows);
        const outcome result = empty_props(s, scenario, error);
        if (result != SHORT)
            return result == STOPPED;
    }
    px_explain_shortfall(reduction, network, scenario, s->flows, s->props, error);
    return false;
}

/* Each scenario starts from the one before, which is quicker and opens fewer arcs. */
bool px_first_routing(const px_reduced *reduction, const px_network *network,
                      const px_monitor *monitor, px_routing *routing, px_error *error)
{
    const px_digraph *digraph = &reduction->digraph;
    PX_AUTO(scaffold) s = {.digraph = digraph, .monitor = monitor};
    routing->cost = INFINITY;
    if (!erect(&s, error))
        return false;
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        prop_up(&s, scenario, s.flows);
        const outcome result = empty_props(&s, scenario, error);
        if (result == SHORT)
            return explain(&s, reduction, network, scenario, error);
        if (result != BALANCED)
            return result == STOPPED;
        memcpy(routing->flows + scenario * digraph->arc_count, s.flows,
               digraph->arc_count * sizeof *s.flows);
    }
    routing->cost = px_routing_cost(digraph, routing->flows);
    return true;
}

bool px_repair_routing(const px_digraph *digraph, const px_monitor *monitor, px_routing *routing,
                       double *misfit, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(scaffold) s = {.digraph = digraph, .monitor = monitor};
    bool *is_open = PX_NEW(&arena, bool, digraph->arc_count);
    routing->cost = INFINITY;
    *misfit = 0;
    if (!px_arena_check(&arena, error) || !erect(&s, error))
        return false;
    for (size_t arc = 0; arc < digraph->arc_count; arc++)
        is_open[arc] = px_is_open(digraph, routing->flows, arc);
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        double *flows = routing->flows + scenario * digraph->arc_count;
        const double off = prop_up(&s, scenario, flows);
        *misfit = fmax(*misfit, off);
        const outcome result = empty_props(&s, scenario, error);
        if (result != BALANCED)
            return result != FAILED;
        if (off > 0)
            prefer_open_arcs(&s, is_open, off);
        for (size_t arc = 0; arc < digraph->arc_count; arc++) {
            flows[arc] = s.flows[arc];
            is_open[arc] |= flows[arc] > 0;
        }
    }
    routing->cost = px_routing_cost(digraph, routing->flows);
    return px_routing_check(digraph, routing->flows, error);
}
