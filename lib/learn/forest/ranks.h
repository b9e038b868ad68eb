/*
 * The data by columns, with a small whole number in place of each value that orders it exactly as
 * the value does. Trees need no more, so neither offsets nor close values can change them.
 */
#ifndef PX_LEARN_FOREST_RANKS_H
#define PX_LEARN_FOREST_RANKS_H

#include "base/memory.h"
#include "cluster/cluster.h"
#include "learn/data/data.h"

enum { PX_NARROW_LEVELS = UINT8_MAX + 1 };

typedef struct {
    uint32_t levels; /* all ranks are below this */
    uint32_t zero;   /* the rank of the rows that are not listed */
    uint32_t count;  /* of the ranks */
    uint32_t *rows;  /* whose ranks they are, rising; or NULL for all rows */
    void *ranks;     /* bytes for all rows with up to PX_NARROW_LEVELS, and else uint32_t */
    /* Where the data is bytes: the same ranks in its rows, and how far apart those are. */
    const uint8_t *in_rows;
    size_t stride;
} px_ranked_column;

typedef struct {
    px_ranked_column *columns;
    px_arena arena;
} px_ranked_data;

/* Fills in zeroed ranks. Bytes are their own ranks. A cluster shares the sorting. */
PX_MUST_USE bool px_rank_data(px_ranked_data *ranks, const px_data *data, px_cluster *cluster,
                              px_error *error);

/* The ranks of some rows, which are listed in rising order. */
void px_fetch_ranks(const px_ranked_column *column, const uint32_t *rows, size_t count,
                    uint32_t *ranks);

void px_ranked_data_free(px_ranked_data *ranks);

#endif
