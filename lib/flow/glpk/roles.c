/* Each step keeps the program's flows, and the least cost at which they can be had. */
#include "flow/glpk/roles.h"

#include "table/number.h"

px_excerpt px_mip_row_name(const px_mip_roles *r, size_t row)
{
    return px_excerpt_of(px_span_of(r->mip->names + r->mip->rows[row].name));
}

px_excerpt px_mip_column_name(const px_mip_roles *r, size_t column)
{
    return px_excerpt_of(px_span_of(r->mip->names + r->mip->columns[column].name));
}

px_mip_limits px_row_limits(const px_mip_roles *r, size_t row, double divisor)
{
    const double lower = px_amount_value(r->rows[row].moved, r->mip->rows[row].lower, divisor);
    const double upper = px_amount_value(r->rows[row].moved, r->mip->rows[row].upper, divisor);
    return divisor > 0 ? (px_mip_limits){lower, upper} : (px_mip_limits){upper, lower};
}

static bool is_equation(const px_mip_roles *r, size_t row)
{
    return r->mip->rows[row].lower == r->mip->rows[row].upper;
}

static bool is_binary(const px_mip_roles *r, size_t column)
{
    const px_column_role *c = &r->columns[column];
    return r->mip->columns[column].is_integer && c->lower == 0 && c->upper == 1;
}

/* Counts a column's entries in the rows that are still nodes, and keeps the first few. */
enum { KEPT_ENTRIES = 3 };
static size_t find_entries(const px_mip_roles *r, size_t column, px_mip_entry kept[KEPT_ENTRIES])
{
    size_t count = 0;
    for (size_t k = r->mip->columns[column].first; k < r->mip->columns[column].end; k++) {
        if (r->rows[r->mip->entries[k].row].is_node && count++ < KEPT_ENTRIES)
            kept[count - 1] = r->mip->entries[k];
    }
    return count;
}

/* The first of a row's flows, or NULL. Until the switches are known, all live columns are flows. */
static const px_mip_term *first_flow(const px_mip_roles *r, size_t row)
{
    for (size_t k = r->sums.starts[row]; k < r->sums.starts[row + 1]; k++) {
        if (r->columns[r->sums.terms[k].column].kind == PX_FLOW)
            return &r->sums.terms[k];
    }
    return NULL;
}

static bool narrow(px_mip_roles *r, size_t column, px_mip_limits limits, px_error *error)
{
    px_column_role *c = &r->columns[column];
    const bool is_integer = r->mip->columns[column].is_integer;
    c->lower = fmax(c->lower, is_integer ? ceil(limits.lower) : limits.lower);
    c->upper = fmin(c->upper, is_integer ? floor(limits.upper) : limits.upper);
    return c->lower <= c->upper ||
           px_fail_infeasible(error, "variable \"%s\" cannot be at least %s and at most %s",
                              px_mip_column_name(r, column).text, px_numeral_of(c->lower).text,
                              px_numeral_of(c->upper).text);
}

/* Turns a row of one live column into bounds. */
static bool fold(px_mip_roles *r, size_t row, px_error *error)
{
    const px_mip_term *term = first_flow(r, row);
    r->rows[row].is_node = false;
    return narrow(r, term->column, px_row_limits(r, row, term->value), error) ||
           px_fail_within(error, "row \"%s\": ", px_mip_row_name(r, row).text);
}

/* "Minimise z, where z is the sum of the costs": the sum replaces z, if z's bounds are idle. */
static void expand_objective(px_mip_roles *r)
{
    size_t z = PX_NONE, priced = 0;
    for (size_t column = 0; column < r->mip->column_count; column++) {
        if (r->columns[column].cost != 0) {
            z = column;
            priced++;
        }
    }
    px_mip_entry entries[KEPT_ENTRIES];
    if (priced != 1 || r->mip->columns[z].is_integer || find_entries(r, z, entries) != 1 ||
        !is_equation(r, entries[0].row))
        return;

    const size_t row = entries[0].row;
    const px_mip_term *const first = r->sums.terms + r->sums.starts[row];
    const px_mip_term *const end = r->sums.terms + r->sums.starts[row + 1];
    const double base = r->mip->rows[row].lower / entries[0].value, price = r->columns[z].cost;
    px_mip_limits range = {base, base};
    bool is_like_a_node = true;
    for (const px_mip_term *term = first; term < end; term++) {
        const px_mip_column *other = &r->mip->columns[term->column];
        const double slope = -term->value / entries[0].value;
        is_like_a_node &= fabs(slope) == 1 && !other->is_integer;
        if (term->column == z)
            continue;
        range.lower += slope * (slope > 0 ? other->lower : other->upper);
        range.upper += slope * (slope > 0 ? other->upper : other->lower);
    }
    if (is_like_a_node || range.lower < r->columns[z].lower || range.upper > r->columns[z].upper)
        return;
    for (const px_mip_term *term = first; term < end; term++)
        r->columns[term->column].cost = -price * term->value / entries[0].value;
    r->columns[z] = (px_column_role){.lower = 0, .upper = 0};
    r->constant += price * base;
    r->rows[row].is_node = false;
}

/* Rows that have come down to one live column. Each does so only once. */
typedef struct {
    size_t count, *rows;
} agenda;

static void fix(px_mip_roles *r, size_t column, agenda *lone)
{
    r->columns[column].kind = PX_FIXED;
    for (size_t k = r->mip->columns[column].first; k < r->mip->columns[column].end; k++) {
        const px_mip_entry *entry = &r->mip->entries[k];
        px_row_role *row = &r->rows[entry->row];
        px_amount_add(&row->moved, -entry->value * r->columns[column].lower);
        if (--row->live == 1 && lone)
            lone->rows[lone->count++] = entry->row;
    }
}

/* Moves fixed columns to the right-hand sides, and finds which integers are binaries. */
static bool settle_bounds(px_mip_roles *r, agenda *lone, px_error *error)
{
    for (size_t row = 0; row < r->mip->row_count; row++) {
        if (r->rows[row].live == 1)
            lone->rows[lone->count++] = row;
    }
    for (size_t column = 0; column < r->mip->column_count; column++) {
        const px_column_role *c = &r->columns[column];
        if (!narrow(r, column, (px_mip_limits){c->lower, c->upper}, error))
            return false;
        if (c->lower == c->upper)
            fix(r, column, lone);
    }
    while (lone->count > 0) {
        const size_t row = lone->rows[--lone->count];
        if (!r->rows[row].is_node || r->rows[row].live != 1)
            continue;
        const size_t column = first_flow(r, row)->column;
        if (!r->mip->columns[column].is_integer || (is_equation(r, row) && !is_binary(r, column)))
            continue;
        if (!fold(r, row, error))
            return false;
        if (r->columns[column].lower == r->columns[column].upper)
            fix(r, column, lone);
    }
    return true;
}

/* Whether the row can only gain by a column's rise. */
static bool loosens(const px_mip_roles *r, px_mip_entry entry)
{
    const px_mip_row *row = &r->mip->rows[entry.row];
    return isinf(entry.value < 0 ? row->lower : row->upper);
}

static void find_switches(px_mip_roles *r)
{
    for (size_t column = 0; column < r->mip->column_count; column++) {
        px_column_role *c = &r->columns[column];
        px_mip_entry entries[KEPT_ENTRIES];
        if (!is_binary(r, column) || find_entries(r, column, entries) != 1 ||
            !loosens(r, entries[0]))
            continue;
        if (c->cost < 0) { /* it pays to open it, used or not */
            c->lower = 1;
            fix(r, column, NULL);
        } else {
            c->kind = PX_SWITCH;
            c->ends[c->degree++] = entries[0];
            r->rows[entries[0].row].switches++;
        }
    }
}

/* A row "flow <= most * binary" gives the flow a fee and a capacity. */
static bool charge_fee(px_mip_roles *r, px_column_role *binary, px_error *error)
{
    const size_t row = binary->ends[0].row;
    if (r->rows[row].live != 2 || r->rows[row].switches != 1)
        return true;
    const px_mip_term *flow = first_flow(r, row);
    const px_mip_limits limits = px_row_limits(r, row, flow->value);
    if (limits.upper != 0)
        return true;
    binary->kind = PX_FEE;
    r->rows[row].is_node = false;
    r->columns[flow->column].fee += binary->cost;
    const px_mip_limits open = {-INFINITY, px_quotient(-binary->ends[0].value, flow->value)};
    return narrow(r, flow->column, open, error) ||
           px_fail_within(error, "row \"%s\": ", px_mip_row_name(r, row).text);
}

static bool refuse_binary(const px_mip_roles *r, size_t column, px_error *error)
{
    px_mip_entry entries[KEPT_ENTRIES];
    if (find_entries(r, column, entries) > 1)
        return px_fail_as_no_network(
            error, "binary \"%s\" is in rows \"%s\" and \"%s\", but may open only one",
            px_mip_column_name(r, column).text, px_mip_row_name(r, entries[0].row).text,
            px_mip_row_name(r, entries[1].row).text);
    return px_fail_as_no_network(error, "row \"%s\" is not of the form flow <= most * \"%s\"",
                                 px_mip_row_name(r, entries[0].row).text,
                                 px_mip_column_name(r, column).text);
}

/* A row of one column stays a node, for the sake of its name, if the flow has an end to spare. */
static bool find_ends(px_mip_roles *r, size_t column, px_error *error)
{
    enum { SHARED, LONE_EQUATION, LONE_INEQUALITY, RANKS };
    px_column_role *c = &r->columns[column];
    for (int rank = 0; rank < RANKS; rank++) {
        for (size_t k = r->mip->columns[column].first; k < r->mip->columns[column].end; k++) {
            const size_t row = r->mip->entries[k].row;
            const int lone = is_equation(r, row) ? LONE_EQUATION : LONE_INEQUALITY;
            if (!r->rows[row].is_node || rank != (r->rows[row].live > 1 ? SHARED : lone))
                continue;
            if (c->degree < 2)
                c->ends[c->degree++] = r->mip->entries[k];
            else if (rank == SHARED && is_binary(r, column))
                return refuse_binary(r, column, error);
            else if (rank == SHARED)
                return px_fail_as_no_network(
                    error,
                    "variable \"%s\" is in rows \"%s\", \"%s\" and \"%s\", but an arc has two ends",
                    px_mip_column_name(r, column).text, px_mip_row_name(r, c->ends[1].row).text,
                    px_mip_row_name(r, c->ends[0].row).text, px_mip_row_name(r, row).text);
            else if (!fold(r, row, error))
                return false;
        }
    }
    return true;
}

/* A row that has only fixed columns. An equation stays a node, to show where they lead. */
static bool check_constant_row(px_mip_roles *r, size_t row, px_error *error)
{
    const px_mip_limits limits = px_row_limits(r, row, 1);
    r->rows[row].is_node = is_equation(r, row);
    return (limits.lower <= 0 && limits.upper >= 0) ||
           px_fail_infeasible(error, "row \"%s\" cannot hold, as no variable in it can change",
                              px_mip_row_name(r, row).text);
}

/* All of a node's flows have coefficients of one size. */
static bool measure_node(px_mip_roles *r, size_t row, px_error *error)
{
    const px_mip_term *first = first_flow(r, row);
    r->rows[row].divisor = first ? fabs(first->value) : 1;
    if (r->rows[row].live == 0)
        return check_constant_row(r, row, error);
    for (size_t k = r->sums.starts[row]; k < r->sums.starts[row + 1]; k++) {
        const px_mip_term *term = &r->sums.terms[k];
        if (r->columns[term->column].kind != PX_FLOW || fabs(term->value) == r->rows[row].divisor)
            continue;
        if (is_binary(r, term->column) != is_binary(r, first->column))
            return refuse_binary(r, (is_binary(r, term->column) ? term : first)->column, error);
        return px_fail_as_no_network(
            error,
            "row \"%s\" weighs \"%s\" by %s and \"%s\" by %s, but a node counts all flows alike",
            px_mip_row_name(r, row).text, px_mip_column_name(r, first->column).text,
            px_numeral_of(first->value).text, px_mip_column_name(r, term->column).text,
            px_numeral_of(term->value).text);
    }
    return true;
}

static bool start(px_mip_roles *r, const px_mip *mip, px_error *error)
{
    const double sense = mip->maximises ? -1 : 1;
    r->mip = mip;
    r->constant = sense * mip->constant + 0;
    r->sums = px_mip_by_rows(mip, &r->arena);
    r->rows = PX_NEW(&r->arena, px_row_role, mip->row_count);
    r->columns = PX_NEW(&r->arena, px_column_role, mip->column_count);
    if (!px_arena_check(&r->arena, error))
        return false;
    for (size_t row = 0; row < mip->row_count; row++) {
        r->rows[row].is_node = isfinite(mip->rows[row].lower) || isfinite(mip->rows[row].upper);
        r->rows[row].live = r->sums.starts[row + 1] - r->sums.starts[row];
        if (mip->rows[row].lower > mip->rows[row].upper)
            return px_fail_infeasible(error, "row \"%s\" has a lower bound above its upper one",
                                      px_mip_row_name(r, row).text);
    }
    for (size_t column = 0; column < mip->column_count; column++) {
        const px_mip_column *c = &mip->columns[column];
        r->columns[column] =
            (px_column_role){PX_FLOW, c->lower, c->upper, .cost = sense * c->cost + 0};
    }
    return mip->column_count > 0 || px_fail(error, "the model has no variables");
}

bool px_assign_mip_roles(px_mip_roles *r, const px_mip *mip, px_error *error)
{
    agenda lone = {0, PX_NEW(&r->arena, size_t, mip->row_count)};
    if (!start(r, mip, error))
        return false;
    expand_objective(r);
    if (!settle_bounds(r, &lone, error))
        return false;
    find_switches(r);
    for (size_t column = 0; column < mip->column_count; column++) {
        if (r->columns[column].kind == PX_SWITCH && !charge_fee(r, &r->columns[column], error))
            return false;
    }
    for (size_t row = 0; row < mip->row_count; row++) {
        if (r->rows[row].is_node && !measure_node(r, row, error))
            return false;
    }
    for (size_t column = 0; column < mip->column_count; column++) {
        if (r->columns[column].kind == PX_FLOW && !find_ends(r, column, error))
            return false;
    }
    return true;
}

void px_mip_roles_free(px_mip_roles *r)
{
    px_arena_free(&r->arena);
}
