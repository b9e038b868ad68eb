/* From the command line to a network and its first routing. */
#include "cli/planning.h"

#include "base/clock.h"
#include "cli/signals.h"
#include "flow/glpk/export.h"
#include "flow/network/earlier.h"
#include "flow/network/read.h"
#include "flow/network/write.h"

enum { DEFAULT_SECONDS = 10 };

void px_planning_options(px_planning_request *r, px_option table[PX_PLANNING_OPTIONS])
{
    *r = (px_planning_request){.method = PX_DESIGN_HYBRID, .shortage_cost = NAN};
    const px_option options[PX_PLANNING_OPTIONS] = {
        {0, "time", "SECONDS", "stop so long after the start (default: 10, if no limit is given)",
         .positive = &r->seconds},
        {0, "iterations", "N", "stop after N iterations, with the same result for any -j",
         .count = &r->iterations, .least = 1, .most = UINT32_MAX},
        {0, "gap", "SHARE", "stop once (cost - bound) / |cost| is at most SHARE, such as 0.01",
         .nonnegative = &r->gap},
        {0, "init", "FILE", "start from the earlier flows in FILE", .text = &r->init_path},
        {0, "supplies", "FILE", "take the supplies from a table node,supply",
         .text = &r->supplies_path},
        {'z', "scenarios", "FILE", "serve every scenario of a table scenario,node,supply",
         .text = &r->scenario_path},
        {0, "shortage", "COST", "let demand go unmet at COST a unit",
         .nonnegative = &r->shortage_cost},
        {0, "data", "FILE", "the data of a MathProg model", .text = &r->data_path},
        {0, "export", "FILE", "write the problem as a model: FILE.mod, FILE.lp or FILE.mps",
         .text = &r->export_path},
        {0, "summary", "FILE", "write a row with the status, cost, bound and gap to FILE",
         .text = &r->summary_path},
        {0, "trace", "FILE", "write the time and cost of each improvement to FILE",
         .text = &r->trace_path},
        {0, "unmet", "FILE", "write the demand that goes unmet to FILE", .text = &r->unmet_path},
        {0, "costs", "FILE", "write what each scenario costs to FILE", .text = &r->costs_path},
        {0}};
    memcpy(table, options, sizeof options);
}

static const px_monitor *monitor_of(const px_planning *p)
{
    return p->monitor ? p->monitor : &p->app->console.monitor;
}

static void pass_on(void *context, px_verbosity verbosity, const char *message)
{
    const px_planning *p = context;
    px_tell(monitor_of(p), verbosity, "%s", message);
}

static bool has_time(void *context, double share, const char *status)
{
    px_planning *p = context;
    p->is_stopped |=
        !px_progress(monitor_of(p), share, "%s", status) || px_now() >= p->settings.deadline;
    return !p->is_stopped;
}

void px_planning_start_clock(px_planning *p)
{
    const px_planning_request *r = p->request;
    const double seconds = r->seconds > 0 ? r->seconds : r->iterations ? INFINITY : DEFAULT_SECONDS;
    const double now = px_now();
    p->timer = (px_monitor){pass_on, has_time, p};
    p->settings = (px_design_settings){.method = (px_design_method)r->method,
                                       .particles = r->particles,
                                       .iterations = r->iterations,
                                       .started = now,
                                       .deadline = now + seconds,
                                       .gap = r->gap,
                                       .seed = p->app->seed,
                                       .cluster = p->app->compute.cluster};
}

/* The operand that is a model, or NULL. */
static const char *model_among(const px_strings *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        if (px_language_of(operands->items[i]) != PX_NO_MODEL)
            return operands->items[i];
    return NULL;
}

static size_t count_standard_inputs(const px_strings *operands, const px_planning_request *r)
{
    const char *const paths[] = {r->supplies_path, r->scenario_path, r->init_path};
    size_t count = operands->count == 0;
    for (size_t i = 0; i < operands->count; i++)
        count += px_is_standard_stream(operands->items[i]);
    for (size_t i = 0; i < PX_LENGTH(paths); i++)
        count += px_is_standard_stream(paths[i]);
    return count;
}

static bool check_request(const px_strings *operands, const px_planning_request *r, px_error *error)
{
    const char *model = model_among(operands);
    if (r->gap > 1)
        return px_fail_usage(error, "--gap is a share of the cost, at most 1; 0.05 is 5%%");
    if (r->shortage_cost > PX_DEAREST)
        return px_fail_usage(error, "--shortage may be at most %g", PX_DEAREST);
    if (r->unmet_path && isnan(r->shortage_cost))
        return px_fail_usage(error, "--unmet needs --shortage");
    if (model && operands->count > 1)
        return px_fail_usage(error,
                             "%s is a model, and must be the only operand; its data go "
                             "after --data",
                             model);
    if (model && (r->supplies_path || r->scenario_path || !isnan(r->shortage_cost)))
        return px_fail_usage(error, "--supplies, -z and --shortage are for a table, not a model");
    if (r->data_path && (!model || px_language_of(model) != PX_MATHPROG))
        return px_fail_usage(error, "--data is for a MathProg model, whose name ends in .mod");
    if (r->export_path && px_language_of(r->export_path) == PX_NO_MODEL)
        return px_fail_usage(error, "--export: the name must end in .mod, .lp or .mps");
    return count_standard_inputs(operands, r) <= 1 ||
           px_fail_usage(error, "only one table can come from standard input");
}

bool px_planning_open(px_app *app, const px_planning_request *r, px_planning_outputs *outputs,
                      px_error *error)
{
    return check_request(&app->operands, r, error) &&
           px_app_open_output(app, r->summary_path, &outputs->summary, error) &&
           px_app_open_output(app, r->trace_path, &outputs->trace, error) &&
           px_app_open_output(app, r->unmet_path, &outputs->unmet, error) &&
           px_app_open_output(app, r->costs_path, &outputs->costs, error) &&
           px_app_check_kept_file(app, "export", r->export_path, error);
}

static bool read_table(px_planning *p, px_error *error)
{
    p->header = px_app_open_own_input(p->app, error);
    return p->header &&
           px_read_network(p->app->reader, &p->network, &p->arc_rows, &p->timer, error);
}

static bool read_model(px_planning *p, const char *path, px_error *error)
{
    p->own_header.file = path;
    p->header = &p->own_header;
    return px_bridge_import(p->settings.bridge, path, p->request->data_path, &p->network, &p->timer,
                            error) &&
           px_tabulate_arcs(&p->network, &p->own_header, &p->arc_rows, error);
}

static px_reader *open_other_table(const px_planning *p, const char *const *path, px_error *error)
{
    px_reader_options options = px_side_table_options(&p->app->reading);
    options.monitor = &p->timer;
    return px_reader_open(path, 1, &options, error);
}

void px_planning_price_shortage(px_planning *p)
{
    p->network.allows_shortage = !isnan(p->request->shortage_cost);
    p->network.shortage_cost = p->network.allows_shortage ? p->request->shortage_cost : 0;
}

static bool read_demand(px_planning *p, px_error *error)
{
    const px_planning_request *r = p->request;
    if (r->supplies_path) {
        PX_AUTO_POINTER(px_reader) reader = open_other_table(p, &r->supplies_path, error);
        if (!reader || !px_read_supplies(reader, &p->network, &p->timer, error))
            return false;
    }
    if (r->scenario_path) {
        PX_AUTO_POINTER(px_reader) reader = open_other_table(p, &r->scenario_path, error);
        if (!reader || !px_read_scenarios(reader, &p->network, error))
            return false;
    }
    px_planning_price_shortage(p);
    return px_review_network(&p->network, &p->timer, error);
}

/* A model can turn out infeasible, and the time can run out, before there is a digraph. */
static bool fail_early(px_planning *p, px_error *error)
{
    if (error->status != PX_INFEASIBLE)
        return false;
    const char *status = p->is_stopped ? "unknown" : "infeasible";
    const px_error cause = *error;
    px_error_set(error, PX_INFEASIBLE, "%s: %s%s", status, cause.message,
                 p->is_stopped && !px_stop_signal() ? "; give more --time" : "");
    return px_planning_give_up(p, status, error);
}

bool px_planning_reduce(px_planning *p, px_error *error)
{
    const size_t nodes = p->network.nodes.count, arcs = p->network.arc_count;
    p->settings.constant = p->network.constant;
    px_tell(&p->timer, PX_DETAIL, "%zu node%s, %zu arc%s", nodes, px_plural(nodes), arcs,
            px_plural(arcs));
    return px_reduce_network(&p->reduction, &p->network, &p->timer, error);
}

bool px_planning_read(px_planning *p, px_error *error)
{
    const px_planning_request *r = p->request;
    const char *model = model_among(&p->app->operands);
    if (model || r->method == PX_DESIGN_EXACT) {
        p->settings.bridge = r->early_bridge ? r->early_bridge : px_bridge_new(error);
        if (!p->settings.bridge)
            return false;
    }
    if (!(model ? read_model(p, model, error) : read_table(p, error) && read_demand(p, error)) ||
        !px_planning_reduce(p, error))
        return fail_early(p, error);
    p->app->rows = p->network.arc_count;
    return !r->export_path || px_export_model(r->export_path, &p->network, &p->reduction, error);
}

bool px_planning_load(px_planning *p, px_error *error)
{
    px_planning_start_clock(p);
    return px_planning_open(p->app, p->request, &p->outputs, error) && px_planning_read(p, error);
}

bool px_planning_wants_search(const px_app *app, const px_planning_request *r)
{
    return !r->export_path || r->seconds > 0 || r->iterations > 0 || app->output_path ||
           r->summary_path || r->trace_path || r->unmet_path || r->costs_path;
}

static bool read_earlier_flows(px_planning *p, px_error *error)
{
    const px_reader_options options = {.monitor = &p->timer};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&p->request->init_path, 1, &options, error);
    return reader &&
           px_read_routing(reader, &p->network, &p->reduction, &p->timer, &p->design.best, error);
}

bool px_planning_start(px_planning *p, px_error *error)
{
    px_routing *best = &p->design.best;
    *best = px_routing_take(&p->reduction.digraph, &p->arena);
    if (!px_arena_check(&p->arena, error) ||
        (p->request->init_path && !read_earlier_flows(p, error)))
        return false;
    px_defer_signals();
    if (isinf(best->cost) && !px_first_routing(&p->reduction, &p->network, &p->timer, best, error))
        return error->status == PX_INFEASIBLE && px_planning_give_up(p, "infeasible", error);
    if (isfinite(best->cost)) {
        px_tell(&p->timer, PX_DETAIL, "the first flows cost %.15g, after %.3f s",
                best->cost + p->network.constant, px_now() - p->settings.started);
        return true;
    }
    px_error_set(error, PX_INFEASIBLE, "unknown: stopped before any feasible flows were found%s",
                 px_stop_signal() ? "" : "; give more --time");
    return px_planning_give_up(p, "unknown", error);
}

void px_planning_free(px_planning *p)
{
    if (p->settings.bridge != p->request->early_bridge)
        px_bridge_free(p->settings.bridge);
    px_design_free(&p->design);
    px_reduced_free(&p->reduction);
    px_network_free(&p->network);
    px_table_free(&p->arc_rows);
    px_header_free(&p->own_header);
    px_arena_free(&p->arena);
}
