#include "flow/network/network.h"

#include "flow/core/digraph.h"

#include <stdlib.h>

bool px_network_node(px_network *network, px_span name, uint32_t *node, px_error *error)
{
    const size_t known = network->nodes.count;
    size_t number;
    if (known == PX_MOST_DIGRAPH_NODES)
        return px_fail(error, "a network may have at most %d nodes", PX_MOST_DIGRAPH_NODES);
    if (!PX_RESERVE(network->supplies, network->node_room, known + 1))
        return px_fail_memory(error);
    network->supplies[known] = 0;
    if (!px_names_add(&network->nodes, name, &number, error))
        return false;
    *node = (uint32_t)number;
    return true;
}

bool px_network_add(px_network *network, px_arc arc, px_error *error)
{
    if (network->arc_count == PX_MOST_ARCS)
        return px_fail(error, "a network may have at most %d arcs", PX_MOST_ARCS);
    if (!PX_RESERVE(network->arcs, network->arc_room, network->arc_count + 1))
        return px_fail_memory(error);
    network->arcs[network->arc_count++] = arc;
    return true;
}

bool px_network_check_size(const px_network *network, px_error *error)
{
    const px_network_limits *most = network->limits;
    if (!most)
        return true;
    if (network->scenarios.count > most->scenarios)
        return px_fail(error, "an upload may have at most %zu scenarios", most->scenarios);
    return network->nodes.count + network->arc_count <= most->size / px_scenario_count(network) ||
           px_fail(error, "an upload may have at most %zu nodes and arcs, counted in each scenario",
                   most->size);
}

void px_network_free(px_network *network)
{
    px_names_free(&network->nodes);
    px_names_free(&network->arc_names);
    px_names_free(&network->scenarios);
    free(network->supplies);
    free(network->arcs);
    free(network->named_heads);
    free(network->scenario_supplies);
}
