/*
 * Rows and centres, and which is nearest. Products in float on the device bound each distance;
 * where those bounds leave any doubt, distances in double decide, and a tie goes to the earlier
 * centre.
 */
#ifndef PX_LEARN_KMEANS_SPACE_H
#define PX_LEARN_KMEANS_SPACE_H

#include "learn/data/centring.h"

/* Distances are in the centring's unit. */
typedef struct {
    size_t rows, columns;
    px_cluster *cluster; /* if the rows are one rank's share; every rank has the same centres */
    bool has_last_row;   /* of all ranks' */
    const px_centring *centring;
    px_tableau *tableau;
    px_ruler ruler;
    double *squares;    /* of the rows' distances from the mean */
    double slack, fuzz; /* see px_kmeans_space_leeway() */
    px_arena arena;
} px_kmeans_space;

/* Fills in a zeroed one. The data and the centring must outlive it. */
PX_MUST_USE bool px_kmeans_space_open(px_kmeans_space *space, const px_data *data,
                                      const px_centring *centring, px_simd simd, px_opencl *opencl,
                                      px_error *error);
void px_kmeans_space_free(px_kmeans_space *space);

/* Collective: writes out rows, each of which one rank lists, where the others list PX_NONE. */
PX_MUST_USE bool px_fetch_rows(const px_kmeans_space *space, const size_t *rows, size_t count,
                               double *values, px_error *error);

/* How far off |x|^2 + |c|^2 - 2 x.c can be, given the sum of its first two terms. */
static inline double px_kmeans_space_leeway(const px_kmeans_space *space, double squares)
{
    return space->slack * squares + space->fuzz;
}

typedef struct {
    size_t count;
    double *values; /* a row for each, in the features' own units */

    /* px_centres_settle() makes these from the values. */
    px_landmark *landmarks;
    double *factor;  /* a column for each, as the tableau would have it */
    double *squares; /* of the columns */
    double greatest_square;
} px_centres;

/* The arena remembers a failure. */
px_centres px_centres_new(size_t count, size_t columns, px_arena *arena);
void px_centres_settle(px_centres *centres, const px_kmeans_space *space);
/* Puts one on a row. */
void px_centres_place(px_centres *centres, size_t centre, const px_kmeans_space *space, size_t row);

/* Bounds of distances, for several groups of centres at once. */
enum { PX_BOUND_LANES = 4 };
typedef float px_bounds __attribute__((vector_size(PX_BOUND_LANES * sizeof(float))));

/* For each row. The centres are cut into groups as px_part_start() does, and some may be empty. */
typedef struct {
    uint32_t *labels;  /* PX_NO_CENTRE if every distance overflows */
    size_t vectors;    /* of bounds, for each row; or 0 if none are wanted */
    double *uppers;    /* of the distance to the row's own centre */
    px_bounds *lowers; /* of that to the others of each group */
} px_labelling;

/* More than what rounding to float changes. */
#define PX_BOUND_MARGIN 0x1p-22

#define PX_NO_CENTRE UINT32_MAX

/* Of the listed rows; or for NULL, of the first `count`. */
PX_MUST_USE bool px_assign(const px_kmeans_space *space, const px_centres *centres,
                           const uint32_t *picks, size_t count, const px_labelling *labelling,
                           px_error *error);

/* Each row's squared distance to its centre. Without labels, that is the first. */
void px_measure_rows(const px_kmeans_space *space, const px_landmark *centres,
                     const uint32_t *labels, double *squares);

/* For a loop over the rows that does so much with each. */
size_t px_kmeans_space_threads(const px_kmeans_space *space, size_t work);

#endif
