/* Deals cases out to shells and outposts, tries again what fails, and keeps the accounts. */
#ifndef PX_MCOU_SIMULATOR_DISPATCH_H
#define PX_MCOU_SIMULATOR_DISPATCH_H

#include "mcou/simulator/command.h"
#include "mcou/simulator/log.h"
#include "mcou/simulator/outposts.h"

/* The earliest of some failures, in the order of the cases and not of the clock. */
typedef struct {
    size_t count, place;
    px_error first;
} px_failures;

typedef struct {
    px_command command;
    px_shells shells;
    px_outposts outposts;
    px_log log;
    px_casebook book;

    bool proven;  /* some case has succeeded */
    bool stopped; /* by the monitor */
    size_t dispatched, endings[PX_CASE_ENDINGS];
    px_failures failed_cases, failed_batches;
} px_dispatcher;

/* Runs distinct cases, and sets the entries of the casebook that `numbers` lists for them. */
PX_MUST_USE bool px_dispatch(px_dispatcher *dispatcher, const px_matrix *cases,
                             const size_t *numbers, px_error *error);

#endif
