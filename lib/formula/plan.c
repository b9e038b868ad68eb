#include "formula/plan.h"

/* What one unit of px_operation_info's cost takes on one core, for each value. */
static const double SECONDS_PER_COST = 1e-10;

/* With fewer operations than this in its loop, the interpreter hardly needs to store anything. */
enum { LONG_LOOP = 24 };

static void use(px_plan *plan, px_ref ref, bool in_loop)
{
    const uint16_t depends = plan->task.graph->nodes[ref].depends;
    plan->uses[ref]++;
    plan->hoisted[ref] |= in_loop && (depends == PX_ON_CANDIDATE || depends == PX_ON_SCENARIO);
}

bool px_plan_make(px_plan *plan, const px_formula_task *task, px_error *error)
{
    const px_graph *graph = task->graph;
    plan->task = *task;
    plan->uses = PX_NEW(&plan->arena, uint32_t, graph->count);
    plan->hoisted = PX_NEW(&plan->arena, bool, graph->count);
    plan->tabled = PX_NEW(&plan->arena, px_ref, graph->count);
    plan->bounds = PX_NEW(&plan->arena, double, graph->count);
    if (!px_arena_check(&plan->arena, error))
        return false;

    double once = (double)task->variable_count, per_scenario = (double)task->target_count;
    size_t loop_length = 0;
    bool rounds_alike = true; /* on every device; the table is always computed natively */
    for (size_t i = 0; i < task->target_count; i++)
        use(plan, task->targets[i].node, true);
    for (size_t ref = graph->count; ref-- > 0;) {
        const px_node *node = &graph->nodes[ref];
        const px_operation_info *info = &px_operations[node->operation];
        if (plan->uses[ref] == 0)
            continue;
        for (size_t i = 0; i < info->operands; i++)
            use(plan, node->operands[i], node->depends == PX_ON_BOTH);
        once += node->depends == PX_ON_CANDIDATE ? info->cost : 0;
        per_scenario += node->depends == PX_ON_BOTH ? info->cost : 0;
        loop_length += node->depends == PX_ON_BOTH;
        rounds_alike &= node->operation <= PX_SQRT || node->depends == PX_ON_SCENARIO;
    }
    plan->gains_from_compiling =
        rounds_alike && loop_length >= LONG_LOOP && task->scenarios->rows >= LONG_LOOP;
    for (px_ref ref = 0; ref < graph->count; ref++)
        if (plan->hoisted[ref] && graph->nodes[ref].depends == PX_ON_SCENARIO)
            plan->tabled[plan->tabled_count++] = ref;
    plan->candidate_seconds =
        SECONDS_PER_COST * (once + per_scenario * (double)task->scenarios->rows);
    return px_matrix_resize(&plan->table, task->scenarios->rows, plan->tabled_count, error);
}

size_t px_plan_result_width(const px_plan *plan)
{
    return plan->task.target_count * (plan->task.reduction == PX_WITNESSES ? 2 : 1);
}

size_t px_plan_results_per_candidate(const px_plan *plan)
{
    return px_plan_result_width(plan) *
           (plan->task.reduction == PX_OUTCOMES ? plan->table.rows : 1);
}

void px_plan_free(px_plan *plan)
{
    px_matrix_free(&plan->table);
    px_arena_free(&plan->arena);
}
