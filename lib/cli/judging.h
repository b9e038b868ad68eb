/* The two jobs of mcou-minimax, from the app's input to its output. */
#ifndef PX_CLI_JUDGING_H
#define PX_CLI_JUDGING_H

#include "cli/app.h"
#include "mcou/ledger/schema.h"
#include "mcou/minimax.h"

/* Appends the columns of a started minimax to each row. */
PX_MUST_USE bool px_judge_population(px_app *app, px_minimax *minimax, px_error *error);

/* Reduces a table of outcomes. */
PX_MUST_USE bool px_judge_outcomes(px_app *app, const px_schema_choice *choice, px_error *error);

#endif
