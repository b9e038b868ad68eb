#include "flow/core/codec.h"
#include "digraphs.h"

static const px_swarm_terms terms = {1, 0xfedcba9876543210, -2.5};

static bool same_bytes(const void *a, const void *b, size_t count, size_t size)
{
    return memcmp(a, b, count * size) == 0;
}

static bool is_problem(px_span message)
{
    PX_AUTO(px_digraph) d = {0};
    px_packet packet;
    px_swarm_terms read;
    px_routing start;
    return px_decode_packet(message, &packet, &failure) &&
           px_decode_problem(&packet, &read, &d, &start, &failure);
}

static bool is_routing(px_span message, const px_digraph *d, px_routing *routing)
{
    px_packet packet;
    return px_decode_packet(message, &packet, &failure) &&
           px_decode_routing(&packet, d, routing, &failure);
}

/* Two nodes, and two arcs between them, of which the second carries 300. */
static px_routing make_pair(px_digraph *d)
{
    *d = (px_digraph){2, 2, .scenario_count = 1};
    MUST(px_digraph_allocate(d, &failure));
    d->heads[0] = d->heads[1] = 1;
    d->capacities[0] = d->capacities[1] = d->supplies[0] = 300;
    d->supplies[1] = -300;
    d->fees[1] = 2;
    px_routing routing = px_routing_take(d, &d->arena);
    routing.flows[1] = 300;
    routing.cost = 2;
    return routing;
}

START_TEST(a_solution_has_the_bytes_that_the_manual_says)
{
    static const char bytes[] = "\3\0\0\0"
                                "\7\1\0\0"
                                "\0\0\0\0\0\0\0\x40"
                                "\1\xac\2";
    PX_AUTO(px_digraph) d = {0};
    const px_routing routing = make_pair(&d);
    PX_AUTO(px_text) message = {0};
    px_encode_solution(&message, 263, &d, &routing);
    ck_assert(px_span_equal(px_text_span(&message), (px_span){bytes, sizeof bytes - 1}));
}
END_TEST

START_TEST(problems_and_routings_arrive_as_they_left)
{
    px_random random = {1};
    for (size_t round = 0; round < 60; round++) {
        PX_AUTO(px_digraph) d = {1 + round % 7, 5 * round, .scenario_count = 1 + round % 3};
        PX_AUTO(px_digraph) copy = {0};
        PX_AUTO(px_text) message = {0};
        const px_routing sent = draw_digraph(&d, &random);
        const size_t arcs = d.arc_count, flows = d.scenario_count * arcs;
        px_packet packet;
        px_swarm_terms read;
        px_routing got;
        px_encode_problem(&message, UINT32_MAX, terms, &d, &sent);
        MUST(px_decode_packet(px_text_span(&message), &packet, &failure));
        MUST(px_decode_problem(&packet, &read, &copy, &got, &failure));
        ck_assert(packet.kind == PX_PACKET_PROBLEM && packet.problem == UINT32_MAX);
        ck_assert(read.particle_kind == 1 && read.seed == terms.seed && read.constant == -2.5);
        ck_assert(copy.node_count == d.node_count && copy.arc_count == arcs &&
                  copy.scenario_count == d.scenario_count);
        ck_assert(same_bytes(copy.tails, d.tails, arcs, sizeof(uint32_t)) &&
                  same_bytes(copy.heads, d.heads, arcs, sizeof(uint32_t)) &&
                  same_bytes(copy.fees, d.fees, arcs, sizeof(double)) &&
                  same_bytes(copy.costs, d.costs, arcs, sizeof(double)) &&
                  same_bytes(copy.capacities, d.capacities, flows, sizeof(double)));
        ck_assert(got.cost == sent.cost &&
                  same_bytes(got.flows, sent.flows, flows, sizeof(double)));

        message.length = 0;
        (round % 2 ? px_encode_best : px_encode_solution)(&message, 1, &d, &sent);
        memset(got.flows, 1, flows * sizeof(double));
        MUST(is_routing(px_text_span(&message), &copy, &got));
        ck_assert(got.cost == sent.cost &&
                  same_bytes(got.flows, sent.flows, flows, sizeof(double)));
        ck_assert(message.length <= px_longest_solution(&d));
    }
}
END_TEST

START_TEST(every_cut_is_refused)
{
    PX_AUTO(px_digraph) d = {0};
    px_routing routing = make_pair(&d);
    PX_AUTO(px_text) problem = {0};
    PX_AUTO(px_text) solution = {0};
    px_encode_problem(&problem, 1, terms, &d, &routing);
    px_encode_solution(&solution, 1, &d, &routing);
    for (size_t length = 0; length <= problem.length; length++)
        EXPECT(is_problem((px_span){problem.bytes, length}) == (length == problem.length), "%zu",
               length);
    for (size_t length = 0; length <= solution.length; length++)
        EXPECT(is_routing((px_span){solution.bytes, length}, &d, &routing) ==
                   (length == solution.length),
               "%zu", length);
}
END_TEST

START_TEST(false_claims_and_infeasible_flows_are_refused)
{
    static const struct {
        double flows[2], claim;
        const char *complaint;
    } cases[] = {{{0, 300}, 1.99999, "the flows cost 2, not 1.99999"},
                 {{0, 300}, NAN, "the flows cost 2, not"},
                 {{0, 300}, -INFINITY, "the flows cost 2, not"},
                 {{0, 299}, 2, "do not balance"},
                 {{0, 0}, 0, "do not balance"},
                 {{301, 0}, 0, "arc 1 cannot carry"}};
    PX_AUTO(px_digraph) d = {0};
    px_routing routing = make_pair(&d);
    for (size_t i = 0; i < PX_LENGTH(cases); i++) {
        PX_AUTO(px_text) message = {0};
        memcpy(routing.flows, cases[i].flows, sizeof cases[i].flows);
        routing.cost = cases[i].claim;
        px_encode_solution(&message, 1, &d, &routing);
        ck_assert(!is_routing(px_text_span(&message), &d, &routing) && routing.cost == INFINITY);
        ck_assert_msg(strstr(failure.message, cases[i].complaint), "%s", failure.message);
    }
}
END_TEST

static void expect_impossible(const px_digraph *d, const px_routing *routing)
{
    PX_AUTO(px_text) message = {0};
    px_encode_problem(&message, 1, terms, d, routing);
    ck_assert(!is_problem(px_text_span(&message)));
    ck_assert_msg(strstr(failure.message, "impossible"), "%s", failure.message);
}

/* On the idle arc, where the start's own check would not notice. */
START_TEST(impossible_digraphs_are_refused)
{
    PX_AUTO(px_digraph) d = {0};
    const px_routing routing = make_pair(&d);
    const struct {
        double *place, value;
    } faults[] = {{d.fees, -1},          {d.fees, NAN},       {d.fees, INFINITY},
                  {d.costs, -1e300},     {d.costs, NAN},      {d.capacities, -1},
                  {d.capacities, 0.5},   {d.capacities, NAN}, {d.capacities, 0x1p60},
                  {d.supplies, INFINITY}};
    for (size_t i = 0; i < PX_LENGTH(faults); i++) {
        const double sound = *faults[i].place;
        *faults[i].place = faults[i].value;
        expect_impossible(&d, &routing);
        *faults[i].place = sound;
    }
    d.heads[0] = 2;
    expect_impossible(&d, &routing);
    d.heads[0] = 1;
    d.tails[0] = UINT32_MAX;
    expect_impossible(&d, &routing);
}
END_TEST

START_TEST(huge_counts_allocate_nothing)
{
    enum { COUNTS_AT = 12 };
    PX_AUTO(px_digraph) d = {0};
    PX_AUTO(px_text) message = {0};
    const px_routing routing = make_pair(&d);
    px_encode_problem(&message, 1, terms, &d, &routing);
    memset(message.bytes + COUNTS_AT + _i * sizeof(uint32_t), 0xff, sizeof(uint32_t));
    ck_assert(!is_problem(px_text_span(&message)));
    ck_assert_str_eq(failure.message, "a message is cut short");
}
END_TEST

TESTS
{
    tcase_add_test(plain, a_solution_has_the_bytes_that_the_manual_says);
    tcase_add_test(plain, problems_and_routings_arrive_as_they_left);
    tcase_add_test(plain, every_cut_is_refused);
    tcase_add_test(plain, false_claims_and_infeasible_flows_are_refused);
    tcase_add_test(plain, impossible_digraphs_are_refused);
    tcase_add_loop_test(plain, huge_counts_allocate_nothing, 0, 3);
}
