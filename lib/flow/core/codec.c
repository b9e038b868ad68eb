#include "flow/core/codec.h"

#include "flow/core/patch.h"

#include <math.h>

enum { U32 = 4, U64 = 8, HEAD_SIZE = 2 * U32, TERMS_SIZE = 4 * U32 + 2 * U64 };

/* Beyond any network that px_reduce_network() makes, and yet no sum of products overflows. */
static const double MOST_AMOUNT = 0x1p52, MOST_COST = 1e200;
static const double CLAIM_TOLERANCE = 1e-9;

static void put_number(px_text *message, uint64_t number, size_t size)
{
    char *to = px_text_room(message, size);
    if (!to)
        return;
    for (size_t i = 0; i < size; i++)
        to[i] = (char)(number >> 8 * i);
    message->length += size;
}

static void put_indices(px_text *message, const uint32_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(message, indices[i], U32);
}

static void put_reals(px_text *message, const double *reals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &reals[i], sizeof bits);
        put_number(message, bits, U64);
    }
}

static void put_head(px_text *message, px_packet_kind kind, uint32_t problem)
{
    put_number(message, kind, U32);
    put_number(message, problem, U32);
}

void px_encode_problem(px_text *message, uint32_t problem, px_swarm_terms terms,
                       const px_digraph *d, const px_routing *start)
{
    put_head(message, PX_PACKET_PROBLEM, problem);
    put_number(message, terms.particle_kind, U32);
    put_number(message, d->node_count, U32);
    put_number(message, d->arc_count, U32);
    put_number(message, d->scenario_count, U32);
    put_number(message, terms.seed, U64);
    put_reals(message, &terms.constant, 1);
    put_indices(message, d->tails, d->arc_count);
    put_indices(message, d->heads, d->arc_count);
    put_reals(message, d->fees, d->arc_count);
    put_reals(message, d->costs, d->arc_count);
    put_reals(message, d->capacities, d->scenario_count * d->arc_count);
    put_reals(message, d->supplies, d->scenario_count * d->node_count);
    px_patch_make(d, NULL, start->flows, message);
}

void px_encode_best(px_text *message, uint32_t problem, const px_digraph *digraph,
                    const px_routing *best)
{
    put_head(message, PX_PACKET_BEST, problem);
    px_patch_make(digraph, NULL, best->flows, message);
}

void px_encode_solution(px_text *message, uint32_t problem, const px_digraph *digraph,
                        const px_routing *solution)
{
    put_head(message, PX_PACKET_SOLUTION, problem);
    put_reals(message, &solution->cost, 1);
    px_patch_make(digraph, NULL, solution->flows, message);
}

/* An amount has at most 8 digits, and a gap no more digits than the flows that it accounts for. */
size_t px_longest_solution(const px_digraph *digraph)
{
    return HEAD_SIZE + U64 + (8 + 1) * digraph->scenario_count * digraph->arc_count;
}

/* These three leave it to the caller to see that the bytes are there. */

static uint64_t take_number(px_span *rest, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)(unsigned char)rest->bytes[i] << 8 * i;
    *rest = px_span_after(*rest, size);
    return number;
}

static void take_indices(px_span *rest, uint32_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint32_t)take_number(rest, U32);
}

static void take_reals(px_span *rest, double *reals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = take_number(rest, U64);
        memcpy(&reals[i], &bits, sizeof bits);
    }
}

static bool fail_short(px_error *error)
{
    return px_fail(error, "a message is cut short");
}

bool px_decode_packet(px_span message, px_packet *packet, px_error *error)
{
    if (message.length < HEAD_SIZE)
        return fail_short(error);
    const uint64_t kind = take_number(&message, U32), problem = take_number(&message, U32);
    if (kind < PX_PACKET_PROBLEM || kind > PX_PACKET_SOLUTION)
        return px_fail(error, "a message is of the unknown kind %u", (unsigned)kind);
    *packet = (px_packet){(px_packet_kind)kind, (uint32_t)problem, message};
    return true;
}

static bool read_flows(px_span patch, const px_digraph *d, px_routing *routing, px_error *error)
{
    memset(routing->flows, 0, d->scenario_count * d->arc_count * sizeof *routing->flows);
    if (!px_patch_apply(d, patch, routing->flows, error) ||
        !px_routing_check(d, routing->flows, error))
        return false;
    routing->cost = px_routing_cost(d, routing->flows);
    return true;
}

/* In doubles, which cannot overflow, and are exact for any size that fits in memory. */
static double size_of_arrays(const px_digraph *d)
{
    const double nodes = (double)d->node_count, arcs = (double)d->arc_count;
    return (2 * U32 + 2 * U64) * arcs + U64 * (double)d->scenario_count * (arcs + nodes);
}

static bool is_amount(double amount)
{
    return amount >= 0 && amount <= MOST_AMOUNT && amount == floor(amount);
}

static bool is_sound_arc(const px_digraph *d, size_t arc)
{
    for (size_t scenario = 0; scenario < d->scenario_count; scenario++) {
        if (!is_amount(px_capacities_in(d, scenario)[arc]))
            return false;
    }
    return d->tails[arc] < d->node_count && d->heads[arc] < d->node_count && d->fees[arc] >= 0 &&
           d->fees[arc] <= MOST_COST && fabs(d->costs[arc]) <= MOST_COST;
}

/* That the supplies add up follows from a feasible routing. */
static bool check_digraph(const px_digraph *d, px_error *error)
{
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (!is_sound_arc(d, arc))
            return px_fail(error, "arc %zu has an impossible end, cost or capacity", arc + 1);
    }
    for (size_t at = 0; at < d->scenario_count * d->node_count; at++) {
        if (!is_amount(fabs(d->supplies[at])))
            return px_fail(error, "node %zu has an impossible supply", at % d->node_count + 1);
    }
    return true;
}

bool px_decode_problem(const px_packet *packet, px_swarm_terms *terms, px_digraph *d,
                       px_routing *start, px_error *error)
{
    px_span rest = packet->body;
    if (rest.length < TERMS_SIZE)
        return fail_short(error);
    terms->particle_kind = (uint32_t)take_number(&rest, U32);
    d->node_count = (size_t)take_number(&rest, U32);
    d->arc_count = (size_t)take_number(&rest, U32);
    d->scenario_count = (size_t)take_number(&rest, U32);
    terms->seed = take_number(&rest, U64);
    take_reals(&rest, &terms->constant, 1);
    if (d->node_count == 0 || d->scenario_count == 0 || !isfinite(terms->constant))
        return px_fail(error, "a problem needs a node, a scenario and a finite constant");
    if (size_of_arrays(d) > (double)rest.length)
        return fail_short(error);
    if (!px_digraph_allocate(d, error))
        return false;

    take_indices(&rest, d->tails, d->arc_count);
    take_indices(&rest, d->heads, d->arc_count);
    take_reals(&rest, d->fees, d->arc_count);
    take_reals(&rest, d->costs, d->arc_count);
    take_reals(&rest, d->capacities, d->scenario_count * d->arc_count);
    take_reals(&rest, d->supplies, d->scenario_count * d->node_count);
    *start = px_routing_take(d, &d->arena);
    return px_arena_check(&d->arena, error) && check_digraph(d, error) &&
           read_flows(rest, d, start, error);
}

double px_claimed_cost(const px_packet *packet)
{
    px_span rest = packet->body;
    double claim = NAN;
    if (rest.length >= U64)
        take_reals(&rest, &claim, 1);
    return claim;
}

bool px_decode_routing(const px_packet *packet, const px_digraph *digraph, px_routing *routing,
                       px_error *error)
{
    routing->cost = INFINITY;
    if (packet->kind != PX_PACKET_SOLUTION)
        return read_flows(packet->body, digraph, routing, error);
    if (packet->body.length < U64)
        return fail_short(error);
    if (!read_flows(px_span_after(packet->body, U64), digraph, routing, error))
        return false;
    const double claim = px_claimed_cost(packet), cost = routing->cost;
    if (fabs(claim - cost) <= CLAIM_TOLERANCE * fabs(cost))
        return true;
    routing->cost = INFINITY;
    return px_fail(error, "the flows cost %.15g, not %.15g", cost, claim);
}
