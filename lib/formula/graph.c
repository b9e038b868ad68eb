#include "formula/graph.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Beyond this, the rounding of repeated products would fall too far behind pow(). */
enum { LARGEST_MULTIPLIED_POWER = 6 };

_Static_assert(sizeof(px_node) == sizeof(double) + 4 * sizeof(uint32_t), "px_node has padding");

static px_ref intern(px_graph *graph, px_node node)
{
    size_t number;
    px_error unused;
    if (graph->failed || graph->count == PX_MOST_NODES ||
        !PX_RESERVE(graph->nodes, graph->capacity, graph->count + 1) ||
        !px_names_add(&graph->index, (px_span){(const char *)&node, sizeof node}, &number,
                      &unused)) {
        graph->failed = true;
        return 0;
    }
    if (number == graph->count)
        graph->nodes[graph->count++] = node;
    return (px_ref)number;
}

px_ref px_graph_constant(px_graph *graph, double value)
{
    return intern(graph, (px_node){.operation = PX_CONSTANT, .value = value});
}

px_ref px_graph_input(px_graph *graph, px_operation kind, size_t column)
{
    const uint16_t depends = kind == PX_VARIABLE    ? PX_ON_CANDIDATE
                             : kind == PX_UNCERTAIN ? PX_ON_SCENARIO
                                                    : PX_ON_BOTH | PX_ON_OUTPUT;
    return intern(graph,
                  (px_node){.operation = kind, .operands = {(px_ref)column}, .depends = depends});
}

bool px_graph_is_constant(const px_graph *graph, px_ref ref, double *value)
{
    if (graph->failed || graph->nodes[ref].operation != PX_CONSTANT)
        return false;
    *value = graph->nodes[ref].value;
    return true;
}

static px_ref multiply_out(px_graph *graph, px_ref base, int exponent)
{
    if (exponent < 0)
        return px_graph_binary(graph, PX_DIVIDE, px_graph_constant(graph, 1),
                               multiply_out(graph, base, -exponent));
    if (exponent == 1)
        return base;
    const px_ref half = multiply_out(graph, base, exponent / 2);
    const px_ref square = px_graph_binary(graph, PX_MULTIPLY, half, half);
    return exponent % 2 == 0 ? square : px_graph_binary(graph, PX_MULTIPLY, square, base);
}

/* Finds a cheaper way to the same value, if there is one. */
static bool simplify(px_graph *graph, const px_node *node, px_ref *simpler)
{
    const px_ref a = node->operands[0], b = node->operands[1];
    double first = NAN, second = NAN;
    px_graph_is_constant(graph, a, &first);
    px_graph_is_constant(graph, b, &second);

    if (node->operation == PX_IF && !isnan(first))
        *simpler = first != 0 ? b : node->operands[2];
    else if (node->operation == PX_MULTIPLY && first == 1)
        *simpler = b;
    else if ((node->operation == PX_MULTIPLY || node->operation == PX_DIVIDE) && second == 1)
        *simpler = a;
    else if (node->operation == PX_POW && second == 0.5)
        *simpler = px_graph_unary(graph, PX_SQRT, a);
    else if (node->operation == PX_POW && second != 0 && second == trunc(second) &&
             fabs(second) <= LARGEST_MULTIPLIED_POWER)
        *simpler = multiply_out(graph, a, (int)second);
    else
        return false;
    return true;
}

px_ref px_graph_apply(px_graph *graph, px_operation operation, const px_ref *operands)
{
    if (graph->failed)
        return 0;
    px_node node = {.operation = operation};
    double values[PX_MOST_OPERANDS] = {0};
    for (size_t i = 0; i < px_operations[operation].operands; i++) {
        node.operands[i] = operands[i];
        node.depends |= graph->nodes[operands[i]].depends;
        values[i] = graph->nodes[operands[i]].value;
    }
    /* Before folding, so that a power is the same whether its base is a param or a var. */
    px_ref simpler;
    if (simplify(graph, &node, &simpler))
        return simpler;
    if (node.depends == 0)
        return px_graph_constant(graph, px_apply(operation, values[0], values[1], values[2]));
    if ((operation == PX_ADD || operation == PX_MULTIPLY) && operands[0] > operands[1]) {
        node.operands[0] = operands[1];
        node.operands[1] = operands[0];
    }
    return intern(graph, node);
}

px_ref px_graph_unary(px_graph *graph, px_operation operation, px_ref a)
{
    return px_graph_apply(graph, operation, (px_ref[PX_MOST_OPERANDS]){a});
}

px_ref px_graph_binary(px_graph *graph, px_operation operation, px_ref a, px_ref b)
{
    return px_graph_apply(graph, operation, (px_ref[PX_MOST_OPERANDS]){a, b});
}

px_ref px_graph_swapped(px_graph *graph, px_operation comparison, px_ref a, px_ref b)
{
    const px_ref plain = px_graph_binary(graph, comparison, a, b);
    if (graph->failed || graph->nodes[plain].operation != comparison)
        return plain;
    px_node node = graph->nodes[plain];
    node.value = 1;
    return intern(graph, node);
}

void px_graph_flag_operands(const px_graph *graph, bool *flags, size_t count)
{
    for (size_t ref = count; ref-- > 0;) {
        const px_node *node = &graph->nodes[ref];
        for (size_t i = 0; flags[ref] && i < px_operations[node->operation].operands; i++)
            flags[node->operands[i]] = true;
    }
}

bool px_graph_check(const px_graph *graph, px_error *error)
{
    if (graph->failed && graph->count == PX_MOST_NODES)
        return px_fail(error, "the formulas come to more than %d operations", PX_MOST_NODES);
    return !graph->failed || px_fail_memory(error);
}

void px_graph_free(px_graph *graph)
{
    free(graph->nodes);
    px_names_free(&graph->index);
    *graph = (px_graph){0};
}
