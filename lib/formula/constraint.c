#include "formula/constraint.h"

#include <float.h>

/* Shared subexpressions could make the walk below exponential. The rest count as true or false. */
enum { MOST_CONNECTIVES = 1000 };

bool px_is_condition(const px_graph *graph, px_ref ref)
{
    const px_operation operation = graph->nodes[ref].operation;
    return operation == PX_CONSTANT || (operation >= PX_LESS && operation <= PX_IF);
}

static px_margin comparison_margin(px_graph *graph, const px_node *node)
{
    const px_ref a = node->operands[0], b = node->operands[1];
    const px_ref limit = node->value == 0 ? b : a;
    px_ref over = px_graph_binary(graph, PX_SUBTRACT, a, b);
    px_ref slack = px_graph_binary(graph, PX_SUBTRACT, b, a);
    if (node->operation == PX_EQUAL) {
        over = px_graph_unary(graph, PX_ABS, over);
        slack = px_graph_unary(graph, PX_NEGATE, over);
    }
    /* The cap keeps an infinite limit from making inf / inf. */
    px_ref scale = px_graph_unary(graph, PX_ABS, limit);
    scale = px_graph_binary(graph, PX_MAX, scale, px_graph_constant(graph, 1));
    scale = px_graph_binary(graph, PX_MIN, scale, px_graph_constant(graph, DBL_MAX));
    return (px_margin){.excess = px_graph_binary(graph, PX_DIVIDE, over, scale),
                       .slack = slack,
                       .scale = scale,
                       .follows_slack = !(graph->nodes[limit].depends & PX_ON_SCENARIO)};
}

static px_margin measure(px_graph *graph, px_ref condition, size_t *connectives)
{
    const px_node node = graph->nodes[condition];
    const px_ref one = px_graph_constant(graph, 1);
    if (node.operation >= PX_LESS && node.operation <= PX_EQUAL)
        return comparison_margin(graph, &node);
    if ((node.operation == PX_AND || node.operation == PX_OR) &&
        ++*connectives <= MOST_CONNECTIVES) {
        const bool both = node.operation == PX_AND;
        const px_margin a = measure(graph, node.operands[0], connectives);
        const px_margin b = measure(graph, node.operands[1], connectives);
        const px_ref excess = px_graph_binary(graph, both ? PX_MAX : PX_MIN, a.excess, b.excess);
        const px_ref slack = px_graph_binary(graph, both ? PX_MIN : PX_MAX, a.slack, b.slack);
        return (px_margin){.excess = excess, .slack = slack, .scale = one};
    }
    const px_ref fails = px_graph_unary(graph, PX_NOT, condition);
    return (px_margin){.excess = fails,
                       .slack = px_graph_unary(graph, PX_NEGATE, fails),
                       .scale = one,
                       .follows_slack = true};
}

px_margin px_margin_of(px_graph *graph, px_ref condition)
{
    size_t connectives = 0;
    px_margin margin = measure(graph, condition, &connectives);
    const px_operation operation = graph->nodes[condition].operation;
    const px_ref zero = px_graph_constant(graph, 0);
    if (operation != PX_LESS_EQUAL && operation != PX_EQUAL) {
        /* a < b fails by nothing where a = b, and "true or NaN" holds: the condition decides. */
        const px_ref least = px_graph_constant(graph, DBL_EPSILON);
        const px_ref positive = px_graph_binary(graph, PX_MAX, margin.excess, least);
        margin.excess = px_graph_apply(graph, PX_IF, (px_ref[]){condition, zero, positive});
    }
    const px_ref lack = px_graph_binary(graph, PX_MAX, margin.excess, zero);
    margin.lack =
        px_graph_binary(graph, PX_MULTIPLY, lack, px_graph_constant(graph, PX_LACK_SCALE));
    return margin;
}
