/* What depends on which rows are in a data set. */
#include "learn/data/dataset.h"

#include "cluster/collective.h"
#include "learn/data/weights.h"

/* Measured from the first value, so that the mean of equal values is that value. */
typedef struct {
    double first;
    long double gaps;
    size_t count;
} mean;

static void take_means(const px_data *data, double *row, mean *means)
{
    for (size_t i = 0; i < data->rows; i++) {
        px_data_row(data, i, row);
        for (size_t j = 0; j < data->columns; j++) {
            if (isnan(row[j]))
                continue;
            if (means[j].count++ == 0)
                means[j].first = row[j];
            means[j].gaps += (long double)row[j] - means[j].first;
        }
    }
}

/* The ranks measure from the greatest of their first values, in a unit that keeps sums finite. */
static bool pool_means(const px_data *data, mean *means, px_error *error)
{
    const size_t columns = data->columns;
    const long double unit = ldexp(1, ilogb((double)px_total_rows(data)) + 2);
    PX_AUTO(px_arena) scratch = {0};
    double *firsts = PX_NEW(&scratch, double, columns);
    double *gaps = PX_NEW(&scratch, double, 2 * columns);
    if (!px_arena_check(&scratch, error))
        return false;
    double *counts = gaps + columns;
    for (size_t j = 0; j < columns; j++)
        firsts[j] = means[j].count > 0 ? means[j].first : -INFINITY;
    if (!px_cluster_greatest(data->cluster, firsts, columns, error))
        return false;
    for (size_t j = 0; j < columns; j++) {
        const mean *m = &means[j];
        counts[j] = (double)m->count;
        if (m->count > 0)
            gaps[j] = (double)((m->gaps + ((long double)m->first - firsts[j]) * m->count) / unit);
    }
    if (!px_cluster_add(data->cluster, gaps, 2 * columns, error))
        return false;
    for (size_t j = 0; j < columns; j++)
        means[j] = (mean){firsts[j], gaps[j] * unit, (size_t)counts[j]};
    return true;
}

/* `fills` is by feature. */
static bool choose_fills(px_encoding *encoding, const mean *means, double *fills, px_error *error)
{
    for (size_t i = 0, feature = 0; i < encoding->input_names.count; i++) {
        px_input *input = &encoding->inputs[i];
        const mean *m = &means[feature];
        if (m->count == 0)
            return px_fail(error,
                           "column \"%s\": every value is missing; leave it out with --ignore",
                           px_excerpt_of(px_names_get(&encoding->input_names, i)).text);
        if (input->categories.count == 0)
            fills[feature] = input->fill = (double)(m->first + m->gaps / m->count);
        feature += px_input_width(input);
    }
    return true;
}

static bool impute(px_dataset *dataset, px_error *error)
{
    px_data *data = &dataset->data;
    PX_AUTO(px_arena) scratch = {0};
    mean *means = PX_NEW(&scratch, mean, data->columns);
    double *row = PX_NEW(&scratch, double, data->columns);
    double *fills = PX_NEW(&scratch, double, data->columns);
    if (!px_arena_check(&scratch, error))
        return false;
    take_means(data, row, means);
    if ((data->cluster && !pool_means(data, means, error)) ||
        !choose_fills(&dataset->encoding, means, fills, error))
        return false;
    for (size_t i = 0; data->storage != PX_BYTES && i < data->rows; i++) {
        px_data_row(data, i, row);
        for (size_t j = 0; j < data->columns; j++)
            if (isnan(row[j]) && !px_data_set(data, i, j, fills[j], error))
                return false;
    }
    return px_data_agree_on_storage(data, error);
}

bool px_dataset_prepare(px_dataset *dataset, const px_data_choice *choice, px_error *error)
{
    const bool sparse = dataset->data.storage == PX_SPARSE;
    const px_scale usual = sparse ? PX_SCALE_NONE : choice->usual_scale;
    PX_AUTO(px_class_weights) weights = {0};
    return (sparse || choice->missing != PX_MISSING_IMPUTED || impute(dataset, error)) &&
           px_class_weights_parse(&weights, choice->class_weights, sparse, error) &&
           px_class_weights_apply(&weights, dataset, error) &&
           px_scaling_fit(&dataset->encoding.scaling,
                          choice->scale == PX_BY_DEFAULT ? usual : (px_scale)choice->scale,
                          &dataset->data, error);
}
