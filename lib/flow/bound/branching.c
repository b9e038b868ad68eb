#include "flow/bound/branching.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * The search goes depth first, where each node starts well from the last. Now and then it jumps to
 * the least bound, so that this rises, unless the nodes left behind have grown too many.
 */
enum { POPS_BETWEEN_JUMPS = 16, MOST_BYTES = 1 << 23 };

bool px_branching_start(px_branching *tree, const px_digraph *digraph, px_error *error)
{
    size_t choices = 0;
    for (size_t arc = 0; arc < digraph->arc_count; arc++)
        choices += digraph->fees[arc] > 0;
    tree->arcs = PX_NEW(&tree->arena, uint32_t, choices);
    tree->records = px_arena_take(&tree->arena, choices, sizeof *tree->records);
    if (!px_arena_check(&tree->arena, error))
        return false;
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (digraph->fees[arc] > 0)
            tree->arcs[tree->choice_count++] = (uint32_t)arc;
    }
    return true;
}

static uint8_t *decisions_of(const px_branching *tree, size_t node)
{
    return tree->decisions + node * tree->choice_count;
}

static void push(px_branching *tree, const uint8_t *decisions, px_branch_point node)
{
    uint8_t *kept = decisions_of(tree, tree->count);
    for (size_t choice = 0; choice < tree->choice_count; choice++)
        kept[choice] = decisions[tree->arcs[choice]];
    kept[node.choice] = node.opens ? PX_OPEN : PX_CLOSED;
    tree->nodes[tree->count++] = node;
}

bool px_branching_split(px_branching *tree, const uint8_t *decisions, double bound, size_t choice,
                        double opening, px_error *error)
{
    if (!PX_RESERVE(tree->nodes, tree->node_room, tree->count + 2) ||
        !PX_RESERVE(tree->decisions, tree->decision_room, (tree->count + 2) * tree->choice_count))
        return px_fail_memory(error);
    push(tree, decisions, (px_branch_point){bound, choice, false, opening});
    push(tree, decisions, (px_branch_point){bound, choice, true, 1 - opening});
    return true;
}

static size_t least_node(const px_branching *tree)
{
    size_t least = 0;
    for (size_t node = 1; node < tree->count; node++)
        least = tree->nodes[node].bound <= tree->nodes[least].bound ? node : least;
    return least;
}

bool px_branching_pop(px_branching *tree, double cutoff, px_branch_point *node, uint8_t *decisions,
                      px_meter *meter)
{
    while (tree->count > 0 && tree->nodes[tree->count - 1].bound >= cutoff)
        tree->count--;
    if (tree->count == 0)
        return false;
    const bool jumps = ++tree->pops % POPS_BETWEEN_JUMPS == 0 &&
                       tree->count * (tree->choice_count + sizeof *node) < MOST_BYTES;
    const size_t last = tree->count - 1, taken = jumps ? least_node(tree) : last;
    *node = tree->nodes[taken];
    for (size_t choice = 0; choice < tree->choice_count; choice++)
        decisions[tree->arcs[choice]] = decisions_of(tree, taken)[choice];
    tree->nodes[taken] = tree->nodes[last];
    memmove(decisions_of(tree, taken), decisions_of(tree, last), tree->choice_count);
    tree->count = last;
    meter->spent += 3 * tree->choice_count + (jumps ? 2 * last : 0);
    return true;
}

double px_branching_least_bound(const px_branching *tree)
{
    return tree->count ? tree->nodes[least_node(tree)].bound : INFINITY;
}

void px_branching_learn(px_branching *tree, const px_branch_point *node, double bound)
{
    if (node->choice == PX_NONE)
        return;
    /* Over a very short distance, a rise is mostly noise. */
    const double rise = (bound - node->bound) / px_greater(node->distance, 0.05);
    px_rise_tally *own = &tree->records[node->choice][node->opens];
    *own = (px_rise_tally){own->sum + rise, own->count + 1};
}

/* Until there is a record, a rise of a quarter of the fee is assumed. */
static double merit_of(const px_branching *tree, size_t choice, double fee, double opening)
{
    double merit = opening * (1 - opening);
    for (size_t opens = 0; opens < 2; opens++) {
        const px_rise_tally own = tree->records[choice][opens];
        merit *= (own.sum + fee / 4) / (own.count + 1);
    }
    return merit;
}

size_t px_branching_choose(const px_branching *tree, const double *fees, const uint8_t *decisions,
                           const double *openings)
{
    size_t chosen = PX_NONE;
    double most = 0;
    for (size_t choice = 0; choice < tree->choice_count; choice++) {
        const size_t arc = tree->arcs[choice];
        if (decisions[arc] != PX_UNDECIDED || !(openings[arc] > 0 && openings[arc] < 1 - 1e-6))
            continue;
        const double merit = merit_of(tree, choice, fees[arc], openings[arc]);
        if (chosen == PX_NONE || merit > most) {
            most = merit;
            chosen = choice;
        }
    }
    return chosen;
}

void px_branching_free(px_branching *tree)
{
    free(tree->nodes);
    free(tree->decisions);
    px_arena_free(&tree->arena);
}
