/* Rough principal directions of a sample. They decide how fast a search is, not what it finds. */
#ifndef PX_COMPUTE_NEAREST_DIRECTIONS_H
#define PX_COMPUTE_NEAREST_DIRECTIONS_H

#include "compute/nearest/space.h"

typedef struct {
    size_t count;
    float *values;  /* one direction after another */
    double stretch; /* a bound on their matrix's norm, which is nearly 1 */
} px_directions;

/* The most error of a projection in float, as a share of the vector's length. */
static inline double px_projection_blur(size_t directions, size_t columns)
{
    return 0x1p-23 * sqrt((double)directions) * (double)(columns + 2);
}

/* Leaves a zeroed result as it is, if so many queries are better off without projecting. */
PX_MUST_USE bool px_find_directions(px_directions *found, const px_space *space, size_t queries,
                                    px_arena *arena, px_error *error);

#endif
