#include "formula/edges.h"

enum { NEEDED = 1, AS_A_NUMBER = 2 };

static bool is_logical(px_operation operation)
{
    return operation >= PX_LESS && operation <= PX_NOT;
}

static void mark_uses(const px_problem *problem, uint8_t *uses)
{
    for (size_t i = 0; i < problem->criteria.count; i++)
        uses[problem->criteria.items[i].node] = NEEDED | AS_A_NUMBER;
    for (size_t i = 0; i < problem->constraints.count; i++)
        uses[problem->constraints.items[i].margin.slack] = NEEDED | AS_A_NUMBER;
    for (size_t ref = problem->graph.count; ref-- > 0;) {
        const px_node *node = &problem->graph.nodes[ref];
        const bool joins = node->operation == PX_AND || node->operation == PX_OR;
        const int use = node->operation == PX_NOT ? uses[ref] : NEEDED | (joins ? 0 : AS_A_NUMBER);
        for (size_t i = 0; uses[ref] && i < px_operations[node->operation].operands; i++)
            uses[node->operands[i]] |= use;
    }
}

bool px_find_edges(px_problem *problem, px_error *error)
{
    const size_t count = problem->graph.count;
    PX_AUTO(px_arena) scratch = {0};
    uint8_t *uses = PX_NEW(&scratch, uint8_t, count);
    if (!px_arena_check(&scratch, error))
        return false;
    mark_uses(problem, uses);
    for (px_ref ref = 0; ref < count && problem->edge_count < PX_MOST_EDGES; ref++) {
        const px_node node = problem->graph.nodes[ref];
        if (uses[ref] & AS_A_NUMBER && node.depends & PX_ON_SCENARIO &&
            is_logical(node.operation) && node.operation != PX_NOT && node.operation != PX_EQUAL)
            problem->edges[problem->edge_count++] = px_margin_of(&problem->graph, ref).slack;
    }
    return px_graph_check(&problem->graph, error);
}
