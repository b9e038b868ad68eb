/*
 * The exact nearest rows. Floats only rule rows out, with room for their rounding; the order is
 * that of distances in double, and ties go to the earlier row. So the answer is the same on every
 * device, for any number of threads, and however the queries are cut into batches.
 */
#ifndef PX_COMPUTE_NEAREST_NEAREST_H
#define PX_COMPUTE_NEAREST_NEAREST_H

#include "compute/algebra/tableau.h"

/* The cosine distance is 1 - cos. A row of zeros is at 0 from its like, and at 1 from all else. */
typedef enum { PX_EUCLIDEAN, PX_COSINE } px_distance;

/* By px_distance, ending with NULL. */
extern const char *const px_distance_words[];

typedef struct px_nearest px_nearest;

/*
 * Indexes one or more rows of finite values, for about so many queries. Distances are between
 * scaled rows. What `rows` points to must outlive the index.
 */
px_nearest *px_nearest_new(const px_raw_rows *rows, px_distance distance, size_t queries,
                           px_compute *compute, px_error *error);

/* The caller's arrays, with `count` places for each query. They are filled nearest first. */
typedef struct {
    size_t count; /* from 1 to the number of rows to choose from */
    uint32_t *rows;
    double *distances;
} px_neighbors;

/*
 * The queries take the scaling of the index, and sparse ones may have columns that it lacks. One
 * that is not finite, or whose distances overflow, gets row 0 and NaN throughout.
 */
PX_MUST_USE bool px_nearest_find(px_nearest *nearest, const px_raw_rows *queries,
                                 const px_neighbors *found, px_error *error);

/* For each row of the index, the nearest of the others. */
PX_MUST_USE bool px_nearest_others(px_nearest *nearest, const px_neighbors *found, px_error *error);

void px_nearest_free(px_nearest *nearest);
PX_DEFINE_AUTO_POINTER(px_nearest)

#endif
