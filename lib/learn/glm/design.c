#include "learn/glm/design.h"

#include "compute/algebra/pooling.h"
#include "learn/data/raw_rows.h"
#include "learn/words.h"

static const double PRODUCTS_PER_SECOND = 1e10, USUAL_PASSES = 200;
static const double WORTH_SENDING = 1e9; /* products in a Gram matrix */

/* The greater number, or else the later word, so that the order of the rows does not matter. */
static size_t choose_positive(const px_names *classes)
{
    const px_span first = px_names_get(classes, 0), second = px_names_get(classes, 1);
    double a, b;
    if (px_word_number(first, &a) && px_word_number(second, &b) && a != b)
        return b > a;
    return strcmp(second.bytes, first.bytes) > 0;
}

static bool share_out(px_glm_design *d, px_error *error)
{
    const double *weights = d->dataset->weights;
    double greatest = 0;
    px_sum total = {0};
    for (size_t i = 0; weights && i < d->rows; i++)
        greatest = fmax(greatest, weights[i]);
    if (weights && !px_cluster_greatest(d->cluster, &greatest, 1, error))
        return false;
    for (size_t i = 0; i < d->rows; i++) {
        d->shares[i] = weights ? weights[i] / greatest : 1;
        px_sum_add(&total, d->shares[i]);
    }
    if (!px_pool_sums(d->cluster, &total, 1, error))
        return false;
    for (size_t i = 0; i < d->rows; i++)
        d->shares[i] /= px_sum_total(total);
    return true;
}

static bool centre_targets(px_glm_design *d, px_error *error)
{
    const double *outcomes = d->dataset->outcomes.values;
    double first = d->rows > 0 && d->dataset->data.first_row == 0 ? outcomes[0] : 0;
    d->targets = PX_NEW(&d->arena, double, d->rows);
    if (!px_arena_check(&d->arena, error) || !px_cluster_add(d->cluster, &first, 1, error))
        return false;
    px_sum gap = {0};
    for (size_t i = 0; i < d->rows; i++)
        px_sum_add(&gap, d->shares[i] * (outcomes[i] - first));
    if (!px_pool_sums(d->cluster, &gap, 1, error))
        return false;
    d->target_mean = first + px_sum_total(gap);
    for (size_t i = 0; i < d->rows; i++) {
        d->targets[i] = outcomes[i] - d->target_mean;
        d->target_reach = fmax(d->target_reach, fabs(d->targets[i]));
    }
    if (!px_cluster_greatest(d->cluster, &d->target_reach, 1, error))
        return false;
    return (isfinite(d->target_mean) && isfinite(d->target_reach * d->target_reach)) ||
           px_fail(error, "the squares of the target overflow; give it in larger units");
}

static bool standardise(px_glm_design *d, px_error *error)
{
    const px_data *data = &d->dataset->data;
    const px_scaling *standard = &d->dataset->encoding.scaling;
    PX_AUTO(px_arena) scratch = {0};
    double *lows = PX_NEW(&scratch, double, d->features);
    double *highs = PX_NEW(&scratch, double, d->features);
    if (!px_arena_check(&scratch, error) || !px_find_extremes(data, lows, highs, error))
        return false;
    for (size_t j = 0; j < d->features; j++)
        d->is_constant[j] = lows[j] == highs[j];
    if (standard->method != PX_SCALE_STANDARD) {
        standard = &d->standard;
        if (!px_scaling_fit(&d->standard, PX_SCALE_STANDARD, data, error))
            return false;
    }
    d->raw = px_raw_rows_of(data, standard->offsets, standard->divisors);
    return true;
}

bool px_glm_design_open(px_glm_design *d, const px_dataset *dataset, px_compute *compute,
                        px_error *error)
{
    const px_encoding *encoding = &dataset->encoding;
    d->dataset = dataset;
    d->compute = compute;
    d->cluster = dataset->data.cluster;
    d->rows = dataset->data.rows;
    d->total_rows = px_total_rows(&dataset->data);
    d->features = dataset->data.columns;
    d->order = d->features + 1;
    d->width = px_glm_width(encoding);
    d->positive = encoding->classes.count == 2 ? choose_positive(&encoding->classes) : 0;
    d->is_constant = PX_NEW(&d->arena, bool, d->order);
    d->shares = PX_NEW(&d->arena, double, d->rows);
    d->l1 = PX_NEW(&d->arena, double, d->order);
    d->l2 = PX_NEW(&d->arena, double, d->order);
    if (!px_check_sparse_device(dataset->data.storage == PX_SPARSE, compute, error) ||
        !px_arena_check(&d->arena, error) || !standardise(d, error) || !share_out(d, error) ||
        (!dataset->labels && !centre_targets(d, error)))
        return false;
    d->total_values = px_stored_values(&d->raw);
    if (!px_cluster_add_counts(d->cluster, &d->total_values, 1, error))
        return false;

    const double depth = dataset->labels ? USUAL_PASSES * (double)d->width : (double)d->order / 2;
    const double products = (double)d->rows * (double)d->features * depth;
    if (dataset->data.storage != PX_SPARSE)
        d->opencl =
            px_compute_choose(compute, (px_job){.core_seconds = products / PRODUCTS_PER_SECOND});
    d->tableau = px_tableau_load(&d->raw, PX_IN_DOUBLE, compute->simd, d->opencl, error);
    return d->tableau;
}

bool px_glm_design_penalise(px_glm_design *d, const px_glm_settings *settings, px_error *error)
{
    const double *divisors = d->dataset->encoding.scaling.divisors;
    for (size_t j = 0; j < d->features; j++) {
        const double ratio = (divisors ? divisors[j] : 1) / d->raw.divisors[j];
        d->l1[j] = settings->lambda * settings->alpha * ratio;
        d->l2[j] = d->is_constant[j] ? 1 : settings->lambda * (1 - settings->alpha) * ratio * ratio;
        if (!isfinite(d->l1[j] + d->l2[j]))
            return px_fail(error,
                           "the penalty of feature %zu overflows; lower --lambda, or give --scale "
                           "standard",
                           j + 1);
    }
    return true;
}

double px_glm_penalty(const px_glm_design *d, const double *point)
{
    double penalty = 0;
    for (size_t j = 0; j < d->features; j++)
        for (size_t k = 0; k < d->width; k++, point++)
            penalty += d->l1[j] * fabs(*point) + d->l2[j] * *point * *point / 2;
    return penalty;
}

void px_glm_centre_classes(const px_glm_design *d, size_t first, double *point)
{
    for (size_t j = first; d->width > 1 && j < d->order; j++) {
        double *row = point + j * d->width, sum = 0;
        for (size_t k = 0; k < d->width; k++)
            sum += row[k];
        for (size_t k = 0; k < d->width; k++)
            row[k] -= sum / (double)d->width;
    }
}

/* The features' part is spread out in place, from its end, to make room for the ones. */
static bool multiply_out(px_tableau *tableau, size_t rows, size_t features, const double *weights,
                         double *gram, px_error *error)
{
    const size_t order = features + 1;
    double *last = gram + features * order;
    bool is_even = true; /* then bytes are multiplied as integers, which is much faster */
    for (size_t i = 1; i < rows; i++)
        is_even &= weights[i] == weights[0];
    if (!px_tableau_gram(tableau, is_even ? NULL : weights, gram, error) ||
        !px_tableau_transposed_times(tableau, weights, 1, last, error))
        return false;
    for (size_t i = 0; is_even && i < features * features; i++)
        gram[i] *= weights[0];
    for (size_t j = features; j-- > 0;) {
        memmove(gram + j * order, gram + j * features, features * sizeof *gram);
        gram[j * order + features] = last[j];
    }
    px_sum total = {0};
    for (size_t i = 0; i < rows; i++)
        px_sum_add(&total, weights[i]);
    last[features] = px_sum_total(total);
    return true;
}

bool px_glm_gram(const px_glm_design *d, const uint32_t *rows, size_t count, const double *weights,
                 px_arithmetic arithmetic, double *gram, px_error *error)
{
    if (count == 0) {
        memset(gram, 0, d->order * d->order * sizeof *gram);
        return true;
    }
    if (!rows || count == d->rows)
        return multiply_out(d->tableau, d->rows, d->features, weights, gram, error);
    PX_AUTO(px_data) some = {0};
    if (!px_data_gather(&some, &d->dataset->data, rows, count, error))
        return false;
    const px_raw_rows raw = px_raw_rows_of(&some, d->raw.offsets, d->raw.divisors);
    const bool is_large = (double)count * (double)(d->order * d->order) > WORTH_SENDING;
    PX_AUTO_POINTER(px_tableau)
    tableau =
        px_tableau_load(&raw, arithmetic, d->compute->simd, is_large ? d->opencl : NULL, error);
    return tableau && multiply_out(tableau, count, d->features, weights, gram, error);
}

bool px_glm_from_point(px_glm *glm, const px_glm_design *d, const double *point, px_error *error)
{
    const size_t width = d->width;
    *glm = (px_glm){.features = d->features, .width = width, .positive = d->positive};
    glm->coefficients = PX_NEW(&glm->arena, double, d->features *width);
    glm->intercepts = PX_NEW(&glm->arena, double, width);
    glm->centre = PX_NEW(&glm->arena, double, d->features);
    glm->levels = PX_NEW(&glm->arena, double, width);
    if (!px_arena_check(&glm->arena, error))
        return false;
    memcpy(glm->centre, d->raw.offsets, d->features * sizeof *glm->centre);
    for (size_t k = 0; k < width; k++) {
        px_sum intercept = {d->target_mean, 0};
        px_sum_add(&intercept, point[d->features * width + k]);
        glm->levels[k] = px_sum_total(intercept);
        for (size_t j = 0; j < d->features; j++) {
            const size_t at = j * width + k;
            /* Adding 0 rids a zero of its sign. */
            glm->coefficients[at] = d->is_constant[j] ? 0 : point[at] / d->raw.divisors[j] + 0.0;
            px_sum_add(&intercept, -glm->coefficients[at] * glm->centre[j]);
        }
        glm->intercepts[k] = px_sum_total(intercept);
        if (!isfinite(glm->intercepts[k]))
            return px_fail(error, "the coefficients overflow; give the columns in other units");
    }
    return true;
}

void px_glm_design_free(px_glm_design *d)
{
    px_tableau_free(d->tableau);
    px_scaling_free(&d->standard);
    px_arena_free(&d->arena);
}
