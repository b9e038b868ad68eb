/*
 * The files of one table. In a cluster, the first rank takes in the streams among them, and the
 * others get copies, or borrow the parts that they need.
 */
#ifndef PX_TABLE_OPERANDS_H
#define PX_TABLE_OPERANDS_H

#include "base/memory.h"
#include "cluster/lender.h"
#include "table/source.h"

typedef struct {
    const char *const *paths;
    size_t count;

    /* Once they are measured. */
    px_cluster *cluster;
    size_t *starts; /* of each file and of the end, if all were joined */
    bool *are_streams;
    int *spools; /* this rank's copy of each stream, or -1 */
    px_lender *lender;
    px_arena arena;
} px_operands;

/* No path at all is standard input. The paths are borrowed. */
px_operands px_operands_of(const char *const *paths, size_t count);

/* Collective. Afterwards each file can be opened again and again, and read from any place. */
PX_MUST_USE bool px_operands_measure(px_operands *operands, px_cluster *cluster, bool lends,
                                     px_error *error);

PX_MUST_USE bool px_operand_open(const px_operands *operands, size_t file, px_source *source,
                                 px_error *error);

/* For when no rank will read any more. */
void px_operands_stop_lending(px_operands *operands);

void px_operands_free(px_operands *operands);

#endif
