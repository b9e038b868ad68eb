/* What the tools that design networks share: their options, and all before and after the search. */
#ifndef PX_CLI_PLANNING_H
#define PX_CLI_PLANNING_H

#include "cli/app.h"
#include "flow/design.h"
#include "flow/network/reduce.h"

typedef struct {
    int method;
    uint64_t iterations, particles;
    double seconds, gap, shortage_cost; /* the last is NaN if demand must be met */
    const char *supplies_path, *scenario_path, *data_path, *init_path;
    const char *export_path, *summary_path, *trace_path, *unmet_path, *costs_path;
    px_bridge *early_bridge; /* of px_planning_fork_early(); the tool frees it */
} px_planning_request;

enum { PX_PLANNING_OPTIONS = 14 };

/* Sets the defaults, and fills in a table that ends. Method and particles are the tool's to ask. */
void px_planning_options(px_planning_request *request, px_option table[PX_PLANNING_OPTIONS]);

/*
 * For main(): GLPK's child, if this is to be the first of several ranks, and else NULL. It cannot
 * wait until it is needed, since a fork would inherit MPI's locks, hooks and pinned memory.
 */
px_bridge *px_planning_fork_early(char **arguments);

typedef struct {
    px_output *summary, *trace, *unmet, *costs; /* NULL unless asked for */
} px_planning_outputs;

/* Whom --trace credits with an improvement. Both may be any text. */
typedef struct {
    const char *worker, *device;
} px_finder;

/* Set the first two members, load, start, search, and finish. It must stay where it is. */
typedef struct {
    px_app *app;
    const px_planning_request *request;
    const px_monitor *monitor; /* NULL for the console's */

    px_design_settings settings;
    px_monitor timer; /* that monitor, which also stops work at the deadline */
    bool is_stopped;  /* by the timer, at least once */
    px_network network;
    px_reduced reduction;
    px_design design;

    const px_header *header; /* of the arcs' rows */
    px_header own_header;    /* where no reader holds that */
    px_table arc_rows;
    px_planning_outputs outputs;
    double saved_cost; /* of the flows in FILE.partial, for a tool that keeps that up */

    /* If set, it is asked about each improvement whose particle is not PX_NONE. */
    px_finder (*finder_of)(void *context, const px_improvement *step);
    void *finder_context;

    px_arena arena;
} px_planning;

/* Fills in the settings and the timer. */
void px_planning_start_clock(px_planning *planning);

/* Starts the clock, reads and reduces the network, and exports it. No thread may have run yet. */
PX_MUST_USE bool px_planning_load(px_planning *planning, px_error *error);

/* Its steps after the clock. The first checks the options, and the second includes the rest. */
PX_MUST_USE bool px_planning_open(px_app *app, const px_planning_request *request,
                                  px_planning_outputs *outputs, px_error *error);
PX_MUST_USE bool px_planning_read(px_planning *planning, px_error *error);
void px_planning_price_shortage(px_planning *planning);
PX_MUST_USE bool px_planning_reduce(px_planning *planning, px_error *error);

/* False if an export is all that was asked for. */
bool px_planning_wants_search(const px_app *app, const px_planning_request *request);

/* Gives the design a feasible routing, or fails and writes the summary. Signals now stop the work.
 */
PX_MUST_USE bool px_planning_start(px_planning *planning, px_error *error);

/* Improves the design, with the help of the other ranks. */
PX_MUST_USE bool px_planning_search(px_planning *planning, px_error *error);

/* That help, which is all that they do: they neither load, start nor finish. */
PX_MUST_USE bool px_planning_assist(px_planning *planning, px_error *error);

/* Checks the design, reports on it, and writes every output. */
PX_MUST_USE bool px_planning_finish(px_planning *planning, px_error *error);

/* Publishes the summary of a run that fails for want of a routing, and returns false. */
bool px_planning_give_up(px_planning *planning, const char *status, px_error *error);

void px_planning_free(px_planning *planning);

#endif
