#include "flow/search/particle.h"
#include "digraphs.h"
#include "flow/search/forest.h"
#include "flow/search/merger.h"

static void expect_sound(const px_digraph *d, const px_routing *routing, size_t round)
{
    EXPECT(px_routing_check(d, routing->flows, &failure), "round %zu: %s", round, failure.message);
    EXPECT(routing->cost == px_routing_cost(d, routing->flows), "round %zu", round);
}

static px_routing copy_of(px_digraph *d, const px_routing *routing)
{
    px_routing copy = px_routing_take(d, &d->arena);
    px_routing_copy(d, &copy, routing);
    return copy;
}

/* With no bound's search to help them. */
START_TEST(particles_alone_find_the_optimum)
{
    enum { PARTICLES = 4, MOST_UPDATES = 4000 };
    px_random random = {5};
    for (size_t round = 0; round < 150; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 5, round % 9, .scenario_count = 1 + round / 2 % 3};
        px_routing best = draw_digraph(&d, &random);
        const double least = enumerate_designs(&d, &best);
        px_particle *particles[PARTICLES];
        for (size_t i = 0; i < PARTICLES; i++)
            MUST(particles[i] = px_particle_new(&d, &best, (px_particle_kind)_i, 1, i, &failure));

        for (size_t update = 0; update < 2 * PARTICLES || best.cost > least; update++) {
            px_particle *particle = particles[update % PARTICLES];
            EXPECT(update < MOST_UPDATES, "round %zu: %g, not %g", round, best.cost, least);
            px_particle_take(particle, &best);
            px_particle_update(particle);
            expect_sound(&d, px_particle_give(particle), round);
            EXPECT(px_particle_give(particle)->cost <= best.cost, "round %zu", round);
            px_routing_keep(&d, &best, px_particle_give(particle));
        }
        EXPECT(best.cost == least, "round %zu", round);
        for (size_t i = 0; i < PARTICLES; i++)
            px_particle_free(particles[i]);
    }
}
END_TEST

/* It has more nodes than a district, and then more arcs. */
START_TEST(districts_fit_back_into_a_large_routing)
{
    px_random random = {6};
    PX_AUTO(px_digraph) d = {_i ? 40 : 1500, _i ? 40000 : 6000, .scenario_count = _i ? 1 : 2};
    const px_routing start = draw_digraph(&d, &random);
    for (size_t arc = 0; _i && arc < d.arc_count; arc++)
        d.fees[arc] = arc % 50 ? 0 : d.fees[arc];
    const px_routing costed = {start.flows, px_routing_cost(&d, start.flows)};
    PX_AUTO_POINTER(px_particle) p =
        px_particle_new(&d, &costed, PX_HYBRID_PARTICLE, 1, 0, &failure);
    for (size_t update = 0; update < 12; update++) {
        px_particle_update(p);
        expect_sound(&d, px_particle_give(p), update);
    }
    ck_assert_double_lt(px_particle_give(p)->cost, costed.cost);
}
END_TEST

START_TEST(cold_pivots_never_raise_the_cost)
{
    px_random random = {7};
    for (size_t round = 0; round < 500; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 17, round % 61, .scenario_count = 1};
        px_routing routing = draw_digraph(&d, &random);
        px_flow_forest *forest = px_flow_forest_take(&d, &d.arena);
        px_flow_forest_plant(forest, (px_ground){d.fees, d.capacities, 1, routing.flows});
        for (size_t sweep = 0; sweep < 12; sweep++) {
            const double cost = px_routing_cost(&d, routing.flows);
            EXPECT(cost <= routing.cost, "round %zu, sweep %zu", round, sweep);
            routing.cost = cost;
            expect_sound(&d, &routing, round);
            const bool is_hot = sweep % 4 == 3;
            px_flow_forest_sweep(forest, is_hot ? (px_climate){50, 0.5} : (px_climate){0, 0},
                                 &random);
            routing.cost = is_hot ? INFINITY : routing.cost;
        }
    }
}
END_TEST

START_TEST(a_merger_is_as_cheap_as_either_routing)
{
    px_random random = {8};
    size_t gains = 0;
    for (size_t round = 0; round < 500; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 31, round % 43, .scenario_count = 1};
        px_routing ours = draw_digraph(&d, &random), theirs = copy_of(&d, &ours);
        double *prices = PX_NEW(&d.arena, double, d.arc_count);
        for (size_t arc = 0; arc < d.arc_count; arc++)
            prices[arc] = (double)px_random_below(&random, 9) - 4;
        cancel_cycles(&d, d.capacities, prices, theirs.flows);
        const double cheaper = fmin(ours.cost, px_routing_cost(&d, theirs.flows));

        px_merge(px_merger_take(&d, &d.arena), ours.flows, theirs.flows, NULL);
        ours.cost = px_routing_cost(&d, ours.flows);
        expect_sound(&d, &ours, round);
        EXPECT(ours.cost <= cheaper, "round %zu", round);
        gains += ours.cost < cheaper;
    }
    ck_assert_uint_gt(gains, 20);
}
END_TEST

/* Two pairs of parallel arcs meet at a node, and each routing has the cheaper of one pair. */
START_TEST(blocks_that_share_a_node_are_merged_apart)
{
    uint32_t tails[] = {0, 0, 1, 1}, heads[] = {1, 1, 2, 2};
    double fees[] = {1, 2, 1, 2}, costs[4] = {0}, ours[] = {3, 0, 0, 3};
    PX_AUTO(px_digraph) d = {3, 4, 1, tails, heads, fees, .costs = costs};
    px_merge(px_merger_take(&d, &d.arena), ours, (double[]){0, 3, 3, 0}, NULL);
    ck_assert_double_eq(px_routing_cost(&d, ours), 2);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, particles_alone_find_the_optimum, PX_HYBRID_PARTICLE,
                        PX_BINARY_PARTICLE + 1);
    tcase_add_loop_test(plain, districts_fit_back_into_a_large_routing, 0, 2);
    tcase_add_test(plain, cold_pivots_never_raise_the_cost);
    tcase_add_test(plain, a_merger_is_as_cheap_as_either_routing);
    tcase_add_test(plain, blocks_that_share_a_node_are_merged_apart);
}
