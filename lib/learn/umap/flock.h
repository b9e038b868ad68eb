/*
 * A flock: some points that descend UMAP's cross entropy in step, among others that stand still.
 *
 * The paper visits each tie as often as it is strong. Here every point makes the same number of
 * moves, draws its partners by strength, and moves further if it has more ties. The expected move
 * is the same, and points fill the lanes of vectors without affecting each other.
 */
#ifndef PX_LEARN_UMAP_FLOCK_H
#define PX_LEARN_UMAP_FLOCK_H

#include "base/random.h"
#include "compute/compute.h"
#include "learn/umap/curve.h"

enum { PX_FLOCK = 64, PX_PARTNER_TURNS = 128, PX_MOST_AXES = 100 };

/* The places of points, axis by axis. Each axis goes on for PX_FLOCK places, from its start. */
typedef struct {
    size_t points, axes;
    float *values;
} px_map;

static inline float *px_map_axis(const px_map *map, size_t axis)
{
    return map->values + axis * (map->points + PX_FLOCK);
}

/* Repeats the start of each axis after its end. */
void px_map_wrap(const px_map *map);

/* It must be aligned for vectors. Lanes that are not used are left zeroed. */
typedef struct {
    float strides[PX_FLOCK]; /* the length of each point's moves */
    uint32_t partners[PX_PARTNER_TURNS][PX_FLOCK];
} px_flock;

/* Gives each partner a share of a point's turns, by its strength. `phase` is in [0, 1). */
void px_flock_deal(px_flock *flock, size_t lane, const uint32_t *partners, const double *strengths,
                   size_t count, double phase);

typedef struct {
    const px_map *map;
    px_likeness curve;
    size_t first_move, end_move, all_moves; /* moves shorten evenly, to nothing after them all */
    /* The point of the map that the first lane is; or PX_NONE, and all lanes meet the same ones. */
    size_t first_point;
    px_random random;
} px_flight;

/* `places` has PX_FLOCK for each axis, and is aligned as the flock is. */
typedef void px_flier(const px_flock *flock, px_flight flight, float *places);
px_flier px_flock_fly_baseline, px_flock_fly_avx2, px_flock_fly_avx512;
px_flier *px_flier_for(px_simd simd);

#endif
