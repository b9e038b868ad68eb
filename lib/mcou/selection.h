/* Chooses and marks rows, group by group: all that mcou-pareto can be asked for. */
#ifndef PX_MCOU_SELECTION_H
#define PX_MCOU_SELECTION_H

#include "base/memory.h"
#include "mcou/dominance/dominance.h"

/* With nothing set, it asks for the front. */
typedef struct {
    bool rank;               /* mark the rank and the crowding */
    double fitness;          /* if not 0, mark the dominators, and the fitness with this exponent */
    size_t survivors;        /* if not 0, keep this many */
    const double *box_sides; /* if not NULL, keep one row of the front in each box */
    const double *weights;   /* if not NULL, keep the front's best compromise */
} px_selection_request;

static inline bool px_selection_needs_all_rows(const px_selection_request *request)
{
    return request->rank || request->fitness != 0 || request->survivors != 0;
}

typedef struct {
    bool *kept;
    px_matrix marks; /* for every row: those asked for, in the order above */
    size_t kept_count;
    size_t empty_groups; /* in which no row is kept, since none is feasible */
    px_arena arena;
} px_selection;

/* `groups` numbers the rows from 0 to below `group_count`, or is NULL for one group. */
PX_MUST_USE bool px_selection_make(px_selection *selection, const px_matrix *scores,
                                   const uint32_t *groups, size_t group_count,
                                   const px_selection_request *request, px_compute *compute,
                                   px_error *error);

void px_selection_free(px_selection *selection);

#endif
