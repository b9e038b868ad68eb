/* The program has the rows and the columns of the MathProg model, under the same names. */
#include "flow/glpk/export.h"

#include "base/output.h"
#include "flow/glpk/amount.h"
#include "flow/glpk/spelling.h"

/* Each scenario has a row for each node, a gate for each arc with a fee, and perhaps a haulage. */
typedef struct {
    const px_network *network;
    px_labels labels;
    px_mip mip;
    px_text names;
    size_t *gates;        /* of the arcs, within a scenario's rows */
    size_t scenario_rows; /* so many to each */
    double *most_flows;   /* on any arc, in each scenario */
} exporter;

static void exporter_free(exporter *e)
{
    px_labels_free(&e->labels);
    px_mip_free(&e->mip);
    px_text_free(&e->names);
}

/* The reduction's capacities allow for it. */
static double circulation_in(const px_network *network, const px_reduced *reduction)
{
    bool can_pay = false;
    double widest = 0;
    for (size_t arc = 0; arc < network->arc_count; arc++) {
        can_pay |= network->arcs[arc].cost < 0;
        for (size_t s = 0; s < px_scenario_count(network); s++)
            widest = fmax(widest, px_capacities_in(&reduction->digraph, s)[arc]);
    }
    return can_pay ? px_shift(widest, -reduction->places) : 0;
}

static bool is_uncertain(const exporter *e)
{
    return e->network->scenarios.count > 0;
}

static void end_name(exporter *e, size_t scenario)
{
    if (scenario != PX_NONE && is_uncertain(e))
        px_text_format(&e->names, ",%s", px_label(&e->labels.scenarios, scenario));
    px_mip_add_name(&e->names, ")");
}

static size_t name_node(exporter *e, const char *stem, size_t node, size_t scenario)
{
    const size_t start = e->names.length;
    px_text_format(&e->names, "%s(%s", stem, px_label(&e->labels.nodes, node));
    end_name(e, scenario);
    return start;
}

static size_t name_arc(exporter *e, const char *stem, size_t number, size_t scenario)
{
    const size_t start = e->names.length;
    const px_arc *arc = &e->network->arcs[number];
    px_text_format(&e->names, "%s(%s,%s,%zu", stem, px_label(&e->labels.nodes, arc->tail),
                   px_label(&e->labels.nodes, arc->head), number + 1);
    end_name(e, scenario);
    return start;
}

static void add_rows(exporter *e, size_t s)
{
    const px_network *network = e->network;
    px_mip_row *rows = e->mip.rows + s * e->scenario_rows;
    for (size_t node = 0; node < network->nodes.count; node++) {
        const double demand = fmin(px_network_supplies(network, s)[node], 0);
        *rows++ = (px_mip_row){name_node(e, "balance", node, s), demand, demand};
    }
    for (size_t arc = 0; arc < network->arc_count; arc++) {
        if (network->arcs[arc].fixed > 0) {
            e->gates[arc] = (size_t)(rows - e->mip.rows) % e->scenario_rows;
            *rows++ = (px_mip_row){name_arc(e, "gate", arc, s), -INFINITY, 0};
        }
    }
    if (is_uncertain(e)) {
        *rows = (px_mip_row){e->names.length, -INFINITY, 0};
        px_text_format(&e->names, "worst(%s", px_label(&e->labels.scenarios, s));
        end_name(e, PX_NONE);
    }
}

static px_mip_column *add_column(exporter *e, size_t name, double upper)
{
    px_mip *mip = &e->mip;
    px_mip_column *column = &mip->columns[mip->column_count++];
    *column = (px_mip_column){name, 0, upper, .first = mip->entry_count, .end = mip->entry_count};
    return column;
}

/* In the latest column. */
static void put(exporter *e, size_t scenario, size_t row, double value)
{
    px_mip *mip = &e->mip;
    if (value != 0)
        mip->entries[mip->entry_count++] = (px_mip_entry){scenario * e->scenario_rows + row, value};
    mip->columns[mip->column_count - 1].end = mip->entry_count;
}

static void charge(exporter *e, size_t scenario, double cost)
{
    if (is_uncertain(e))
        put(e, scenario, e->scenario_rows - 1, cost);
    else
        e->mip.columns[e->mip.column_count - 1].cost = cost;
}

static void add_flows(exporter *e, size_t s)
{
    const px_network *network = e->network;
    for (size_t number = 0; number < network->arc_count; number++) {
        const px_arc *arc = &network->arcs[number];
        add_column(e, name_arc(e, "flow", number, s), arc->capacity);
        if (arc->tail != arc->head) {
            put(e, s, arc->tail, 1);
            put(e, s, arc->head, -1);
        }
        if (arc->fixed > 0)
            put(e, s, e->gates[number], 1);
        charge(e, s, arc->cost);
    }
    for (size_t node = 0; node < network->nodes.count; node++) {
        const double supply = px_network_supplies(network, s)[node];
        if (supply == 0 || (supply < 0 && !network->allows_shortage))
            continue;
        add_column(e, name_node(e, supply > 0 ? "supplied" : "unmet", node, s), fabs(supply));
        put(e, s, node, -1);
        charge(e, s, supply > 0 ? 0 : network->shortage_cost);
    }
}

static void add_design(exporter *e)
{
    const px_network *network = e->network;
    for (size_t number = 0; number < network->arc_count; number++) {
        const px_arc *arc = &network->arcs[number];
        if (arc->fixed == 0)
            continue;
        px_mip_column *open = add_column(e, name_arc(e, "open", number, PX_NONE), 1);
        open->is_integer = true;
        open->cost = arc->fixed;
        for (size_t s = 0; s < px_scenario_count(network); s++)
            put(e, s, e->gates[number], -fmin(arc->capacity, e->most_flows[s]));
    }
    if (is_uncertain(e)) {
        px_mip_column *haulage = add_column(e, px_mip_add_name(&e->names, "haulage"), INFINITY);
        haulage->lower = -INFINITY;
        haulage->cost = 1;
        for (size_t s = 0; s < px_scenario_count(network); s++)
            charge(e, s, -1);
    }
    /* Solvers disagree on how an objective's constant is written. */
    if (network->constant != 0 || e->mip.column_count == 0) {
        px_mip_column *one = add_column(e, px_mip_add_name(&e->names, "constant"), 1);
        one->lower = 1;
        one->cost = network->constant;
    }
}

static bool make_program(exporter *e, double circulation, px_error *error)
{
    enum { MOST_ENTRIES_OF_AN_ARC = 5, MOST_ENTRIES_OF_A_NODE = 2 };
    const px_network *network = e->network;
    const size_t nodes = network->nodes.count, arcs = network->arc_count;
    const size_t scenarios = px_scenario_count(network);
    px_mip *mip = &e->mip;
    e->scenario_rows = nodes + is_uncertain(e);
    for (size_t arc = 0; arc < arcs; arc++)
        e->scenario_rows += network->arcs[arc].fixed > 0;
    e->gates = PX_NEW(&mip->arena, size_t, arcs);
    e->most_flows = PX_NEW(&mip->arena, double, scenarios);
    mip->row_count = scenarios * e->scenario_rows;
    mip->column_count = scenarios * (arcs + nodes) + arcs + 2;
    mip->entry_count =
        scenarios * (MOST_ENTRIES_OF_AN_ARC * arcs + MOST_ENTRIES_OF_A_NODE * nodes + 1);
    if (!px_mip_allocate(mip, error))
        return false;

    mip->column_count = mip->entry_count = 0;
    for (size_t s = 0; s < scenarios; s++) {
        px_amount demand = {.doubt = 0};
        for (size_t node = 0; node < nodes; node++)
            px_amount_add(&demand, fmax(0, -px_network_supplies(network, s)[node]));
        e->most_flows[s] = px_amount_value(demand, circulation, 1);
        add_rows(e, s);
        add_flows(e, s);
    }
    add_design(e);
    mip->names = e->names.bytes;
    return px_text_check(&e->names, error);
}

static bool spell_model(px_text *text, px_model_language language, const px_network *network,
                        const px_reduced *reduction, px_error *error)
{
    PX_AUTO(exporter) e = {.network = network};
    const double circulation = circulation_in(network, reduction);
    if (!px_label_network(&e.labels, network, language, error))
        return false;
    px_text_format(text, "%c A fixed-charge network; see pessimax-glpk(7).\n",
                   px_comment_mark(language));
    px_text_add(text, px_text_span(&e.labels.legend));
    if (language != PX_MPS)
        px_text_put(text, "\n");

    if (language != PX_MATHPROG && !make_program(&e, circulation, error))
        return false;
    if (language == PX_MATHPROG)
        px_spell_mathprog(text, network, &e.labels, circulation);
    else if (language == PX_MPS)
        px_spell_mps(text, &e.mip);
    else if (!px_spell_lp(text, &e.mip, error))
        return false;
    return px_text_check(text, error);
}

bool px_export_model(const char *path, const px_network *network, const px_reduced *reduction,
                     px_error *error)
{
    if (px_names_gzip(path))
        return px_fail_usage(error, "%s: a model is written uncompressed; leave out the .gz", path);
    PX_AUTO(px_text) text = {0};
    PX_AUTO(px_output) output = {0};
    return px_output_open(&output, path, error) &&
           spell_model(&text, px_language_of(path), network, reduction, error) &&
           px_output_write(&output, px_text_span(&text), error) &&
           px_output_close(&output, error) && px_output_publish(&output, "", error);
}
