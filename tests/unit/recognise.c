/* Random programs, most of them networks in disguise, against GLPK's optimum of each as it is. */
#include "flow/glpk/recognise.h"
#include "digraphs.h"
#include "flow/network/decimal.h"
#include "flow/network/reduce.h"

#include <glpk.h>

enum { MOST_NODES = 4, MOST_FLOWS = 6, MOST_ROWS = 24, MOST_COLUMNS = 24 };

typedef struct {
    px_random *random;
    px_mip mip;
    double matrix[MOST_ROWS][MOST_COLUMNS];
    double point[MOST_COLUMNS]; /* which most rows allow */
} sketch;

static bool one_in(sketch *s, size_t count)
{
    return px_random_below(s->random, count) == 0;
}

static double draw(sketch *s, int least, int most)
{
    return least + (double)px_random_below(s->random, (size_t)(most - least) + 1);
}

static size_t add_column(sketch *s, px_mip_column column, double value)
{
    s->point[s->mip.column_count] = value;
    s->mip.columns[s->mip.column_count] = column;
    return s->mip.column_count++;
}

static size_t add_binary(sketch *s)
{
    const px_mip_column binary = {0, one_in(s, 8), 1, draw(s, -2, 20), .is_integer = true};
    return add_column(s, binary, 1);
}

static void add_flow(sketch *s, size_t nodes, double unit)
{
    const double value = draw(s, one_in(s, 5) ? -4 : 0, 6) * unit;
    const double lower = value < 0 || one_in(s, 4) ? value - draw(s, 0, 2) * unit : 0;
    const px_mip_column column = {0, one_in(s, 12) ? -INFINITY : lower,
                                  one_in(s, 2) ? INFINITY : value + draw(s, 0, 3) * unit,
                                  draw(s, -2, 6), .is_integer = unit == 1 && one_in(s, 6)};
    const size_t flow = add_column(s, column, value);
    s->matrix[px_random_below(s->random, nodes)][flow] += !one_in(s, 6);
    s->matrix[px_random_below(s->random, nodes)][flow] -= !one_in(s, 6);
    if (one_in(s, 2)) {
        s->mip.rows[s->mip.row_count] = (px_mip_row){0, -INFINITY, 0};
        s->matrix[s->mip.row_count][flow] = 1;
        s->matrix[s->mip.row_count++][add_binary(s)] = -(fabs(value) + draw(s, 1, 4) * unit);
    }
    if (one_in(s, 5)) {
        s->mip.rows[s->mip.row_count] = (px_mip_row){0, one_in(s, 2) ? value : -INFINITY, value};
        s->matrix[s->mip.row_count++][flow] = 1;
    }
}

static void limit_node(sketch *s, size_t node, double unit)
{
    double sum = one_in(s, 15) ? unit : 0;
    for (size_t column = 0; column < s->mip.column_count; column++)
        sum += s->matrix[node][column] * s->point[column];
    px_mip_row *row = &s->mip.rows[node];
    *row = (px_mip_row){0, sum, sum};
    if (one_in(s, 2))
        return;
    row->lower = one_in(s, 2) ? -INFINITY : sum - draw(s, 0, 3) * unit;
    row->upper = one_in(s, 3) ? INFINITY : sum + draw(s, 0, 3) * unit;
    if (isinf(row->lower) && one_in(s, 2)) {
        const double room = draw(s, 1, 6) * unit;
        s->matrix[node][add_binary(s)] = -room;
        row->upper -= room;
    }
}

static void scale_row(sketch *s, size_t number, double factor)
{
    px_mip_row *row = &s->mip.rows[number];
    const double lower = row->lower * factor, upper = row->upper * factor;
    *row = (px_mip_row){0, fmin(lower, upper), fmax(lower, upper)};
    for (size_t column = 0; column < s->mip.column_count; column++)
        s->matrix[number][column] *= factor;
}

static void draw_program(sketch *s, bool is_spoilt)
{
    static const double factors[] = {1, 1, -1, -1, 3, -0.3, 0.7};
    px_mip *mip = &s->mip;
    *mip = (px_mip){MOST_ROWS, MOST_COLUMNS, MOST_ROWS * MOST_COLUMNS, .name_bytes = 1};
    EXPECT(px_mip_allocate(mip, &failure), "%s", failure.message);
    const size_t nodes = (size_t)draw(s, 1, MOST_NODES), flows = (size_t)draw(s, 1, MOST_FLOWS);
    const double unit = one_in(s, 3) ? 0.25 : 1;
    mip->row_count = nodes;
    mip->column_count = mip->entry_count = 0;
    for (size_t flow = 0; flow < flows; flow++)
        add_flow(s, nodes, unit);
    if (is_spoilt)
        s->matrix[px_random_below(s->random, mip->row_count)]
                 [px_random_below(s->random, mip->column_count)] = draw(s, -4, 4) / 2;
    for (size_t node = 0; node < nodes; node++)
        limit_node(s, node, unit);
    for (size_t row = 0; row < mip->row_count; row++)
        scale_row(s, row, factors[px_random_below(s->random, PX_LENGTH(factors))]);

    mip->maximises = one_in(s, 3);
    mip->constant = draw(s, -1, 1);
    for (size_t column = 0; column < mip->column_count; column++) {
        mip->columns[column].cost *= mip->maximises ? -1 : 1;
        mip->columns[column].first = mip->entry_count;
        for (size_t row = 0; row < mip->row_count; row++) {
            if (s->matrix[row][column] != 0)
                mip->entries[mip->entry_count++] = (px_mip_entry){row, s->matrix[row][column]};
        }
        mip->columns[column].end = mip->entry_count;
    }
}

static int type_of(double lower, double upper)
{
    if (isinf(lower))
        return isinf(upper) ? GLP_FR : GLP_UP;
    return isinf(upper) ? GLP_LO : lower == upper ? GLP_FX : GLP_DB;
}

static glp_prob *convert(const px_mip *mip)
{
    glp_prob *problem = glp_create_prob();
    glp_set_obj_dir(problem, mip->maximises ? GLP_MAX : GLP_MIN);
    glp_set_obj_coef(problem, 0, mip->constant);
    for (const px_mip_row *r = mip->rows; r < mip->rows + mip->row_count; r++)
        glp_set_row_bnds(problem, glp_add_rows(problem, 1), type_of(r->lower, r->upper), r->lower,
                         r->upper);
    for (const px_mip_column *c = mip->columns; c < mip->columns + mip->column_count; c++) {
        const int column = glp_add_cols(problem, 1);
        int count = 0, rows[1 + MOST_ROWS];
        double values[1 + MOST_ROWS];
        for (size_t k = c->first; k < c->end; k++) {
            rows[++count] = (int)mip->entries[k].row + 1;
            values[count] = mip->entries[k].value;
        }
        glp_set_mat_col(problem, column, count, rows, values);
        glp_set_col_bnds(problem, column, type_of(c->lower, c->upper), c->lower, c->upper);
        glp_set_col_kind(problem, column, c->is_integer ? GLP_IV : GLP_CV);
        glp_set_obj_coef(problem, column, c->cost);
    }
    return problem;
}

/* These two give a cost to be minimised: INFINITY if infeasible, and -INFINITY if unbounded. */
static double optimum_by_glpk(const px_mip *mip)
{
    glp_term_out(GLP_OFF);
    glp_prob *problem = convert(mip);
    EXPECT(glp_simplex(problem, NULL) == 0, "GLPK has failed");
    double optimum = glp_get_status(problem) == GLP_UNBND ? -INFINITY : INFINITY;
    if (glp_get_status(problem) == GLP_OPT && glp_intopt(problem, NULL) == 0 &&
        glp_mip_status(problem) == GLP_OPT)
        optimum = (mip->maximises ? -1 : 1) * glp_mip_obj_val(problem);
    glp_free_env();
    return optimum;
}

static double optimum_of(const px_network *network)
{
    PX_AUTO(px_reduced) reduction = {0};
    if (!px_reduce_network(&reduction, network, NULL, &failure))
        return -INFINITY;
    px_routing start = px_routing_take(&reduction.digraph, &reduction.digraph.arena);
    if (!px_first_routing(&reduction, network, NULL, &start, &failure))
        return INFINITY;
    px_digraph *d = &reduction.digraph;
    const double factor = px_shift(48, reduction.places); /* enumeration needs whole costs */
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        d->costs[arc] = rint(d->costs[arc] * factor);
        d->fees[arc] = rint(d->fees[arc] * factor);
    }
    return enumerate_designs(d, &start) / factor + network->constant;
}

START_TEST(keeps_the_optimum_or_refuses)
{
    px_random random = {1};
    size_t solved = 0, infeasible = 0, refused = 0;
    for (size_t round = 0; round < 4000; round++) {
        const bool is_spoilt = round % 3 == 0;
        sketch s = {.random = &random};
        draw_program(&s, is_spoilt);
        PX_AUTO(px_mip) mip = s.mip;
        PX_AUTO(px_network) network = {0};
        const bool is_known = px_recognise_network(&mip, &network, &failure);
        if (!is_known && failure.status != PX_INFEASIBLE) {
            EXPECT(is_spoilt || strstr(failure.message, "whole"), "round %zu: %s", round,
                   failure.message);
            refused++;
            continue;
        }
        const double cost = is_known ? optimum_of(&network) : INFINITY;
        const double expected = optimum_by_glpk(&mip);
        /* A program may be infeasible and have a cycle that pays without limit. */
        EXPECT(fabs(cost - expected) < 1e-9 || (isinf(cost) && isinf(expected)),
               "round %zu: %.17g, not %.17g", round, cost, expected);
        solved += isfinite(cost) != 0;
        infeasible += cost == INFINITY;
    }
    ck_assert_msg(solved > 2000 && infeasible > 50 && refused > 200, "%zu, %zu and %zu", solved,
                  infeasible, refused);
}
END_TEST

TESTS
{
    tcase_add_test(plain, keeps_the_optimum_or_refuses);
}
