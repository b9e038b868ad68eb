/* Rounding is monotonic, so the rounded sum or product of two bounds is a bound again. */
#include "formula/magnitude.h"

#include <math.h>

/* With fewer scenarios than this, the proof would cost more than it saves. */
enum { FEWEST_SCENARIOS = 64 };

static double largest_magnitude(const px_matrix *matrix, size_t column)
{
    double largest = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double magnitude = fabs(px_row(matrix, row)[column]);
        if (!(magnitude <= largest))
            largest = isnan(magnitude) ? INFINITY : magnitude;
    }
    return largest;
}

void px_bound_table(px_plan *plan)
{
    for (size_t column = 0; column < plan->tabled_count; column++)
        plan->bounds[plan->tabled[column]] = largest_magnitude(&plan->table, column);
}

/* Infinity stands for no bound, and also for a value that may be NaN. */
static double bound_of(const px_plan *plan, const px_node *node, const px_matrix *candidates)
{
    double operands[PX_MOST_OPERANDS] = {0}, divisor;
    for (size_t i = 0; i < px_operations[node->operation].operands; i++) {
        operands[i] = plan->bounds[node->operands[i]];
        if (isinf(operands[i]))
            return INFINITY;
    }
    switch (node->operation) {
    case PX_CONSTANT: return isnan(node->value) ? INFINITY : fabs(node->value);
    case PX_VARIABLE: return largest_magnitude(candidates, node->operands[0]);
    case PX_ADD:
    case PX_SUBTRACT: return operands[0] + operands[1];
    case PX_MULTIPLY: return operands[0] * operands[1];
    case PX_DIVIDE:
        return px_graph_is_constant(plan->task.graph, node->operands[1], &divisor) && divisor != 0
                   ? operands[0] / fabs(divisor)
                   : INFINITY;
    case PX_NEGATE:
    case PX_ABS:
    case PX_MIN:
    case PX_MAX: return fmax(operands[0], operands[1]);
    default: return INFINITY;
    }
}

bool px_prove_finite(px_plan *plan, const px_matrix *candidates)
{
    const px_graph *graph = plan->task.graph;
    if (plan->table.rows < FEWEST_SCENARIOS || plan->task.reduction != PX_EXTREMES)
        return false;
    for (px_ref ref = 0; ref < graph->count; ref++)
        if (plan->uses[ref] > 0 && graph->nodes[ref].depends != PX_ON_SCENARIO)
            plan->bounds[ref] = bound_of(plan, &graph->nodes[ref], candidates);
    for (size_t i = 0; i < plan->task.target_count; i++)
        if (isinf(plan->bounds[plan->task.targets[i].node]))
            return false;
    return true;
}
