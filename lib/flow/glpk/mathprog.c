/* A network as a MathProg model, and its data. */
#include "flow/glpk/spelling.h"

#include "table/number.h"

#include <math.h>

/*
 * A piece is written if the network has all that it needs. With scenarios, "$" adds one to a
 * subscript and "@" to a domain. Without LEAVING and ENTERING, GLPK scans all arcs for each node.
 */
enum { CERTAIN = 1, UNCERTAIN = 2, SHORTAGE = 4, CONSTANT = 8 };
static const struct {
    unsigned needs;
    const char *text;
} model[] = {
    {0, "set NODES;\n"
        "set ARCS dimen 3;  # from, to, and a number that tells parallel arcs apart\n"
        "# The same arcs, by the node that they leave and by the one that they enter:\n"
        "set LEAVING{NODES} dimen 2, data ARCS(1,2,3), default {} cross {};\n"
        "set ENTERING{NODES} dimen 2, data ARCS(2,1,3), default {} cross {};\n"},
    {UNCERTAIN, "set SCENARIOS;\n"},
    {0, "\n"
        "param supply{n in NODES@} default 0;  # demand is negative\n"
        "param fixed{ARCS} >= 0;\n"
        "param cost{ARCS};\n"
        "param capacity{ARCS} >= 0 default Infinity;\n"},
    {SHORTAGE, "param shortage_cost;\n"},
    {CONSTANT, "param constant;\n"},
    {0, "param circulation default 0;  # the most that cycles of negative cost add to a flow\n"},
    {CERTAIN, "param most_flow := circulation + sum{n in NODES} max(0, -supply[n]);\n"},
    {UNCERTAIN, "param most_flow{s in SCENARIOS} := circulation + sum{n in NODES} max(0, "
                "-supply[n,s]);\n"},
    {0, "\n"
        "var flow{(i,j,k) in ARCS@} >= 0, <= capacity[i,j,k];\n"
        "var open{(i,j,k) in ARCS: fixed[i,j,k] > 0} binary;\n"
        "var supplied{n in NODES@: supply[n$] > 0} >= 0, <= supply[n$];\n"},
    {SHORTAGE, "var unmet{n in NODES@: supply[n$] < 0} >= 0, <= -supply[n$];\n"},
    {UNCERTAIN, "var haulage;  # of the dearest scenario\n"},
    {0, "\n"
        "minimize total:\n"
        "    sum{(i,j,k) in ARCS: fixed[i,j,k] > 0} fixed[i,j,k] * open[i,j,k]"},
    {CONSTANT, " + constant"},
    {UNCERTAIN, " + haulage;\n"
                "\n"
                "s.t. worst{s in SCENARIOS}: haulage >=\n"
                "    "},
    {CERTAIN, "\n    + "},
    {0, "sum{(i,j,k) in ARCS} cost[i,j,k] * flow[i,j,k$]"},
    {SHORTAGE, "\n    + sum{n in NODES: supply[n$] < 0} shortage_cost * unmet[n$]"},
    {0, ";\n"
        "\n"
        "s.t. balance{n in NODES@}:\n"
        "    sum{(j,k) in LEAVING[n]} flow[n,j,k$] - sum{(i,k) in ENTERING[n]} flow[i,n,k$]\n"
        "    = if supply[n$] > 0 then supplied[n$] else supply[n$]"},
    {SHORTAGE, "\n      + (if supply[n$] < 0 then unmet[n$])"},
    {0, ";\n"
        "\n"
        "s.t. gate{(i,j,k) in ARCS@: fixed[i,j,k] > 0}:\n"
        "    flow[i,j,k$] <= min(capacity[i,j,k], most_flow"},
    {UNCERTAIN, "[s]"},
    {0, ") * open[i,j,k];\n"},
};

static void spell_model(px_text *text, const px_network *network)
{
    const bool is_certain = network->scenarios.count == 0;
    const unsigned has = (is_certain ? CERTAIN : UNCERTAIN) |
                         (network->allows_shortage ? SHORTAGE : 0) |
                         (network->constant != 0 ? CONSTANT : 0);
    for (size_t i = 0; i < PX_LENGTH(model); i++) {
        if (model[i].needs & ~has)
            continue;
        for (const char *c = model[i].text; *c; c++) {
            if (*c != '$' && *c != '@')
                px_text_add(text, (px_span){c, 1});
            else if (!is_certain)
                px_text_put(text, *c == '$' ? ",s" : ", s in SCENARIOS");
        }
    }
}

static void spell_set(px_text *text, const char *name, const px_names *members)
{
    px_text_format(text, "\nset %s :=", name);
    for (size_t i = 0; i < members->count; i++)
        px_text_format(text, "\n    %s", px_label(members, i));
    px_text_put(text, ";\n");
}

static void spell_supplies(px_text *text, const px_network *network, const px_labels *labels)
{
    px_text_put(text, "\nparam supply :=");
    for (size_t s = 0; s < px_scenario_count(network); s++) {
        const double *supplies = px_network_supplies(network, s);
        for (size_t node = 0; node < network->nodes.count; node++) {
            if (supplies[node] == 0)
                continue;
            px_text_format(text, "\n    %s", px_label(&labels->nodes, node));
            if (network->scenarios.count > 0)
                px_text_format(text, " %s", px_label(&labels->scenarios, s));
            px_text_format(text, " %s", px_numeral_of(supplies[node]).text);
        }
    }
    px_text_put(text, ";\n");
}

static void spell_arcs(px_text *text, const px_network *network, const px_labels *labels)
{
    px_text_put(text, "\nparam: ARCS: fixed cost capacity :=");
    for (size_t number = 0; number < network->arc_count; number++) {
        const px_arc *arc = &network->arcs[number];
        px_text_format(text, "\n    %s %s %zu  %s %s %s", px_label(&labels->nodes, arc->tail),
                       px_label(&labels->nodes, arc->head), number + 1,
                       px_numeral_of(arc->fixed).text, px_numeral_of(arc->cost).text,
                       isinf(arc->capacity) ? "." : px_numeral_of(arc->capacity).text);
    }
    px_text_put(text, ";\n");
}

static void spell_number(px_text *text, const char *name, double value)
{
    px_text_format(text, "\nparam %s := %s;\n", name, px_numeral_of(value).text);
}

void px_spell_mathprog(px_text *text, const px_network *network, const px_labels *labels,
                       double circulation)
{
    spell_model(text, network);
    px_text_put(text, "\ndata;\n");
    spell_set(text, "NODES", &labels->nodes);
    if (network->scenarios.count > 0)
        spell_set(text, "SCENARIOS", &labels->scenarios);
    spell_supplies(text, network, labels);
    spell_arcs(text, network, labels);
    if (network->allows_shortage)
        spell_number(text, "shortage_cost", network->shortage_cost);
    if (network->constant != 0)
        spell_number(text, "constant", network->constant);
    if (circulation > 0)
        spell_number(text, "circulation", circulation);
    px_text_put(text, "\nend;\n");
}
