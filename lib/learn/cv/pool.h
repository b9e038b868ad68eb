/* Under MPI, joins what the ranks have found in their trials. */
#ifndef PX_LEARN_CV_POOL_H
#define PX_LEARN_CV_POOL_H

#include "learn/cv/remarks.h"
#include "learn/cv/study.h"

/*
 * Collective. `tried` flags the rows of the marks that this rank has filled in. All ranks get all
 * marks and each setting's earliest mishap. The first gets the remarks, which point into the arena.
 */
PX_MUST_USE bool px_pool_trials(const px_study *study, const bool *tried, px_remarks *remarks,
                                px_arena *arena, px_error *error);

#endif
