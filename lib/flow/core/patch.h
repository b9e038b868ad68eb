/*
 * The difference between two routings, in a few bytes for each flow that differs: how many flows
 * lie between it and the last such, and its amount, both in base 128.
 */
#ifndef PX_FLOW_CORE_PATCH_H
#define PX_FLOW_CORE_PATCH_H

#include "base/text.h"
#include "flow/core/routing.h"

/* Appends what turns the flows `stale` into `fresh`, and turns them so. NULL is no flows. */
void px_patch_make(const px_digraph *digraph, double *stale, const double *fresh, px_text *patch);

/* Fails if the patch is not one for this digraph. Whether the flows are feasible is not checked. */
PX_MUST_USE bool px_patch_apply(const px_digraph *digraph, px_span patch, double *flows,
                                px_error *error);

#endif
