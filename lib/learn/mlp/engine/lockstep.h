/* Steps of Adam on rows that are shared out: the ranks add up their derivatives for each. */
#ifndef PX_LEARN_MLP_ENGINE_LOCKSTEP_H
#define PX_LEARN_MLP_ENGINE_LOCKSTEP_H

#include "learn/mlp/engine/state.h"

/*
 * Collective, for pupils that have been handed their epochs. With several desks, threads divide the
 * pupils; with one, up to `team` of them divide each batch.
 */
PX_MUST_USE bool px_teach_in_lockstep(px_mlp_engine *engine, const px_epoch *epochs, size_t count,
                                      size_t desks, size_t team, px_error *error);

#endif
