/*
 * One more node, the outside, is the other end of all slack and of flows that are in one row. Its
 * supply balances the rest, so no surplus is left to stay where it is, and equations hold.
 */
#include "flow/glpk/recognise.h"

#include "flow/glpk/roles.h"
#include "table/number.h"

enum { OUTSIDE };

typedef struct {
    px_mip_roles roles;
    px_network *network;
    uint32_t *nodes;     /* of the rows */
    px_amount *supplies; /* of the nodes */
    px_arc *slacks;      /* which come after the arcs that have names */
    size_t slack_count;
    double *least_flows; /* of the arcs */
    px_text name;
} builder;

static void builder_free(builder *b)
{
    px_mip_roles_free(&b->roles);
    px_text_free(&b->name);
}

/* GLPK cuts long names short, so that two may be alike. */
static bool make_name(builder *b, const px_names *taken, const char *prefix, const char *stem,
                      px_error *error)
{
    b->name.length = 0;
    px_text_format(&b->name, "%s%s", prefix, stem);
    while (!b->name.failed && px_names_find(taken, px_text_span(&b->name)) != PX_NONE)
        px_text_format(&b->name, "~%zu", taken->count);
    return px_text_check(&b->name, error);
}

static bool add_node(builder *b, const char *prefix, const char *stem, uint32_t *node,
                     px_error *error)
{
    return make_name(b, &b->network->nodes, prefix, stem, error) &&
           px_network_node(b->network, px_text_span(&b->name), node, error);
}

static void add_slack(builder *b, uint32_t tail, uint32_t head, double capacity)
{
    if (capacity > 0)
        b->slacks[b->slack_count++] = (px_arc){tail, head, .capacity = capacity};
}

static bool add_row(builder *b, size_t row, px_error *error)
{
    const px_mip *mip = b->roles.mip;
    const px_mip_limits outflow = px_row_limits(&b->roles, row, b->roles.rows[row].divisor);
    if (!add_node(b, "", mip->names + mip->rows[row].name, &b->nodes[row], error))
        return false;
    /* The supply is as small as may be, so that a limit of a billion makes no large amounts. */
    const uint32_t node = b->nodes[row];
    const double supply = px_clamp(0, outflow.lower, outflow.upper);
    px_amount_add(&b->supplies[node], supply);
    add_slack(b, OUTSIDE, node, px_difference(outflow.upper, supply));
    add_slack(b, node, OUTSIDE, px_difference(supply, outflow.lower));
    return true;
}

static bool add_arc(builder *b, size_t column, const char *sign, px_arc arc, double least,
                    px_error *error)
{
    px_network *network = b->network;
    const char *name = b->roles.mip->names + b->roles.mip->columns[column].name;
    size_t number;
    network->named_heads[network->arc_count] = arc.head;
    b->least_flows[network->arc_count] = least;
    return make_name(b, &network->arc_names, sign, name, error) &&
           px_names_add(&network->arc_names, px_text_span(&b->name), &number, error) &&
           px_network_add(network, arc, error);
}

static void attach(const builder *b, px_mip_entry end, px_arc *arc)
{
    const bool leaves = end.value / b->roles.rows[end.row].divisor > 0;
    *(leaves ? &arc->tail : &arc->head) = b->nodes[end.row];
}

/* Below 0, a variable is a second arc that runs the other way and has no fee. */
static bool add_variable(builder *b, size_t column, px_arc arc, px_error *error)
{
    const px_column_role *c = &b->roles.columns[column];
    const px_arc forth = {arc.tail, arc.head, c->fee, c->cost, c->upper};
    const px_arc back = {arc.head, arc.tail, 0, 0 - c->cost, -c->lower};
    return (c->upper <= 0 || add_arc(b, column, "", forth, c->lower, error)) &&
           (c->lower >= 0 || add_arc(b, column, "-", back, -c->upper, error));
}

/* The rows allow for it already. As an arc, with supplies to match, it shows in the answer. */
static bool add_fixed(builder *b, size_t column, px_error *error)
{
    const px_mip *mip = b->roles.mip;
    const px_column_role *c = &b->roles.columns[column];
    px_arc arc = {.tail = OUTSIDE, .head = OUTSIDE};
    for (size_t k = mip->columns[column].first; k < mip->columns[column].end; k++) {
        const px_row_role *row = &b->roles.rows[mip->entries[k].row];
        if (row->is_node && fabs(mip->entries[k].value) == fabs(row->divisor))
            attach(b, mip->entries[k], &arc);
    }
    if (arc.tail == arc.head && c->cost == 0)
        return true;
    px_amount_add(&b->supplies[arc.tail], c->lower);
    px_amount_add(&b->supplies[arc.head], -c->lower);
    return add_variable(b, column, arc, error);
}

static bool add_column(builder *b, size_t column, px_error *error)
{
    const px_column_role *c = &b->roles.columns[column];
    if (c->kind == PX_FEE)
        return true;
    if (c->kind == PX_FIXED)
        return add_fixed(b, column, error);
    px_arc arc = {.tail = OUTSIDE, .head = OUTSIDE};
    for (size_t end = 0; end < c->degree; end++)
        attach(b, c->ends[end], &arc);
    if (c->kind == PX_FLOW)
        return add_variable(b, column, arc, error);
    arc.fixed = c->cost;
    arc.capacity = fabs(px_quotient(c->ends[0].value, b->roles.rows[c->ends[0].row].divisor));
    return add_arc(b, column, "", arc, 0, error);
}

static void settle_supplies(builder *b)
{
    px_network *network = b->network;
    px_amount outside = {.doubt = 0};
    for (size_t node = OUTSIDE + 1; node < network->nodes.count; node++) {
        network->supplies[node] = px_amount_value(b->supplies[node], 0, 1);
        px_amount_add(&outside, -network->supplies[node]);
    }
    network->supplies[OUTSIDE] = px_amount_value(outside, 0, 1);
}

/* A node that nothing else reaches could only hand back what the outside has given it. */
static bool lay_slacks(builder *b, px_error *error)
{
    px_network *network = b->network;
    bool *is_reached = PX_NEW(&b->roles.arena, bool, network->nodes.count);
    if (!px_arena_check(&b->roles.arena, error))
        return false;
    for (size_t arc = 0; arc < network->arc_count; arc++)
        is_reached[network->arcs[arc].head] = true;
    for (const px_arc *slack = b->slacks; slack < b->slacks + b->slack_count; slack++) {
        const bool is_idle = slack->tail != OUTSIDE && !is_reached[slack->tail] &&
                             network->supplies[slack->tail] <= 0;
        if (!is_idle && !px_network_add(network, *slack, error))
            return false;
    }
    return true;
}

/*
 * Where the outside has little to spare, its arcs must be nearly full. Saying so makes sources of
 * their heads, as they would be in a table, and the lower bound needs to see those.
 */
static void fill_sources(builder *b)
{
    const px_network *network = b->network;
    px_amount room = {.doubt = 0};
    for (const px_arc *arc = network->arcs; arc < network->arcs + network->arc_count; arc++) {
        if (arc->tail == OUTSIDE && arc->head != OUTSIDE)
            px_amount_add(&room, arc->capacity);
    }
    const double spare = px_amount_value(room, -network->supplies[OUTSIDE], 1);
    for (size_t number = 0; spare >= 0 && isfinite(spare) && number < network->arc_count;
         number++) {
        const px_arc *arc = &network->arcs[number];
        if (arc->tail == OUTSIDE && arc->head != OUTSIDE)
            b->least_flows[number] =
                fmax(b->least_flows[number], px_difference(arc->capacity, spare));
    }
}

/*
 * What an arc must carry appears at its head. Slack just leaves that out. A variable still carries
 * it, so that its flow and fee are true, but to a stop that takes it and passes on the rest.
 */
static bool enforce_least_flow(builder *b, size_t number, px_error *error)
{
    px_network *network = b->network;
    px_arc *arc = &network->arcs[number];
    const double least = b->least_flows[number];
    px_arc onward = {.head = arc->head, .capacity = INFINITY};
    px_amount_add(&b->supplies[arc->head], least);
    if (number >= network->arc_names.count) {
        px_amount_add(&b->supplies[arc->tail], -least);
        arc->capacity = px_difference(arc->capacity, least);
        return true;
    }
    const char *name = px_names_get(&network->arc_names, number).bytes;
    if (!add_node(b, "the lower bound of ", name, &onward.tail, error))
        return false;
    px_amount_add(&b->supplies[onward.tail], -least);
    arc->head = onward.tail;
    return arc->capacity == least || px_network_add(network, onward, error);
}

static bool enforce_least_flows(builder *b, px_error *error)
{
    fill_sources(b);
    for (size_t number = 0, count = b->network->arc_count; number < count; number++) {
        if (b->least_flows[number] > 0 && !enforce_least_flow(b, number, error))
            return false;
    }
    settle_supplies(b);
    return true;
}

static bool refuse_fraction(const builder *b, size_t integer, const char *kind, px_span name,
                            double amount, px_error *error)
{
    return px_fail_as_no_network(
        error,
        "variable \"%s\" must be whole, but %s \"%s\" has a limit of %s; let it be continuous",
        px_mip_column_name(&b->roles, integer).text, kind, px_excerpt_of(name).text,
        px_numeral_of(fabs(amount)).text);
}

static bool is_whole_flow(const builder *b, size_t column)
{
    const px_column_role *c = &b->roles.columns[column];
    return b->roles.mip->columns[column].is_integer && c->kind == PX_FLOW && c->degree > 0;
}

/* Where all amounts are whole, so are the flows, and asking for that changes nothing. */
static bool check_wholeness(const builder *b, px_error *error)
{
    const px_mip *mip = b->roles.mip;
    const px_network *network = b->network;
    size_t integer = 0;
    while (integer < mip->column_count && !is_whole_flow(b, integer))
        integer++;
    if (integer == mip->column_count)
        return true;
    for (size_t node = OUTSIDE + 1; node < network->nodes.count; node++) {
        if (network->supplies[node] != rint(network->supplies[node]))
            return refuse_fraction(b, integer, "row", px_names_get(&network->nodes, node),
                                   network->supplies[node], error);
    }
    for (size_t number = 0; number < network->arc_count; number++) {
        const px_arc *arc = &network->arcs[number];
        if (arc->capacity == rint(arc->capacity))
            continue;
        if (number < network->arc_names.count)
            return refuse_fraction(b, integer, "variable",
                                   px_names_get(&network->arc_names, number), arc->capacity, error);
        return refuse_fraction(b, integer, "row",
                               px_names_get(&network->nodes, px_max(arc->tail, arc->head)),
                               arc->capacity, error);
    }
    return true;
}

static bool build(builder *b, px_error *error)
{
    const px_mip *mip = b->roles.mip;
    uint32_t outside;
    if (!add_node(b, "", "(outside)", &outside, error))
        return false;
    for (size_t row = 0; row < mip->row_count; row++) {
        if (b->roles.rows[row].is_node && !add_row(b, row, error))
            return false;
    }
    for (size_t column = 0; column < mip->column_count; column++) {
        if (!add_column(b, column, error))
            return false;
    }
    settle_supplies(b);
    b->network->constant = b->roles.constant;
    return lay_slacks(b, error) && enforce_least_flows(b, error) && check_wholeness(b, error);
}

bool px_recognise_network(const px_mip *mip, px_network *network, px_error *error)
{
    PX_AUTO(builder) b = {.network = network};
    if (!px_assign_mip_roles(&b.roles, mip, error) || !px_orient_nodes(&b.roles, error))
        return false;
    px_arena *arena = &b.roles.arena;
    b.nodes = PX_NEW(arena, uint32_t, mip->row_count);
    b.supplies = PX_NEW(arena, px_amount, 1 + mip->row_count + 2 * mip->column_count);
    b.slacks = PX_NEW(arena, px_arc, 2 * mip->row_count);
    b.least_flows = PX_NEW(arena, double, 2 * (mip->row_count + mip->column_count));
    network->named_heads = px_allocate(2 * mip->column_count * sizeof(uint32_t), error);
    return network->named_heads && px_arena_check(arena, error) && build(&b, error);
}
