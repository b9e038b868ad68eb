/* Worst cases over the whole box of the uncertain factors' ranges. */
#ifndef PX_MCOU_BOX_BOX_H
#define PX_MCOU_BOX_BOX_H

#include "cluster/errand.h"
#include "mcou/box/hunt.h"
#include "mcou/judge/agenda.h"

/* Each has a row for each candidate. */
typedef struct {
    px_matrix values; /* of the agenda's targets */
    px_matrix places; /* the scenario of each in turn */
    px_matrix bounds; /* on the values up to the edges, once they are certified */
} px_verdicts;

void px_verdicts_free(px_verdicts *verdicts);

/* Set the first three members, and zero the rest. The agenda is for the box. */
typedef struct {
    const px_agenda *agenda;
    uint64_t seed;
    px_compute *compute;

    px_matrix nominal;
    px_hunt *hunts; /* of each target */
    px_net *nets;
    px_pointwise *targets;
    px_matrix points, outcomes;
    uint64_t evaluations; /* of a candidate in a scenario, outside this rank's hunts */
    px_pace pace;
    px_arena arena;
} px_box;

PX_MUST_USE bool px_box_start(px_box *box, px_error *error);

/* Makes the values and places those of the nominal scenario. */
PX_MUST_USE bool px_box_begin(px_box *box, const px_matrix *candidates, px_verdicts *verdicts,
                              px_error *error);

/* Worsens the verdicts by searching, for the targets that are flagged, or for all if NULL. */
PX_MUST_USE bool px_box_search(px_box *box, const px_matrix *candidates, const bool *chosen,
                               px_verdicts *verdicts, px_error *error);

/* Worsens the verdict of a single candidate by trying it in one scenario. */
PX_MUST_USE bool px_box_try(px_box *box, const px_matrix *candidate, const double *scenario,
                            px_verdicts *verdict, px_error *error);

/* Makes `outcomes` the targets' values: each candidate in its own scenario, or all in one. */
PX_MUST_USE bool px_box_evaluate(px_box *box, const px_matrix *candidates, const px_matrix *places,
                                 px_matrix *outcomes, px_error *error);

uint64_t px_box_evaluations(const px_box *box);

void px_box_free(px_box *box);

static inline double *px_place_of(const px_verdicts *verdicts, size_t row, size_t target)
{
    return px_row(&verdicts->places, row) +
           target * (verdicts->places.columns / verdicts->values.columns);
}

#endif
