/* The options that tools share, worded once. */
#ifndef PX_CLI_COMMON_H
#define PX_CLI_COMMON_H

#include "cli/app.h"

/* Lists the tool's own options and the common ones, whose tables the arena then holds. */
PX_MUST_USE bool px_gather_options(px_app *app, const px_tool *tool, px_arena *arena,
                                   px_option_group groups[PX_MOST_OPTION_GROUPS], px_error *error);

/* Checks the common options' values, and sets the app up by them. */
PX_MUST_USE bool px_apply_options(px_app *app, px_error *error);

#endif
