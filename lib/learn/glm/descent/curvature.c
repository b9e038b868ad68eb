#include "learn/glm/descent/curvature.h"

#include "compute/algebra/lapack.h"
#include "learn/glm/loss.h"

enum { MOST_NUMBERS = 1 << 24 };
/* A sample is as large as the work of so many passes buys, but has at least so many rows. */
static const double PASSES_PER_SAMPLE = 2, SAMPLES_PER_VARIABLE = 10;
/* In passes. A whole matrix must be cheap, since those by class do nearly as well. */
static const double DEAREST_WHOLE = 40, DEAREST_BY_CLASS = 300;
/* Work is counted in products. So little of it is always affordable. */
static const double TRIFLE = 1e8, WORK_OF_A_SCORE = 60, WORK_OF_A_WEIGHT = 30,
                    WORK_OF_FETCHING = 400;
/* Added to the diagonal, as a share of it: collinear columns leave the Hessian singular. */
static const double LEAST_DAMPING = 1e-12, ROUGH_DAMPING = 1e-6, MORE_DAMPING = 1e3,
                    LEAST_CURVATURE = 1e-20;

static double work_of_a_pass(const px_glm_design *d)
{
    const double values =
        d->raw.starts ? 8 * (double)d->raw.starts[d->rows] : (double)(d->rows * d->features);
    return 2 * values * (double)px_max(d->width, 4) +
           WORK_OF_A_SCORE * (double)(d->rows * d->width);
}

static double work_of_a_sample(const px_glm_design *d)
{
    return WORK_OF_FETCHING + (double)d->order * (double)d->order / 2;
}

/* Of all the Gram matrices together. */
static double sample_size(const px_glm_design *d)
{
    return fmax(SAMPLES_PER_VARIABLE * (double)(d->order * d->width),
                PASSES_PER_SAMPLE * work_of_a_pass(d) / work_of_a_sample(d));
}

static double gram_count(const px_glm_design *d, px_glm_shape shape)
{
    const double width = (double)d->width;
    return shape == PX_GLM_WHOLE ? fmax(1, width * (width - 1) / 2) : width;
}

/* A few heavy rows can crowd the others out of a sample, so one is taken only to save work. */
static bool needs_sample(const px_glm_design *d, px_glm_shape shape)
{
    return shape != PX_GLM_WHOLE || sample_size(d) < gram_count(d, shape) * (double)d->rows;
}

static double work_of_measuring(const px_glm_design *d, px_glm_shape shape)
{
    const double order = (double)d->order, width = (double)d->width, rows = (double)d->rows;
    const double grams = gram_count(d, shape);
    const double factors = shape == PX_GLM_WHOLE ? width * width * width : width;
    return grams * rows * WORK_OF_A_WEIGHT +
           fmin(sample_size(d), grams * rows) * work_of_a_sample(d) +
           factors * order * order * order / 3;
}

px_glm_shape px_glm_affordable_shape(const px_glm_design *d)
{
    const double pass = work_of_a_pass(d), size = (double)d->order * (double)d->width;
    if (size * size <= MOST_NUMBERS &&
        work_of_measuring(d, PX_GLM_WHOLE) <= fmax(DEAREST_WHOLE * pass, TRIFLE))
        return PX_GLM_WHOLE;
    if (size * (double)d->order <= MOST_NUMBERS &&
        work_of_measuring(d, PX_GLM_BY_CLASS) <= fmax(DEAREST_BY_CLASS * pass, TRIFLE))
        return PX_GLM_BY_CLASS;
    return PX_GLM_DIAGONAL;
}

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

/* Keeps each row with a chance of its weight times its norm over the threshold, evenly spaced. */
static bool sample_gram(px_glm_curvature *c, double threshold, double *gram, px_error *error)
{
    size_t count = 0;
    threshold = c->is_sampled ? threshold : 0;
    double credit = threshold / 2;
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

static bool measure_class(px_glm_curvature *c, size_t k, double *gram, px_error *error)
{
    const px_glm_design *d = c->design;
    for (size_t i = 0; i < d->rows; i++)
        c->weights[i] = own_weight(c, i, k);
    const double importance = px_glm_dot(c->weights, c->norms, d->rows);
    return sample_gram(c, importance * (double)d->width / sample_size(d), gram, error);
}

static void add_pair(px_glm_curvature *c, size_t k, size_t l)
{
    const size_t order = c->design->order, width = c->design->width, size = order * width;
    for (size_t a = 0; a < order; a++)
        for (size_t b = 0; b < order; b++) {
            double *cell = c->factors.values + (a * size + b) * width;
            const double value = c->gram.values[a * order + b];
            cell[k * size + k] += value;
            cell[l * size + l] += value;
            cell[k * size + l] = cell[l * size + k] = -value;
        }
}

static bool measure_pairs(px_glm_curvature *c, px_error *error)
{
    const px_glm_design *d = c->design;
    const double caution = c->caution / (double)(d->width - 1);
    double importance = 0;
    for (size_t k = 0; k < d->width; k++)
        for (size_t i = 0; i < d->rows; i++)
            importance += own_weight(c, i, k) * c->norms[i] / 2;
    if (!px_matrix_resize(&c->gram, d->order, d->order, error))
        return false;
    memset(c->factors.values, 0, c->factors.columns * sizeof(double));
    for (size_t k = 0; k < d->width; k++)
        for (size_t l = 0; l < k; l++) {
            const double *one = c->chances + k * d->rows, *other = c->chances + l * d->rows;
#pragma omp simd
            for (size_t i = 0; i < d->rows; i++)
                c->weights[i] = d->shares[i] * (one[i] * other[i] + caution);
            if (!sample_gram(c, importance / sample_size(d), c->gram.values, error))
                return false;
            add_pair(c, k, l);
        }
    return true;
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

static bool make_factor(px_glm_curvature *c, size_t k, px_error *error)
{
    const px_glm_design *d = c->design;
    const size_t repeats = c->shape == PX_GLM_WHOLE ? d->width : 1;
    double *matrix = px_row(&c->factors, k), damping = is_rough(c) ? ROUGH_DAMPING : LEAST_DAMPING;
    bool definite = false;
    while (!definite && damping < MORE_DAMPING) {
        if (!(repeats > 1 ? measure_pairs(c, error) : measure_class(c, k, matrix, error)) ||
            !factor(d, matrix, repeats, damping, &definite, error))
            return false;
        damping *= MORE_DAMPING;
    }
    return definite || px_fail(error, "the arithmetic overflows; give the columns in other units");
}

/* As if a row's curvature had nothing to do with its features, whose variance is 1. */
static void measure_diagonal(px_glm_curvature *c)
{
    const px_glm_design *d = c->design;
    for (size_t k = 0; k < d->width; k++) {
        double mean = LEAST_CURVATURE;
        for (size_t i = 0; i < d->rows; i++)
            mean += own_weight(c, i, k);
        for (size_t j = 0; j < d->order; j++)
            c->factors.values[j * d->width + k] = mean + d->l2[j];
    }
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
    c->is_sampled = caution >= 0 && needs_sample(d, shape);
    c->caution = fmax(caution, 0);
    if (!make_room(c, error) || (!d->targets && !px_glm_chances(d, point, c->chances, error)))
        return false;
    if (shape == PX_GLM_DIAGONAL) {
        *cost = 1;
        if (!px_matrix_resize(&c->factors, 1, size, error))
            return false;
        measure_diagonal(c);
        return true;
    }
    const size_t count = shape == PX_GLM_WHOLE || is_origin(point, size) ? 1 : d->width;
    const size_t side = shape == PX_GLM_WHOLE ? size : d->order;
    *cost = 1 + work_of_measuring(d, shape) / work_of_a_pass(d);
    if (!px_matrix_resize(&c->factors, count, side * side, error))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!make_factor(c, k, error))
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
    const bool measured =
        make_room(c, error) && px_glm_chances(d, point, c->chances, error) &&
        px_matrix_resize(&c->factors, 1, size * size, error) &&
        (d->width > 1 ? measure_pairs(c, error) : measure_class(c, 0, c->factors.values, error));
    return measured ? c->factors.values : NULL;
}

static bool divide_by_class(const px_glm_curvature *c, double *vector, px_error *error)
{
    const size_t order = c->design->order, width = c->design->width;
    const size_t each = width / c->factors.rows;
    for (size_t j = 0; j < order; j++)
        for (size_t k = 0; k < width; k++)
            c->sides[k * order + j] = vector[j * width + k];
    for (size_t k = 0; k < c->factors.rows; k++)
        if (!px_cholesky_solve(px_row(&c->factors, k), order, c->sides + k * order, each, error))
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
        return px_cholesky_solve(c->factors.values, size, vector, 1, error);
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
    px_arena_free(&c->arena);
}
