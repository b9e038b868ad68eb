#include "learn/glm/descent/curvature.h"

#include "compute/algebra/lapack.h"
#include "compute/algebra/pooling.h"
#include "learn/glm/loss.h"

/* Added to the diagonal, as a share of it: collinear columns leave the Hessian singular. */
static const double LEAST_DAMPING = 1e-12, ROUGH_DAMPING = 1e-6, MORE_DAMPING = 1e3,
                    LEAST_CURVATURE = 1e-20;

/* The second derivative of a row's weighted loss by one of its scores. */
static inline double own_weight(const px_glm_curvature *c, size_t row, size_t k)
{
    const px_glm_design *d = c->design;
    const double chance = c->chances[k * d->rows + row];
    return d->shares[row] * (d->targets ? 1 : fabs(chance * (1 - chance)) + c->caution);
}

/* Matrices by class are rough anyway, and large enough for floats to pay. */
static bool is_rough(const px_glm_curvature *c)
{
    return c->shape == PX_GLM_BY_CLASS && c->design->width > 1 && c->is_sampled;
}

/*
 * Keeps each row with a chance of its weight times its norm over the threshold, evenly spaced. The
 * spacing goes on from the lower ranks, whose light rows have the importance `earlier`, so that the
 * sample is that of one process.
 */
static bool sample_gram(px_glm_curvature *c, double threshold, double earlier, double *gram,
                        px_error *error)
{
    size_t count = 0;
    threshold = c->is_sampled ? threshold : 0;
    double credit = threshold > 0 ? fmod(threshold / 2 + earlier, threshold) : 0;
    for (size_t i = 0; i < c->design->rows; i++) {
        const double weight = c->weights[i], importance = weight * c->norms[i];
        if (importance >= threshold) {
            c->weights[count] = weight;
        } else if ((credit += importance) >= threshold) {
            credit -= threshold;
            c->weights[count] = threshold / c->norms[i];
        } else {
            continue;
        }
        c->sample[count++] = (uint32_t)i;
    }
    return px_glm_gram(c->design, c->sample, count, c->weights,
                       is_rough(c) ? PX_IN_FLOAT : PX_IN_DOUBLE, gram, error);
}

/* A row that reaches the threshold is always kept, and does not count in the spacing. */
static inline double if_light(double importance, double threshold)
{
    return importance < threshold ? importance : 0;
}

static bool measure_class(px_glm_curvature *c, size_t k, double *gram, px_error *error)
{
    const px_glm_design *d = c->design;
    for (size_t i = 0; i < d->rows; i++)
        c->weights[i] = own_weight(c, i, k);
    double importance = px_glm_dot(c->weights, c->norms, d->rows), earlier = 0;
    if (!px_cluster_add(d->cluster, &importance, 1, error))
        return false;
    const double threshold = importance * (double)d->width / px_glm_sample_size(d);
    if (d->cluster && c->is_sampled) {
        for (size_t i = 0; i < d->rows; i++)
            earlier += if_light(c->weights[i] * c->norms[i], threshold);
        if (!px_pool_preceding(d->cluster, &earlier, 1, NULL, error))
            return false;
    }
    return sample_gram(c, threshold, earlier, gram, error) &&
           px_pool_symmetric(d->cluster, gram, d->order, error);
}

static inline double pair_weight(const px_glm_design *d, const double *chances, size_t row,
                                 size_t k, size_t l, double caution)
{
    return d->shares[row] * (chances[k * d->rows + row] * chances[l * d->rows + row] + caution);
}

/* For all pairs at once, so that the ranks need not wait for each other at every one. */
static bool find_earlier(const px_glm_curvature *c, double caution, double threshold,
                         double *earlier, px_error *error)
{
    const px_glm_design *d = c->design;
    size_t pairs = 0;
    for (size_t k = 0; k < d->width; k++)
        for (size_t l = 0; l < k; l++) {
            double sum = 0;
#pragma omp simd reduction(+ : sum)
            for (size_t i = 0; i < d->rows; i++)
                sum +=
                    if_light(pair_weight(d, c->chances, i, k, l, caution) * c->norms[i], threshold);
            earlier[pairs++] = sum;
        }
    return px_pool_preceding(d->cluster, earlier, pairs, NULL, error);
}

static void add_pair(const px_glm_curvature *c, size_t k, size_t l, double *matrix)
{
    const size_t order = c->design->order, width = c->design->width, size = order * width;
    for (size_t a = 0; a < order; a++)
        for (size_t b = 0; b < order; b++) {
            double *cell = matrix + (a * size + b) * width;
            const double value = c->gram.values[a * order + b];
            cell[k * size + k] += value;
            cell[l * size + l] += value;
            cell[k * size + l] = cell[l * size + k] = -value;
        }
}

static bool measure_pairs(px_glm_curvature *c, double *matrix, px_error *error)
{
    const px_glm_design *d = c->design;
    const size_t size = d->order * d->width;
    const double caution = c->caution / (double)(d->width - 1);
    PX_AUTO(px_arena) scratch = {0};
    double *earlier = PX_NEW(&scratch, double, d->width *(d->width - 1) / 2), importance = 0;
    for (size_t k = 0; k < d->width; k++)
        for (size_t i = 0; i < d->rows; i++)
            importance += own_weight(c, i, k) * c->norms[i] / 2;
    if (!px_arena_check(&scratch, error) ||
        !px_matrix_resize(&c->gram, d->order, d->order, error) ||
        !px_cluster_add(d->cluster, &importance, 1, error))
        return false;
    const double threshold = importance / px_glm_sample_size(d);
    if (d->cluster && c->is_sampled && !find_earlier(c, caution, threshold, earlier, error))
        return false;
    memset(matrix, 0, size * size * sizeof *matrix);
    for (size_t k = 0; k < d->width; k++)
        for (size_t l = 0; l < k; l++) {
#pragma omp simd
            for (size_t i = 0; i < d->rows; i++)
                c->weights[i] = pair_weight(d, c->chances, i, k, l, caution);
            if (!sample_gram(c, threshold, *earlier++, c->gram.values, error))
                return false;
            add_pair(c, k, l, matrix);
        }
    return px_pool_symmetric(d->cluster, matrix, size, error);
}

static bool measure(px_glm_curvature *c, size_t k, double *matrix, px_error *error)
{
    return c->shape == PX_GLM_WHOLE && c->design->width > 1 ? measure_pairs(c, matrix, error)
                                                            : measure_class(c, k, matrix, error);
}

/* The matrix of that number, if this rank is its keeper; or NULL. */
static double *kept(const px_glm_curvature *c, size_t k)
{
    const px_cluster *cluster = c->design->cluster;
    const size_t ranks = px_rank_count(cluster);
    return k % ranks == px_own_rank(cluster) ? px_row(&c->factors, k / ranks) : NULL;
}

/* Each column of U has `repeats` rows of the matrix. */
static bool factor(const px_glm_design *d, double *matrix, size_t repeats, double damping,
                   bool *definite, px_error *error)
{
    const size_t size = d->order * repeats;
    for (size_t i = 0; i < size; i++)
        matrix[i * size + i] +=
            damping * matrix[i * size + i] + d->l2[i / repeats] + LEAST_CURVATURE;
    return px_cholesky(matrix, size, definite, error);
}

/* The next matrix of each rank. All are measured first, so that they can be factored at once. */
static bool make_factors(px_glm_curvature *c, size_t first, px_error *error)
{
    const px_glm_design *d = c->design;
    const size_t ranks = px_rank_count(d->cluster), own = px_own_rank(d->cluster);
    const size_t count = px_min(ranks, c->count - first);
    const size_t repeats = c->shape == PX_GLM_WHOLE ? d->width : 1;
    PX_AUTO(px_arena) scratch = {0};
    bool *definite = PX_NEW(&scratch, bool, ranks);
    if (!px_arena_check(&scratch, error))
        return false;
    double damping = is_rough(c) ? ROUGH_DAMPING : LEAST_DAMPING;
    while (damping < MORE_DAMPING) {
        for (size_t i = 0; i < count; i++)
            if (!definite[i] &&
                !measure(c, first + i, i == own ? kept(c, first + i) : c->lent.values, error))
                return false;
        if ((own < count && !definite[own] &&
             !factor(d, kept(c, first + own), repeats, damping, &definite[own], error)) ||
            !px_cluster_gather(d->cluster, &definite[own], sizeof *definite, definite, error))
            return false;
        if (!memchr(definite, false, count))
            return true;
        damping *= MORE_DAMPING;
    }
    return px_fail(error, "the arithmetic overflows; give the columns in other units");
}

/* As if a row's curvature had nothing to do with its features, whose variance is 1. */
static bool measure_diagonal(px_glm_curvature *c, px_error *error)
{
    const px_glm_design *d = c->design;
    double *means = c->sides;
    for (size_t k = 0; k < d->width; k++) {
        double mean = px_is_first_rank(d->cluster) ? LEAST_CURVATURE : 0;
        for (size_t i = 0; i < d->rows; i++)
            mean += own_weight(c, i, k);
        means[k] = mean;
    }
    if (!px_cluster_add(d->cluster, means, d->width, error) ||
        !px_matrix_resize(&c->factors, 1, d->order * d->width, error))
        return false;
    for (size_t j = 0; j < d->order; j++)
        for (size_t k = 0; k < d->width; k++)
            c->factors.values[j * d->width + k] = means[k] + d->l2[j];
    return true;
}

static bool make_room(px_glm_curvature *c, px_error *error)
{
    const px_glm_design *d = c->design;
    if (!c->chances) {
        c->chances = px_arena_take(&c->arena, d->rows, d->width * sizeof *c->chances);
        c->sides = px_arena_take(&c->arena, d->order, d->width * sizeof *c->sides);
    }
    if (c->shape == PX_GLM_DIAGONAL || c->norms || c->arena.failed)
        return px_arena_check(&c->arena, error);
    c->weights = PX_NEW(&c->arena, double, d->rows);
    c->sample = PX_NEW(&c->arena, uint32_t, d->rows);
    c->norms = PX_NEW(&c->arena, double, d->rows);
    if (!px_arena_check(&c->arena, error))
        return false;
    for (size_t i = 0; i < d->rows; i++) {
        px_expand_rows(&d->raw, i, 1, c->sides);
        c->norms[i] = 1 + px_glm_dot(c->sides, c->sides, d->features);
    }
    return true;
}

static bool is_origin(const double *point, size_t size)
{
    while (size > 0 && point[size - 1] == 0)
        size--;
    return size == 0;
}

bool px_glm_curvature_measure(px_glm_curvature *c, px_glm_shape shape, const double *point,
                              double caution, double *cost, px_error *error)
{
    const px_glm_design *d = c->design;
    const size_t size = d->order * d->width;
    c->shape = shape;
    c->is_sampled = caution >= 0 && px_glm_needs_sample(d, shape);
    c->caution = fmax(caution, 0);
    if (!make_room(c, error) || (!d->targets && !px_glm_chances(d, point, c->chances, error)))
        return false;
    if (shape == PX_GLM_DIAGONAL) {
        *cost = 1;
        return measure_diagonal(c, error);
    }
    c->count = shape == PX_GLM_WHOLE || is_origin(point, size) ? 1 : d->width;
    const size_t ranks = px_rank_count(d->cluster);
    const size_t side = shape == PX_GLM_WHOLE ? size : d->order;
    *cost = 1 + px_glm_cost_of_measuring(d, shape);
    if (!px_matrix_resize(&c->factors, px_divide_up(c->count, ranks), side * side, error) ||
        (d->cluster && !px_matrix_resize(&c->lent, side, side, error)))
        return false;
    for (size_t first = 0; first < c->count; first += ranks)
        if (!make_factors(c, first, error))
            return false;
    return true;
}

double *px_glm_hessian(px_glm_curvature *c, const double *point, px_error *error)
{
    const px_glm_design *d = c->design;
    const size_t size = d->order * d->width;
    c->shape = PX_GLM_WHOLE;
    c->is_sampled = false;
    c->caution = 0;
    const bool measured = make_room(c, error) && px_glm_chances(d, point, c->chances, error) &&
                          px_matrix_resize(&c->factors, 1, size * size, error) &&
                          measure(c, 0, c->factors.values, error);
    return measured ? c->factors.values : NULL;
}

static bool divide_by_class(const px_glm_curvature *c, double *vector, px_error *error)
{
    const size_t order = c->design->order, width = c->design->width;
    const size_t each = width / c->count;
    for (size_t j = 0; j < order; j++)
        for (size_t k = 0; k < width; k++)
            c->sides[k * order + j] = vector[j * width + k];
    for (size_t k = 0; k < c->count; k++) {
        const double *matrix = kept(c, k);
        if (!matrix)
            memset(c->sides + k * order, 0, each * order * sizeof *c->sides);
        else if (!px_cholesky_solve(matrix, order, c->sides + k * order, each, error))
            return false;
    }
    if (!px_cluster_add(c->design->cluster, c->sides, width * order, error))
        return false;
    for (size_t j = 0; j < order; j++)
        for (size_t k = 0; k < width; k++)
            vector[j * width + k] = c->sides[k * order + j];
    return true;
}

bool px_glm_curvature_divide(const px_glm_curvature *c, double *vector, px_error *error)
{
    const size_t size = c->design->order * c->design->width;
    if (c->shape == PX_GLM_WHOLE)
        return (!kept(c, 0) || px_cholesky_solve(c->factors.values, size, vector, 1, error)) &&
               px_cluster_broadcast(c->design->cluster, 0, vector, size * sizeof *vector, error);
    if (c->shape == PX_GLM_BY_CLASS)
        return divide_by_class(c, vector, error);
    for (size_t i = 0; i < size; i++)
        vector[i] /= c->factors.values[i];
    return true;
}

void px_glm_curvature_free(px_glm_curvature *c)
{
    px_matrix_free(&c->factors);
    px_matrix_free(&c->gram);
    px_matrix_free(&c->lent);
    px_arena_free(&c->arena);
}
