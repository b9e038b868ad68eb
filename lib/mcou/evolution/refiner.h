/*
 * A refiner seeks the best design in one criterion with a Gaussian of its own, which learns the
 * shape of valleys, kinks and active constraints. When a run has converged or fallen behind, the
 * next starts from the population's best design; or from anywhere, if that is polished already.
 */
#ifndef PX_MCOU_EVOLUTION_REFINER_H
#define PX_MCOU_EVOLUTION_REFINER_H

#include "formula/factor.h"
#include "mcou/evolution/mates.h"

/* Set the first three members anew in each generation, and zero the rest. */
typedef struct {
    const px_factors *variables;
    size_t criterion;
    double *memory; /* borrowed; zeros at first */

    px_matrix traces;  /* of its candidates */
    double *weights;   /* of the criteria, in the value that it minimises */
    double record;     /* the parents' least feasible value */
    double resolution; /* a smaller change of the record is no news */
    px_arena arena;
} px_refiner;

/* How many values its memory has. */
size_t px_refiner_size(size_t variables);

/* Whether it takes part in this generation. Ask once in each. */
bool px_refiner_wakes(px_refiner *refiner);

/* Fills the rows of `candidates`, which are at least two. The parents must have scores. */
PX_MUST_USE bool px_refiner_propose(px_refiner *refiner, const px_parents *parents, uint64_t seed,
                                    const px_matrix *candidates, px_error *error);

/* Learns from the scores of those candidates. */
PX_MUST_USE bool px_refiner_learn(px_refiner *refiner, const px_matrix *scores, px_error *error);

void px_refiner_free(px_refiner *refiner);

#endif
