#include "learn/pca/pca.h"

#include "cluster/collective.h"
#include "learn/pca/spectrum.h"

#include <float.h>

enum { FIRST_GUESS = 32 }; /* of the components that a share needs */
enum { MOST_LOADINGS = 50000000 };

/* Of the rows of all ranks. */
typedef struct {
    size_t rows, columns, values_per_row;
    bool is_sparse;
} extent;

static bool find_extent(extent *all, const px_data *data, px_error *error)
{
    const px_raw_rows own = px_raw_rows_of(data, NULL, NULL);
    uint64_t values = px_stored_values(&own);
    *all = (extent){px_total_rows(data), data->columns, data->columns, data->storage == PX_SPARSE};
    if (!all->is_sparse)
        return true;
    if (!px_cluster_add_counts(data->cluster, &values, 1, error))
        return false;
    all->values_per_row = values / all->rows + 1;
    return true;
}

/* Multiplications, roughly. */
typedef struct {
    double covariance, randomised;
} costs;

static costs estimate(extent all, size_t count)
{
    enum { USUAL_PASSES = 20, COST_OF_ENTRY = 8, COST_OF_FACTORING = 8 };
    const size_t most = px_min(all.rows, all.columns);
    const double d = (double)all.columns, per_row = (double)all.values_per_row;
    const double values = (double)all.rows * per_row * (all.is_sparse ? COST_OF_ENTRY : 1);
    const double width = (double)px_subspace_width(count, most);
    const double pass = 2 * values * width + COST_OF_FACTORING * (d + width) * width * width;
    return (costs){values * per_row / 2 + COST_OF_FACTORING / 2.0 * d * d * d,
                   pass * (width == (double)most ? 2 : USUAL_PASSES)};
}

static bool weights_of_mean_one(px_row_weights *weights, const px_dataset *dataset, px_arena *arena,
                                px_error *error)
{
    const px_data *data = &dataset->data;
    if (!px_weights_about_one(weights, dataset->weights, data, arena, error))
        return false;
    if (!weights->values)
        return true;
    double mean = 0;
    for (size_t i = 0; i < data->rows; i++)
        mean += weights->values[i] / (double)px_total_rows(data);
    if (!px_cluster_add(data->cluster, &mean, 1, error))
        return false;
    for (size_t i = 0; i < data->rows; i++)
        weights->values[i] /= mean;
    return true;
}

static bool find_trace(const px_scatter *scatter, const px_raw_rows *raw, const px_centring *c,
                       double *trace, px_error *error)
{
    const px_ruler ruler = px_ruler_for(raw, c->scales, scatter->simd);
    const px_landmark mean = px_landmark_at(&ruler, c->means);
    *trace = 0;
    for (size_t i = 0; i < raw->rows; i++)
        *trace += px_squared_gap(&ruler, i, mean) * (scatter->weights ? scatter->weights[i] : 1);
    if (!px_cluster_add(scatter->cluster, trace, 1, error))
        return false;
    for (size_t j = 0; j < raw->columns; j++)
        *trace -= (double)scatter->rows * c->residues[j] * c->residues[j];
    return true;
}

static size_t count_varying(const px_spectrum *spectrum, size_t columns)
{
    enum { ULPS = 16 };
    const double noise = ULPS * DBL_EPSILON * sqrt((double)columns) * spectrum->values[0];
    size_t count = 0;
    while (count < spectrum->count && spectrum->values[count] > noise)
        count++;
    return count;
}

/* The fewest components that have so much variance together, or PX_NONE. */
static size_t count_reaching(const px_spectrum *spectrum, double variance)
{
    for (size_t c = 0; c < spectrum->count; c++)
        if ((variance -= spectrum->values[c]) <= 0)
            return c + 1;
    return PX_NONE;
}

/* For a share, the randomised way takes more and more components until they suffice. */
static bool find_spectrum(px_spectrum *spectrum, const px_scatter *scatter, px_pca_wish wish,
                          double *trace, bool *converged, px_arena *arena, px_error *error)
{
    enum { GROWTH = 4 };
    const size_t most = px_min(scatter->rows, scatter->columns);
    const bool iterates = wish.method == PX_PCA_RANDOMISED;
    *converged = true;
    for (size_t count = wish.count                   ? wish.count
                        : wish.share > 0 && iterates ? FIRST_GUESS
                                                     : most;
         ; count *= GROWTH) {
        count = !wish.count && px_subspace_width(count, most) == most ? most : count;
        *spectrum = (px_spectrum){count, PX_NEW(arena, double, count),
                                  PX_NEW(arena, double, count * scatter->columns)};
        if (!px_arena_check(arena, error) ||
            !(iterates ? px_spectrum_by_iteration(spectrum, scatter, wish.seed, converged, error)
                       : px_spectrum_by_covariance(spectrum, scatter, trace, error)))
            return false;
        if (wish.count || count == most || count_reaching(spectrum, wish.share * *trace) != PX_NONE)
            return true;
    }
}

/* Changes the wish to an exact way, unless that costs much more than the passes that have failed.
 */
static bool turn_exact(px_pca_wish *wish, extent all, double usual_cost)
{
    enum { PATIENCE = 50 };
    const size_t most = px_min(all.rows, all.columns);
    const costs cost = estimate(all, most);
    const bool by_covariance = cost.covariance < cost.randomised;
    const size_t vectors = by_covariance ? all.columns : most;
    if (fmin(cost.covariance, cost.randomised) > PATIENCE * usual_cost ||
        vectors > MOST_LOADINGS / all.columns)
        return false;
    if (by_covariance)
        wish->method = PX_PCA_COVARIANCE;
    else
        wish->count = most;
    return true;
}

/* Loadings that differ by rounding alone count as equal, so that all devices pick the first. */
static void orient(const double *vector, size_t columns, double *component)
{
    static const double NEARLY = 1 - 1e-8;
    double largest = 0;
    for (size_t j = 0; j < columns; j++)
        largest = fmax(largest, fabs(vector[j]));
    size_t leader = 0;
    while (fabs(vector[leader]) < NEARLY * largest)
        leader++;
    for (size_t j = 0; j < columns; j++)
        component[j] = (vector[leader] < 0 ? -vector[j] : vector[j]) + 0.0;
}

static bool keep(px_pca *pca, const px_spectrum *spectrum, px_pca_wish wish, double trace,
                 const px_centring *centring, size_t rows, px_error *error)
{
    const size_t columns = pca->columns, varying = count_varying(spectrum, columns);
    if (varying == 0)
        return px_fail(error, "%s, so there is no variance to explain",
                       rows == 1 ? "there is only one row" : "all rows are the same");
    pca->count = wish.count       ? wish.count
                 : wish.share > 0 ? px_min(varying, count_reaching(spectrum, wish.share * trace))
                                  : varying;
    pca->varying = px_min(varying, pca->count);
    if (!px_pca_allocate(pca, error))
        return false;
    memcpy(pca->means, centring->means, columns * sizeof *pca->means);
    for (size_t c = 0; c < pca->count; c++) {
        const double value = c < varying ? spectrum->values[c] : 0;
        orient(spectrum->vectors + c * columns, columns, pca->components + c * columns);
        pca->deviations[c] = sqrt(value / (double)(rows - 1)) * centring->unit;
        pca->ratios[c] = fmin(1, value / trace);
    }
    return true;
}

bool px_pca_fit(px_pca *pca, const px_dataset *dataset, px_pca_wish wish, px_compute *compute,
                px_error *error)
{
    static const double PRODUCTS_PER_SECOND = 2e10, TRIFLE = 1e9;
    const px_data *data = &dataset->data;
    const size_t most = px_min(px_total_rows(data), data->columns);
    if (wish.count > most)
        return px_fail(error, "--components %zu: the data has only %zu %s%s; ask for fewer",
                       wish.count, most, most == data->columns ? "feature" : "row",
                       px_plural(most));
    if (wish.count == 0 && wish.share == 0 && most > MOST_LOADINGS / data->columns)
        return px_fail(
            error,
            "all %zu components of %zu features are too many to keep unasked; give --components",
            most, data->columns);
    PX_AUTO(px_arena) scratch = {0};
    px_centring centring;
    px_row_weights weights;
    extent all;
    if (!px_check_sparse_device(data->storage == PX_SPARSE, compute, error) ||
        !find_extent(&all, data, error) ||
        !weights_of_mean_one(&weights, dataset, &scratch, error) ||
        !px_centring_fit(&centring, data, weights.values, &dataset->encoding.scaling, compute->simd,
                         &scratch, error))
        return false;

    const px_raw_rows raw = px_raw_rows_of(data, centring.means, centring.divisors);
    const costs cost = estimate(all, wish.count ? wish.count : wish.share > 0 ? FIRST_GUESS : most);
    if (wish.method == PX_PCA_BY_SHAPE)
        wish.method =
            cost.covariance < fmax(cost.randomised, TRIFLE) ? PX_PCA_COVARIANCE : PX_PCA_RANDOMISED;
    const double share = (double)data->rows / (double)all.rows;
    const px_job job = {.core_seconds =
                            share * fmin(cost.covariance, cost.randomised) / PRODUCTS_PER_SECOND};
    PX_AUTO_POINTER(px_tableau) tableau =
        px_tableau_load(&raw, PX_IN_DOUBLE, compute->simd,
                        raw.starts ? NULL : px_compute_choose(compute, job), error);
    if (!tableau)
        return false;

    const px_scatter scatter = {.tableau = tableau,
                                .cluster = data->cluster,
                                .rows = all.rows,
                                .columns = all.columns,
                                .weights = weights.values,
                                .residues = centring.residues,
                                .simd = compute->simd,
                                .monitor = compute->monitor};
    double trace = 0;
    if (wish.method == PX_PCA_RANDOMISED && !find_trace(&scatter, &raw, &centring, &trace, error))
        return false;
    px_spectrum spectrum;
    px_pca_wish way = wish;
    bool converged;
    if (!find_spectrum(&spectrum, &scatter, way, &trace, &converged, &scratch, error) ||
        (!converged && turn_exact(&way, all, cost.randomised) &&
         !find_spectrum(&spectrum, &scatter, way, &trace, &converged, &scratch, error)))
        return false;
    if (!converged)
        px_tell(compute->monitor, PX_NOTE,
                "warning: the components have not converged, since many have nearly the same "
                "variance; the last are approximate");
    pca->columns = data->columns;
    pca->method = way.method;
    return keep(pca, &spectrum, wish, trace, &centring, all.rows, error);
}

bool px_pca_allocate(px_pca *pca, px_error *error)
{
    pca->means = PX_NEW(&pca->arena, double, pca->columns);
    pca->components = PX_NEW(&pca->arena, double, pca->count * pca->columns);
    pca->deviations = PX_NEW(&pca->arena, double, pca->count);
    pca->ratios = PX_NEW(&pca->arena, double, pca->count);
    return px_arena_check(&pca->arena, error);
}

void px_pca_free(px_pca *pca)
{
    px_arena_free(&pca->arena);
    *pca = (px_pca){0};
}
