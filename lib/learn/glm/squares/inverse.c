#include "learn/glm/squares/inverse.h"

#include "cluster/collective.h"
#include "compute/algebra/lapack.h"

#include <float.h>

/* Rounding moves the Gram matrix by about 1e-14, so each refinement gains four digits or more. */
static const double LEAST_TRUSTED_EIGENVALUE = 1e-10;
static const double LEAST_SINGULAR_SHARE = 1e-13; /* of the greatest */
static const double NEGLIGIBLE_PART = 1e-6;       /* of a null vector */
enum { POWER_STEPS = 5 };

/* Inverse iteration, from a start without a pattern. */
static bool estimate_least_eigenvalue(px_glm_inverse *inverse, px_error *error)
{
    double *v = inverse->spare, norm = 1;
    for (size_t j = 0; j < inverse->order; j++)
        v[j] = sin((double)(j * j + 1));
    for (size_t step = 0; step < POWER_STEPS; step++) {
        if (!px_cholesky_solve(inverse->factor, inverse->order, v, 1, error))
            return false;
        norm = sqrt(px_glm_dot(v, v, inverse->order));
        for (size_t j = 0; j < inverse->order; j++)
            v[j] /= norm;
    }
    inverse->least_eigenvalue = 1 / norm;
    return true;
}

static bool try_cholesky(px_glm_inverse *inverse, const px_glm_squares *s, px_error *error)
{
    const size_t order = inverse->order;
    double *units = inverse->units;
    bool definite;
    for (size_t j = 0; j < order; j++)
        units[j] = 1 / sqrt(fmax(s->gram[j * order + j] + s->design->l2[j], DBL_MIN));
    for (size_t j = 0; j < order; j++)
        for (size_t k = 0; k < order; k++)
            inverse->factor[j * order + k] =
                j == k ? 1 : s->gram[j * order + k] * units[j] * units[k];
    return px_cholesky(inverse->factor, order, &definite, error) &&
           (!definite || estimate_least_eigenvalue(inverse, error));
}

/* How far rounding the data can have moved it in a direction. A column far from 0 loses more. */
static double noise_along(const px_glm_inverse *inverse, const px_glm_design *d,
                          const double *direction)
{
    double noise = 0;
    for (size_t j = 0; j < d->features; j++)
        if (!d->is_constant[j])
            noise +=
                fabs(direction[j] * inverse->units[j] * d->raw.offsets[j] / d->raw.divisors[j]);
    return noise * DBL_EPSILON / 2;
}

static void find_rank(px_glm_inverse *inverse, const px_glm_design *d)
{
    const double *values = inverse->singular_values;
    for (; inverse->rank > 1; inverse->rank--) {
        const size_t last = inverse->rank - 1;
        const double noise = noise_along(inverse, d, inverse->factor + last * inverse->order);
        if (values[last] > fmax(noise, LEAST_SINGULAR_SHARE * values[0]))
            return;
    }
}

/* The penalty is one more row for each column. */
static bool decompose(px_glm_inverse *inverse, const px_glm_squares *s, px_error *error)
{
    const size_t order = inverse->order;
    PX_AUTO(px_arena) scratch = {0};
    double *triangle = px_arena_take(&scratch, order, order * sizeof *triangle);
    double *other = px_arena_take(&scratch, order, order * sizeof *other);
    inverse->singular_values = PX_NEW(&inverse->arena, double, order);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&inverse->arena, error))
        return false;
    for (size_t j = 0; j < order; j++) {
        other[j * order + j] = sqrt(s->design->l2[j]) * inverse->units[j];
        for (size_t k = j; k < order; k++)
            triangle[j * order + k] = s->triangle[j * order + k] * inverse->units[k];
    }
    if (!px_qr_absorb(triangle, order, other, order, error) ||
        !px_svd(triangle, order, order, other, inverse->singular_values, inverse->factor, error))
        return false;
    find_rank(inverse, s->design);
    return true;
}

bool px_glm_invert(px_glm_inverse *inverse, px_glm_squares *s, px_error *error)
{
    const size_t order = inverse->order = inverse->rank = s->design->order;
    px_cluster *cluster = inverse->cluster = s->design->cluster;
    const bool factors = px_is_first_rank(cluster);
    inverse->units = PX_NEW(&inverse->arena, double, order);
    inverse->spare = PX_NEW(&inverse->arena, double, order);
    inverse->factor = px_arena_take(&inverse->arena, factors ? order : 0, order * sizeof(double));
    if (!px_arena_check(&inverse->arena, error) || !px_glm_need_gram(s, error) ||
        (factors && !try_cholesky(inverse, s, error)) ||
        !px_cluster_broadcast(cluster, 0, &inverse->least_eigenvalue, sizeof(double), error))
        return false;
    if (inverse->least_eigenvalue >= LEAST_TRUSTED_EIGENVALUE)
        return true;
    inverse->least_eigenvalue = 0;
    return px_glm_need_triangle(s, error) && (!factors || decompose(inverse, s, error));
}

static bool apply(const px_glm_inverse *inverse, double *vector, px_error *error)
{
    const size_t order = inverse->order;
    const double *values = inverse->singular_values;
    for (size_t j = 0; j < order; j++)
        vector[j] *= inverse->units[j];
    if (values) {
        memcpy(inverse->spare, vector, order * sizeof *vector);
        memset(vector, 0, order * sizeof *vector);
        for (size_t k = 0; k < inverse->rank; k++) {
            const double *direction = inverse->factor + k * order;
            const double part = px_glm_dot(direction, inverse->spare, order);
            px_glm_add(vector, part / values[k] / values[k], direction, order);
        }
    } else if (!px_cholesky_solve(inverse->factor, order, vector, 1, error)) {
        return false;
    }
    for (size_t j = 0; j < order; j++)
        vector[j] *= inverse->units[j];
    return true;
}

bool px_glm_inverse_apply(const px_glm_inverse *inverse, double *vector, px_error *error)
{
    return (!px_is_first_rank(inverse->cluster) || apply(inverse, vector, error)) &&
           px_cluster_broadcast(inverse->cluster, 0, vector, inverse->order * sizeof *vector,
                                error);
}

/* Gauss's elimination among the null vectors, from the last feature: its pivots are the answer. */
void px_glm_find_dependents(px_glm_inverse *inverse, bool *is_dependent)
{
    const size_t order = inverse->order;
    double *first = inverse->factor + inverse->rank * order, *end = inverse->factor + order * order;
    for (size_t j = order - 1; j-- > 0 && first < end;) {
        double *pivot = first;
        for (double *v = first; v < end; v += order)
            pivot = fabs(v[j]) > fabs(pivot[j]) ? v : pivot;
        if (fabs(pivot[j]) < NEGLIGIBLE_PART)
            continue;
        is_dependent[j] = true;
        memcpy(inverse->spare, pivot, order * sizeof *pivot);
        memmove(pivot, first, order * sizeof *pivot);
        first += order;
        for (double *v = first; v < end; v += order)
            px_glm_add(v, -v[j] / inverse->spare[j], inverse->spare, j);
    }
}

void px_glm_inverse_free(px_glm_inverse *inverse)
{
    px_arena_free(&inverse->arena);
}
