/* A network, from its files through to a first routing. */
#ifndef PX_TESTS_PLAN_H
#define PX_TESTS_PLAN_H

#include "flow/design.h"
#include "flow/network/reduce.h"
#include "flow/upload.h"

typedef struct {
    px_network network;
    px_header header;
    px_table arc_rows;
    px_reduced reduced;
    px_design design;
    px_design_settings settings;
} plan;

/* Fills in a zeroed plan, whose network may allow shortage. */
bool plan_make(plan *p, const px_upload *upload);

/* The same for a small network whose first routing is not the best. */
void plan_make_example(plan *p);

/* The best routing must be feasible, and cost what it says. */
void plan_check(const plan *p);

void plan_free(plan *p);

#endif
