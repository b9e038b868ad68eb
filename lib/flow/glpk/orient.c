/*
 * A row may be outflow less inflow, or the reverse. One row's choice settles that of all which are
 * joined to it. Either is right, but the other would show every arc backwards.
 */
#include "flow/glpk/roles.h"

#include "table/number.h"

/* Nodes that flows join. */
typedef struct {
    size_t count, *rows;
    bool is_closed; /* nothing can come in from the outside, or leave */
    double votes;   /* for its present direction */
} region;

/* The "a" of x[a,b] or of balance(a); empty if there is none. */
static px_span first_subscript(const char *name)
{
    name += strcspn(name, "[(");
    name += *name != '\0';
    return (px_span){name, strcspn(name, ",])")};
}

/* x[a,b] tends to leave balance[a], and what has one end and a price tends to be bought. */
static double vote_of_flow(const px_mip_roles *r, size_t row, px_mip_term term)
{
    const px_mip *mip = r->mip;
    const px_column_role *flow = &r->columns[term.column];
    const double leaves = term.value / r->rows[row].divisor;
    if (flow->degree == 1)
        return flow->fee > 0 || flow->cost > 0 ? -leaves : 0;
    const char *name = mip->names + mip->columns[term.column].name;
    const px_span node = first_subscript(mip->names + mip->rows[row].name);
    return strchr(name, ',') && px_span_equal(node, first_subscript(name)) ? leaves / 4 : 0;
}

/* "At most so much" tends to be a supply, and "at least so much" a demand. */
static double vote_of_node(const px_mip_roles *r, size_t row)
{
    const px_mip_limits limits = px_row_limits(r, row, r->rows[row].divisor);
    return (isinf(limits.lower) && limits.upper != 0) - (isinf(limits.upper) && limits.lower != 0);
}

static bool visit(px_mip_roles *r, size_t row, region *g, bool *is_seen, px_error *error)
{
    g->is_closed &= r->mip->rows[row].lower == r->mip->rows[row].upper;
    g->votes += vote_of_node(r, row);
    for (size_t k = r->sums.starts[row]; k < r->sums.starts[row + 1]; k++) {
        const px_mip_term term = r->sums.terms[k];
        const px_column_role *flow = &r->columns[term.column];
        if (flow->kind == PX_SWITCH) /* what is opened tends to be a source */
            g->votes -= copysign(1, term.value / r->rows[row].divisor);
        if (flow->kind != PX_FLOW)
            continue;
        g->votes += vote_of_flow(r, row, term);
        g->is_closed &= flow->degree == 2;
        if (flow->degree < 2)
            continue;
        const px_mip_entry other = flow->ends[flow->ends[0].row == row];
        const double divisor = -other.value * (term.value / r->rows[row].divisor);
        if (!is_seen[other.row]) {
            is_seen[other.row] = true;
            r->rows[other.row].divisor = divisor;
            g->rows[g->count++] = other.row;
        } else if (r->rows[other.row].divisor != divisor) {
            return px_fail_as_no_network(
                error, "variable \"%s\" leaves both of the rows \"%s\" and \"%s\", or enters both",
                px_mip_column_name(r, term.column).text, px_mip_row_name(r, row).text,
                px_mip_row_name(r, other.row).text);
        }
    }
    return true;
}

/* Unlike a table's nodes, equations cannot keep a surplus. */
static bool check_balance(const px_mip_roles *r, const region *g, px_error *error)
{
    px_amount net = {.doubt = 0};
    for (size_t i = 0; i < g->count; i++)
        px_amount_add(&net, px_row_limits(r, g->rows[i], r->rows[g->rows[i]].divisor).upper);
    net.doubt *= 32; /* for numbers that were written with 15 digits */
    const double surplus = px_amount_value(net, 0, 1);
    return surplus == 0 ||
           px_fail_infeasible(error,
                              "row \"%s\" and those joined to it are equations, but their supplies "
                              "and demands differ by %s",
                              px_mip_row_name(r, g->rows[0]).text,
                              px_numeral_of(fabs(surplus)).text);
}

bool px_orient_nodes(px_mip_roles *r, px_error *error)
{
    size_t *rows = PX_NEW(&r->arena, size_t, r->mip->row_count);
    bool *is_seen = PX_NEW(&r->arena, bool, r->mip->row_count);
    if (!px_arena_check(&r->arena, error))
        return false;
    for (size_t row = 0; row < r->mip->row_count; row++) {
        if (!r->rows[row].is_node || is_seen[row])
            continue;
        region g = {.count = 1, .rows = rows, .is_closed = true};
        rows[0] = row;
        is_seen[row] = true;
        for (size_t i = 0; i < g.count; i++) {
            if (!visit(r, rows[i], &g, is_seen, error))
                return false;
        }
        if (g.is_closed && !check_balance(r, &g, error))
            return false;
        for (size_t i = 0; g.votes < 0 && i < g.count; i++)
            r->rows[rows[i]].divisor *= -1;
    }
    return true;
}
