#include "cli/joining.h"

#include "base/clock.h"
#include "base/threads.h"
#include "cli/signals.h"
#include "serve/worker/worker.h"

enum { LONGEST_NAME = 200 };

/* The first option given of those that describe a problem, a search or its results; or NULL. */
static const char *misplaced_option(const px_app *app, const px_planning_request *r)
{
    const struct {
        const char *name;
        bool is_given;
    } options[] = {{"FILE", app->operands.count > 0},
                   {"--method", r->method != PX_DESIGN_HYBRID},
                   {"--iterations", r->iterations > 0},
                   {"--gap", r->gap > 0},
                   {"--init", r->init_path},
                   {"--supplies", r->supplies_path},
                   {"--scenarios", r->scenario_path},
                   {"--shortage", !isnan(r->shortage_cost)},
                   {"--data", r->data_path},
                   {"--export", r->export_path},
                   {"--summary", r->summary_path},
                   {"--trace", r->trace_path},
                   {"--unmet", r->unmet_path},
                   {"--costs", r->costs_path},
                   {"--output", app->output_path}};
    for (size_t i = 0; i < PX_LENGTH(options); i++) {
        if (options[i].is_given)
            return options[i].name;
    }
    return NULL;
}

static bool is_fit_name(px_span name)
{
    uint32_t character;
    if (name.length > LONGEST_NAME)
        return false;
    for (size_t length = 1; name.length > 0 && length > 0; name = px_span_after(name, length))
        length = px_utf8_decode(name, &character);
    return name.length == 0;
}

bool px_join_swarm(px_app *app, const px_planning_request *request, const char *link,
                   const char *name, px_error *error)
{
    const char *misplaced = misplaced_option(app, request);
    if (misplaced)
        return px_fail_usage(error, "--join takes no %s; give that to bpso-serve", misplaced);
    if (app->spreads)
        return px_fail_usage(error, "--join needs no --mpi; each process joins by itself");
    if (name && !is_fit_name(px_span_of(name)))
        return px_fail_usage(error, "--name must be UTF-8, of at most %d bytes", LONGEST_NAME);
#ifdef PX_HAVE_JOIN
    const size_t threads = px_thread_count();
    const px_worker_settings settings = {
        .link = link,
        .name = name,
        .cores = request->particles ? px_min(request->particles, threads) : threads,
        .deadline = request->seconds > 0 ? px_now() + request->seconds : INFINITY};
    px_defer_signals();
    px_compute_begin(&app->compute);
    const bool has_worked = px_work_for_node(&settings, &app->console.monitor, error);
    px_compute_end(&app->compute);
    return has_worked;
#else
    (void)link;
    return px_fail(error, "--join: this build lacks it; install libwebsockets and json-c, and "
                          "build again");
#endif
}
