#include "flow/network/answer.h"

#include "base/sum.h"
#include "flow/network/decimal.h"

#include <float.h>

/* Relative to the terms of a sum: what tidying their digits may have done to it, twice over. */
static const double TOLERANCE = 2e-12;

enum { NODES_NAMED = 4 };

/* A sum, and how far it may be from the true one. */
typedef struct {
    px_sum value;
    double doubt;
} account;

static void book(account *a, double term, double slack)
{
    px_sum_add(&a->value, term);
    a->doubt += TOLERANCE * fabs(term) + slack;
}

/* A capacity that was rounded up holds again. */
static void convert(px_answer *answer, const px_network *network, const px_reduced *reduction,
                    const double *units, size_t scenario)
{
    const px_digraph *digraph = &reduction->digraph;
    double *flows = answer->flows + scenario * network->arc_count;
    double *unmet = answer->unmet + scenario * network->nodes.count;
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (units[arc] == 0)
            continue;
        const double amount = px_shift(units[arc], -reduction->places);
        if (arc < network->arc_count) {
            flows[arc] = fmin(amount, network->arcs[arc].capacity);
            answer->open_count += !answer->is_open[arc] && arc < px_named_arc_count(network);
            answer->is_open[arc] = true;
        } else if (digraph->tails[arc] == network->nodes.count) {
            unmet[digraph->heads[arc]] = amount;
        }
    }
}

static bool check_balance(const px_answer *answer, const px_network *network, double slack,
                          size_t scenario, account *outflows, px_error *error)
{
    const double *flows = answer->flows + scenario * network->arc_count;
    const double *unmet = answer->unmet + scenario * network->nodes.count;
    const double *supplies = px_network_supplies(network, scenario);
    memset(outflows, 0, network->nodes.count * sizeof *outflows);
    for (size_t arc = 0; arc < network->arc_count; arc++) {
        if (flows[arc] == 0)
            continue;
        book(&outflows[network->arcs[arc].tail], flows[arc], slack);
        book(&outflows[network->arcs[arc].head], -flows[arc], slack);
    }
    for (size_t node = 0; node < network->nodes.count; node++) {
        book(&outflows[node], -unmet[node], slack);
        const double outflow = px_sum_total(outflows[node].value), doubt = outflows[node].doubt;
        if (!(outflow >= fmin(supplies[node], 0) - doubt && outflow <= supplies[node] + doubt))
            return px_fail(error, "the flows at \"%s\" do not balance",
                           px_node_excerpt(network, node).text);
    }
    return true;
}

static account cost_in(const px_answer *answer, const px_network *network, double slack,
                       size_t scenario)
{
    const double *flows = answer->flows + scenario * network->arc_count;
    const double *unmet = answer->unmet + scenario * network->nodes.count;
    account cost = {0};
    book(&cost, network->constant, 0);
    for (size_t arc = 0; arc < network->arc_count; arc++) {
        const px_arc *a = &network->arcs[arc];
        if (answer->is_open[arc]) {
            book(&cost, a->fixed, 0);
            book(&cost, px_tidy(a->cost * flows[arc]), fabs(a->cost) * slack);
        }
    }
    for (size_t node = 0; node < network->nodes.count; node++)
        book(&cost, px_tidy(network->shortage_cost * unmet[node]), 0);
    return cost;
}

static bool audit(px_answer *answer, const px_network *network, const px_reduced *reduction,
                  const px_routing *routing, account *outflows, px_error *error)
{
    const px_digraph *digraph = &reduction->digraph;
    if (!px_routing_check(digraph, routing->flows, error))
        return false;
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        convert(answer, network, reduction, routing->flows + scenario * digraph->arc_count,
                scenario);
        if (!check_balance(answer, network, reduction->slack, scenario, outflows, error))
            return false;
    }

    double doubt = DBL_MIN;
    answer->cost = -INFINITY;
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        const account cost = cost_in(answer, network, reduction->slack, scenario);
        const double sum = px_sum_total(cost.value);
        const double total = reduction->slack > 0 ? px_tidy_roughly(sum) : px_tidy(sum);
        doubt = fmax(doubt, cost.doubt);
        answer->costs[scenario] = total;
        if (total > answer->cost) {
            answer->cost = total;
            answer->worst = scenario;
        }
    }
    const double claimed = routing->cost + network->constant;
    return fabs(answer->cost - claimed) <= 2 * doubt ||
           px_fail(error, "the flows cost %.17g, not %.17g", answer->cost, claimed);
}

bool px_answer_of(px_answer *answer, const px_network *network, const px_reduced *reduction,
                  const px_routing *routing, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const size_t scenarios = px_scenario_count(network);
    account *outflows = PX_NEW(&scratch, account, network->nodes.count);
    answer->flows = PX_NEW(&answer->arena, double, network->arc_count *scenarios);
    answer->unmet = PX_NEW(&answer->arena, double, network->nodes.count *scenarios);
    answer->costs = PX_NEW(&answer->arena, double, scenarios);
    answer->is_open = PX_NEW(&answer->arena, bool, network->arc_count);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&answer->arena, error))
        return false;
    return audit(answer, network, reduction, routing, outflows, error) ||
           px_fail_within(error, "the answer has failed its check, which is a bug: ");
}

static double sum_of(const double *values, size_t count)
{
    px_sum sum = {0};
    for (size_t i = 0; i < count; i++)
        px_sum_add(&sum, values[i]);
    return px_sum_total(sum);
}

static void list_unmet(const px_network *network, const double *unmet, px_text *text)
{
    size_t count = 0;
    for (size_t node = 0; node < network->nodes.count; node++)
        if (unmet[node] > 0 && ++count <= NODES_NAMED)
            px_text_format(text, "%s%.12g at \"%s\"", count > 1 ? ", " : "", unmet[node],
                           px_node_excerpt(network, node).text);
    if (count > NODES_NAMED)
        px_text_format(text, " and more at %zu other%s, which --unmet lists", count - NODES_NAMED,
                       px_plural(count - NODES_NAMED));
}

static void remark_on_shortage(const px_answer *answer, const px_network *network,
                               const px_monitor *monitor)
{
    const size_t nodes = network->nodes.count;
    size_t shortest = 0, short_count = 0;
    double most = 0;
    for (size_t scenario = 0; scenario < px_scenario_count(network); scenario++) {
        const double unmet = sum_of(answer->unmet + scenario * nodes, nodes);
        short_count += unmet > 0;
        shortest = unmet > most ? scenario : shortest;
        most = fmax(most, unmet);
    }
    if (short_count == 0)
        return;
    PX_AUTO(px_text) text = {0};
    if (network->scenarios.count > 0)
        px_text_format(&text, " in %zu of %zu scenario%s; most in \"%s\"", short_count,
                       network->scenarios.count, px_plural(network->scenarios.count),
                       px_excerpt_of(px_names_get(&network->scenarios, shortest)).text);
    px_text_format(&text, ": a demand of %.12g goes unmet, at a cost of %.12g: ", most,
                   most * network->shortage_cost);
    list_unmet(network, answer->unmet + shortest * nodes, &text);
    px_tell(monitor, PX_NOTE, "shortage%.*s", (int)text.length, px_text_span(&text).bytes);
}

static void remark_on_surplus(const px_answer *answer, const px_network *network,
                              const px_monitor *monitor)
{
    account surplus = {0};
    for (size_t node = 0; node < network->nodes.count; node++)
        book(&surplus, network->supplies[node] + answer->unmet[node], 0);
    if (px_sum_total(surplus.value) > surplus.doubt)
        px_tell(monitor, PX_NOTE, "a surplus of %.12g stays where it is",
                px_sum_total(surplus.value));
}

void px_answer_remark(const px_answer *answer, const px_network *network, const px_monitor *monitor)
{
    remark_on_shortage(answer, network, monitor);
    if (network->scenarios.count == 0)
        remark_on_surplus(answer, network, monitor);
    else
        px_tell(monitor, PX_NOTE, "the dearest scenario is \"%s\"",
                px_excerpt_of(px_names_get(&network->scenarios, answer->worst)).text);
}

void px_answer_free(px_answer *answer)
{
    px_arena_free(&answer->arena);
}
