/* The search for a network's cheapest design: a swarm and a bound on threads, or GLPK. */
#ifndef PX_FLOW_DESIGN_H
#define PX_FLOW_DESIGN_H

#include "cluster/cluster.h"
#include "flow/glpk/bridge.h"

typedef enum { PX_DESIGN_HYBRID, PX_DESIGN_BPSO, PX_DESIGN_EXACT } px_design_method;

typedef struct {
    px_design_method method;
    size_t particles;  /* 0 leaves it to the method */
    size_t iterations; /* 0 for no limit. With one, the result depends on no threads or ranks */
    double started, deadline; /* by px_now(); INFINITY for no deadline */
    double gap;               /* that is good enough */
    double constant;          /* which is added to costs for the gap and the progress line */
    uint64_t seed;
    px_bridge *bridge;   /* for the exact method */
    px_cluster *cluster; /* whose ranks share the particles; the first alone needs a bridge */
} px_design_settings;

typedef struct {
    double seconds, cost;
    size_t particle; /* that found it; PX_NONE for the start, the bound's search and GLPK */
} px_improvement;

typedef struct {
    px_routing best; /* the caller's: any feasible routing at first */
    double bound;    /* finite; equal to the best's cost if that is proven optimal */
    uint64_t evaluations;
    px_improvement *trace; /* the start, and each better routing */
    size_t trace_count, trace_room;
} px_design;

/*
 * Improves a design until a proof, a limit or the monitor stops it. Collective: the first rank has
 * the start and gets the result, and the others need only room for a routing.
 */
PX_MUST_USE bool px_design_search(px_design *design, const px_digraph *digraph,
                                  const px_design_settings *settings, const px_monitor *monitor,
                                  px_error *error);

/* (cost - bound) / |cost|: 0 if they are equal, and otherwise infinite if the cost is 0. */
double px_design_gap(double cost, double bound);

/* Frees the trace. */
void px_design_free(px_design *design);

#endif
