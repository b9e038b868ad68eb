#include "formula/generate.h"

#include <inttypes.h>

/* A node's value is the local vN. */
static void write_node(const px_plan *plan, px_ref ref, px_text *source)
{
    const px_node *node = &plan->task.graph->nodes[ref];
    const px_operation_info *info = &px_operations[node->operation];
    px_text_format(source, " \\\n    const real v%" PRIu32 " = ", ref);
    if (node->operation == PX_CONSTANT) {
        uint64_t bits;
        memcpy(&bits, &node->value, sizeof bits);
        px_text_format(source, "(real)as_double(0x%016" PRIx64 "UL);", bits);
    } else if (node->operation == PX_VARIABLE) {
        px_text_format(source, "VARIABLE(%" PRIu32 ");", node->operands[0]);
    } else {
        px_text_format(source, "%s%s(", info->is_ours ? "op_" : "", info->name);
        for (size_t i = 0; i < info->operands; i++)
            px_text_format(source, "%sv%" PRIu32, i > 0 ? ", " : "", node->operands[i]);
        px_text_put(source, ");");
    }
}

static void write_nodes(const px_plan *plan, uint16_t depends, px_text *source)
{
    for (px_ref ref = 0; ref < plan->task.graph->count; ref++)
        if (plan->uses[ref] > 0 && plan->task.graph->nodes[ref].depends == depends)
            write_node(plan, ref, source);
}

void px_generate_opencl(const px_plan *plan, size_t lanes, size_t tile, px_text *source)
{
    const px_formula_task *task = &plan->task;
    px_text_format(
        source,
        "#define LANES %zu\n#define TILE %zu\n#define VARIABLES %zu\n#define TABLED %zu\n"
        "#define TARGETS %zu\n#define WITNESSES %d\n",
        lanes, tile, task->variable_count, plan->tabled_count, task->target_count,
        task->reduction == PX_WITNESSES);

    px_text_put(source, "#define PER_CANDIDATE");
    write_nodes(plan, 0, source);
    write_nodes(plan, PX_ON_CANDIDATE, source);

    px_text_put(source, "\n#define PER_SCENARIO");
    for (size_t column = 0; column < plan->tabled_count; column++)
        px_text_format(source, " \\\n    const real v%" PRIu32 " = TABLED_VALUE(%zu);",
                       plan->tabled[column], column);
    write_nodes(plan, PX_ON_BOTH, source);

    px_text_put(source, "\n#define EACH_TARGET(DO)");
    for (size_t i = 0; i < task->target_count; i++)
        px_text_format(source, " \\\n    DO(%zu, v%" PRIu32 ", %d)", i, task->targets[i].node,
                       task->targets[i].greatest);
    px_text_put(source, "\n");
}
