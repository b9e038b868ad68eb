/* GLPK, in a child process, so that its aborts and its overruns of time cannot hold the tool. */
#ifndef PX_FLOW_GLPK_BRIDGE_H
#define PX_FLOW_GLPK_BRIDGE_H

#include "base/monitor.h"
#include "flow/core/routing.h"
#include "flow/glpk/language.h"
#include "flow/network/network.h"

typedef struct px_bridge px_bridge;

/* Forks the child. Call it before any thread starts, and before MPI does. */
px_bridge *px_bridge_new(px_error *error);

/* Fills in a zeroed network. `data` is MathProg's, or NULL. It fails if the monitor stops it. */
PX_MUST_USE bool px_bridge_import(px_bridge *bridge, const char *path, const char *data,
                                  px_network *network, const px_monitor *monitor, px_error *error);

/* Starts branch and cut from a feasible routing. The digraph must outlive the bridge. */
PX_MUST_USE bool px_bridge_solve(px_bridge *bridge, const px_digraph *digraph,
                                 const px_routing *start, px_error *error);

typedef struct {
    const px_routing *best; /* checked and re-costed; it lasts until the next call */
    double bound;           /* -INFINITY at first; the best's cost at a proof */
    uint64_t nodes;         /* of the search's tree */
    bool has_ended; /* with no proof, if GLPK has failed or the numbers are beyond its tolerances */
} px_bridge_news;

/*
 * Waits for GLPK's next report, but no longer than so many seconds, and gives the state of the
 * search. The reports depend on no clock, and `is_fresh` says whether one came.
 */
PX_MUST_USE bool px_bridge_wait(px_bridge *bridge, double seconds, px_bridge_news *news,
                                bool *is_fresh, px_error *error);

/* Ends the child, whatever it is doing. */
void px_bridge_free(px_bridge *bridge);
PX_DEFINE_AUTO_POINTER(px_bridge)

#endif
