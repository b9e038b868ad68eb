/* A fixed-charge network in its user's names and units. */
#ifndef PX_FLOW_NETWORK_NETWORK_H
#define PX_FLOW_NETWORK_NETWORK_H

#include "base/names.h"
#include "base/suggest.h"

/* The largest cost of any kind, which leaves room for every product and sum. */
#define PX_DEAREST 1e100

typedef struct {
    uint32_t tail, head;
    double fixed, cost;
    double capacity; /* INFINITY if unlimited */
} px_arc;

/* What keeps a stranger's network within memory. */
typedef struct {
    size_t size; /* its nodes and arcs, once for each scenario */
    size_t scenarios;
} px_network_limits;

/* It starts zeroed. Supply beyond the demand stays where it is. */
typedef struct {
    px_names nodes;
    double *supplies; /* of the nodes; demand is negative */
    px_arc *arcs;
    size_t arc_count;

    /* Only of a model: */
    px_names arc_names;    /* its variables. Any further arcs are slack, and are not shown */
    uint32_t *named_heads; /* where those arcs lead, as the model has it */
    double constant;       /* what it adds to every cost */

    px_names scenarios;        /* none if the demand is certain */
    double *scenario_supplies; /* of every node, scenario by scenario */
    bool allows_shortage;
    double shortage_cost; /* of a unit of unmet demand */

    const px_network_limits *limits; /* which the readers of tables keep to; or NULL */
    size_t node_room, arc_room, scenario_room;
} px_network;

/* Gives a node's number, after adding it with no supply if it is new. */
PX_MUST_USE bool px_network_node(px_network *network, px_span name, uint32_t *node,
                                 px_error *error);
PX_MUST_USE bool px_network_add(px_network *network, px_arc arc, px_error *error);
PX_MUST_USE bool px_network_check_size(const px_network *network, px_error *error);
void px_network_free(px_network *network);

/* Takes the period off a name DEPOT@PERIOD. NaN if it has none. */
double px_take_period(px_span *name);

/* The end of a message about a name that is none of the nodes, or of those that are `eligible`. */
const char *px_suggest_node(const px_network *network, const bool *eligible,
                            px_suggestion *suggestion);

/* Certain demand counts as one scenario. */
static inline size_t px_scenario_count(const px_network *network)
{
    return px_max(1, network->scenarios.count);
}

static inline const double *px_network_supplies(const px_network *network, size_t scenario)
{
    return network->scenarios.count == 0
               ? network->supplies
               : network->scenario_supplies + scenario * network->nodes.count;
}

/* How many of the arcs, from the first on, the user knows. */
static inline size_t px_named_arc_count(const px_network *network)
{
    return network->named_heads ? network->arc_names.count : network->arc_count;
}

/* The head that the user knows, which for a variable with a lower bound is not the arc's own. */
static inline uint32_t px_named_head(const px_network *network, size_t arc)
{
    return arc < network->arc_names.count ? network->named_heads[arc] : network->arcs[arc].head;
}

/* A node's name, for a message. */
static inline px_excerpt px_node_excerpt(const px_network *network, size_t node)
{
    return px_excerpt_of(px_names_get(&network->nodes, node));
}

#endif
