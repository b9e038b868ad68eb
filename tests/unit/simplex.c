#include "flow/core/simplex.h"
#include "digraphs.h"

START_TEST(prices_flows_as_cancelled_cycles_do)
{
    px_random random = {1};
    for (size_t round = 0; round < 1000; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 23, round % 97, .scenario_count = 1};
        px_routing routing = draw_digraph(&d, &random), twin = px_routing_take(&d, &d.arena);
        px_routing_copy(&d, &twin, &routing);
        PX_AUTO_POINTER(px_simplex) simplex = px_simplex_new(&d, &failure);
        px_simplex_load(simplex, d.capacities, routing.flows);

        for (size_t change = 0; change < 3; change++) {
            for (size_t arc = change; arc < d.arc_count; arc += 3)
                d.costs[arc] = (double)px_random_below(&random, 9) - 2;
            px_simplex_price(simplex, d.costs);
            while (!px_simplex_improve(simplex, 50))
                EXPECT(px_routing_check(&d, routing.flows, &failure), "round %zu", round);
            const double least = cancel_cycles(&d, d.capacities, d.costs, twin.flows);
            EXPECT(px_routing_check(&d, routing.flows, &failure), "round %zu", round);
            EXPECT(px_haulage(&d, routing.flows) == least, "round %zu", round);
        }
    }
}
END_TEST

/* In tenths, with some arcs at 1e18: the twin has whole numbers, and those arcs closed. */
START_TEST(sees_small_prices_beside_huge_ones)
{
    px_random random = {2};
    size_t compared = 0;
    for (size_t round = 0; round < 500; round++) {
        PX_AUTO(px_digraph) d = {2 + round % 9, 60, .scenario_count = 1};
        px_routing routing = draw_digraph(&d, &random), twin = px_routing_take(&d, &d.arena);
        px_routing_copy(&d, &twin, &routing);
        double prices[60];
        for (size_t arc = 0; arc < d.arc_count; arc++) {
            prices[arc] = arc % 7 ? d.costs[arc] / 10 : 1e18;
            d.costs[arc] = arc % 7 ? d.costs[arc] : 1e6;
        }
        const double least = cancel_cycles(&d, d.capacities, d.costs, twin.flows);
        if (least > 1e5)
            continue;
        PX_AUTO_POINTER(px_simplex) simplex = px_simplex_new(&d, &failure);
        px_simplex_load(simplex, d.capacities, routing.flows);
        px_simplex_price(simplex, prices);
        EXPECT(px_simplex_improve(simplex, SIZE_MAX), "round %zu", round);
        EXPECT(px_haulage(&d, routing.flows) == least, "round %zu", round);
        compared++;
    }
    ck_assert_uint_gt(compared, 200);
}
END_TEST

START_TEST(refuses_false_routings)
{
    uint32_t tails[] = {0, 0}, heads[] = {1, 1};
    double capacities[] = {2, 5}, supplies[] = {3, -3};
    const px_digraph d = {2, 2, 1, tails, heads, .capacities = capacities, .supplies = supplies};
    const double wrong[][2] = {{3, 0}, {-1, 4}, {1.5, 1.5}, {1, 1}, {NAN, 3}, {0, INFINITY}};
    MUST(px_routing_check(&d, (double[]){2, 1}, &failure));
    for (size_t i = 0; i < PX_LENGTH(wrong); i++)
        ck_assert(!px_routing_check(&d, wrong[i], &failure));
}
END_TEST

TESTS
{
    tcase_add_test(plain, prices_flows_as_cancelled_cycles_do);
    tcase_add_test(plain, sees_small_prices_beside_huge_ones);
    tcase_add_test(plain, refuses_false_routings);
}
