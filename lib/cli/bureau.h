/* The problems of a tool that takes one after another, and the outputs that they share. */
#ifndef PX_CLI_BUREAU_H
#define PX_CLI_BUREAU_H

#include "cli/planning.h"
#include "flow/upload.h"

/* Set the first three members, and open it. It owns nothing. */
typedef struct {
    px_app *app;
    const px_planning_request *request;
    const px_monitor *monitor; /* gets the notes and progress of loading, and may stop it */

    px_planning_outputs outputs;
    double next_save; /* by px_now() */
    bool has_loaded, has_failed_to_save;
} px_bureau;

/* Checks the options, also those that need a FILE when there is none, and opens the outputs. */
PX_MUST_USE bool px_bureau_open(px_bureau *bureau, px_error *error);

/*
 * A new problem, from an upload, or from the operands if that is NULL. It borrows nothing from the
 * upload, and a failure changes nothing else. Its name is header->file. Its design has a feasible
 * routing, but no bound or trace yet: see px_board_open(). It has no deadline: set settings.started
 * and settings.deadline as the search starts. Call px_defer_signals() first. With the first problem
 * an earlier run's FILE.partial becomes FILE.partial.N, unless --init names it.
 */
px_planning *px_bureau_load(px_bureau *bureau, const px_upload *upload, px_error *error);

/* Frees such a problem. It may be NULL. */
void px_bureau_discard(px_planning *planning);

/* Appends the best flows so far, as the tool would write them. It calls no monitor. */
PX_MUST_USE bool px_bureau_flows(const px_planning *planning, px_text *text, px_error *error);

/*
 * Call it often. With -o it keeps the best flows in FILE.partial, in a small share of the time, and
 * that file goes once FILE is there. A failure is a note on the console, and is tried again.
 */
void px_bureau_save(px_bureau *bureau, px_planning *planning);

/* px_planning_finish(), which calls only the console's monitor; or with NULL, a failure. */
PX_MUST_USE bool px_bureau_finish(px_bureau *bureau, px_planning *planning, px_error *error);

#endif
