#include "flow/network/shortfall.h"

#include "flow/network/decimal.h"
#include "table/number.h"

#include <math.h>

enum { NODES_NAMED = 8 };

/* The nodes that go short, and then all that could pass flow on to them: one side of a least cut.
 */
typedef struct {
    uint32_t *nodes;
    size_t count;
    bool *has;
} region;

static void enter(region *r, uint32_t node)
{
    if (!r->has[node])
        r->nodes[r->count++] = node;
    r->has[node] = true;
}

static bool spread(region *r, const px_digraph *digraph, size_t scenario, const double *flows,
                   px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    const double *capacities = px_capacities_in(digraph, scenario);
    const px_incidence in = px_group_arcs(digraph, digraph->heads, &arena);
    const px_incidence out = px_group_arcs(digraph, digraph->tails, &arena);
    if (!px_arena_check(&arena, error))
        return false;
    for (size_t i = 0; i < r->count; i++) {
        const uint32_t node = r->nodes[i];
        for (size_t at = in.starts[node]; at < in.starts[node + 1]; at++)
            if (flows[in.arcs[at]] < capacities[in.arcs[at]])
                enter(r, digraph->tails[in.arcs[at]]);
        for (size_t at = out.starts[node]; at < out.starts[node + 1]; at++)
            if (flows[out.arcs[at]] > 0)
                enter(r, digraph->heads[out.arcs[at]]);
    }
    return true;
}

static px_numeral amount_of(const px_reduced *reduction, double units)
{
    return px_numeral_of(px_shift(units, -reduction->places));
}

void px_explain_shortfall(const px_reduced *reduction, const px_network *network, size_t scenario,
                          const double *flows, const double *unmet, px_error *error)
{
    const px_digraph *digraph = &reduction->digraph;
    const double *supplies = px_supplies_in(digraph, scenario);
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_text) names = {0};
    region r = {.nodes = PX_NEW(&arena, uint32_t, digraph->node_count)};
    r.has = PX_NEW(&arena, bool, digraph->node_count);
    if (!px_arena_check(&arena, error))
        return;
    double shortfall = 0, demand = 0;
    for (uint32_t node = 0; node < network->nodes.count; node++) {
        shortfall += unmet[node];
        if (unmet[node] > 0)
            enter(&r, node);
    }
    if (!spread(&r, digraph, scenario, flows, error))
        return;

    size_t sinks = 0;
    for (const uint32_t *node = r.nodes; node < r.nodes + r.count; node++) {
        if (*node == network->nodes.count || supplies[*node] >= 0)
            continue;
        demand -= supplies[*node];
        if (++sinks <= NODES_NAMED)
            px_text_format(&names, "%s\"%s\"", sinks > 1 ? ", " : "",
                           px_node_excerpt(network, *node).text);
    }
    if (sinks > NODES_NAMED)
        px_text_format(&names, " and %zu more", sinks - NODES_NAMED);
    if (!px_text_check(&names, error))
        return;
    px_error_set(error, PX_INFEASIBLE,
                 "a shortfall of %s: %s %s %s, of which %s can arrive; add supply or capacity, or "
                 "give --shortage",
                 amount_of(reduction, shortfall).text, names.bytes, sinks == 1 ? "needs" : "need",
                 amount_of(reduction, demand).text, amount_of(reduction, demand - shortfall).text);
    if (network->scenarios.count > 0)
        px_error_prefix(error, "scenario \"%s\": ",
                        px_excerpt_of(px_names_get(&network->scenarios, scenario)).text);
    px_error_prefix(error, "infeasible: ");
}
