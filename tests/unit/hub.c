#include "serve/worker/hub.h"
#include "digraphs.h"

enum { PROBLEM = 7, LANES = 3 };

/* Lanes that share no node. Each has a dear arc, for a fee of 10, and a cheap one, for 9 - lane. */
static void make_lanes(px_digraph *d)
{
    *d = (px_digraph){2 * LANES, 2 * LANES, .scenario_count = 1};
    MUST(px_digraph_allocate(d, &failure));
    for (uint32_t arc = 0; arc < d->arc_count; arc++) {
        const uint32_t lane = arc / 2;
        d->tails[arc] = 2 * lane;
        d->heads[arc] = 2 * lane + 1;
        d->fees[arc] = arc % 2 ? 9 - lane : 10;
        d->capacities[arc] = 1;
        d->supplies[arc] = arc % 2 ? -1 : 1;
    }
}

/* With the cheap arcs of the lanes whose bits are set. */
static px_routing routing_of(px_digraph *d, unsigned cheap)
{
    px_routing routing = px_routing_take(d, &d->arena);
    for (size_t lane = 0; lane < LANES; lane++)
        routing.flows[2 * lane + (cheap >> lane & 1)] = 1;
    routing.cost = px_routing_cost(d, routing.flows);
    return routing;
}

static bool open_hub(px_hub *hub, px_digraph *d, uint32_t kind)
{
    PX_AUTO(px_text) message = {0};
    px_packet packet;
    const px_routing start = routing_of(d, 0);
    px_encode_problem(&message, PROBLEM, (px_swarm_terms){.particle_kind = kind}, d, &start);
    return px_decode_packet(px_text_span(&message), &packet, &failure) &&
           px_hub_open(hub, &packet, &failure);
}

static void hear(px_hub *hub, px_packet_kind kind, uint32_t problem, px_routing routing)
{
    PX_AUTO(px_text) message = {0};
    px_packet packet;
    (kind == PX_PACKET_BEST ? px_encode_best : px_encode_solution)(&message, problem, &hub->digraph,
                                                                   &routing);
    MUST(px_decode_packet(px_text_span(&message), &packet, &failure));
    MUST(px_hub_hear(hub, &packet, &failure));
}

/* The cost of what it tells, or 0 if it has no news. */
static double news_of(px_hub *hub)
{
    PX_AUTO(px_text) message = {0};
    px_packet packet;
    if (!px_hub_tell(hub, &message))
        return 0;
    MUST(px_decode_packet(px_text_span(&message), &packet, &failure));
    return px_claimed_cost(&packet);
}

START_TEST(gains_here_and_elsewhere_add_up)
{
    PX_AUTO(px_digraph) d = {0};
    PX_AUTO(px_hub) hub = {0};
    make_lanes(&d);
    MUST(open_hub(&hub, &d, PX_HYBRID_PARTICLE));
    ck_assert(news_of(&hub) == 0);
    hear(&hub, PX_PACKET_SOLUTION, PROBLEM, routing_of(&d, 2));
    ck_assert(news_of(&hub) == 28);
    ck_assert(news_of(&hub) == 0);
    hear(&hub, PX_PACKET_BEST, PROBLEM, routing_of(&d, 4)); /* cheaper than its own */
    ck_assert(news_of(&hub) == 25);
    hear(&hub, PX_PACKET_BEST, PROBLEM, routing_of(&d, 1)); /* dearer */
    ck_assert(news_of(&hub) == 24);
}
END_TEST

START_TEST(only_its_own_gains_are_news)
{
    PX_AUTO(px_digraph) d = {0};
    PX_AUTO(px_hub) hub = {0};
    make_lanes(&d);
    MUST(open_hub(&hub, &d, PX_HYBRID_PARTICLE));
    hear(&hub, PX_PACKET_SOLUTION, PROBLEM - 1, routing_of(&d, 7));
    hear(&hub, PX_PACKET_SOLUTION, PROBLEM, routing_of(&d, 1));
    hear(&hub, PX_PACKET_BEST, PROBLEM, routing_of(&d, 3));
    ck_assert(hub.best.cost == 27 && news_of(&hub) == 0);
}
END_TEST

START_TEST(particles_that_gain_at_once_keep_both_gains)
{
    PX_AUTO(px_digraph) d = {0};
    PX_AUTO(px_hub) hub = {0};
    make_lanes(&d);
    MUST(open_hub(&hub, &d, PX_HYBRID_PARTICLE));
    px_particle *particles[2];
    double seen[2] = {INFINITY, INFINITY};
    for (unsigned i = 0; i < 2; i++) {
        const px_routing found = routing_of(&d, 2 - i);
        MUST(particles[i] = px_hub_hatch(&hub, i, &failure));
        px_hub_brief(&hub, particles[i], &seen[i]);
        px_particle_take(particles[i], &found);
    }
    for (size_t i = 0; i < 2; i++)
        px_hub_post(&hub, particles[i], &seen[i]);
    ck_assert(news_of(&hub) == 27);
    for (size_t i = 0; i < 2; i++) {
        px_hub_brief(&hub, particles[i], &seen[i]);
        ck_assert(px_particle_give(particles[i])->cost == 27);
        px_particle_free(particles[i]);
    }
}
END_TEST

START_TEST(the_classic_swarm_does_not_merge)
{
    PX_AUTO(px_digraph) d = {0};
    PX_AUTO(px_hub) hub = {0};
    PX_AUTO(px_hub) unknown = {0};
    make_lanes(&d);
    MUST(open_hub(&hub, &d, PX_BINARY_PARTICLE));
    hear(&hub, PX_PACKET_SOLUTION, PROBLEM, routing_of(&d, 2));
    hear(&hub, PX_PACKET_BEST, PROBLEM, routing_of(&d, 1));
    ck_assert(news_of(&hub) == 28);
    ck_assert(!open_hub(&unknown, &d, PX_BINARY_PARTICLE + 1));
}
END_TEST

TESTS
{
    tcase_add_test(plain, gains_here_and_elsewhere_add_up);
    tcase_add_test(plain, only_its_own_gains_are_news);
    tcase_add_test(plain, particles_that_gain_at_once_keep_both_gains);
    tcase_add_test(plain, the_classic_swarm_does_not_merge);
}
