/* Offspring by tournament, simulated binary crossover (SBX) and polynomial mutation. */
#ifndef PX_MCOU_EVOLUTION_BREED_H
#define PX_MCOU_EVOLUTION_BREED_H

#include "formula/factor.h"
#include "mcou/dominance/dominance.h"

/* The fitness of each row, from how many rows dominate it. */
PX_MUST_USE bool px_assess_fitness(const px_matrix *scores, px_compute *compute, double *fitness,
                                   px_error *error);

/*
 * Makes `children` that many rows. There must be a parent, and all must fit their variables; the
 * children do too. The parents' values are mixed into the seed. A fitness of NaN is the lowest.
 */
PX_MUST_USE bool px_breed(const px_factors *variables, const px_matrix *parents,
                          const double *fitness, size_t count, uint64_t seed, px_matrix *children,
                          px_error *error);

#endif
