/* A stream kept in a temporary file without a name, so that it can be read again, from anywhere. */
#ifndef PX_TABLE_SPOOL_H
#define PX_TABLE_SPOOL_H

#include "table/source.h"

/* The size of a regular file; or 0 for a stream, which one process can read, once. */
size_t px_regular_size(const char *path);

/*
 * Makes a zeroed source the whole stream, which the first rank reads. Collective, and each rank of
 * the cluster gets a copy.
 */
PX_MUST_USE bool px_spool(px_source *copy, const char *path, px_cluster *cluster, px_error *error);

/* Collective: px_source_open() on every rank, which get copies if the first rank's is a stream. */
PX_MUST_USE bool px_source_open_on_all(px_source *source, const char *path, px_cluster *cluster,
                                       px_error *error);

#endif
