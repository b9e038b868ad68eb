#include "learn/glm/squares/exact.h"

#include "base/threads.h"
#include "compute/algebra/pooling.h"

/* The rows are cut by their number alone, so that the sums do not depend on the threads. */
enum { MOST_PARTS = 64, VALUES_PER_PART = 1 << 17 };
enum { PADDING = 8 }; /* holds the loss, and keeps two parts off one cache line */

static px_sum difference(double a, double b)
{
    px_sum sum = {a, 0};
    px_sum_add(&sum, -b);
    return sum;
}

static inline void add_product(px_sum *sum, px_sum a, px_sum b)
{
    const double product = a.rounded * b.rounded;
    px_sum_add(sum, product);
    sum->lost += fma(a.rounded, b.rounded, -product) + a.rounded * b.lost + a.lost * b.rounded;
}

static px_sum quotient(px_sum a, double b)
{
    const double rounded = a.rounded / b;
    return (px_sum){rounded, (fma(-rounded, b, a.rounded) + a.lost) / b};
}

/* `sums` has the gradient in the features' own units, and then the loss. */
static void add_row(const px_glm_design *d, size_t row, const px_sum *coefficients, double *values,
                    px_sum *sums)
{
    px_data_row(&d->dataset->data, row, values);
    px_sum miss = difference(d->target_mean, d->dataset->outcomes.values[row]), pull = {0};
    add_product(&miss, (px_sum){1, 0}, coefficients[d->features]);
    for (size_t j = 0; j < d->features; j++)
        add_product(&miss, difference(values[j], d->raw.offsets[j]), coefficients[j]);
    miss = difference(miss.rounded, -miss.lost);

    add_product(&pull, miss, (px_sum){d->shares[row], 0});
    for (size_t j = 0; j < d->features; j++)
        add_product(&sums[j], difference(values[j], d->raw.offsets[j]), pull);
    add_product(&sums[d->features], (px_sum){1, 0}, pull);
    add_product(&sums[d->order], miss, pull);
}

static px_sum add_parts(const px_sum *sums, size_t parts, size_t stride)
{
    px_sum total = {0};
    for (size_t part = 0; part < parts; part++)
        add_product(&total, (px_sum){1, 0}, sums[part * stride]);
    return total;
}

bool px_glm_exact_loss(const px_glm_design *d, const px_sum *point, double *loss, double *gradient,
                       px_error *error)
{
    const size_t parts =
        px_max(1, px_min(px_divide_up(d->rows * d->order, VALUES_PER_PART), MOST_PARTS));
    const size_t stride = d->order + PADDING;
    PX_AUTO(px_arena) scratch = {0};
    px_sum *coefficients = PX_NEW(&scratch, px_sum, d->order);
    double *values = px_arena_take(&scratch, parts, stride * sizeof *values);
    px_sum *sums = px_arena_take(&scratch, parts, stride * sizeof *sums);
    px_sum *totals = PX_NEW(&scratch, px_sum, d->order + 1);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t j = 0; j < d->order; j++)
        coefficients[j] = j < d->features ? quotient(point[j], d->raw.divisors[j]) : point[j];

#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t end = px_part_start(d->rows, parts, part + 1);
        for (size_t row = px_part_start(d->rows, parts, part); row < end; row++)
            add_row(d, row, coefficients, values + part * stride, sums + part * stride);
    }
    for (size_t j = 0; j <= d->order; j++)
        totals[j] = add_parts(sums + j, parts, stride);
    if (!px_pool_sums(d->cluster, totals, d->order + 1, error))
        return false;
    for (size_t j = 0; j < d->order; j++)
        gradient[j] = px_sum_total(totals[j]) / (j < d->features ? d->raw.divisors[j] : 1);
    *loss = px_sum_total(totals[d->order]) / 2;
    return true;
}
