#include "mcou/dominance/dominance.h"

#include "base/sort.h"
#include "mcou/dominance/cloud.h"
#include "mcou/dominance/sieve.h"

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

static bool rank_points(field *f, int32_t limit, px_error *error)
{
    return f->cloud.axes <= 2 ? px_sweep_ranks(&f->cloud, limit, f->values, error)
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

/* Leaves out rows that are plainly dominated, and makes the values 1 on the front and 0 off it. */
static bool field_of_front(field *f, const px_matrix *scores, px_compute *compute, px_error *error)
{
    PX_AUTO(px_sieve) sieve = {0};
    bool *passed = PX_NEW(&f->arena, bool, scores->rows);
    if (!px_arena_check(&f->arena, error) || !px_sieve_apply(&sieve, scores, passed, error) ||
        !field_make(f, scores, passed, error))
        return false;
    px_opencl *opencl = choose_device(&f->cloud, compute);
    if (!(opencl ? count_points(f, opencl, error) : rank_points(f, 1, error)))
        return false;
    const int32_t undominated = opencl ? 0 : 1;
    for (size_t point = 0; point < f->cloud.size; point++)
        f->values[point] = f->values[point] == undominated;
    return true;
}

bool px_find_front(const px_matrix *scores, px_compute *compute, bool *on_front, px_error *error)
{
    PX_AUTO(field) f = {0};
    uint32_t *of_rows = PX_NEW(&f.arena, uint32_t, scores->rows);
    if (!px_arena_check(&f.arena, error) || !field_of_front(&f, scores, compute, error))
        return false;
    px_cloud_spread(&f.cloud, f.values, of_rows);
    for (size_t row = 0; row < scores->rows; row++)
        on_front[row] = of_rows[row];
    return true;
}

bool px_list_front(const px_matrix *scores, px_compute *compute, px_matrix *points, px_error *error)
{
    PX_AUTO(field) f = {0};
    if (!field_of_front(&f, scores, compute, error))
        return false;
    const size_t criteria = px_criterion_count(scores);
    size_t count = 0;
    for (size_t point = 0; point < f.cloud.size; point++)
        count += (size_t)(f.values[point] * f.cloud.weights[point]);
    if (!px_matrix_resize(points, count, criteria, error))
        return false;
    double *to = points->values;
    for (size_t point = 0; point < f.cloud.size; point++)
        for (int32_t copy = 0; copy < f.values[point] * f.cloud.weights[point]; copy++)
            for (size_t j = 0; j < criteria; j++)
                *to++ = px_row(&f.cloud.points, point)[j];
    return true;
}

bool px_rank(const px_matrix *scores, uint32_t *ranks, px_error *error)
{
    PX_AUTO(field) f = {0};
    if (!field_make(&f, scores, NULL, error) || !rank_points(&f, INT32_MAX, error))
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
