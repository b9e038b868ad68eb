#include "digraphs.h"
#include "flow/core/preflow.h"
#include "flow/network/answer.h"
#include "flow/network/decimal.h"
#include "table/number.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_NODES = 6, AMPLE = 1000 };

static double draw(px_random *random, int low, int high)
{
    return (double)px_random_below(random, (uint64_t)(high - low) + 1) + low;
}

static void add_nodes(px_network *network, size_t count)
{
    uint32_t node;
    for (size_t i = 0; i < count; i++)
        EXPECT(px_network_node(network, px_span_of(px_numeral_of((double)i).text), &node, &failure),
               "no node");
}

/* In whole numbers. It may be infeasible or unbounded. */
static px_network draw_network(size_t round)
{
    px_random random = {round};
    px_network network = {0};
    const int nodes = 1 + (int)(round % MOST_NODES);
    add_nodes(&network, (size_t)nodes);
    for (int node = 0; node < nodes; node++)
        network.supplies[node] = draw(&random, -4, 7);
    for (size_t i = 0; i < round % 11; i++) {
        px_arc arc;
        arc.tail = (uint32_t)draw(&random, 0, nodes - 1);
        arc.head = (uint32_t)draw(&random, 0, nodes - 1);
        arc.fixed = draw(&random, 0, 1);
        arc.fixed *= draw(&random, 1, 9);
        arc.cost = draw(&random, -2, 5);
        arc.capacity = draw(&random, 0, 2) > 0 ? draw(&random, 0, 40) : INFINITY;
        EXPECT(px_network_add(&network, arc, &failure), "no arc");
    }
    return network;
}

/* Floyd and Warshall's, on the arcs without a limit. */
static bool is_unbounded(const px_network *network)
{
    const size_t n = network->nodes.count;
    double least[MOST_NODES][MOST_NODES];
    for (size_t i = 0; i < n * n; i++)
        least[i / n][i % n] = INFINITY;
    for (const px_arc *a = network->arcs; a < network->arcs + network->arc_count; a++)
        if (isinf(a->capacity))
            least[a->tail][a->head] = fmin(least[a->tail][a->head], a->cost);
    for (size_t via = 0; via < n; via++)
        for (size_t i = 0; i < n * n; i++)
            least[i / n][i % n] = fmin(least[i / n][i % n], least[i / n][via] + least[via][i % n]);
    for (size_t node = 0; node < n; node++)
        if (least[node][node] < 0)
            return true;
    return false;
}

/* Gale's theorem: the most by which a set of nodes needs more than can enter it. */
static double shortfall_of(const px_network *network)
{
    double most = 0;
    for (size_t set = 0; set < (size_t)1 << network->nodes.count; set++) {
        double need = 0;
        for (size_t node = 0; node < network->nodes.count; node++)
            need -= set >> node & 1 ? network->supplies[node] : 0;
        for (const px_arc *a = network->arcs; a < network->arcs + network->arc_count; a++)
            need -= set >> a->head & ~(set >> a->tail) & 1 ? a->capacity : 0;
        most = fmax(most, need);
    }
    return most;
}

static bool start(const px_network *network, px_reduced *reduction, px_routing *routing)
{
    if (!px_reduce_network(reduction, network, NULL, &failure))
        return false;
    *routing = px_routing_take(&reduction->digraph, &reduction->digraph.arena);
    return px_first_routing(reduction, network, NULL, routing, &failure);
}

static void expect_sound(const px_network *network, const px_reduced *reduction,
                         const px_routing *routing, size_t round)
{
    PX_AUTO(px_answer) answer = {0};
    EXPECT(px_answer_of(&answer, network, reduction, routing, &failure), "round %zu: %s", round,
           failure.message);
}

START_TEST(tells_unbounded_infeasible_and_feasible_networks_apart)
{
    size_t outcomes[PX_INFEASIBLE + 1] = {0};
    for (size_t round = 0; round < 3000; round++) {
        PX_AUTO(px_network) network = draw_network(round);
        PX_AUTO(px_reduced) reduction = {0};
        px_routing routing;
        const double shortfall = shortfall_of(&network);
        const px_status status = start(&network, &reduction, &routing) ? PX_OK : failure.status;
        char words[64];
        snprintf(words, sizeof words, "a shortfall of %g:", shortfall);
        outcomes[status]++;
        if (is_unbounded(&network))
            EXPECT(status == PX_FAILED && strstr(failure.message, "unbounded"), "round %zu", round);
        else if (shortfall > 0)
            EXPECT(status == PX_INFEASIBLE && strstr(failure.message, words), "round %zu", round);
        else
            EXPECT(status == PX_OK, "round %zu: %s", round, failure.message);
        if (status == PX_OK)
            expect_sound(&network, &reduction, &routing, round);
    }
    ck_assert(outcomes[PX_OK] > 300 && outcomes[PX_FAILED] > 300 && outcomes[PX_INFEASIBLE] > 300);
}
END_TEST

START_TEST(a_preflow_leaves_only_the_shortfall)
{
    for (size_t round = 0; round < 3000; round++) {
        PX_AUTO(px_network) network = draw_network(round);
        PX_AUTO(px_reduced) reduction = {0};
        PX_AUTO(px_preflow) preflow = {0};
        if (!px_reduce_network(&reduction, &network, NULL, &failure))
            continue;
        const px_digraph *digraph = &reduction.digraph;
        double *flows = px_routing_take(digraph, &reduction.digraph.arena).flows, lack = 0;
        for (size_t arc = network.arc_count; arc < digraph->arc_count; arc++)
            flows[arc] = digraph->capacities[arc];
        EXPECT(px_preflow_start(&preflow, digraph, 0, flows, &failure), "round %zu", round);
        while (!px_preflow_advance(&preflow, 1))
            continue;
        for (size_t node = 0; node < digraph->node_count; node++)
            lack += fmax(0, -preflow.excesses[node]);
        EXPECT(lack == shortfall_of(&network), "round %zu", round);
        EXPECT(lack > 0 || px_routing_check(digraph, flows, &failure), "round %zu", round);
    }
}
END_TEST

START_TEST(clips_no_capacity_that_an_optimum_needs)
{
    for (size_t round = 0; round < 1500; round++) {
        PX_AUTO(px_network) network = draw_network(round);
        PX_AUTO(px_reduced) reduction = {0};
        px_routing routing;
        network.allows_shortage = round % 5 == 0;
        network.shortage_cost = 6;
        if (!start(&network, &reduction, &routing))
            continue;
        const double clipped = enumerate_designs(&reduction.digraph, &routing);
        for (size_t arc = 0; arc < network.arc_count; arc++)
            reduction.digraph.capacities[arc] = fmin(network.arcs[arc].capacity, AMPLE);
        EXPECT(enumerate_designs(&reduction.digraph, &routing) == clipped, "round %zu", round);
    }
}
END_TEST

static double written(double amount, double divisor, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, amount * (1 / divisor));
    return strtod(text, NULL);
}

/* Dividing all amounts and fees divides the optimum, though the quotients are rounded. */
START_TEST(fractions_change_no_optimum)
{
    static const double divisors[] = {10, 3, 7, 1000, 3e-6, 1e-20, 7e5};
    for (size_t round = 0; round < 1500; round++) {
        PX_AUTO(px_network) network = draw_network(round);
        PX_AUTO(px_reduced) whole = {0};
        PX_AUTO(px_reduced) divided = {0};
        px_routing routing;
        if (!start(&network, &whole, &routing))
            continue;
        const double optimum = enumerate_designs(&whole.digraph, &routing);

        const double divisor = divisors[round % PX_LENGTH(divisors)];
        const int digits = round % 5 < 3 ? 15 : 17;
        for (size_t node = 0; node < network.nodes.count; node++)
            network.supplies[node] = written(network.supplies[node], divisor, digits);
        for (px_arc *a = network.arcs; a < network.arcs + network.arc_count; a++) {
            a->capacity = written(a->capacity, divisor, digits);
            a->fixed /= divisor;
        }
        EXPECT(start(&network, &divided, &routing), "round %zu: %s", round, failure.message);
        expect_sound(&network, &divided, &routing, round);

        /* The enumeration needs whole costs. */
        for (size_t arc = 0; arc < network.arc_count; arc++) {
            divided.digraph.costs[arc] = network.arcs[arc].cost;
            divided.digraph.fees[arc] *= px_shift(1, divided.places);
        }
        const double cost =
            enumerate_designs(&divided.digraph, &routing) / px_shift(1, divided.places);
        EXPECT(fabs(cost * divisor - optimum) < 1e-9, "round %zu", round);
    }
}
END_TEST

START_TEST(repairs_any_flows_and_keeps_feasible_ones)
{
    px_random random = {1};
    for (size_t round = 0; round < 2000; round++) {
        PX_AUTO(px_network) network = draw_network(round);
        PX_AUTO(px_reduced) reduction = {0};
        px_routing routing;
        double misfit;
        if (!start(&network, &reduction, &routing))
            continue;
        for (size_t arc = 0; arc < network.arc_count; arc++)
            routing.flows[arc] = fmax(0, draw(&random, -9, 9));
        EXPECT(px_repair_routing(&reduction.digraph, NULL, &routing, &misfit, &failure), "%zu",
               round);
        expect_sound(&network, &reduction, &routing, round);
        const double cost = routing.cost;
        EXPECT(px_repair_routing(&reduction.digraph, NULL, &routing, &misfit, &failure) &&
                   misfit == 0 && routing.cost == cost,
               "round %zu", round);
    }
}
END_TEST

START_TEST(the_check_trusts_neither_the_search_nor_the_reduction)
{
    PX_AUTO(px_network) network = {0};
    PX_AUTO(px_reduced) reduction = {0};
    px_routing routing;
    add_nodes(&network, 2);
    network.supplies[0] = 3;
    network.supplies[1] = -2;
    MUST(px_network_add(&network, (px_arc){0, 1, 5, 1, 10}, &failure));
    MUST(start(&network, &reduction, &routing));
    double *const figures[] = {&routing.cost,        &routing.flows[0],   &network.supplies[0],
                               &network.supplies[1], &network.arcs->cost, &network.arcs->capacity};
    for (size_t i = 0; i < PX_LENGTH(figures); i++) {
        PX_AUTO(px_answer) answer = {0};
        const double right = *figures[i];
        *figures[i] = 1.999999;
        ck_assert(!px_answer_of(&answer, &network, &reduction, &routing, &failure));
        *figures[i] = right;
    }
    expect_sound(&network, &reduction, &routing, 0);
}
END_TEST

START_TEST(tidies_only_the_last_bits)
{
    ck_assert(px_tidy(0.1 + 0.2) == 0.3 && px_tidy(-1.1 * 3) == -3.3);
    const double kept[] = {0, 1.0 / 3, 1.00000000000001, 0x1p53 - 1, 1e15 + 0.5, 1e-300, 1e300};
    for (size_t i = 0; i < PX_LENGTH(kept); i++)
        ck_assert(px_tidy(kept[i]) == kept[i]);
}
END_TEST

TESTS
{
    tcase_add_test(plain, tells_unbounded_infeasible_and_feasible_networks_apart);
    tcase_add_test(plain, a_preflow_leaves_only_the_shortfall);
    tcase_add_test(plain, clips_no_capacity_that_an_optimum_needs);
    tcase_add_test(plain, fractions_change_no_optimum);
    tcase_add_test(plain, repairs_any_flows_and_keeps_feasible_ones);
    tcase_add_test(plain, the_check_trusts_neither_the_search_nor_the_reduction);
    tcase_add_test(plain, tidies_only_the_last_bits);
}
