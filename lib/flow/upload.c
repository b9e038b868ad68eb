#include "flow/upload.h"

#include "flow/glpk/confined.h"
#include "flow/glpk/language.h"
#include "flow/network/read.h"
#include "flow/network/write.h"

#include <math.h>

enum { LONGEST_NAME = 60 }; /* bytes, which an excerpt holds whole */
enum { MOST_FLOW_MIB = 256 };

static const px_network_limits network_limits = {.size = 4000000, .scenarios = 10000};
static const px_allowance model_allowance = {.seconds = 60, .bytes = (size_t)1 << 30};

typedef struct {
    px_named_text network, data, supplies, scenarios;
    const px_reader_options *options;
    px_upload_result result;
} reading;

/* A long name loses its start, since its ending has a meaning. */
static px_named_text show_name(px_upload_file file, px_arena *arena)
{
    if (!file.name)
        return (px_named_text){0};
    const px_span whole = px_span_of(*file.name ? file.name : "the upload");
    size_t cut = whole.length - px_min(whole.length, LONGEST_NAME);
    for (uint32_t character; cut > 0 && cut < whole.length; cut++)
        if (px_utf8_decode(px_span_after(whole, cut), &character) > 0)
            break;
    return (px_named_text){px_arena_format(arena, "%s%s", cut > 0 ? "..." : "",
                                           px_excerpt_of(px_span_after(whole, cut)).text),
                           file.bytes.length > 0 ? file.bytes : px_span_of("")};
}

static bool check_roles(const reading *r, px_error *error)
{
    const char *name = r->network.name;
    if (!name)
        return px_fail(error, "the upload has no network; choose a table or a model");
    const px_model_language language = px_language_of(name);
    if (r->data.name && language != PX_MATHPROG)
        return px_fail(error, "%s: data are for a MathProg model, whose name ends in .mod",
                       r->data.name);
    if (language == PX_NO_MODEL)
        return true;
    if (r->supplies.name || r->scenarios.name)
        return px_fail(error, "%s: supplies and scenarios are for a table, not a model", name);
    return !r->result.network->allows_shortage ||
           px_fail(error, "%s: --shortage was given, which is for a table, not a model", name);
}

/* The table of flows is made in memory, and can be far larger than the files. */
static bool check_flow_bytes(const reading *r, size_t row_bytes, px_error *error)
{
    const px_network *network = r->result.network;
    const double bytes = (double)row_bytes * (double)px_scenario_count(network) +
                         (double)network->scenarios.bytes.length * (double)network->arc_count;
    return bytes <= ldexp(MOST_FLOW_MIB, 20) ||
           px_fail(error,
                   "%s: the arcs' rows, repeated for each scenario, come to more than the %d MiB "
                   "that an upload's may take; shorten the names, or drop columns",
                   r->network.name, MOST_FLOW_MIB);
}

static size_t count_name_bytes(const px_network *network)
{
    size_t bytes = network->arc_names.bytes.length;
    for (size_t arc = 0; arc < network->arc_names.count; arc++)
        bytes += px_names_get(&network->nodes, network->arcs[arc].tail).length +
                 px_names_get(&network->nodes, px_named_head(network, arc)).length;
    return bytes;
}

static bool read_model(const reading *r, px_error *error)
{
    const px_upload_result to = r->result;
    if (!px_import_confined(r->network, r->data, model_allowance, to.network, r->options->monitor,
                            error))
        return false;
    if (!px_network_check_size(to.network, error))
        return px_fail_within(error, "%s: ", r->network.name);
    return check_flow_bytes(r, count_name_bytes(to.network), error) &&
           px_tabulate_arcs(to.network, to.header, to.arc_rows, error);
}

/* The rows get a header that outlives the reader. */
static bool read_arcs(const reading *r, px_error *error)
{
    const px_upload_result to = r->result;
    PX_AUTO_POINTER(px_reader) reader =
        px_reader_open_text(r->network.name, r->network.bytes, r->options, error);
    if (!reader || !px_read_network(reader, to.network, to.arc_rows, r->options->monitor, error))
        return false;
    const px_header *header = px_reader_header(reader);
    for (size_t column = 0; column < header->count; column++)
        if (!px_header_add(to.header, px_span_of(px_header_name(header, column)), error))
            return false;
    for (size_t block = 0; block < to.arc_rows->block_count; block++)
        to.arc_rows->blocks[block].header = to.header;
    return true;
}

static bool read_demand(const reading *r, px_error *error)
{
    const px_monitor *monitor = r->options->monitor;
    const px_reader_options options = px_side_table_options(r->options);
    if (r->supplies.name) {
        PX_AUTO_POINTER(px_reader) reader =
            px_reader_open_text(r->supplies.name, r->supplies.bytes, &options, error);
        if (!reader || !px_read_supplies(reader, r->result.network, monitor, error))
            return false;
    }
    if (r->scenarios.name) {
        PX_AUTO_POINTER(px_reader) reader =
            px_reader_open_text(r->scenarios.name, r->scenarios.bytes, &options, error);
        if (!reader || !px_read_scenarios(reader, r->result.network, error))
            return false;
    }
    return px_review_network(r->result.network, monitor, error);
}

bool px_read_upload(const px_upload *upload, const px_reader_options *options,
                    px_upload_result result, px_error *error)
{
    px_arena *arena = &result.arc_rows->arena;
    const reading r = {show_name(upload->network, arena),
                       show_name(upload->data, arena),
                       show_name(upload->supplies, arena),
                       show_name(upload->scenarios, arena),
                       options,
                       result};
    result.header->file = r.network.name;
    result.network->limits = &network_limits;
    if (!px_arena_check(arena, error) || !check_roles(&r, error))
        return false;
    if (px_language_of(r.network.name) != PX_NO_MODEL)
        return read_model(&r, error);
    return read_arcs(&r, error) && read_demand(&r, error) &&
           check_flow_bytes(&r, r.network.bytes.length, error);
}
