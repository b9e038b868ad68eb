#include "formula/proof/tape.h"

#include "formula/proof/range.h"

typedef enum { FIXED, FACTOR, VARYING } stage;

static stage stage_of(const px_node *node)
{
    return node->operation == PX_UNCERTAIN  ? FACTOR
           : node->depends & PX_ON_SCENARIO ? VARYING
                                            : FIXED;
}

static size_t mark_needed(const px_graph *graph, px_ref target, bool *needed)
{
    size_t count = 0;
    needed[target] = true;
    px_graph_flag_operands(graph, needed, target + 1);
    for (px_ref ref = 0; ref <= target; ref++)
        count += needed[ref];
    return count;
}

static px_tape_step step_for(const px_tape *tape, px_ref ref, const uint32_t *step_of)
{
    const px_node *node = &tape->graph->nodes[ref];
    const size_t operands = px_operations[node->operation].operands;
    px_tape_step step = {.operation = node->operation, .node = ref};
    if (node->operation == PX_UNCERTAIN) {
        step.first = (uint32_t)(tape->count - tape->fixed_count);
        step.end = step.first + 1;
        step.factors = px_only_factor(step.first);
    }
    if (node->operation == PX_MULTIPLY && node->operands[0] == node->operands[1])
        step.operation = PX_SQUARE;
    for (size_t i = 0; operands > 0 && i < PX_MOST_OPERANDS; i++) {
        step.operands[i] = step_of[node->operands[i < operands ? i : 0]];
        const px_tape_step *operand = &tape->steps[step.operands[i]];
        if (operand->factors == 0)
            continue;
        step.first = step.factors ? (uint32_t)px_min(step.first, operand->first) : operand->first;
        step.end = (uint32_t)px_max(step.end, operand->end);
        step.factors |= operand->factors;
    }
    return step;
}

/*
 * Turns b <= a into "not a < b" where that is at hand, so that the two are known to differ.
 * `compared` has the last comparison of each step.
 */
static void link_opposite(px_tape *tape, uint32_t *compared)
{
    px_tape_step *step = &tape->steps[tape->count];
    if (step->operation != PX_LESS && step->operation != PX_LESS_EQUAL)
        return;
    const px_operation opposite = step->operation == PX_LESS ? PX_LESS_EQUAL : PX_LESS;
    const uint32_t a = step->operands[0], b = step->operands[1],
                   earlier[] = {compared[a], compared[b]};
    for (size_t i = 0; i < PX_LENGTH(earlier); i++) {
        const px_tape_step *other = &tape->steps[earlier[i]];
        if (other->operation == opposite && other->operands[0] == b && other->operands[1] == a) {
            step->operation = PX_NOT;
            step->operands[0] = step->operands[1] = step->operands[2] = earlier[i];
            return;
        }
    }
    compared[a] = compared[b] = (uint32_t)tape->count;
}

bool px_tape_record(px_tape *tape, const px_graph *graph, px_ref target, px_arena *arena,
                    px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *needed = PX_NEW(&scratch, bool, target + 1);
    uint32_t *step_of = PX_NEW(&scratch, uint32_t, target + 1);
    uint32_t *compared = PX_NEW(&scratch, uint32_t, target + 1);
    if (!px_arena_check(&scratch, error))
        return false;
    *tape = (px_tape){.graph = graph,
                      .steps = PX_NEW(arena, px_tape_step, mark_needed(graph, target, needed))};
    if (!px_arena_check(arena, error))
        return false;

    for (stage now = FIXED; now <= VARYING; now++) {
        for (px_ref ref = 0; ref <= target; ref++) {
            if (!needed[ref] || stage_of(&graph->nodes[ref]) != now)
                continue;
            tape->steps[tape->count] = step_for(tape, ref, step_of);
            link_opposite(tape, compared);
            step_of[ref] = (uint32_t)tape->count++;
            tape->fixed_count += now == FIXED;
            tape->factor_count += now == FACTOR;
        }
    }
    tape->result = step_of[target];
    return true;
}
