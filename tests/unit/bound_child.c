#include "digraphs.h"
#include "flow/bound/child.h"

#include <unistd.h>

enum { BETWEEN_LOOKS = 500 }; /* microseconds */

START_TEST(proves_what_enumeration_finds)
{
    px_random random = {1};
    for (size_t round = 0; round < full_or_quick(60, 15); round++) {
        PX_AUTO(px_digraph) d = {2 + round % 4, 6 + round % 5, .scenario_count = 1 + round % 3};
        const px_routing start = draw_digraph(&d, &random);
        const double optimum = enumerate_designs(&d, &start);
        PX_AUTO_POINTER(px_bound_child) child = px_bound_child_new(&d, &start, &failure);
        EXPECT(child, "%s", failure.message);
        px_bound_child_pause(child, false);
        px_bound_news news = {.bound = -INFINITY};
        for (; !news.optimum; usleep(BETWEEN_LOOKS)) {
            const double earlier = news.bound;
            news = px_bound_child_exchange(child, &start);
            EXPECT(isfinite(news.bound) && news.bound >= earlier && news.bound <= optimum,
                   "round %zu: %g after %g, for %g", round, news.bound, earlier, optimum);
            EXPECT(!news.has_died, "round %zu", round);
        }
        EXPECT(px_routing_check(&d, news.optimum->flows, &failure), "round %zu", round);
        EXPECT(px_routing_cost(&d, news.optimum->flows) == optimum && news.bound == optimum,
               "round %zu", round);
    }
}
END_TEST

/* Too many parallel arcs to branch on, so only an offer can bring the one that costs least. */
START_TEST(proves_a_routing_that_it_is_offered)
{
    enum { ARCS = 5000, LEAST_FEE = 7 };
    PX_AUTO(px_digraph) d = {2, ARCS, .scenario_count = 1};
    MUST(px_digraph_allocate(&d, &failure));
    for (size_t arc = 0; arc < ARCS; arc++) {
        d.heads[arc] = 1;
        d.fees[arc] = (double)(LEAST_FEE + arc);
        d.capacities[arc] = 1;
    }
    d.supplies[0] = 1, d.supplies[1] = -1;
    px_routing best = px_routing_take(&d, &d.arena);
    best.flows[1] = 1, best.cost = LEAST_FEE + 1;

    PX_AUTO_POINTER(px_bound_child) child = px_bound_child_new(&d, &best, &failure);
    px_bound_child_pause(child, false);
    while (px_bound_child_exchange(child, &best).bound < LEAST_FEE)
        usleep(BETWEEN_LOOKS);
    ck_assert(!px_bound_child_exchange(child, &best).optimum);

    best.flows[1] = 0, best.flows[0] = 1, best.cost = LEAST_FEE;
    px_bound_news news;
    while (!(news = px_bound_child_exchange(child, &best)).optimum)
        usleep(BETWEEN_LOOKS);
    ck_assert(news.bound == LEAST_FEE && news.optimum->flows[0] == 1);
}
END_TEST

TESTS
{
    tcase_add_test(plain, proves_what_enumeration_finds);
    tcase_add_test(plain, proves_a_routing_that_it_is_offered);
}
