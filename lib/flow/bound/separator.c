#include "flow/bound/separator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A node with more arcs in use is a hub, which would make every set near it slow to grow. */
enum { MOST_DEGREE = 128, MOST_SIZE = 64, MOST_LINKS = MOST_DEGREE * MOST_SIZE };
enum { INWARD, OUTWARD };

/* A set stops growing so many nodes after its last good cut. */
enum { PATIENCE = 5 };

#define LEAST_OPENING 0.003
#define LEAST_BREACH 0.03
#define NOISE 0.6

/* Link 2u is usage u seen from its head, for which it is inward; and 2u + 1, from its tail. */
typedef struct {
    uint32_t first_link, degree;
} adjacency;

typedef struct {
    uint32_t node;
    double supply;
    double changes[2]; /* in the weight of the set's inward and outward arcs, if it joined */
} neighbour;

/* A part of an arc between a member and a node that is not one. */
typedef struct {
    px_part part;
    uint32_t far_end, direction;
} crossing;

/* A node's place among the neighbours counts from 1. */
#define UNSEEN 0
#define MEMBER UINT32_MAX

struct px_separator {
    const px_digraph *digraph;
    adjacency *adjacencies;
    uint32_t *next_links, *places;
    size_t linked_count, seed_count, seed;
    px_random random;

    /* The set being grown. */
    const px_usage *usages;
    const double *supplies;
    /* Directed, arcs weigh what they would in a dicut of some amount; or else their openings. */
    bool is_directed;
    double reciprocal; /* of that amount */
    double supply, weights[2];
    uint32_t members[MOST_SIZE];
    neighbour *neighbours;
    crossing *crossings;
    size_t size, neighbour_count, crossing_count;
    px_arena arena;
};

px_separator *px_separator_new(const px_digraph *digraph, px_error *error)
{
    px_separator *s = px_allocate(sizeof *s, error);
    if (!s)
        return NULL;
    const size_t links = 2 * digraph->arc_count;
    s->digraph = digraph;
    s->adjacencies = PX_NEW(&s->arena, adjacency, digraph->node_count);
    s->places = PX_NEW(&s->arena, uint32_t, digraph->node_count);
    s->next_links = PX_NEW(&s->arena, uint32_t, links);
    s->neighbours = PX_NEW(&s->arena, neighbour, px_min(digraph->node_count, MOST_LINKS));
    s->crossings = PX_NEW(&s->arena, crossing, px_min(links, MOST_LINKS) * PX_MOST_PARTS);
    if (px_arena_check(&s->arena, error))
        return s;
    px_separator_free(s);
    return NULL;
}

void px_separator_free(px_separator *s)
{
    if (s)
        px_arena_free(&s->arena);
    free(s);
}

static uint32_t far_end_of(const px_separator *s, uint32_t link)
{
    return (link % 2 == INWARD ? s->digraph->tails : s->digraph->heads)[s->usages[link / 2].arc];
}

static void link_usage(px_separator *s, uint32_t usage)
{
    const uint32_t arc = s->usages[usage].arc;
    if (!(px_opening_of(&s->usages[usage]) > LEAST_OPENING) ||
        s->digraph->tails[arc] == s->digraph->heads[arc])
        return;
    for (uint32_t link = 2 * usage; link <= 2 * usage + 1; link++) {
        adjacency *near = &s->adjacencies[far_end_of(s, link ^ 1)];
        s->next_links[link] = near->first_link;
        near->first_link = link;
        near->degree++;
    }
}

static double weight_of(const px_separator *s, uint32_t link)
{
    const px_usage *usage = &s->usages[link / 2];
    double weight = 0;
    for (const px_part *part = usage->parts; part < usage->parts + usage->part_count; part++)
        weight += part->weight * (s->is_directed ? px_lesser(part->flow * s->reciprocal, 1) : 1);
    return weight;
}

/* Makes a node a neighbour if it is unseen. Gives NULL for a hub. */
static neighbour *meet(px_separator *s, uint32_t node, px_meter *meter)
{
    const adjacency near = s->adjacencies[node];
    if (near.degree > MOST_DEGREE)
        return NULL;
    if (s->places[node] == UNSEEN) {
        neighbour n = {node, s->supplies[node], {0}};
        for (uint32_t i = 0, link = near.first_link; i < near.degree;
             i++, link = s->next_links[link])
            n.changes[link % 2] += weight_of(s, link);
        s->neighbours[s->neighbour_count++] = n;
        s->places[node] = (uint32_t)s->neighbour_count;
        meter->spent += 20 + 5 * near.degree;
    }
    return &s->neighbours[s->places[node] - 1];
}

static void admit(px_separator *s, neighbour *chosen, px_meter *meter)
{
    const uint32_t node = chosen->node;
    s->members[s->size++] = node;
    s->supply += chosen->supply;
    s->weights[INWARD] += chosen->changes[INWARD];
    s->weights[OUTWARD] += chosen->changes[OUTWARD];
    *chosen = s->neighbours[--s->neighbour_count];
    s->places[chosen->node] = s->places[node];
    s->places[node] = MEMBER;

    const adjacency near = s->adjacencies[node];
    for (uint32_t i = 0, link = near.first_link; i < near.degree; i++, link = s->next_links[link]) {
        const px_usage *usage = &s->usages[link / 2];
        const uint32_t far_end = far_end_of(s, link);
        if (s->places[far_end] == MEMBER)
            continue;
        for (size_t part = 0; part < usage->part_count; part++)
            s->crossings[s->crossing_count++] = (crossing){usage->parts[part], far_end, link % 2};
        neighbour *n = meet(s, far_end, meter);
        if (n) {
            const double weight = weight_of(s, link);
            n->changes[INWARD] -= weight;
            n->changes[OUTWARD] -= weight;
        }
    }
    meter->spent += 40 + 10 * near.degree;
}

/* Adds up the shares in each kind of cut. Forgets the crossings that the newest member ended. */
static void measure(px_separator *s, double covered[PX_CUT_KINDS])
{
    const uint32_t newest = s->members[s->size - 1], direction = s->supply > 0 ? OUTWARD : INWARD;
    const double amount = fabs(s->supply);
    double below = 0, carried = 0, exact = 0, above = 0, against = 0;
    size_t kept = 0;
    for (size_t i = 0; i < s->crossing_count; i++) {
        const crossing c = s->crossings[i];
        const bool crosses = c.far_end != newest;
        const double weight = crosses * c.part.weight, along = (c.direction == direction) * weight;
        s->crossings[kept] = c;
        kept += crosses;
        below += (c.part.flow < amount) * along;
        carried += (c.part.flow < amount) * along * c.part.flow;
        exact += (c.part.flow == amount) * along;
        above += (c.part.flow > amount) * along;
        against += weight - along;
    }
    s->crossing_count = kept;
    covered[PX_DICUT] = carried / px_greater(amount, 1) + exact + above;
    covered[PX_COVER] = below / 2 + exact + above;
    covered[PX_OVERFLOW] = below / 2 + exact + against;
    covered[PX_SPILL] = carried / px_greater(amount, 1) + exact + against;
}

/* What the set's cut would weigh with a neighbour in it, but for a constant. */
static double weight_with(const px_separator *s, const neighbour *n)
{
    const double supply = s->supply + n->supply, for_no_cut = supply == 0;
    const size_t direction = supply > 0 ? OUTWARD : INWARD;
    return for_no_cut + (s->is_directed ? s->weights[direction] + n->changes[direction]
                                        : (n->changes[INWARD] + n->changes[OUTWARD]) / 2);
}

/* The neighbour that would leave the lightest cut, give or take some noise. */
static neighbour *choose(px_separator *s)
{
    neighbour *chosen = NULL;
    double least = INFINITY;
    for (neighbour *n = s->neighbours; n < s->neighbours + s->neighbour_count; n++) {
        const double weight = weight_with(s, n) + NOISE * px_random_unit(&s->random);
        if (weight < least) {
            least = weight;
            chosen = n;
        }
    }
    return chosen;
}

/* Grows the set, and adds the most broken new cut of each kind that it passes through. */
static void grow(px_separator *s, neighbour *next, size_t most_size, px_cuts *pool, px_meter *meter)
{
    size_t sizes[PX_CUT_KINDS] = {0}, limit = most_size;
    double least[PX_CUT_KINDS] = {0}, covered[PX_CUT_KINDS];
    for (uint64_t hash = 0; next && s->size < limit; next = choose(s)) {
        hash += px_node_key(next->node);
        admit(s, next, meter);
        measure(s, covered);
        for (size_t kind = 0; s->supply != 0 && kind < PX_CUT_KINDS; kind++) {
            const double excess = covered[kind] - (1 - LEAST_BREACH);
            if (excess < least[kind] && !px_cuts_have(pool, hash + kind)) {
                least[kind] = excess;
                sizes[kind] = s->size;
                limit = px_min(s->size + PATIENCE + 1, most_size);
            }
        }
        meter->spent += 6 * (s->crossing_count + s->neighbour_count);
    }
    for (size_t kind = 0; kind < PX_CUT_KINDS; kind++) {
        if (sizes[kind])
            px_cuts_add(pool, kind, s->members, sizes[kind]);
    }
}

static void search_from(px_separator *s, uint32_t seed, size_t most_size, px_cuts *pool,
                        px_meter *meter)
{
    s->is_directed = px_random_below(&s->random, 2);
    s->reciprocal = 1 / px_greater(fabs(s->supplies[seed]) * px_random_unit(&s->random), 1);
    s->supply = s->weights[INWARD] = s->weights[OUTWARD] = 0;
    s->size = s->neighbour_count = s->crossing_count = 0;
    grow(s, meet(s, seed, meter), most_size, pool, meter);
    for (size_t i = 0; i < s->size; i++)
        s->places[s->members[i]] = UNSEEN;
    for (size_t i = 0; i < s->neighbour_count; i++)
        s->places[s->neighbours[i].node] = UNSEEN;
}

bool px_separate(px_separator *s, const px_ascent *ascent, size_t most_size, px_cuts *pool,
                 px_meter *meter)
{
    const size_t nodes = s->digraph->node_count;
    size_t usage_count;
    s->usages = px_ascent_usages(ascent, &usage_count);
    s->supplies = pool->subproblem->supplies;
    for (; s->linked_count < usage_count; s->linked_count++, meter->spent += 15) {
        if (px_has_run_out(meter))
            return false;
        link_usage(s, (uint32_t)s->linked_count);
    }
    for (; s->seed_count < nodes && !px_cuts_are_full(pool); s->seed_count++, meter->spent += 3) {
        if (px_has_run_out(meter))
            return false;
        s->seed = (s->seed + 1) % nodes;
        if (s->supplies[s->seed] != 0)
            search_from(s, (uint32_t)s->seed, px_min(most_size, MOST_SIZE), pool, meter);
    }
    memset(s->adjacencies, 0, nodes * sizeof *s->adjacencies);
    s->linked_count = s->seed_count = 0;
    return true;
}
