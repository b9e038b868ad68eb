/* Offspring: each from the winner of a tournament on fitness, by one of several variations. */
#ifndef PX_MCOU_EVOLUTION_BREED_H
#define PX_MCOU_EVOLUTION_BREED_H

#include "mcou/dominance/dominance.h"
#include "mcou/evolution/variation.h"

typedef struct {
    uint32_t parent; /* its row */
    px_variation variation;
} px_origin;

typedef struct {
    const px_factors *variables;
    px_parents parents;    /* all must fit their variables; the children do too */
    const double *bonuses; /* add to each variation's weight; NULL shares out 1 equally */
    uint64_t seed;         /* the parents' values are mixed into it */
} px_breeding;

/* The fitness of each row, from how many rows dominate it. */
PX_MUST_USE bool px_assess_fitness(const px_matrix *scores, px_compute *compute, double *fitness,
                                   px_error *error);

/* Makes `children` that many rows, and notes their `origins` unless that is NULL. */
PX_MUST_USE bool px_breed(const px_breeding *breeding, size_t count, px_matrix *children,
                          px_origin *origins, px_error *error);

#endif
