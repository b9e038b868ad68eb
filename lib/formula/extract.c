#include "formula/extract.h"

#include "base/memory.h"

bool px_extract(px_graph *part, const px_graph *whole, px_target *targets, size_t count,
                px_substitute *substitute, void *context, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *needed = PX_NEW(&scratch, bool, whole->count);
    px_ref *copies = PX_NEW(&scratch, px_ref, whole->count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++)
        needed[targets[i].node] = true;
    px_graph_flag_operands(whole, needed, whole->count);

    for (px_ref ref = 0; ref < whole->count; ref++) {
        if (!needed[ref])
            continue;
        const px_node *node = &whole->nodes[ref];
        const size_t arity = px_operations[node->operation].operands;
        px_ref operands[PX_MOST_OPERANDS] = {0};
        for (size_t i = 0; i < arity; i++)
            operands[i] = copies[node->operands[i]];
        if (node->operation == PX_CONSTANT)
            copies[ref] = px_graph_constant(part, node->value);
        else if (arity == 0)
            copies[ref] = substitute(context, part, node->operation, node->operands[0]);
        else
            copies[ref] = px_graph_apply(part, node->operation, operands);
    }
    for (size_t i = 0; i < count; i++)
        targets[i].node = copies[targets[i].node];
    return px_graph_check(part, error);
}
