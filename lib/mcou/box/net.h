/* Points spread over a unit cube, its faces and its corners, each with its nearest neighbours. */
#ifndef PX_MCOU_BOX_NET_H
#define PX_MCOU_BOX_NET_H

#include "base/matrix.h"
#include "base/memory.h"

enum { PX_NET_NEIGHBOURS = 8, PX_NET_CORNER_BITS = 9 /* with more axes, it lacks corners */ };

typedef struct {
    px_matrix knots;
    uint16_t (*neighbours)[PX_NET_NEIGHBOURS];
    double mesh; /* roughly the distance between knots */
    px_arena arena;
} px_net;

/* Fills in a zeroed net, which must be freed even if this fails. */
PX_MUST_USE bool px_net_make(px_net *net, size_t axes, uint64_t seed, px_error *error);

/*
 * Lists the knots that are higher than all their neighbours, the highest first, but at most
 * `most`. Of equal heights the earlier counts as higher, so there is one at least.
 */
size_t px_net_peaks(const px_net *net, const double *heights, uint16_t *peaks, size_t most);

void px_net_free(px_net *net);

#endif
