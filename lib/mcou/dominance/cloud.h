/*
 * The feasible rows, reduced to what dominance needs. Equal rows become one point. Points are
 * numbered in lexicographic order, and each further criterion is an axis.
 *
 * Placing gives each point its place in the order of each axis, ties going to the lower number.
 * Then no ties remain: p dominates q exactly if p < q and p has the lower place on every axis.
 */
#ifndef PX_MCOU_DOMINANCE_CLOUD_H
#define PX_MCOU_DOMINANCE_CLOUD_H

#include "base/memory.h"
#include "compute/compute.h"
#include "mcou/scores.h"

typedef struct {
    size_t size, axes; /* there is at least one axis */
    px_matrix points;  /* their criteria; a view */
    int32_t *places;   /* axis by axis; NULL until placed */
    int32_t *weights;  /* how many rows each point stands for */
    uint32_t *rows;    /* point by point */
    px_arena arena;
} px_cloud;

/* Of the listed rows, which must be feasible. The cloud must be freed even if this fails. */
PX_MUST_USE bool px_cloud_make(px_cloud *cloud, const px_matrix *scores, const uint32_t *rows,
                               size_t count, px_error *error);

PX_MUST_USE bool px_cloud_place(px_cloud *cloud, px_error *error);

static inline const int32_t *px_cloud_axis(const px_cloud *cloud, size_t axis)
{
    return cloud->places + axis * cloud->size;
}

/* Gives each of the cloud's rows the value of its point. */
void px_cloud_spread(const px_cloud *cloud, const int32_t *of_points, uint32_t *of_rows);

void px_cloud_free(px_cloud *cloud);

/*
 * The algorithms, each of which fills in a value for every point. A rank beyond `limit` is only
 * known to be beyond it. Counts are of rows, and start from the zeroes that the caller provides.
 * All but the first need a cloud that is placed.
 */

/*
 * sweep.c: one or two axes, in O(n log n) and O(n log n log ranks) comparisons. With two,
 * it fills in `anchors`, as px_front has them, unless that is NULL.
 */
PX_MUST_USE bool px_sweep_ranks(const px_cloud *cloud, int32_t limit, int32_t *ranks,
                                uint32_t *anchors, px_error *error);

/* tally.c: one or two axes, in O(n log^axes n). */
PX_MUST_USE bool px_tally_counts(const px_cloud *cloud, int32_t *counts, px_error *error);

/* divide.c: any number of axes, in O(n log^axes n). */
PX_MUST_USE bool px_divide_ranks(const px_cloud *cloud, int32_t limit, int32_t *ranks,
                                 px_error *error);
PX_MUST_USE bool px_divide_counts(const px_cloud *cloud, int32_t *counts, px_error *error);

/* opencl.c: all pairs. */
PX_MUST_USE bool px_opencl_counts(px_opencl *opencl, const px_cloud *cloud, int32_t *counts,
                                  px_error *error);

#endif
