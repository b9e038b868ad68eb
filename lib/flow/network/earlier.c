#include "flow/network/earlier.h"

#include "flow/network/cells.h"
#include "flow/network/decimal.h"

enum { TRAITS = 3 };

typedef struct {
    const px_network *network;
    size_t from, to, flow, scenario, traits[TRAITS]; /* columns, or PX_NONE */

    px_names pairs;                 /* the bytes of each tail and head that an arc joins */
    size_t *first_arcs, *next_arcs; /* of each pair; and each arc's parallel one, or PX_NONE */

    px_names scenarios; /* the file's own */
    px_matrix flows;    /* a row for each; NaN for an arc that it has not named */
    size_t strays, first_stray_line;
    px_arena arena;
} matching;

static void matching_free(matching *m)
{
    px_names_free(&m->pairs);
    px_names_free(&m->scenarios);
    px_matrix_free(&m->flows);
    px_arena_free(&m->arena);
}

static bool find_columns(matching *m, const px_header *header, px_error *error)
{
    static const char *const traits[TRAITS] = {"fixed", "cost", "capacity"};
    for (size_t i = 0; i < TRAITS; i++)
        m->traits[i] = px_header_lookup(header, px_span_of(traits[i]));
    m->scenario = px_header_lookup(header, px_span_of("scenario"));
    return px_header_find(header, px_span_of("from"), &m->from, error) &&
           px_header_find(header, px_span_of("to"), &m->to, error) &&
           px_header_find(header, px_span_of("flow"), &m->flow, error);
}

static bool index_arcs(matching *m, px_error *error)
{
    const px_network *network = m->network;
    m->first_arcs = PX_NEW(&m->arena, size_t, network->arc_count);
    m->next_arcs = PX_NEW(&m->arena, size_t, network->arc_count);
    if (!px_arena_check(&m->arena, error))
        return false;
    for (size_t arc = network->arc_count; arc-- > 0;) {
        const size_t ends[] = {network->arcs[arc].tail, px_named_head(network, arc)};
        const size_t known = m->pairs.count;
        size_t pair;
        if (!px_names_add(&m->pairs, (px_span){(const char *)ends, sizeof ends}, &pair, error))
            return false;
        m->next_arcs[arc] = pair < known ? m->first_arcs[pair] : PX_NONE;
        m->first_arcs[pair] = arc;
    }
    return true;
}

static double *flows_of_scenario(matching *m, px_span name, px_error *error)
{
    const size_t known = m->scenarios.count, arcs = m->network->arc_count;
    size_t scenario;
    if (!px_names_add(&m->scenarios, name, &scenario, error) ||
        !px_matrix_resize(&m->flows, m->scenarios.count, arcs + 1, error))
        return NULL;
    double *flows = px_row(&m->flows, scenario);
    for (size_t arc = 0; scenario == known && arc < arcs; arc++)
        flows[arc] = NAN;
    return flows;
}

/* Of the parallel arcs that no row has taken, the first that is most like this row; or PX_NONE. */
static size_t likest_arc(const matching *m, const size_t ends[2], const double traits[TRAITS],
                         const double *flows)
{
    const size_t pair = px_names_find(&m->pairs, (px_span){(const char *)ends, 2 * sizeof *ends});
    size_t likest = PX_NONE;
    int most = -1;
    for (size_t arc = pair == PX_NONE ? PX_NONE : m->first_arcs[pair];
         arc != PX_NONE && most < TRAITS; arc = m->next_arcs[arc]) {
        const px_arc *a = &m->network->arcs[arc];
        const int likeness = (a->fixed == traits[0]) + (a->cost == traits[1]) +
                             (a->capacity == traits[2] || (isinf(a->capacity) && isnan(traits[2])));
        if (likeness > most && isnan(flows[arc])) {
            most = likeness;
            likest = arc;
        }
    }
    return likest;
}

static bool match_row(matching *m, px_record row, px_error *error)
{
    px_span from, to;
    double flow, traits[TRAITS];
    if (!px_cell_name(row, m->from, &from, error) || !px_cell_name(row, m->to, &to, error) ||
        !px_cell_number(row, m->flow, &flow, error))
        return false;
    if (!(flow >= 0 && flow < INFINITY))
        return px_fail_at(row, m->flow, error, "a flow must be a finite number of 0 or more");
    for (size_t i = 0; i < TRAITS; i++)
        if (!px_cell_number(row, m->traits[i], &traits[i], error))
            return false;
    double *flows = flows_of_scenario(m, px_span_trim(px_cell_text(row, m->scenario)), error);
    if (!flows)
        return false;

    const px_names *nodes = &m->network->nodes;
    const size_t ends[] = {px_names_find(nodes, from), px_names_find(nodes, to)};
    const size_t arc = likest_arc(m, ends, traits, flows);
    if (arc != PX_NONE)
        flows[arc] = flow;
    else if (flow > 0 && m->strays++ == 0)
        m->first_stray_line = row.rows->lines[row.index];
    return true;
}

static bool match_rows(matching *m, px_reader *reader, px_error *error)
{
    for (px_rows rows; px_reader_next(reader, &rows, error);) {
        if (rows.count == 0)
            return true;
        for (size_t i = 0; i < rows.count; i++)
            if (!match_row(m, (px_record){&rows, i}, error))
                return false;
    }
    return false;
}

/* A scenario that the file lacks starts from the file's first. */
static void convert_flows(const matching *m, const px_reduced *reduction, size_t scenario,
                          double *units)
{
    const px_names *names = &m->network->scenarios;
    const size_t namesake =
        names->count == 0 ? PX_NONE : px_names_find(&m->scenarios, px_names_get(names, scenario));
    memset(units, 0, reduction->digraph.arc_count * sizeof *units);
    if (m->scenarios.count == 0)
        return;
    const double *flows = px_row(&m->flows, namesake == PX_NONE ? 0 : namesake);
    for (size_t arc = 0; arc < m->network->arc_count; arc++)
        if (flows[arc] > 0)
            units[arc] = rint(px_shift(flows[arc], reduction->places));
}

bool px_read_routing(px_reader *reader, const px_network *network, const px_reduced *reduction,
                     const px_monitor *monitor, px_routing *routing, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    const px_digraph *digraph = &reduction->digraph;
    PX_AUTO(matching) m = {.network = network};
    if (!find_columns(&m, header, error) || !index_arcs(&m, error) ||
        !match_rows(&m, reader, error))
        return false;
    if (m.strays > 0)
        px_tell(monitor, PX_NOTE, "%s:%zu: the network has no such arc; %zu row%s left out",
                header->file, m.first_stray_line, m.strays, px_plural(m.strays));
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++)
        convert_flows(&m, reduction, scenario, routing->flows + scenario * digraph->arc_count);

    double misfit;
    if (!px_repair_routing(digraph, monitor, routing, &misfit, error))
        return false;
    const double dust = reduction->slack * (double)digraph->arc_count;
    if (isfinite(routing->cost) && px_shift(misfit, -reduction->places) > dust)
        px_tell(monitor, PX_NOTE,
                "%s: the flows do not fit the supplies or capacities; repaired, they cost %.15g",
                header->file, routing->cost + network->constant);
    return true;
}
