/* A tool as one rank of a job. */
#ifndef PX_CLI_RANKS_H
#define PX_CLI_RANKS_H

#include "cli/app.h"

/* Whether --mpi is among arguments that have not been parsed to their end. */
bool px_mentions_mpi(char **arguments);

/* With --mpi, joins the other ranks and takes a share of the host; without, warns of any others. */
PX_MUST_USE bool px_app_join_ranks(px_app *app, const px_tool *tool, px_error *error);

/* Collective. A signal to any rank has stopped all, so none may take its result for whole. */
PX_MUST_USE bool px_share_stop_signal(px_cluster *cluster, px_error *error);

/* Collective: makes what --stats reports true of the whole job. */
PX_MUST_USE bool px_app_pool_stats(px_app *app, px_error *error);

#endif
