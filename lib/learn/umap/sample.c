#include "learn/umap/sample.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/threads.h"

enum { VALUES_PER_THREAD = 1 << 16 };

/* A row as it is stored. */
typedef struct {
    px_span values, indices;
} image;

static image image_of(const px_data *data, size_t row)
{
    const size_t size = data->columns * px_storage_size(data->storage);
    if (data->storage != PX_SPARSE)
        return (image){{(const char *)data->values + row * size, size}, px_span_of("")};
    const px_entries listed = px_data_entries(data, row);
    return (image){{(const char *)listed.values, listed.count * sizeof *listed.values},
                   {(const char *)listed.indices, listed.count * sizeof *listed.indices}};
}

static double hash_of(image row)
{
    return (double)px_mix_bytes(px_mix_bytes(0, row.values), row.indices);
}

static bool are_equal(image a, image b)
{
    return px_span_equal(a.values, b.values) && px_span_equal(a.indices, b.indices);
}

/* The sort is stable, so it puts each copy after an earlier one. */
static bool drop_copies(const px_data *data, uint32_t *rows, size_t *count, px_error *error)
{
    const size_t drawn = *count;
    PX_AUTO(px_arena) scratch = {0};
    double *hashes = PX_NEW(&scratch, double, drawn);
    uint32_t *order = PX_NEW(&scratch, uint32_t, drawn);
    bool *is_copy = PX_NEW(&scratch, bool, drawn);
    if (!px_arena_check(&scratch, error))
        return false;
#pragma omp parallel for if (px_part_count(drawn * data->columns, VALUES_PER_THREAD) > 1)
    for (size_t i = 0; i < drawn; i++)
        hashes[i] = hash_of(image_of(data, rows[i]));
    if (!px_sort_values(hashes, drawn, order, error))
        return false;
    for (size_t i = 1; i < drawn; i++)
        is_copy[order[i]] =
            hashes[order[i]] == hashes[order[i - 1]] &&
            are_equal(image_of(data, rows[order[i]]), image_of(data, rows[order[i - 1]]));
    *count = 0;
    for (size_t i = 0; i < drawn; i++)
        if (!is_copy[i])
            rows[(*count)++] = rows[i];
    return true;
}

/* Knuth's selection sampling. */
bool px_draw_umap_sample(px_data *sample, const px_data *data, size_t most, px_random random,
                         px_error *error)
{
    size_t count = px_min(most, data->rows);
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *rows = PX_NEW(&scratch, uint32_t, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0, taken = 0; taken < count; row++)
        if (px_random_below(&random, data->rows - row) < count - taken)
            rows[taken++] = (uint32_t)row;
    return drop_copies(data, rows, &count, error) &&
           px_data_gather(sample, data, rows, count, error);
}
