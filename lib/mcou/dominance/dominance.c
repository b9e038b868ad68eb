#include "mcou/dominance/dominance.h"

#include "base/sort.h"
#include "mcou/dominance/cloud.h"
#include "mcou/dominance/sieve.h"

#include <stdlib.h>

/* The rows by their standing, the infeasible ones in order of violation. */
typedef struct {
    px_cloud cloud;  /* of the feasible rows */
    int32_t *values; /* zeroed, for each of its points */
    uint32_t *rows[PX_IS_INCOMPLETE + 1];
    size_t counts[PX_IS_INCOMPLETE + 1];
    px_arena arena;
} field;

static void field_free(field *f)
{
    px_cloud_free(&f->cloud);
    px_arena_free(&f->arena);
}

/* Of the rows that are flagged in `entered`, or of all if that is NULL. */
static bool field_make(field *f, const px_matrix *scores, const bool *entered, px_error *error)
{
    for (size_t standing = 0; standing < PX_LENGTH(f->rows); standing++)
        f->rows[standing] = PX_NEW(&f->arena, uint32_t, scores->rows);
    f->values = PX_NEW(&f->arena, int32_t, scores->rows);
    if (!px_arena_check(&f->arena, error))
        return false;
    for (size_t row = 0; row < scores->rows; row++) {
        if (entered && !entered[row])
            continue;
        const px_standing standing = px_standing_of(scores, row);
        f->rows[standing][f->counts[standing]++] = (uint32_t)row;
    }
    return px_sort_rows(scores, px_criterion_count(scores), 1, f->rows[PX_IS_INFEASIBLE],
                        f->counts[PX_IS_INFEASIBLE], error) &&
           px_cloud_make(&f->cloud, scores, f->rows[PX_IS_FEASIBLE], f->counts[PX_IS_FEASIBLE],
                         error);
}

static bool starts_new_violation(const field *f, const px_matrix *scores, size_t i)
{
    const uint32_t *rows = f->rows[PX_IS_INFEASIBLE];
    const size_t column = px_criterion_count(scores);
    return i == 0 || px_row(scores, rows[i])[column] != px_row(scores, rows[i - 1])[column];
}

static bool rank_points(field *f, int32_t limit, uint32_t *anchors, px_error *error)
{
    return f->cloud.axes <= 2 ? px_sweep_ranks(&f->cloud, limit, f->values, anchors, error)
                              : px_cloud_place(&f->cloud, error) &&
                                    px_divide_ranks(&f->cloud, limit, f->values, error);
}

/* All pairs pay only where dividing gains little: with many criteria, on a GPU. */
static px_opencl *choose_device(const px_cloud *cloud, px_compute *compute)
{
    enum { MANY_AXES = 5, LONGEST_AXES = 64 };
    static const double SECONDS_PER_PAIR = 1e-10;
    const double pairs = (double)cloud->size * (double)cloud->size / 2;
    const bool suited = cloud->axes >= MANY_AXES && cloud->axes <= LONGEST_AXES;
    return px_compute_choose(compute,
                             (px_job){.core_seconds = suited ? pairs * SECONDS_PER_PAIR : 0});
}

static bool count_points(field *f, px_opencl *opencl, px_error *error)
{
    if (!px_cloud_place(&f->cloud, error))
        return false;
#ifdef PX_HAVE_OPENCL
    if (opencl)
        return px_opencl_counts(opencl, &f->cloud, f->values, error);
#else
    (void)opencl;
#endif
    return f->cloud.axes <= 2 ? px_tally_counts(&f->cloud, f->values, error)
                              : px_divide_counts(&f->cloud, f->values, error);
}

/* Leaves out the rows that are plainly not on the front. */
static bool field_of_contenders(field *f, const px_matrix *scores, px_error *error)
{
    PX_AUTO(px_sieve) sieve = {0};
    bool *passed = PX_NEW(&f->arena, bool, scores->rows);
    return px_arena_check(&f->arena, error) && px_sieve_apply(&sieve, scores, passed, error) &&
           field_make(f, scores, passed, error);
}

bool px_find_front(const px_matrix *scores, px_compute *compute, bool *on_front, px_error *error)
{
    PX_AUTO(field) f = {0};
    if (!field_of_contenders(&f, scores, error))
        return false;
    px_opencl *opencl = choose_device(&f.cloud, compute);
    if (!(opencl ? count_points(&f, opencl, error) : rank_points(&f, 1, NULL, error)))
        return false;

    memset(on_front, false, scores->rows);
    const int32_t undominated = opencl ? 0 : 1;
    const uint32_t *row = f.cloud.rows;
    for (size_t point = 0; point < f.cloud.size; point++)
        for (int32_t copy = 0; copy < f.cloud.weights[point]; copy++)
            on_front[*row++] = f.values[point] == undominated;
    return true;
}

/* The values, which are ranks, become the numbers that the points have on the front. */
static void keep_first_rank(field *f, px_front *front)
{
    px_matrix *points = &front->points;
    points->rows = 0;
    for (size_t point = 0; point < f->cloud.size; point++) {
        if (f->values[point] != 1)
            continue;
        for (size_t j = 0; j < points->columns; j++)
            px_row(points, points->rows)[j] = px_row(&f->cloud.points, point)[j];
        if (front->anchors) {
            const uint32_t anchor = front->anchors[point];
            front->anchors[points->rows] = anchor == 0 ? 0 : (uint32_t)f->values[anchor - 1];
        }
        front->rows += (size_t)f->cloud.weights[point];
        f->values[point] = (int32_t)++points->rows;
    }
}

bool px_front_make(px_front *front, const px_matrix *scores, px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    PX_AUTO(field) f = {0};
    if (!field_of_contenders(&f, scores, error))
        return false;
    if (criteria == 3) {
        front->anchors = px_allocate((f.cloud.size + 1) * sizeof *front->anchors, error);
        if (!front->anchors)
            return false;
    }
    if (!rank_points(&f, 1, front->anchors, error))
        return false;
    size_t count = 0;
    for (size_t point = 0; point < f.cloud.size; point++)
        count += f.values[point] == 1;
    if (!px_matrix_resize(&front->points, count, criteria, error))
        return false;
    keep_first_rank(&f, front);
    return true;
}

void px_front_free(px_front *front)
{
    px_matrix_free(&front->points);
    free(front->anchors);
    *front = (px_front){0};
}

bool px_rank(const px_matrix *scores, uint32_t *ranks, px_error *error)
{
    PX_AUTO(field) f = {0};
    if (!field_make(&f, scores, NULL, error) || !rank_points(&f, INT32_MAX, NULL, error))
        return false;
    px_cloud_spread(&f.cloud, f.values, ranks);

    size_t rank = 0;
    for (size_t point = 0; point < f.cloud.size; point++)
        rank = px_max(rank, (size_t)f.values[point]);
    for (size_t i = 0; i < f.counts[PX_IS_INFEASIBLE]; i++) {
        rank += starts_new_violation(&f, scores, i);
        ranks[f.rows[PX_IS_INFEASIBLE][i]] = (uint32_t)rank;
    }
    for (size_t i = 0; i < f.counts[PX_IS_INCOMPLETE]; i++)
        ranks[f.rows[PX_IS_INCOMPLETE][i]] = (uint32_t)px_max(rank, 1) + 1;
    return true;
}

bool px_count_dominators(const px_matrix *scores, px_compute *compute, uint32_t *counts,
                         px_error *error)
{
    PX_AUTO(field) f = {0};
    if (!field_make(&f, scores, NULL, error) ||
        !count_points(&f, choose_device(&f.cloud, compute), error))
        return false;
    px_cloud_spread(&f.cloud, f.values, counts);

    for (size_t i = 0, less = 0; i < f.counts[PX_IS_INFEASIBLE]; i++) {
        less = starts_new_violation(&f, scores, i) ? i : less;
        counts[f.rows[PX_IS_INFEASIBLE][i]] = (uint32_t)(f.counts[PX_IS_FEASIBLE] + less);
    }
    for (size_t i = 0; i < f.counts[PX_IS_INCOMPLETE]; i++)
        counts[f.rows[PX_IS_INCOMPLETE][i]] = (uint32_t)(scores->rows - f.counts[PX_IS_INCOMPLETE]);
    return true;
}

double px_fitness(uint32_t dominators, size_t rows, double exponent)
{
    if (dominators == 0)
        return 1;
    const double others = (double)rows - 1, base = others / (others + dominators);
    return exponent == 1 ? base : pow(base, exponent);
}
