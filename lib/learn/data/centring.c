#include "learn/data/centring.h"

#include "cluster/collective.h"
#include "compute/algebra/shares.h"

#include <float.h>

typedef struct {
    px_ruler ruler;
    const double *weights, *anchors;
    double weight_unit; /* brings the sum of the weights below 1 */
} averaging;

static void add_share(const void *context, px_share share)
{
    const averaging *a = context;
    for (size_t row = share.first; row < share.end; row++) {
        const double weight = (a->weights ? a->weights[row] : 1) * a->weight_unit;
        px_add_row(&a->ruler, row, weight, a->anchors, share.sums);
        share.sums[a->ruler.raw.columns] += weight;
    }
}

/* An anchor is the number in a column's range that is nearest to 0, for exact sums. */
static bool find_means(px_centring *c, const px_data *data, const double *weights,
                       const double *anchors, px_simd simd, px_error *error)
{
    enum { COST_OF_VALUE = 16 };
    const size_t columns = data->columns;
    const px_raw_rows raw = px_raw_rows_of(data, NULL, NULL);
    const averaging a = {px_ruler_for(&raw, NULL, simd), weights, anchors,
                         ldexp(1, -2 - ilogb((double)px_total_rows(data)))};
    const px_row_sum sum = {.rows = data->rows,
                            .size = columns + 1,
                            .row_cost = COST_OF_VALUE * px_values_per_row(&raw),
                            .add = add_share,
                            .context = &a};
    if (!px_sum_rows(&sum, c->residues, error) ||
        !px_cluster_add(data->cluster, c->residues, sum.size, error))
        return false;
    for (size_t j = 0; j < columns; j++) {
        const double beyond = c->residues[j] / c->residues[columns];
        c->means[j] = anchors[j] + beyond;
        c->residues[j] = (beyond - (c->means[j] - anchors[j])) * c->scales[j];
    }
    return true;
}

bool px_centring_fit(px_centring *centring, const px_data *data, const double *weights,
                     const px_scaling *scaling, px_simd simd, px_arena *arena, px_error *error)
{
    const size_t columns = data->columns;
    px_centring *c = centring;
    double *anchors;
    double **arrays[] = {&c->means, &c->divisors, &c->scales, &c->residues, &anchors};
    for (size_t i = 0; i < PX_LENGTH(arrays); i++)
        *arrays[i] = PX_NEW(arena, double, columns + 1);
    double *lows = anchors, *highs = c->means, widest = 0;
    if (!px_arena_check(arena, error) || !px_find_extremes(data, lows, highs, error))
        return false;
    for (size_t j = 0; j < columns; j++) {
        c->divisors[j] = scaling->divisors ? scaling->divisors[j] : 1;
        widest = fmax(widest, (highs[j] - lows[j]) / c->divisors[j]);
        anchors[j] = px_clamp(0, lows[j], highs[j]);
    }
    c->unit = widest > 0 ? ldexp(1, ilogb(widest)) : 1;
    for (size_t j = 0; j < columns; j++) {
        c->divisors[j] *= c->unit;
        c->scales[j] = 1 / c->divisors[j];
        if (!isnormal(c->scales[j]))
            return px_fail(error,
                           "the features' ranges are too %s to compute with; use other units",
                           c->divisors[j] > 1 ? "wide" : "narrow");
    }
    return find_means(c, data, weights, anchors, simd, error);
}

bool px_weights_about_one(px_row_weights *result, const double *weights, const px_data *data,
                          px_arena *arena, px_error *error)
{
    *result = (px_row_weights){0};
    if (!weights)
        return true;
    double heaviest = 0;
    for (size_t row = 0; row < data->rows; row++)
        heaviest = fmax(heaviest, weights[row]);
    result->values = PX_NEW(arena, double, data->rows);
    if (!px_arena_check(arena, error) || !px_cluster_greatest(data->cluster, &heaviest, 1, error))
        return false;
    result->exponent = ilogb(heaviest);
    for (size_t row = 0; row < data->rows; row++)
        result->values[row] = fmax(ldexp(weights[row], -result->exponent), DBL_MIN);
    return true;
}
