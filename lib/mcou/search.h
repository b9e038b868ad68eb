/* Evolution on a problem's worst cases: when it stops, and what it writes. */
#ifndef PX_MCOU_SEARCH_H
#define PX_MCOU_SEARCH_H

#include "mcou/evolution/evolve.h"
#include "mcou/judge/minimax.h"

/* The search ends at the first of these that it meets. Zero is no limit. */
typedef struct {
    uint64_t generations;
    uint64_t evaluations; /* candidate x scenario runs, which are never exceeded */
    double seconds;
} px_budget;

/* Set the first group of members, and zero the rest. All of them are borrowed. */
typedef struct {
    const px_problem *problem;
    const px_matrix *scenarios;
    size_t population;
    uint64_t seed;
    px_budget budget;
    px_writer *history; /* gets every generation; or NULL */
    px_compute *compute;
    const px_monitor *monitor; /* may stop the search between two generations */

    px_minimax minimax;
    px_evolution evolution;
} px_search;

/* `initial` is as for px_evolution_start(). */
PX_MUST_USE bool px_search_run(px_search *search, const px_matrix *initial, px_error *error);

/* Declares the front's columns to the writer, and makes `front` its rows. */
PX_MUST_USE bool px_search_front(px_search *search, bool witnesses, px_writer *writer,
                                 px_matrix *front, px_error *error);

void px_search_free(px_search *search);

#endif
