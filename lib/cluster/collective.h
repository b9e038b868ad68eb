/* The collective calls: see cluster.h. Each gives the same bits on every rank. */
#ifndef PX_CLUSTER_COLLECTIVE_H
#define PX_CLUSTER_COLLECTIVE_H

#include "base/memory.h"
#include "cluster/cluster.h"

/* Waits for all ranks, and tells each whether any has raised its flag. */
PX_MUST_USE bool px_cluster_any(px_cluster *cluster, bool *flag, px_error *error);

/* Each replaces the values by their sums over the ranks. Rounding depends on how many those are. */
PX_MUST_USE bool px_cluster_add(px_cluster *cluster, double *values, size_t count, px_error *error);
PX_MUST_USE bool px_cluster_add_floats(px_cluster *cluster, float *values, size_t count,
                                       px_error *error);
PX_MUST_USE bool px_cluster_add_counts(px_cluster *cluster, uint64_t *values, size_t count,
                                       px_error *error);

/* The same with their extremes. None may be NaN. */
PX_MUST_USE bool px_cluster_least(px_cluster *cluster, double *values, size_t count,
                                  px_error *error);
PX_MUST_USE bool px_cluster_greatest(px_cluster *cluster, double *values, size_t count,
                                     px_error *error);

/* Copies one rank's bytes to the others, which must know how many they are; or its text. */
PX_MUST_USE bool px_cluster_broadcast(px_cluster *cluster, size_t from, void *bytes, size_t size,
                                      px_error *error);
PX_MUST_USE bool px_cluster_broadcast_text(px_cluster *cluster, size_t from, px_text *text,
                                           px_error *error);

/* Each rank gives `size` bytes, and `all` gets them in the order of the ranks. */
PX_MUST_USE bool px_cluster_gather(px_cluster *cluster, const void *own, size_t size, void *all,
                                   px_error *error);

/* The same for any lengths: a span for each rank, back to back in the arena; or NULL. */
px_span *px_cluster_gather_spans(px_cluster *cluster, px_span own, px_arena *arena,
                                 px_error *error);

/* The same for a text, which is checked first. */
px_span *px_cluster_gather_texts(px_cluster *cluster, const px_text *own, px_arena *arena,
                                 px_error *error);

/* Finds the lowest rank whose word, such as a hash, is not the first one's; or PX_NONE. */
PX_MUST_USE bool px_cluster_compare(px_cluster *cluster, uint64_t word, size_t *dissenter,
                                    px_error *error);

#endif
