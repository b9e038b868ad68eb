#include "flow/core/digraph.h"

bool px_digraph_allocate(px_digraph *digraph, px_error *error)
{
    const size_t arcs = digraph->arc_count, nodes = digraph->node_count;
    if (arcs > PX_MOST_ARCS || nodes > PX_MOST_DIGRAPH_NODES)
        return px_fail(error, "a network may have at most %d arcs and %d nodes", PX_MOST_ARCS,
                       PX_MOST_DIGRAPH_NODES);
    size_t items;
    if (__builtin_mul_overflow(digraph->scenario_count, px_max(arcs, nodes), &items))
        return px_fail_memory(error);

    px_arena *arena = &digraph->arena;
    digraph->tails = PX_NEW(arena, uint32_t, arcs);
    digraph->heads = PX_NEW(arena, uint32_t, arcs);
    digraph->fees = PX_NEW(arena, double, arcs);
    digraph->costs = PX_NEW(arena, double, arcs);
    digraph->capacities = PX_NEW(arena, double, digraph->scenario_count *arcs);
    digraph->supplies = PX_NEW(arena, double, digraph->scenario_count *nodes);
    return px_arena_check(arena, error);
}

void px_digraph_free(px_digraph *digraph)
{
    px_arena_free(&digraph->arena);
}

px_incidence px_group_arcs(const px_digraph *digraph, const uint32_t *ends, px_arena *arena)
{
    uint32_t *starts = PX_NEW(arena, uint32_t, digraph->node_count + 1);
    uint32_t *arcs = PX_NEW(arena, uint32_t, digraph->arc_count);
    if (starts && arcs) {
        for (size_t arc = 0; arc < digraph->arc_count; arc++)
            starts[ends[arc]]++;
        for (size_t node = 0; node < digraph->node_count; node++)
            starts[node + 1] += starts[node];
        for (size_t arc = digraph->arc_count; arc-- > 0;)
            arcs[--starts[ends[arc]]] = (uint32_t)arc;
    }
    return (px_incidence){starts, arcs};
}
