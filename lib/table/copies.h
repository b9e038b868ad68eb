/* Hosts without a shared disk each have their own copy of a file, and one may be stale. */
#ifndef PX_TABLE_COPIES_H
#define PX_TABLE_COPIES_H

#include "cluster/cluster.h"

/*
 * Collective: fails unless the path leads to the same bytes on every rank, or on none to a regular
 * file. One file on a shared disk is not read for this; copies are, in full.
 */
PX_MUST_USE bool px_check_copies(const char *path, px_cluster *cluster, px_error *error);

#endif
