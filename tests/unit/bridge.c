#include "flow/glpk/bridge.h"
#include "digraphs.h"
#include "flow/core/simplex.h"

static px_bridge_news solve(px_bridge *bridge, const px_digraph *d, const px_routing *start,
                            double optimum, size_t round)
{
    px_bridge_news news = {0};
    EXPECT(px_bridge_solve(bridge, d, start, &failure), "%s", failure.message);
    for (bool is_fresh; !news.has_ended;) {
        EXPECT(px_bridge_wait(bridge, 10, &news, &is_fresh, &failure), "%s", failure.message);
        EXPECT(px_routing_check(d, news.best->flows, &failure), "round %zu", round);
        EXPECT(news.best->cost == px_routing_cost(d, news.best->flows), "round %zu", round);
        EXPECT(news.bound <= optimum, "round %zu: %.17g > %.17g", round, news.bound, optimum);
    }
    return news;
}

START_TEST(proves_what_enumeration_finds)
{
    px_random random = {1};
    PX_AUTO_POINTER(px_bridge) bridge = px_bridge_new(&failure);
    for (size_t round = 0; round < 150; round++) {
        PX_AUTO(px_digraph) d = {2 + round % 4, 6 + round % 5, .scenario_count = 1 + round % 3};
        const px_routing start = draw_digraph(&d, &random);
        const double optimum = enumerate_designs(&d, &start);
        const px_bridge_news news = solve(bridge, &d, &start, optimum, round);
        EXPECT(news.best->cost == optimum && news.bound == optimum, "round %zu", round);
    }
}
END_TEST

static double draw_power(px_random *random, size_t most)
{
    return pow(10, (double)px_random_below(random, most + 1));
}

/* Some amounts, fees and costs grow by powers of ten; every sum stays whole and exact. */
static void stretch(px_digraph *d, px_routing *routing, px_random *random)
{
    const size_t amount_digits = px_random_below(random, 10);
    const double amount = pow(10, (double)amount_digits), fee = draw_power(random, 11);
    const double cost = draw_power(random, 11 - amount_digits);
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        const bool is_wide = px_random_below(random, 2), is_busy = px_random_below(random, 2);
        d->fees[arc] *= px_random_below(random, 3) ? 1 : fee;
        d->fees[arc] += px_random_below(random, 3) ? 0 : fee;
        d->costs[arc] *= px_random_below(random, 4) ? 1 : cost;
        for (size_t s = 0, i = arc; is_wide && s < d->scenario_count; s++, i += d->arc_count) {
            d->capacities[i] += 2 * amount;
            routing->flows[i] += is_busy * amount;
            d->supplies[s * d->node_count + d->tails[arc]] += is_busy * amount;
            d->supplies[s * d->node_count + d->heads[arc]] -= is_busy * amount;
        }
    }
    routing->cost = px_routing_cost(d, routing->flows);
}

/* As enumerate_designs(), whose cycles would move these amounts a few units at a time. */
static double enumerate_by_simplex(const px_digraph *d, const px_routing *start)
{
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO_POINTER(px_simplex) simplex = px_simplex_new(d, &failure);
    double *prices = PX_NEW(&arena, double, d->arc_count), prohibitive = 1, least = INFINITY;
    px_routing routing = px_routing_take(d, &arena);
    px_routing_copy(d, &routing, start);
    for (size_t arc = 0; arc < d->arc_count; arc++)
        prohibitive += fabs(d->costs[arc]);
    for (size_t design = 0; design < (size_t)1 << d->arc_count; design++) {
        for (size_t arc = 0; arc < d->arc_count; arc++)
            prices[arc] = d->costs[arc] + (design >> arc & 1 ? prohibitive : 0);
        for (size_t s = 0; s < d->scenario_count; s++) {
            px_simplex_load(simplex, px_capacities_in(d, s), routing.flows + s * d->arc_count);
            px_simplex_price(simplex, prices);
            px_simplex_improve(simplex, SIZE_MAX);
        }
        least = fmin(least, px_routing_cost(d, routing.flows));
    }
    return least;
}

START_TEST(claims_no_false_bound_at_any_magnitudes)
{
    px_random random = {2};
    size_t proofs = 0;
    for (size_t round = 0; round < 200; round++) {
        PX_AUTO_POINTER(px_bridge) bridge = px_bridge_new(&failure);
        PX_AUTO(px_digraph) d = {2 + round % 4, 6 + round % 5, .scenario_count = 1 + round % 3 / 2};
        px_routing start = draw_digraph(&d, &random);
        stretch(&d, &start, &random);
        const double optimum = enumerate_by_simplex(&d, &start);
        proofs += solve(bridge, &d, &start, optimum, round).bound == optimum;
    }
    ck_assert_uint_gt(proofs, 50);
}
END_TEST

/* At GLPK's own tolerance, c's one unit leaks through a closed arc, for a cost of 1000011. */
START_TEST(lets_nothing_leak_through_a_closed_arc)
{
    enum { A, B, C, ARCS = 4 };
    uint32_t tails[] = {A, A, B, C}, heads[] = {B, C, C, B};
    double fees[] = {10, 1000, 900, 800}, costs[] = {1, 1, 1, 1};
    double capacities[] = {1000001, 1000001, 1000001, 1000001},
           supplies[] = {1000001, -1000000, -1};
    const px_digraph d = {3, ARCS, 1, tails, heads, fees, costs, capacities, .supplies = supplies};
    const px_routing start = {(double[]){1000000, 1, 0, 0}, 1001011};
    PX_AUTO_POINTER(px_bridge) bridge = px_bridge_new(&failure);
    const px_bridge_news news = solve(bridge, &d, &start, 1000912, 0);
    ck_assert(news.best->cost == 1000912 && news.bound == 1000912);
}
END_TEST

TESTS
{
    tcase_add_test(plain, proves_what_enumeration_finds);
    tcase_add_test(plain, claims_no_false_bound_at_any_magnitudes);
    tcase_add_test(plain, lets_nothing_leak_through_a_closed_arc);
}
