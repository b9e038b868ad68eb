#include "learn/data/perturbed.h"

#include "base/threads.h"

#include <stdlib.h>

enum { VALUES_PER_THREAD = 1 << 15 };

size_t px_perturbed_width(const px_data *data, const px_perturbations *set)
{
    if (data->storage != PX_SPARSE)
        return data->columns;
    size_t longest = 1;
    for (size_t row = 0; row < data->rows; row++)
        longest = px_max(longest, px_data_entries(data, row).count);
    return longest + (set->has_offsets ? set->features : 0);
}

static double perturb_value(const px_perturbations *set, size_t scenario, size_t feature,
                            double value, bool *overflowed)
{
    value = value * px_gain(set, scenario, feature) + px_offset(set, scenario, feature);
    *overflowed |= !isfinite(value);
    return isfinite(value) ? value : 0;
}

static bool perturb_dense(px_perturbed *result, const px_data *data, const px_perturbations *set,
                          size_t first, size_t count, px_error *error)
{
    const size_t rows = data->rows * count, columns = data->columns;
    result->data.storage = PX_DOUBLES;
    if (!px_data_resize(&result->data, rows, error))
        return false;
#pragma omp parallel for schedule(static) if (px_part_count(rows * columns, VALUES_PER_THREAD) > 1)
    for (size_t i = 0; i < rows; i++) {
        double *values = (double *)result->data.values + i * columns;
        bool overflowed = false;
        px_data_row(data, i / count, values);
        for (size_t j = 0; j < columns; j++)
            values[j] = perturb_value(set, first + i % count, j, values[j], &overflowed);
        result->overflowed[i] = overflowed;
    }
    return true;
}

/* Offsets fill the gaps between the entries. An index that is no feature's keeps its value. */
static size_t perturb_entries(px_entries row, const px_perturbations *set, size_t scenario,
                              uint32_t *indices, double *values, bool *overflowed)
{
    const size_t filled = set->has_offsets ? set->features : 0;
    size_t count = 0;
    for (size_t taken = 0, j = 0; j < filled || taken < row.count; j++) {
        if (j >= filled)
            j = row.indices[taken];
        const double value = taken < row.count && row.indices[taken] == j ? row.values[taken++] : 0;
        indices[count] = (uint32_t)j;
        values[count] =
            j < set->features ? perturb_value(set, scenario, j, value, overflowed) : value;
        count += values[count] != 0;
    }
    return count;
}

static bool perturb_sparse(px_perturbed *result, const px_data *data, const px_perturbations *set,
                           size_t first, size_t count, px_error *error)
{
    const size_t width = px_perturbed_width(data, set);
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *indices = PX_NEW(&scratch, uint32_t, width);
    double *values = PX_NEW(&scratch, double, width);
    if (!px_arena_check(&scratch, error))
        return false;
    result->data.storage = PX_SPARSE;
    for (size_t i = 0; i < data->rows * count; i++) {
        result->overflowed[i] = false;
        const size_t made =
            perturb_entries(px_data_entries(data, i / count), set, first + i % count, indices,
                            values, &result->overflowed[i]);
        if (!px_data_append_entries(&result->data, (px_entries){indices, values, made}, error))
            return false;
    }
    return true;
}

bool px_perturb(px_perturbed *result, const px_data *data, const px_perturbations *set,
                size_t first, size_t count, px_error *error)
{
    if (!PX_RESERVE(result->overflowed, result->capacity, data->rows * count))
        return px_fail_memory(error);
    result->data.rows = 0;
    result->data.columns = data->columns;
    return data->storage == PX_SPARSE ? perturb_sparse(result, data, set, first, count, error)
                                      : perturb_dense(result, data, set, first, count, error);
}

void px_perturbed_free(px_perturbed *perturbed)
{
    px_data_free(&perturbed->data);
    free(perturbed->overflowed);
    *perturbed = (px_perturbed){0};
}
