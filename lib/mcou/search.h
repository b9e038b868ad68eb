/* Evolution on a problem: when it stops, and what it writes. */
#ifndef PX_MCOU_SEARCH_H
#define PX_MCOU_SEARCH_H

#include "mcou/box/archive.h"
#include "mcou/minimax.h"

/* The search ends at the first of these that it meets. Zero is no limit. */
typedef struct {
    uint64_t generations;
    uint64_t evaluations; /* candidate x scenario runs; only a search of the box may exceed them */
    double seconds;
} px_budget;

/* Set the first group of members, and zero the rest. All of them are borrowed. */
typedef struct {
    const px_problem *problem;
    const px_conditions *conditions;
    size_t population;
    uint64_t seed;
    px_budget budget;
    bool witnesses;         /* for the front */
    px_writer *history;     /* gets every generation; or NULL */
    const char *checkpoint; /* or NULL */
    px_compute *compute;    /* its monitor may stop the search */

    px_minimax minimax;
    px_archive archive;
    px_evolution evolution;
    px_matrix past; /* the history, if there is a checkpoint to keep it */
    double next_save;
    bool has_new_simulator; /* not the one with which the checkpoint was made */
    bool has_outage; /* the search has ended early, because the simulator does nothing but fail */
} px_search;

/* `initial` is as for px_evolution_start(), and is not used if a checkpoint is resumed. */
PX_MUST_USE bool px_search_run(px_search *search, const px_matrix *initial, px_error *error);

/* In place of that and the next, on all ranks but the first: see cluster/deputy.h. */
PX_MUST_USE bool px_search_serve(px_search *search, px_error *error);

/* finale.c: declares the front's columns to the writer, and makes `front` its rows. */
PX_MUST_USE bool px_search_front(px_search *search, px_writer *writer, px_matrix *front,
                                 px_error *error);

/* The history's columns: variables, criteria, any violation, generation and rank. */
static inline size_t px_history_width(const px_problem *problem)
{
    return problem->variables.count + problem->criteria.count + (problem->constraints.count > 0) +
           2;
}

void px_search_free(px_search *search);

/* resume.c: the search's state, to and from its checkpoint. */
PX_MUST_USE bool px_search_save(px_search *search, px_error *error);
PX_MUST_USE bool px_search_restore(px_search *search, bool *found, px_error *error);

#endif
