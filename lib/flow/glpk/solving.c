/*
 * GLPK's branch and cut. Only its choice of arcs is believed: their flows and their cost are worked
 * out again exactly. Flow that leaks through a closed arc can only lower GLPK's optimum, so that is
 * a bound, and it is a proof only if a true routing costs no more.
 */
#include "flow/core/simplex.h"
#include "flow/glpk/formulation.h"
#include "flow/glpk/server.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Shares of a cost: what a proof may overlook, and what is taken off any other bound. */
static const double PROOF_TOLERANCE = 1e-11, BOUND_MARGIN = 1e-7;

/* A binary of this size is closed. With GLPK's own 1e-5, whole units would leak. */
static const double CLOSED = 1e-9;

enum { NODES_A_REPORT = 64, NODES_A_ROUNDING = 16, MOST_WARNINGS = 1000 };

typedef struct {
    int socket;
    px_digraph digraph;
    px_formulation formulation;
    px_simplex *simplex;
    px_routing best, trial;
    double *prices, *capacities, *values;

    px_glpk_report report;
    uint64_t next_report, next_rounding; /* in nodes */
    double offered;                      /* the cost of the last routing that GLPK was given */
    size_t warnings;
    px_arena arena;
} search;

static void search_free(search *s)
{
    px_simplex_free(s->simplex);
    px_formulation_free(&s->formulation);
    px_digraph_free(&s->digraph);
    px_arena_free(&s->arena);
    glp_free_env();
}

/* The tool takes this for an end without a proof. */
static void give_up(void *context)
{
    (void)context;
    _exit(EXIT_FAILURE);
}

/* GLPK can go round for ever, with a warning each time, and never call back. */
static int count_warning(void *context, const char *text)
{
    search *s = context;
    if (strstr(text, "Warning") && ++s->warnings > MOST_WARNINGS)
        give_up(s);
    return 1;
}

static void send_report(search *s)
{
    const px_link out = px_link_out(s->socket);
    px_error error;
    if (!PX_LINK(out, &s->report, 1, &error) ||
        (s->report.has_flows && !px_link_flows(out, &s->digraph, s->best.flows, &error)))
        give_up(s);
    s->report.has_flows = false;
    s->next_report = s->report.nodes + NODES_A_REPORT;
}

static bool is_closed(const search *s, size_t arc)
{
    const int column = s->formulation.switches[arc];
    return column && glp_get_col_prim(s->formulation.problem, column) <= CLOSED;
}

static void minimise(search *s, const double *capacities, const double *prices, double *flows)
{
    px_simplex_load(s->simplex, capacities, flows);
    px_simplex_price(s->simplex, prices);
    px_simplex_improve(s->simplex, SIZE_MAX);
}

/* Empties the closed arcs, as far as that can be done, and then finds the cheapest flows. */
static void reroute(search *s, size_t scenario)
{
    const px_digraph *d = &s->digraph;
    const double *capacities = s->formulation.capacities + scenario * d->arc_count;
    double *flows = s->trial.flows + scenario * d->arc_count;
    minimise(s, capacities, s->prices, flows);
    for (size_t arc = 0; arc < d->arc_count; arc++)
        s->capacities[arc] = s->prices[arc] > 0 && flows[arc] == 0 ? 0 : capacities[arc];
    minimise(s, s->capacities, d->costs, flows);
}

/* Tries the arcs that GLPK's present solution opens, wholly or in part. */
static void try_arcs(search *s)
{
    const px_digraph *d = &s->digraph;
    for (size_t arc = 0; arc < d->arc_count; arc++)
        s->prices[arc] = is_closed(s, arc);
    for (size_t scenario = 0; scenario < d->scenario_count; scenario++)
        reroute(s, scenario);
    s->trial.cost = px_routing_cost(d, s->trial.flows);
    s->report.has_flows |= px_routing_keep(d, &s->best, &s->trial);
}

static void offer_best(search *s, glp_tree *tree)
{
    if (s->best.cost == s->offered)
        return;
    px_formulation_express(&s->formulation, &s->best, s->values);
    glp_ios_heur_sol(tree, s->values);
    s->offered = s->best.cost;
}

static void raise_bound(search *s, double objective)
{
    const double unit = s->formulation.cost_unit;
    const double bound = fmin(objective * unit, s->best.cost);
    s->report.bound = fmax(s->report.bound, bound - BOUND_MARGIN * (fabs(bound) + unit));
}

/* No routing is cheaper than both the best open node and GLPK's incumbent. */
static void survey(search *s, glp_tree *tree)
{
    glp_prob *problem = s->formulation.problem;
    const int node = glp_ios_best_node(tree);
    const double incumbent =
        glp_mip_status(problem) == GLP_FEAS ? glp_mip_obj_val(problem) : INFINITY;
    if (node)
        raise_bound(s, fmin(glp_ios_node_bound(tree, node), incumbent));
}

static void attend(glp_tree *tree, void *context)
{
    search *s = context;
    const int reason = glp_ios_reason(tree);
    if (reason == GLP_ISELECT)
        s->report.nodes++;
    if (reason == GLP_IBINGO)
        try_arcs(s);
    if (reason != GLP_IHEUR)
        return;

    const bool is_at_root = glp_ios_node_level(tree, glp_ios_curr_node(tree)) == 0;
    if (is_at_root || s->report.nodes >= s->next_rounding) {
        try_arcs(s);
        s->next_rounding = s->report.nodes + NODES_A_ROUNDING;
    }
    offer_best(s, tree);
    if (is_at_root || s->report.has_flows || s->report.nodes >= s->next_report) {
        survey(s, tree);
        send_report(s);
    }
}

static bool solve_relaxation(glp_prob *problem)
{
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_ERR;
    options.meth = GLP_DUALP;
    return glp_simplex(problem, &options) == 0 && glp_get_status(problem) == GLP_OPT;
}

static bool search_tree(search *s)
{
    glp_iocp options;
    glp_init_iocp(&options);
    options.msg_lev = GLP_MSG_ERR;
    options.tol_int = CLOSED;
    options.tol_obj = PROOF_TOLERANCE;
    options.br_tech = GLP_BR_PCH;
    options.mir_cuts = GLP_ON;
    options.sr_heur = GLP_OFF; /* it would not show us what it finds */
    options.cb_func = attend;
    options.cb_info = s;
    glp_prob *problem = s->formulation.problem;
    return glp_intopt(problem, &options) == 0 && glp_mip_status(problem) == GLP_OPT;
}

static void branch_and_cut(search *s)
{
    const px_formulation *f = &s->formulation;
    if (!solve_relaxation(f->problem) || !search_tree(s))
        return;
    const double optimum = glp_mip_obj_val(f->problem);
    const double doubt = PROOF_TOLERANCE * (fabs(s->best.cost) + f->cost_unit);
    if (fabs(optimum * f->cost_unit - s->best.cost) <= doubt)
        s->report.bound = s->best.cost;
    else if (optimum * f->cost_unit < s->best.cost)
        raise_bound(s, optimum);
}

static bool prepare(search *s, px_error *error)
{
    const px_link in = px_link_in(s->socket);
    const px_digraph *d = &s->digraph;
    if (!px_link_digraph(in, &s->digraph, error))
        return false;
    s->best = px_routing_take(d, &s->arena);
    s->trial = px_routing_take(d, &s->arena);
    s->prices = PX_NEW(&s->arena, double, d->arc_count);
    s->capacities = PX_NEW(&s->arena, double, d->arc_count);
    s->values = PX_NEW(&s->arena, double, 2 + (d->scenario_count + 1) * d->arc_count);
    if (!px_arena_check(&s->arena, error) || !px_link_flows(in, d, s->best.flows, error))
        return false;
    s->best.cost = px_routing_cost(d, s->best.flows);
    px_routing_copy(d, &s->trial, &s->best);
    s->simplex = px_simplex_new(d, error);
    return s->simplex && px_formulate(&s->formulation, d, &s->best, error);
}

bool px_glpk_solve(int socket, px_error *error)
{
    PX_AUTO(search) s = {.socket = socket, .report.bound = -INFINITY, .offered = INFINITY};
    glp_term_hook(count_warning, &s);
    glp_error_hook(give_up, &s);
    if (!prepare(&s, error))
        return false;
    if (s.formulation.is_fit)
        branch_and_cut(&s);
    s.report.is_last = true;
    send_report(&s);
    return true;
}
