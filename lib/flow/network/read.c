#include "flow/network/read.h"

#include "flow/network/cells.h"
#include "table/number.h"

#include <inttypes.h>

typedef struct {
    px_network *network;
    size_t from, to, fixed, cost, capacity, scenario, period; /* columns, or PX_NONE */
    px_supply_columns amounts;
    px_names supplied; /* the nodes that have had their row */
    px_text name;
    bool is_over_time; /* some node is named DEPOT@PERIOD */
} reading;

static void reading_free(reading *r)
{
    px_names_free(&r->supplied);
    px_text_free(&r->name);
}

static bool find_column(const px_header *header, const char *name, size_t *column, px_error *error)
{
    return px_header_find(header, px_span_of(name), column, error);
}

/* Adds to the complaint about one column what all should be called. Is false. */
static bool explain_columns(const char *layout, px_error *error)
{
    const px_error complaint = *error;
    return px_fail(error, "%s; %s", complaint.message, layout);
}

/* NAN if the name has none. */
static double period_in(px_span name)
{
    return px_take_period(&name);
}

/*
 * A depot beside a period is the node DEPOT@PERIOD, unless that is none and the name itself is
 * one, or has a period. The name lasts until the next call.
 */
static bool read_name(reading *r, px_record row, size_t column, px_span *name, px_error *error)
{
    const px_names *nodes = &r->network->nodes;
    double period;
    px_error unused;
    if (!px_cell_name(row, column, name, error))
        return false;
    if (r->period == PX_NONE || !r->is_over_time)
        return true;
    const bool is_node = px_names_find(nodes, *name) != PX_NONE;
    if (!px_cell_periods(row, r->period, &period, is_node ? &unused : error))
        return is_node;
    r->name.length = 0;
    px_text_add(&r->name, *name);
    px_text_format(&r->name, "@%" PRId64, (int64_t)period);
    if (!px_text_check(&r->name, error))
        return false;
    const double own = period_in(*name);
    if ((!is_node && isnan(own)) || px_names_find(nodes, px_text_span(&r->name)) != PX_NONE) {
        *name = px_text_span(&r->name);
        return true;
    }
    return isnan(own) || own == period ||
           px_fail_at(row, r->period, error,
                      "\"%s\" is not in period %" PRId64 "; give only the depot, or no period",
                      px_excerpt_of(*name).text, (int64_t)period);
}

static bool read_node(reading *r, px_record row, size_t column, uint32_t *node, px_error *error)
{
    px_span name;
    return read_name(r, row, column, &name, error) &&
           px_network_node(r->network, name, node, error);
}

static bool read_node_row(reading *r, px_record row, px_error *error)
{
    const size_t known = r->supplied.count;
    uint32_t node;
    size_t number;
    if (!read_node(r, row, r->from, &node, error) ||
        !px_cell_supply(row, r->amounts, &r->network->supplies[node], error) ||
        !px_names_add(&r->supplied, px_names_get(&r->network->nodes, node), &number, error))
        return false;
    return number == known ||
           px_fail_at(row, r->from, error, "\"%s\" has a supply already; give each node one row",
                      px_node_excerpt(r->network, node).text);
}

static bool check_price(px_record row, size_t column, double price, px_error *error)
{
    if (isnan(price))
        return px_fail_at(row, column, error, "the cost is missing; write 0 for none");
    return fabs(price) <= PX_DEAREST ||
           px_fail_at(row, column, error,
                      "%s is too large for costs to be added up; the limit is %g",
                      px_numeral_of(price).text, PX_DEAREST);
}

static bool read_arc_row(reading *r, px_record row, px_arc arc, px_error *error)
{
    double supply;
    if (!px_cell_number(row, r->amounts.supply, &supply, error))
        return false;
    if (!isnan(supply) && supply != 0)
        return px_fail_at(row, r->amounts.supply, error,
                          "an arc has no supply; give a node's on a row with only from and supply");
    if (!read_node(r, row, r->from, &arc.tail, error) ||
        !read_node(r, row, r->to, &arc.head, error) ||
        !check_price(row, r->fixed, arc.fixed, error) ||
        !check_price(row, r->cost, arc.cost, error))
        return false;
    if (arc.fixed < 0)
        return px_fail_at(row, r->fixed, error, "a fixed cost cannot be negative");
    if (arc.capacity < 0)
        return px_fail_at(row, r->capacity, error,
                          "a capacity cannot be negative; leave it empty for no limit");
    arc.capacity = isnan(arc.capacity) ? INFINITY : arc.capacity;
    return px_network_add(r->network, arc, error);
}

/* On a row with costs, NA is a node's name. */
static bool read_row(reading *r, px_record row, bool *is_arc, px_error *error)
{
    px_arc arc;
    double unused;
    if (!px_cell_number(row, r->fixed, &arc.fixed, error) ||
        !px_cell_number(row, r->cost, &arc.cost, error) ||
        !px_cell_number(row, r->capacity, &arc.capacity, error))
        return false;
    *is_arc = !isnan(arc.fixed) || !isnan(arc.cost) || !isnan(arc.capacity) ||
              r->amounts.supply == PX_NONE ||
              px_parse_number(px_cell_text(row, r->to), &unused) != PX_MISSING;
    if (*is_arc && px_cell_text(row, r->to).length == 0)
        return px_fail_at(row, r->to, error,
                          "the name is missing; an arc needs both ends, and a node's row has only "
                          "from and supply");
    return *is_arc ? read_arc_row(r, row, arc, error) : read_node_row(r, row, error);
}

static bool check_size(const reading *r, px_record row, px_error *error)
{
    return px_network_check_size(r->network, error) ||
           px_fail_within(error, "%s:%zu: ", row.rows->file, row.rows->lines[row.index]);
}

static bool read_block(reading *r, px_rows *rows, px_table *arc_rows, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    bool *is_arc = PX_NEW(&arena, bool, rows->count);
    if (!px_arena_check(&arena, error))
        return false;
    for (px_record row = {rows, 0}; row.index < rows->count; row.index++)
        if (!read_row(r, row, &is_arc[row.index], error) || !check_size(r, row, error))
            return false;
    px_rows_keep(rows, is_arc);
    return !arc_rows || px_table_append(arc_rows, rows, error);
}

static bool check_has_rows(const px_reader *reader, px_error *error)
{
    return px_reader_row_count(reader) > 0 ||
           px_fail(error, "%s: no rows below the header", px_reader_header(reader)->file);
}

bool px_read_network(px_reader *reader, px_network *network, px_table *arc_rows,
                     const px_monitor *monitor, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    PX_AUTO(reading) r = {.network = network, .period = PX_NONE, .amounts.demand = PX_NONE};
    if (!find_column(header, "from", &r.from, error) || !find_column(header, "to", &r.to, error) ||
        !find_column(header, "fixed", &r.fixed, error) ||
        !find_column(header, "cost", &r.cost, error) ||
        !px_find_optional_column(header, "capacity", &r.capacity, error) ||
        !px_find_optional_column(header, "supply", &r.amounts.supply, error))
        return explain_columns(
            "a network has from, to, fixed and cost, and may have capacity and supply", error);
    if (r.capacity == PX_NONE)
        px_tell(monitor, PX_NOTE, "%s: no column \"capacity\", so every arc is unlimited",
                header->file);
    for (px_rows rows; px_reader_next(reader, &rows, error);) {
        if (rows.count == 0)
            return check_has_rows(reader, error);
        if (!read_block(&r, &rows, arc_rows, error))
            return false;
    }
    return false;
}

static bool read_rows(px_reader *reader, reading *r,
                      bool (*read_one)(reading *r, px_record row, px_error *error), px_error *error)
{
    for (px_rows rows; px_reader_next(reader, &rows, error);) {
        if (rows.count == 0)
            return check_has_rows(reader, error);
        for (px_record row = {&rows, 0}; row.index < rows.count; row.index++)
            if (!read_one(r, row, error) || !check_size(r, row, error))
                return false;
    }
    return false;
}

/* For a table of supplies or scenarios. */
static reading begin_amounts(const px_header *header, px_network *network)
{
    reading r = {.network = network, .period = px_header_lookup(header, px_span_of("period"))};
    for (size_t node = 0; node < network->nodes.count && !r.is_over_time; node++)
        r.is_over_time = px_count_byte(px_names_get(&network->nodes, node), '@') > 0;
    return r;
}

bool px_read_supplies(px_reader *reader, px_network *network, const px_monitor *monitor,
                      px_error *error)
{
    const px_header *header = px_reader_header(reader);
    PX_AUTO(reading) r = begin_amounts(header, network);
    if (!find_column(header, "node", &r.from, error) ||
        !px_find_supply_columns(header, &r.amounts, error))
        return explain_columns("supplies have node, and supply or demand", error);
    bool had_supplies = false;
    for (size_t node = 0; node < network->nodes.count; node++) {
        had_supplies |= network->supplies[node] != 0;
        network->supplies[node] = 0;
    }
    if (had_supplies)
        px_tell(monitor, PX_NOTE, "%s replaces all of the network's own supplies", header->file);
    return read_rows(reader, &r, read_node_row, error);
}

/* A new scenario's supplies are NaN until they are given. */
static bool find_scenario(px_network *network, px_span name, size_t *scenario, px_error *error)
{
    const size_t known = network->scenarios.count, nodes = network->nodes.count;
    if (!px_names_add(&network->scenarios, name, scenario, error))
        return false;
    if (*scenario < known)
        return true;
    if (!PX_RESERVE(network->scenario_supplies, network->scenario_room, (known + 1) * nodes))
        return px_fail_memory(error);
    for (size_t node = 0; node < nodes; node++)
        network->scenario_supplies[known * nodes + node] = NAN;
    return true;
}

static bool read_change(reading *r, px_record row, px_span scenario_name, px_error *error)
{
    px_network *network = r->network;
    size_t scenario;
    px_span name;
    if (!find_scenario(network, scenario_name, &scenario, error) ||
        !read_name(r, row, r->from, &name, error))
        return false;
    const size_t node = px_names_find(&network->nodes, name);
    if (node == PX_NONE) {
        px_suggestion suggestion = {.typed = name};
        return px_fail_at(row, r->from, error, "the network has no node \"%s\"; %s",
                          px_excerpt_of(name).text, px_suggest_node(network, NULL, &suggestion));
    }
    double *supply = &network->scenario_supplies[scenario * network->nodes.count + node];
    if (!isnan(*supply))
        return px_fail_at(row, r->from, error, "\"%s\" has a supply in this scenario already",
                          px_excerpt_of(name).text);
    return px_cell_supply(row, r->amounts, supply, error);
}

static bool read_long_row(reading *r, px_record row, px_error *error)
{
    px_span scenario;
    return px_cell_name(row, r->scenario, &scenario, error) && read_change(r, row, scenario, error);
}

/* The nodes' column says by its name what the others hold. */
static bool read_wide_row(reading *r, px_record row, px_error *error)
{
    size_t *amount = r->amounts.demand == PX_NONE ? &r->amounts.supply : &r->amounts.demand;
    for (size_t column = r->from + 1; column < row.rows->width; column++) {
        if (column == r->period)
            continue;
        const px_span scenario = px_span_of(px_header_name(row.rows->header, column));
        *amount = column;
        const bool is_named = px_column_is_named(row.rows->header, column);
        if (!is_named && px_cell_text(row, column).length > 0)
            return px_fail_at(row, column, error, "the scenario has no name in the header");
        if (is_named && (!read_change(r, row, scenario, error) || !check_size(r, row, error)))
            return false;
    }
    return true;
}

/* Whether a table has a column for each scenario. Row labels and periods may precede the nodes. */
static bool find_wide_columns(const px_header *header, reading *r)
{
    size_t first = 0;
    while (first + 1 < header->count && (first == r->period || !px_column_is_named(header, first)))
        first++;
    const px_span corner = px_span_of(px_header_name(header, first));
    size_t scenarios = 0;
    for (size_t column = first + 1; column < header->count; column++)
        scenarios += column != r->period && px_column_is_named(header, column);
    r->from = first;
    r->amounts.supply = px_span_equal_caseless(corner, px_span_of("supply")) ? first : PX_NONE;
    r->amounts.demand = px_span_equal_caseless(corner, px_span_of("demand")) ? first : PX_NONE;
    return (r->amounts.supply == first || r->amounts.demand == first) && scenarios > 0 &&
           px_header_lookup(header, px_span_of("node")) == PX_NONE;
}

bool px_read_scenarios(px_reader *reader, px_network *network, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    const size_t nodes = network->nodes.count;
    PX_AUTO(reading) r = begin_amounts(header, network);
    const bool is_wide = find_wide_columns(header, &r);
    if (!is_wide && !(find_column(header, "scenario", &r.scenario, error) &&
                      find_column(header, "node", &r.from, error) &&
                      px_find_supply_columns(header, &r.amounts, error)))
        return explain_columns("scenarios have scenario, node, and supply or demand; or with a "
                               "column for each, call the first one demand or supply",
                               error);
    if (!read_rows(reader, &r, is_wide ? read_wide_row : read_long_row, error))
        return false;
    for (size_t i = 0; i < network->scenarios.count * nodes; i++)
        if (isnan(network->scenario_supplies[i]))
            network->scenario_supplies[i] = network->supplies[i % nodes];
    return true;
}
