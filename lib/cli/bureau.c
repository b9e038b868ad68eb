#include "cli/bureau.h"

#include "base/clock.h"
#include "flow/bound/bounder.h"
#include "flow/network/write.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* FILE.partial takes at most this share of the time. */
static const double SAVING_SHARE = 0.05;
/* Seconds after it has been written, and after that has failed. */
static const double LEAST_INTERVAL = 0.1, RETRY_INTERVAL = 2;

static bool check_has_operand(const px_bureau *bureau, px_error *error)
{
    const px_planning_request *r = bureau->request;
    const char *option = r->supplies_path   ? "--supplies"
                         : r->scenario_path ? "--scenarios"
                         : r->data_path     ? "--data"
                         : r->init_path     ? "--init"
                         : r->export_path   ? "--export"
                                            : NULL;
    return !option || bureau->app->operands.count > 0 ||
           px_fail_usage(error, "%s needs a FILE; it does not apply to uploads", option);
}

bool px_bureau_open(px_bureau *bureau, px_error *error)
{
    return check_has_operand(bureau, error) &&
           px_planning_open(bureau->app, bureau->request, &bureau->outputs, error);
}

/* With the outputs, a failure writes the summary. GLPK's child is not needed after. */
static bool load_operands(const px_bureau *bureau, px_planning *p, px_error *error)
{
    p->outputs = bureau->outputs;
    const bool is_read = px_planning_read(p, error);
    px_bridge_free(p->settings.bridge);
    p->settings.bridge = NULL;
    return is_read && px_planning_start(p, error);
}

static bool route_upload(px_planning *p, px_error *error)
{
    px_routing *best = &p->design.best;
    if (!px_planning_reduce(p, error))
        return false;
    *best = px_routing_take(&p->reduction.digraph, &p->arena);
    return px_arena_check(&p->arena, error) &&
           px_first_routing(&p->reduction, &p->network, &p->timer, best, error) &&
           (isfinite(best->cost) ||
            px_fail_infeasible(error, "stopped before any feasible flows were found"));
}

static bool load_upload(const px_bureau *bureau, px_planning *p, const px_upload *upload,
                        px_error *error)
{
    px_reader_options options = p->app->reading;
    options.monitor = &p->timer;
    options.reports_progress = true;
    p->header = &p->own_header;
    px_planning_price_shortage(p);
    if (!px_read_upload(upload, &options,
                        (px_upload_result){&p->network, &p->own_header, &p->arc_rows}, error))
        return false;
    if (!route_upload(p, error))
        return px_fail_within(error, "%s: ", p->header->file);
    p->outputs = bureau->outputs;
    return true;
}

/* What an earlier run has left may be hours of work, and our first flows are poor. */
static bool set_aside_partial(const px_bureau *bureau, px_error *error)
{
    const char *path = bureau->app->writer.output->path;
    if (!path || bureau->has_loaded)
        return true;
    PX_AUTO(px_arena) arena = {0};
    const char *partial = px_arena_format(&arena, "%s.partial", path), *refuge;
    struct stat file;
    if (!px_arena_check(&arena, error))
        return false;
    if (stat(partial, &file) != 0 || !S_ISREG(file.st_mode) ||
        px_is_named_by(&file, bureau->request->init_path))
        return true;
    size_t number = 0;
    do {
        refuge = px_arena_format(&arena, "%s.%zu", partial, ++number);
        if (!px_arena_check(&arena, error))
            return false;
    } while (lstat(refuge, &file) == 0);
    if (rename(partial, refuge) != 0)
        return px_fail(error, "%s: cannot rename: %s; move or remove it", partial, strerror(errno));
    px_tell(&bureau->app->console.monitor, PX_NOTE,
            "an earlier run's flows are now in %s; --init can go on from them", refuge);
    return true;
}

px_planning *px_bureau_load(px_bureau *bureau, const px_upload *upload, px_error *error)
{
    px_planning *p = px_allocate(sizeof *p, error);
    if (!p)
        return NULL;
    *p = (px_planning){bureau->app, bureau->request, bureau->monitor, .design.bound = -INFINITY,
                       .saved_cost = INFINITY};
    px_planning_start_clock(p);
    p->settings.deadline = INFINITY;
    if (!(upload ? load_upload(bureau, p, upload, error) : load_operands(bureau, p, error)) ||
        !set_aside_partial(bureau, error)) {
        px_bureau_discard(p);
        return NULL;
    }
    bureau->has_loaded = true;
    p->monitor = NULL;
    return p;
}

void px_bureau_discard(px_planning *planning)
{
    if (planning)
        px_planning_free(planning);
    free(planning);
}

static void ignore_note(void *context, px_verbosity verbosity, const char *message)
{
    (void)context, (void)verbosity, (void)message;
}

static bool refuse_more_time(void *context, double share, const char *status)
{
    (void)context, (void)share, (void)status;
    return false;
}

/* A copy of the best is eased for as long as it would be after a deadline. */
static bool write_best(const px_planning *p, px_output *output, px_error *error)
{
    static const px_monitor in_haste = {ignore_note, refuse_more_time, NULL};
    const px_digraph *digraph = &p->reduction.digraph;
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_answer) answer = {0};
    PX_AUTO(px_writer) writer = {.output = output, .excel = p->app->writer.excel};
    px_routing best = px_routing_take(digraph, &arena);
    if (!px_arena_check(&arena, error))
        return false;
    px_routing_copy(digraph, &best, &p->design.best);
    return px_ease_scenarios(digraph, &in_haste, &best, error) &&
           px_answer_of(&answer, &p->network, &p->reduction, &best, error) &&
           px_write_flows(&writer, p->header, &p->arc_rows, &p->network, &answer, error);
}

bool px_bureau_flows(const px_planning *planning, px_text *text, px_error *error)
{
    return write_best(planning, &(px_output){.text = text}, error);
}

static bool write_partial(const px_planning *p, const char *path, px_error *error)
{
    PX_AUTO(px_output) output = {0};
    return px_output_open(&output, path, error) && write_best(p, &output, error) &&
           px_output_close(&output, error) && px_output_publish(&output, "", error);
}

void px_bureau_save(px_bureau *bureau, px_planning *planning)
{
    px_app *app = bureau->app;
    const char *path = app->writer.output->path;
    const double began = px_now(), cost = planning->design.best.cost;
    if (!path || cost == planning->saved_cost || began < bureau->next_save)
        return;

    PX_AUTO(px_arena) arena = {0};
    const char *partial = px_arena_format(&arena, "%s.partial", path);
    px_error error;
    const bool is_saved =
        px_arena_check(&arena, &error) && write_partial(planning, partial, &error);
    if (is_saved) {
        planning->saved_cost = cost;
        app->has_saved_partial = true;
    } else if (!bureau->has_failed_to_save) {
        px_tell(&app->console.monitor, PX_NOTE, "%s; the search goes on", error.message);
    }
    bureau->has_failed_to_save = !is_saved;
    bureau->next_save =
        began + fmax(is_saved ? LEAST_INTERVAL : RETRY_INTERVAL, (px_now() - began) / SAVING_SHARE);
}

/* For a problem whose search never began. */
static bool find_first_bound(px_planning *p, px_error *error)
{
    PX_AUTO_POINTER(px_bounder) bounder =
        px_bounder_new(&p->reduction.digraph, &p->design.best, error);
    if (bounder)
        p->design.bound = px_bounder_bound(bounder);
    return bounder;
}

bool px_bureau_finish(px_bureau *bureau, px_planning *planning, px_error *error)
{
    if (!planning)
        return px_fail(error, "stopped before there was a problem");
    bureau->app->rows = planning->network.arc_count;
    return (isfinite(planning->design.bound) || find_first_bound(planning, error)) &&
           px_planning_finish(planning, error);
}
