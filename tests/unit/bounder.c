#include "flow/bound/bounder.h"
#include "digraphs.h"

#include <math.h>

/* Updates until a proof, and holds every bound against the optimum. Returns how many it took. */
static size_t prove(const px_digraph *d, const px_routing *start, double optimum, size_t round)
{
    PX_AUTO_POINTER(px_bounder) bounder = px_bounder_new(d, start, &failure);
    ck_assert_ptr_nonnull(bounder);
    const double dust = 1e-13 * fmax(fabs(optimum), 100);
    double bound = px_bounder_bound(bounder);
    size_t updates = 0;
    EXPECT(isfinite(bound) && bound <= optimum + dust, "round %zu", round);
    for (; px_bounder_appetite(bounder) > 0; updates++) {
        EXPECT(updates < 1000 && px_bounder_appetite(bounder) <= 1, "round %zu", round);
        MUST(px_bounder_update(bounder, &failure));
        const double next = px_bounder_bound(bounder);
        EXPECT(next >= bound && next <= optimum + dust, "round %zu: %.17g after %.17g, for %.17g",
               round, next, bound, optimum);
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
    for (size_t round = 0; round < 1500; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 7, round % 13, .scenario_count = 1 + round % 5 / 2};
        const px_routing start = draw_digraph(&d, &random);
        EXPECT(prove(&d, &start, enumerate_designs(&d, &start), round) <= 2, "round %zu", round);
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, proves_what_enumeration_finds);
}
