/*
 * The binary messages of pessimax-protocol(7). All numbers are little-endian. A packet is u32 kind,
 * u32 problem, and a body, in which a routing is a patch from zero flows and runs to the end:
 *
 *   PROBLEM   u32 kind of particle, nodes, arcs, scenarios; u64 seed; f64 constant; then the arrays
 *             of a px_digraph in their order, as u32 and f64; and a routing to start from
 *   BEST      a routing
 *   SOLUTION  f64 cost, without the constant; and the routing of which that is claimed
 *
 * Encoders append to a text, which remembers a failure. Decoders trust nothing.
 */
#ifndef PX_FLOW_CORE_CODEC_H
#define PX_FLOW_CORE_CODEC_H

#include "base/text.h"
#include "flow/core/routing.h"

enum { PX_PROTOCOL_VERSION = 1 }; /* of these messages and of those in JSON */

typedef enum { PX_PACKET_PROBLEM = 1, PX_PACKET_BEST, PX_PACKET_SOLUTION } px_packet_kind;

typedef struct {
    px_packet_kind kind;
    uint32_t problem; /* a serial number */
    px_span body;     /* in the message */
} px_packet;

/* What a particle needs to know, beside the digraph and a routing. */
typedef struct {
    uint32_t particle_kind; /* a px_particle_kind, which whoever makes particles must check */
    uint64_t seed;
    double constant; /* which the user's costs have, and the digraph's lack */
} px_swarm_terms;

void px_encode_problem(px_text *message, uint32_t problem, px_swarm_terms terms,
                       const px_digraph *digraph, const px_routing *start);
void px_encode_best(px_text *message, uint32_t problem, const px_digraph *digraph,
                    const px_routing *best);
void px_encode_solution(px_text *message, uint32_t problem, const px_digraph *digraph,
                        const px_routing *solution);

/* No BEST or SOLUTION for this digraph is longer. */
size_t px_longest_solution(const px_digraph *digraph);

/* Fails unless the message has a head, of a known kind. */
PX_MUST_USE bool px_decode_packet(px_span message, px_packet *packet, px_error *error);

/*
 * Fills in a zeroed digraph, which must be freed even after a failure, and a feasible routing in
 * its arena. It allocates no more than a few times the length of the body.
 */
PX_MUST_USE bool px_decode_problem(const px_packet *packet, px_swarm_terms *terms,
                                   px_digraph *digraph, px_routing *start, px_error *error);

/* What a SOLUTION claims to cost, without a look at its flows; NaN if it is too short to say. */
double px_claimed_cost(const px_packet *packet);

/*
 * Reads a BEST or a SOLUTION into a routing that has room, and costs it afresh. Fails, and leaves
 * the cost infinite, unless the flows are feasible and any claim is right to nine digits.
 */
PX_MUST_USE bool px_decode_routing(const px_packet *packet, const px_digraph *digraph,
                                   px_routing *routing, px_error *error);

#endif
