#include "flow/glpk/formulation.h"

#include <math.h>
#include <string.h>

/*
 * GLPK calls a flow or a reduced cost of 1e-7 nothing. Past these ratios of the largest to the
 * smallest, it may cut off the optimum and still claim a proof.
 */
static const double WIDEST_AMOUNTS = 0x1p21, WIDEST_COSTS = 0x1p24;

/* GLPK takes no more rows or columns. */
enum { MOST_COLUMNS = 100000000, TIGHTENING_PASSES = 8 };

/* An arc carries no more than the start's cost can pay for. That closes prohibitive ones. */
static void limit_by_cost(const px_digraph *d, const double *flows, double cost, double *capacities)
{
    double gains = 0;
    for (size_t arc = 0; arc < d->arc_count; arc++)
        gains -= fmin(d->costs[arc], 0) * capacities[arc];
    const double budget = cost + gains + 1e-6 * (fabs(cost) + gains);
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        const double left = budget - d->fees[arc];
        const double most = left < 0 ? 0 : d->costs[arc] > 0 ? left / d->costs[arc] : INFINITY;
        capacities[arc] = fmax(flows[arc], fmin(capacities[arc], floor(most)));
    }
}

/* Nor more than can reach its tail, or leave its head. `room` is for two sums a node. */
static void limit_by_balance(const px_digraph *d, const double *supplies, double *capacities,
                             double *room)
{
    double *reaching = room, *leaving = room + d->node_count;
    for (size_t node = 0; node < d->node_count; node++) {
        reaching[node] = supplies[node];
        leaving[node] = -supplies[node];
    }
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        reaching[d->heads[arc]] += capacities[arc];
        leaving[d->tails[arc]] += capacities[arc];
    }
    for (size_t arc = 0; arc < d->arc_count; arc++)
        capacities[arc] =
            fmin(capacities[arc], fmin(reaching[d->tails[arc]], leaving[d->heads[arc]]));
}

static void tighten(px_formulation *f, const px_routing *start, double *room)
{
    const px_digraph *d = f->digraph;
    memcpy(f->capacities, d->capacities, d->scenario_count * d->arc_count * sizeof(double));
    for (size_t s = 0; s < d->scenario_count; s++) {
        double *capacities = f->capacities + s * d->arc_count;
        limit_by_cost(d, start->flows + s * d->arc_count, start->cost, capacities);
        for (size_t pass = 0; pass < TIGHTENING_PASSES; pass++)
            limit_by_balance(d, px_supplies_in(d, s), capacities, room);
    }
}

static double common_divisor(double divisor, const double *amounts, size_t count)
{
    for (size_t i = 0; i < count && divisor != 1; i++) {
        for (double rest = fabs(amounts[i]); rest > 0;) {
            const double remainder = fmod(divisor, rest);
            divisor = rest;
            rest = remainder;
        }
    }
    return divisor;
}

/* Of the sizes that are not 0. */
typedef struct {
    double least, most;
} span;

static void include(span *sizes, double value)
{
    if (value == 0)
        return;
    sizes->least = fmin(sizes->least, fabs(value));
    sizes->most = fmax(sizes->most, fabs(value));
}

static double unit_for(span sizes)
{
    return sizes.most > 0 ? ldexp(1, ilogb(sizes.least)) : 1;
}

/* The least flow that matters is no amount, but the least by which sums of them can differ. */
static void choose_units(px_formulation *f)
{
    const px_digraph *d = f->digraph;
    const size_t flow_count = d->scenario_count * d->arc_count;
    const size_t supply_count = d->scenario_count * d->node_count;
    const double grain =
        common_divisor(common_divisor(0, d->supplies, supply_count), d->capacities, flow_count);
    span amounts = {grain, 0}, costs = {INFINITY, 0};
    for (size_t i = 0; i < flow_count; i++) {
        if (f->capacities[i] == 0)
            continue;
        amounts.most = fmax(amounts.most, f->capacities[i]);
        include(&costs, d->fees[i % d->arc_count]);
        include(&costs, d->costs[i % d->arc_count] * grain);
        include(&costs, d->costs[i % d->arc_count] * f->capacities[i]);
    }
    f->flow_unit = unit_for(amounts);
    f->cost_unit = unit_for(costs);
    f->is_fit = amounts.most <= WIDEST_AMOUNTS * amounts.least &&
                costs.most <= WIDEST_COSTS * costs.least && flow_count > 0 &&
                2 * flow_count + supply_count + d->scenario_count < MOST_COLUMNS;
}

static int add_row(glp_prob *problem, int type, double bound)
{
    const int row = glp_add_rows(problem, 1);
    glp_set_row_bnds(problem, row, type, bound, bound);
    return row;
}

static int add_column(glp_prob *problem, double upper, double cost)
{
    const int column = glp_add_cols(problem, 1);
    glp_set_col_bnds(problem, column, upper > 0 ? GLP_DB : GLP_FX, 0, upper);
    glp_set_obj_coef(problem, column, cost);
    return column;
}

/* A matrix in GLPK's form, which counts from 1. */
typedef struct {
    int count, *rows, *columns;
    double *values;
} triplets;

static void put(triplets *matrix, int row, int column, double value)
{
    const int k = ++matrix->count;
    matrix->rows[k] = row;
    matrix->columns[k] = column;
    matrix->values[k] = value;
}

static int switch_of(px_formulation *f, size_t arc)
{
    if (!f->switches[arc]) {
        f->switches[arc] = add_column(f->problem, 1, f->digraph->fees[arc] / f->cost_unit);
        glp_set_col_kind(f->problem, f->switches[arc], GLP_BV);
    }
    return f->switches[arc];
}

static void add_scenario(px_formulation *f, size_t scenario, triplets *matrix)
{
    const px_digraph *d = f->digraph;
    const int first_node = glp_get_num_rows(f->problem) + 1;
    for (size_t node = 0; node < d->node_count; node++)
        add_row(f->problem, GLP_FX, px_supplies_in(d, scenario)[node] / f->flow_unit);
    const int haulage = f->haulage ? add_row(f->problem, GLP_UP, 0) : 0;
    if (haulage)
        put(matrix, haulage, f->haulage, -1);

    for (size_t arc = 0, i = scenario * d->arc_count; arc < d->arc_count; arc++, i++) {
        if (f->capacities[i] == 0)
            continue;
        const int flow = (int)i + 1;
        const double cost = d->costs[arc] * f->flow_unit / f->cost_unit;
        if (haulage)
            put(matrix, haulage, flow, cost);
        else
            glp_set_obj_coef(f->problem, flow, cost);
        if (d->tails[arc] != d->heads[arc]) {
            put(matrix, first_node + (int)d->tails[arc], flow, 1);
            put(matrix, first_node + (int)d->heads[arc], flow, -1);
        }
        if (d->fees[arc] > 0) {
            const int gate = add_row(f->problem, GLP_UP, 0);
            put(matrix, gate, flow, 1);
            put(matrix, gate, switch_of(f, arc), -f->capacities[i] / f->flow_unit);
        }
    }
}

static bool build(px_formulation *f, px_error *error)
{
    enum { MOST_ENTRIES_OF_A_FLOW = 5 };
    const px_digraph *d = f->digraph;
    const size_t room = 1 + d->scenario_count * (1 + MOST_ENTRIES_OF_A_FLOW * d->arc_count);
    PX_AUTO(px_arena) scratch = {0};
    triplets matrix = {0, PX_NEW(&scratch, int, room), PX_NEW(&scratch, int, room),
                       PX_NEW(&scratch, double, room)};
    if (!px_arena_check(&scratch, error))
        return false;

    f->problem = glp_create_prob();
    for (size_t i = 0; i < d->scenario_count * d->arc_count; i++)
        add_column(f->problem, f->capacities[i] / f->flow_unit, 0);
    if (d->scenario_count > 1) {
        f->haulage = add_column(f->problem, 0, 1);
        glp_set_col_bnds(f->problem, f->haulage, GLP_FR, 0, 0);
    }
    for (size_t s = 0; s < d->scenario_count; s++)
        add_scenario(f, s, &matrix);
    glp_load_matrix(f->problem, matrix.count, matrix.rows, matrix.columns, matrix.values);
    glp_scale_prob(f->problem, GLP_SF_GM | GLP_SF_EQ | GLP_SF_2N);
    return true;
}

bool px_formulate(px_formulation *f, const px_digraph *digraph, const px_routing *start,
                  px_error *error)
{
    f->digraph = digraph;
    f->capacities = PX_NEW(&f->arena, double, digraph->scenario_count * digraph->arc_count);
    f->switches = PX_NEW(&f->arena, int, digraph->arc_count);
    double *room = PX_NEW(&f->arena, double, 2 * digraph->node_count);
    if (!px_arena_check(&f->arena, error))
        return false;
    tighten(f, start, room);
    choose_units(f);
    return !f->is_fit || build(f, error);
}

void px_formulation_express(const px_formulation *f, const px_routing *routing, double *values)
{
    const px_digraph *d = f->digraph;
    for (size_t i = 0; i < d->scenario_count * d->arc_count; i++)
        values[i + 1] = routing->flows[i] / f->flow_unit;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (f->switches[arc])
            values[f->switches[arc]] = px_is_open(d, routing->flows, arc);
    }
    if (!f->haulage)
        return;
    double dearest = -INFINITY;
    for (size_t s = 0; s < d->scenario_count; s++)
        dearest = fmax(dearest, px_haulage(d, routing->flows + s * d->arc_count));
    values[f->haulage] = dearest / f->cost_unit;
}

void px_formulation_free(px_formulation *f)
{
    if (f->problem)
        glp_delete_prob(f->problem);
    px_arena_free(&f->arena);
}
