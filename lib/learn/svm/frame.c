/* Where points are measured from. */
#include "learn/svm/points.h"

#include "base/sort.h"

/* The centre is the median of so many rows: unlike a mean, no outlier can drag it off. */
enum { SAMPLE = 31 };

static double median(double *values, size_t count)
{
    px_sort_few(values, count);
    return values[count / 2];
}

static size_t sampled_row(const px_data *data, size_t sample, size_t i)
{
    return (2 * i + 1) * data->rows / (2 * sample);
}

static bool centre_densely(px_frame *frame, const px_data *data, size_t sample, px_error *error)
{
    PX_AUTO(px_matrix) rows = {0};
    if (!px_matrix_resize(&rows, sample, data->columns, error))
        return false;
    for (size_t i = 0; i < sample; i++)
        px_data_row(data, sampled_row(data, sample, i), px_row(&rows, i));
    for (size_t feature = 0; feature < data->columns; feature++) {
        double values[SAMPLE];
        for (size_t i = 0; i < sample; i++)
            values[i] = px_row(&rows, i)[feature];
        frame->centre[feature] = median(values, sample);
    }
    return true;
}

/* Merges the sampled rows. Only a feature that most of them have gets a centre other than 0. */
static bool centre_sparsely(px_frame *frame, const px_data *data, size_t sample, px_error *error)
{
    px_entries rows[SAMPLE];
    size_t total = 0;
    for (size_t i = 0; i < sample; i++) {
        rows[i] = px_data_entries(data, sampled_row(data, sample, i));
        total += rows[i].count;
    }
    frame->centred = PX_NEW(&frame->arena, uint32_t, total);
    if (!px_arena_check(&frame->arena, error))
        return false;
    while (total > 0) {
        uint32_t feature = UINT32_MAX;
        for (const px_entries *row = rows; row < rows + sample; row++)
            if (row->count > 0 && *row->indices < feature)
                feature = *row->indices;
        double values[SAMPLE] = {0};
        for (size_t i = 0; i < sample; i++)
            if (rows[i].count > 0 && *rows[i].indices == feature) {
                values[i] = *rows[i].values;
                rows[i] = (px_entries){rows[i].indices + 1, rows[i].values + 1, rows[i].count - 1};
                total--;
            }
        const double centre = median(values, sample);
        if (centre != 0) {
            frame->centre[feature] = centre;
            frame->centred[frame->centred_count++] = feature;
        }
    }
    return true;
}

static bool is_thin(const px_data *data)
{
    return data->storage == PX_SPARSE &&
           (data->rows == 0 ||
            data->starts[data->rows] * PX_SPARSE_COST < data->rows * data->columns);
}

bool px_frame_fit(px_frame *frame, const px_svm_kernel *kernel, const px_data *data,
                  const px_scaling *scaling, px_error *error)
{
    *frame = (px_frame){.kernel = *kernel,
                        .dimension = data->columns,
                        .sparse = is_thin(data),
                        .divisors = scaling->divisors,
                        .lifted = true};
    frame->centre = PX_NEW(&frame->arena, double, data->columns);
    frame->shift = PX_NEW(&frame->arena, double, data->columns);
    const size_t sample = px_min(SAMPLE, data->rows);
    if (!px_arena_check(&frame->arena, error) ||
        (sample > 0 &&
         !(frame->sparse ? centre_sparsely : centre_densely)(frame, data, sample, error)))
        return false;
    for (size_t k = 0; k < data->columns; k++) {
        const double shift = scaling->divisors
                                 ? (frame->centre[k] - scaling->offsets[k]) / scaling->divisors[k]
                                 : frame->centre[k];
        /* Pages of zeros that are never written cost no memory. */
        if (shift != 0)
            frame->shift[k] = shift;
        frame->shift_norm += shift * shift;
    }
    return true;
}

void px_frame_free(px_frame *frame)
{
    px_arena_free(&frame->arena);
}
