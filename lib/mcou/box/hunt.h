/*
 * Searches the box for the worst case of one target. The evaluator scans a net of scenarios, and
 * climbers from its peaks move in step, so that their trials are evaluated in bulk on either
 * device.
 */
#ifndef PX_MCOU_BOX_HUNT_H
#define PX_MCOU_BOX_HUNT_H

#include "mcou/box/net.h"
#include "mcou/box/terrain.h"

typedef struct {
    px_terrain terrain;
    const px_net *net; /* NULL if the scenarios are all that there are */
    px_matrix scenarios, outcomes;
    px_evaluator *scan;
    uint64_t seed;
} px_hunt;

/*
 * Fills in a zeroed hunt, which must be freed even if this fails. `nets` has a place for every
 * number of axes up to PX_MOST_AXES, and is filled as needed, since hunts can share them.
 */
PX_MUST_USE bool px_hunt_start(px_hunt *hunt, const px_problem *problem, px_target target,
                               px_net *nets, uint64_t seed, px_compute *compute, px_error *error);

/*
 * `places` has a scenario for each candidate, which is one place to start from, and becomes the
 * worst that is found. What is found for one candidate does not depend on the others.
 */
PX_MUST_USE bool px_hunt_run(px_hunt *hunt, const px_matrix *candidates, px_matrix *places,
                             px_error *error);

void px_hunt_free(px_hunt *hunt);

#endif
