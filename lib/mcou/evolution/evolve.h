/* The filters' own steps in a loop: sample, judge, survive, breed. The caller owns the loop. */
#ifndef PX_MCOU_EVOLUTION_EVOLVE_H
#define PX_MCOU_EVOLUTION_EVOLVE_H

#include "mcou/evolution/breed.h"

/* All that evolution knows of a problem. */
typedef struct {
    const px_factors *variables;
    /* Makes `scores` those of the candidates. */
    bool (*score)(void *context, const px_matrix *candidates, px_matrix *scores, px_error *error);
    void *context;
    /* NULL, or changes bred children in place, within their ranges, before they are scored. */
    bool (*improve)(void *context, const px_matrix *children, const px_origin *origins,
                    px_error *error);
} px_objective;

typedef struct {
    px_objective objective;
    size_t size; /* of the population */
    uint64_t seed;
    px_compute *compute;

    size_t generation; /* the first population is 1 */
    size_t judged;     /* candidates so far */
    px_matrix population, scores;
    uint32_t *ranks;
    size_t rank_capacity;
    px_matrix learned; /* all else that one generation hands to the next */
} px_evolution;

/*
 * Set the first four members, and zero the rest. The first population is the best of `initial`,
 * or all of it and a Sobol sample; it may have no rows.
 */
PX_MUST_USE bool px_evolution_start(px_evolution *evolution, const px_matrix *initial,
                                    px_error *error);

/*
 * Call this after changing the scores, or in place of starting, after restoring `generation`,
 * `judged`, `population`, `scores` and `learned`.
 */
PX_MUST_USE bool px_evolution_resume(px_evolution *evolution, px_error *error);

/* One more generation, with this many offspring. If scoring fails, nothing has changed. */
PX_MUST_USE bool px_evolution_step(px_evolution *evolution, size_t offspring, px_error *error);

/*
 * Lists the population's feasible front in the order of its scores, each design once. `rows` has
 * room for the population. If nothing is feasible, this fails and says how near the search came.
 */
PX_MUST_USE bool px_evolution_front(const px_evolution *evolution, uint32_t *rows, size_t *count,
                                    px_error *error);

void px_evolution_free(px_evolution *evolution);

#endif
