#include "flow/bound/bounder.h"
#include "digraphs.h"
#include "flow/bound/presolve.h"
#include "flow/bound/relaxation.h"

/* Updates until a proof, and holds every bound against the optimum. Returns how many it took. */
static size_t prove(const px_digraph *d, const px_routing *start, double optimum, double dust,
                    size_t round)
{
    PX_AUTO_POINTER(px_bounder) bounder = px_bounder_new(d, start, &failure);
    ck_assert_ptr_nonnull(bounder);
    double bound = px_bounder_bound(bounder);
    size_t updates = 0;
    EXPECT(isfinite(bound) && bound <= optimum + dust, "round %zu", round);
    for (; px_bounder_appetite(bounder) > 0; updates++) {
        EXPECT(updates < 1000 && px_bounder_appetite(bounder) <= 1, "round %zu", round);
        MUST(px_bounder_update(bounder, &failure));
        const double next = px_bounder_bound(bounder);
        EXPECT(next >= bound - dust && next <= optimum + dust,
               "round %zu: %.17g after %.17g, for %.17g", round, next, bound, optimum);
        bound = next;
    }
    const px_routing *best = px_bounder_give(bounder);
    EXPECT(px_routing_check(d, best->flows, &failure), "round %zu", round);
    EXPECT(best->cost == px_routing_cost(d, best->flows), "round %zu", round);
    EXPECT(bound == best->cost && bound >= optimum - dust, "round %zu: %.17g and %.17g, for %.17g",
           round, bound, best->cost, optimum);
    return updates;
}

START_TEST(proves_what_enumeration_finds)
{
    px_random random = {1};
    for (size_t round = 0; round < 800; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 7, round % 13,
                                 .scenario_count = round % 59 ? 1 + round % 5 / 2 : 11};
        const px_routing start = draw_digraph(&d, &random);
        const size_t updates = prove(&d, &start, enumerate_designs(&d, &start), 0, round);
        EXPECT(updates <= px_max(d.scenario_count, 2), "round %zu", round);
    }
}
END_TEST

/* Scaling the prices scales the optimum. Scaling the amounts against the costs keeps it. */
START_TEST(proves_at_awkward_scales)
{
    static const double prices[] = {0.1, 1.0 / 3, 1e-7, 1e13}, amounts[] = {1, 1000, 0x1p43};
    px_random random = {2};
    for (size_t round = 0; round < 600; round++) {
        PX_AUTO(px_digraph) d = {2 + round % 5, 3 + round % 7,
                                 .scenario_count = 1 + round % 11 / 9};
        px_routing start = draw_digraph(&d, &random);
        const double price = prices[round % 4], amount = amounts[round % 3];
        const double optimum = price * enumerate_designs(&d, &start);
        for (size_t arc = 0; arc < d.arc_count; arc++) {
            d.fees[arc] *= price;
            d.costs[arc] *= price / amount;
        }
        for (size_t i = 0; i < d.scenario_count * d.arc_count; i++) {
            d.capacities[i] *= amount;
            start.flows[i] *= amount;
        }
        for (size_t i = 0; i < d.scenario_count * d.node_count; i++)
            d.supplies[i] *= amount;
        start.cost = px_routing_cost(&d, start.flows);
        prove(&d, &start, optimum, 1e-12 * price, round);
    }
}
END_TEST

/* In tenths, from a start that may use arcs at 1e15, which enumeration sees at a million. */
START_TEST(proves_small_costs_beside_huge_ones)
{
    px_random random = {3};
    size_t compared = 0;
    for (size_t round = 0; round < 600; round++) {
        PX_AUTO(px_digraph) d = {2 + round % 3, 9, .scenario_count = 1};
        px_routing start = draw_digraph(&d, &random);
        d.fees[0] = d.costs[1] = 1e6;
        const double optimum = enumerate_designs(&d, &start);
        if (optimum > 1e5)
            continue;
        for (size_t arc = 0; arc < d.arc_count; arc++) {
            d.fees[arc] /= 10;
            d.costs[arc] /= 10;
        }
        d.fees[0] = d.costs[1] = 1e15;
        start.cost = px_routing_cost(&d, start.flows);
        prove(&d, &start, optimum / 10, 1e-12, round);
        compared++;
    }
    ck_assert_uint_gt(compared, 200);
}
END_TEST

/* The last of a few rounds' bounds at the root, worked out in slices of some length. */
static double bound_by_cuts(const px_digraph *d, const px_routing *start, uint64_t slice,
                            double optimum)
{
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_relaxation) relaxation = {0};
    px_routing routing = px_routing_take(d, &arena);
    px_routing_copy(d, &routing, start);
    const px_subproblem whole = {d, d->capacities, d->supplies,
                                 PX_NEW(&arena, uint8_t, d->arc_count)};
    const px_workshop shop = {px_separator_new(d, &failure), px_envelope_new(&failure)};
    EXPECT(px_relaxation_start(&relaxation, whole, routing.flows, &failure), "no memory");
    for (size_t count = 0; count < 8; count++) {
        const px_round round = {count, .reviews = true, .sweeps = 5 * count, .proves = true};
        for (bool is_done = false; !is_done;) {
            px_meter meter = {0, slice};
            EXPECT(px_relaxation_advance(&relaxation, &round, &shop, &meter, &is_done, &failure),
                   "no memory");
        }
        if (count == 0)
            px_ascent_start(relaxation.ascent, routing.flows,
                            px_envelope_potentials(shop.envelope));
        EXPECT(px_envelope_bound(shop.envelope) <= optimum, "above %g", optimum);
    }
    const double bound = px_envelope_bound(shop.envelope);
    px_separator_free(shop.separator);
    px_envelope_free(shop.envelope);
    return bound;
}

/* The linear programme spreads each fee over its arc's capacity. */
static double plain_bound(const px_digraph *d, px_routing *routing)
{
    double prices[16];
    for (size_t arc = 0; arc < d->arc_count; arc++)
        prices[arc] =
            d->costs[arc] + ceil(1024 * d->fees[arc] / fmax(d->capacities[arc], 1)) / 1024;
    return cancel_cycles(d, d->capacities, prices, routing->flows);
}

START_TEST(closes_most_of_the_gap_by_cuts_however_interrupted)
{
    px_random random = {4};
    double gaps = 0, plain_gaps = 0;
    for (size_t round = 0; round < 120; round++) {
        PX_AUTO(px_digraph) d = {3 + round % 5, 11, .scenario_count = 1};
        px_routing start = draw_digraph(&d, &random);
        const double optimum = enumerate_designs(&d, &start);
        const double bound = bound_by_cuts(&d, &start, UINT32_MAX, optimum);
        EXPECT(bound == bound_by_cuts(&d, &start, 1 + round, optimum), "round %zu", round);
        gaps += optimum - bound;
        plain_gaps += optimum - plain_bound(&d, &start);
    }
    ck_assert_double_lt(gaps, plain_gaps / 2);
}
END_TEST

/*
 * Too many fees to branch on. Each source sends 1 and 2 to its two sinks, over arcs at 10, or from
 * one sink to the other at 1 and 2. That costs 11 at least, and 10 in the linear programme.
 */
START_TEST(bounds_a_large_digraph_above_the_linear_programme)
{
    enum { COPIES = 1100 };
    static const uint32_t tails[] = {0, 0, 1, 2}, heads[] = {1, 2, 2, 1};
    static const double fees[] = {10, 10, 1, 2}, flows[] = {1, 2, 0, 0}, supplies[] = {3, -1, -2};
    PX_AUTO(px_digraph) d = {3 * COPIES, 4 * COPIES, .scenario_count = 1};
    MUST(px_digraph_allocate(&d, &failure));
    px_routing start = px_routing_take(&d, &d.arena);
    for (uint32_t arc = 0; arc < d.arc_count; arc++) {
        d.tails[arc] = arc / 4 * 3 + tails[arc % 4];
        d.heads[arc] = arc / 4 * 3 + heads[arc % 4];
        d.fees[arc] = fees[arc % 4];
        d.capacities[arc] = 3;
        start.flows[arc] = flows[arc % 4];
    }
    for (size_t node = 0; node < d.node_count; node++)
        d.supplies[node] = supplies[node % 3];
    start.cost = px_routing_cost(&d, start.flows);

    PX_AUTO_POINTER(px_bounder) bounder = px_bounder_new(&d, &start, &failure);
    for (size_t update = 0; update < 40; update++)
        MUST(px_bounder_update(bounder, &failure));
    ck_assert_double_gt(px_bounder_bound(bounder), 10.9 * COPIES);
    ck_assert_double_le(px_bounder_bound(bounder), 11 * COPIES);
    ck_assert_double_le(px_bounder_appetite(bounder), 0.2);
}
END_TEST

START_TEST(finds_the_unit_of_costs)
{
    static const double cases[][5] = {{20, 0, 35, -15, 5},  {0.25, 3, 0.1, 0, 0.05},
                                      {0, 0, 0, 0, 0},      {1, 2, 1.0 / 3, 0, 0},
                                      {1e15, 1, 0.1, 0, 0}, {1e-30, 0, 0, 0, 0}};
    for (size_t i = 0; i < PX_LENGTH(cases); i++) {
        double fees[] = {cases[i][0], cases[i][1]}, costs[] = {cases[i][2], cases[i][3]};
        const px_digraph d = {.arc_count = 2, .fees = fees, .costs = costs};
        ck_assert_double_eq(px_cost_unit(&d), cases[i][4]);
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, proves_what_enumeration_finds);
    tcase_add_test(plain, proves_at_awkward_scales);
    tcase_add_test(plain, proves_small_costs_beside_huge_ones);
    tcase_add_test(plain, closes_most_of_the_gap_by_cuts_however_interrupted);
    tcase_add_test(plain, bounds_a_large_digraph_above_the_linear_programme);
    tcase_add_test(plain, finds_the_unit_of_costs);
}
