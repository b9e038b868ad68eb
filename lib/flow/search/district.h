/*
 * A neighbourhood of a routing, copied out as a small digraph of its own: some nodes that lie
 * together, the arcs between them that carry flow, and a draw of those that might.
 */
#ifndef PX_FLOW_SEARCH_DISTRICT_H
#define PX_FLOW_SEARCH_DISTRICT_H

#include "base/random.h"
#include "flow/search/outlook.h"

enum { PX_LARGEST_DISTRICT = 1024 }; /* nodes */

typedef struct {
    px_digraph digraph; /* with its arcs grouped by their tails, and no supplies */
    double *flows;
    double *elsewhere;      /* each scenario's haulage outside it, if there are several */
    uint32_t *nodes, *arcs; /* their numbers in the whole */
    uint32_t *places;       /* of the whole's nodes in it, from 1; or 0 */
    size_t arc_room;
} px_district;

typedef struct {
    size_t nodes;
    double detours;          /* the chance that a node is kept which no flow passes */
    double breadth;          /* down to which rank arcs are sure to be drawn */
    const float *velocities; /* of the whole's arcs: they add to their chances */
} px_district_scope;

/* Until the first draw, its digraph has the largest counts that it ever will. */
PX_MUST_USE bool px_district_start(px_district *district, const px_digraph *whole, px_error *error);

void px_district_draw(px_district *district, const px_outlook *outlook, const double *flows,
                      px_district_scope scope, px_random *random);

/* Copies the district's flows into those of the whole. */
void px_district_paste(const px_district *district, const px_digraph *whole, double *flows);

void px_district_free(px_district *district);

#endif
