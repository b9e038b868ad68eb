#include "flow/bound/presolve.h"

#include "base/sum.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_PASSES = 8, MOST_ARCS_VISITED = 1 << 20 };

/* Without negative costs no flow need go round a cycle, so no arc need carry more than there is. */
static double most_needed(const px_digraph *digraph, const double *supplies)
{
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (digraph->costs[arc] < 0)
            return INFINITY;
    }
    double total = 0;
    for (size_t node = 0; node < digraph->node_count; node++)
        total += px_greater(supplies[node], 0);
    return total;
}

/* A sum of capacities that is too great to be exact says nothing. */
static double if_exact(double sum, double supply)
{
    return sum < 0x1p53 ? sum + supply : INFINITY;
}

/* An arc carries no more than can reach its tail, nor than its head can be rid of. */
static bool tighten(const px_digraph *digraph, const double *supplies, double *capacities,
                    double *inflows, double *outflows)
{
    memset(inflows, 0, digraph->node_count * sizeof *inflows);
    memset(outflows, 0, digraph->node_count * sizeof *outflows);
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        inflows[digraph->heads[arc]] += capacities[arc];
        outflows[digraph->tails[arc]] += capacities[arc];
    }
    bool has_changed = false;
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        const uint32_t tail = digraph->tails[arc], head = digraph->heads[arc];
        const double most = px_lesser(if_exact(inflows[tail], supplies[tail]),
                                      if_exact(outflows[head], -supplies[head]));
        has_changed |= most < capacities[arc];
        capacities[arc] = px_lesser(capacities[arc], most);
    }
    return has_changed;
}

double *px_tighten_capacities(const px_digraph *digraph, const px_routing *start, px_arena *arena)
{
    const size_t arcs = digraph->arc_count;
    const size_t passes = px_min(MOST_PASSES, 1 + MOST_ARCS_VISITED / (arcs + 1));
    double *all = PX_NEW(arena, double, digraph->scenario_count *arcs);
    double *inflows = PX_NEW(arena, double, digraph->node_count);
    double *outflows = PX_NEW(arena, double, digraph->node_count);
    for (size_t scenario = 0; !arena->failed && scenario < digraph->scenario_count; scenario++) {
        const double *supplies = px_supplies_in(digraph, scenario);
        const double *given = px_capacities_in(digraph, scenario);
        const double *flows = start->flows + scenario * arcs;
        const double most = most_needed(digraph, supplies);
        double *capacities = all + scenario * arcs;
        for (size_t arc = 0; arc < arcs; arc++)
            capacities[arc] = px_greater(px_lesser(given[arc], most), flows[arc]);
        for (size_t pass = 0; pass < passes; pass++) {
            if (!tighten(digraph, supplies, capacities, inflows, outflows))
                break;
        }
    }
    return all;
}

double px_least_haulage(const px_subproblem *subproblem)
{
    const px_digraph *digraph = subproblem->digraph;
    px_sum sum = {0};
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (digraph->costs[arc] < 0)
            px_sum_add(&sum, digraph->costs[arc] * subproblem->capacities[arc]);
    }
    return px_sum_total(sum) * (1 + 4 * DBL_EPSILON);
}

/* What an arc can pay, rounded down, when it carries some flow. */
static double outlay_on(const px_digraph *digraph, size_t arc, double flow)
{
    return (digraph->fees[arc] + px_greater(digraph->costs[arc], 0) * flow) * (1 - 8 * DBL_EPSILON);
}

static void charge_demand(const px_subproblem *subproblem, size_t arc, double *charges)
{
    const uint32_t head = subproblem->digraph->heads[arc];
    const double demand = -subproblem->supplies[head];
    const double flow = px_lesser(demand, subproblem->capacities[arc]);
    if (flow > 0)
        charges[head] =
            px_lesser(charges[head], outlay_on(subproblem->digraph, arc, flow) * (demand / flow));
}

/* The head is paid first, which leaves least when the arc carries the supply or the demand. */
static void charge_supply(const px_subproblem *subproblem, size_t arc, double *charges)
{
    const uint32_t tail = subproblem->digraph->tails[arc], head = subproblem->digraph->heads[arc];
    const double supply = subproblem->supplies[tail], demand = -subproblem->supplies[head];
    const double amounts[] = {supply, demand};
    for (size_t i = 0; supply > 0 && i < PX_LENGTH(amounts); i++) {
        const double flow = px_lesser(amounts[i], subproblem->capacities[arc]);
        if (flow <= 0)
            continue;
        const double paid = demand > 0 ? charges[head] * px_lesser(flow / demand, 1) : 0;
        const double left = px_greater(outlay_on(subproblem->digraph, arc, flow) - paid, 0);
        charges[tail] = px_lesser(charges[tail], left * px_greater(supply / flow, 1));
    }
}

/* Each node charges the arcs that serve it in proportion, and as much as all of them can pay. */
double px_least_outlay(const px_subproblem *subproblem, double *charges)
{
    const px_digraph *digraph = subproblem->digraph;
    for (size_t node = 0; node < digraph->node_count; node++)
        charges[node] = subproblem->supplies[node] != 0 ? INFINITY : 0;
    for (size_t arc = 0; arc < digraph->arc_count; arc++)
        charge_demand(subproblem, arc, charges);
    for (size_t arc = 0; arc < digraph->arc_count; arc++)
        charge_supply(subproblem, arc, charges);
    px_sum sum = {0};
    for (size_t node = 0; node < digraph->node_count; node++)
        px_sum_add(&sum, charges[node]);
    return isfinite(sum.rounded) ? px_sum_total(sum) * (1 - 4 * DBL_EPSILON) : 0;
}

/* The unit so far is divisor / scale. */
typedef struct {
    uint64_t divisor;
    double scale;
} unit;

static bool admit(unit *u, double value)
{
    for (;; u->scale *= 10, u->divisor *= 10) {
        const double scaled = fabs(value) * u->scale;
        if (scaled > 0x1p46 || u->divisor > (uint64_t)1 << 46 || u->scale > 1e18)
            return false;
        uint64_t whole = (uint64_t)(int64_t)(scaled + 0.5);
        if (fabs(scaled - (double)whole) > 4 * DBL_EPSILON * scaled)
            continue;
        while (whole && u->divisor != 1) {
            const uint64_t rest = u->divisor % whole;
            u->divisor = whole;
            whole = rest;
        }
        return true;
    }
}

double px_cost_unit(const px_digraph *digraph)
{
    unit u = {0, 1};
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (!admit(&u, digraph->fees[arc]) || !admit(&u, digraph->costs[arc]))
            return 0;
    }
    return (double)u.divisor / u.scale;
}

bool px_costs_are_whole(const px_digraph *digraph)
{
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (digraph->fees[arc] != floor(digraph->fees[arc]) ||
            digraph->costs[arc] != floor(digraph->costs[arc]))
            return false;
    }
    return true;
}
