#include "learn/svm/opencl/cache.h"

#include "learn/svm/engine.h"

enum { WIDE_REACH = 64 * PX_PANEL }; /* variables, whose sums stay in a CPU's first cache */

bool px_device_cache_open(px_device_cache *cache, px_opencl *queue, const px_svm_program *program,
                          const px_device_points *points, const px_cluster *cluster, size_t bytes,
                          px_error *error)
{
    *cache = (px_device_cache){.queue = queue,
                               .program = program,
                               .points = points,
                               .cluster = cluster,
                               .bytes = bytes,
                               .orders = {.points = points, .packed = &cache->packed}};
    return px_svm_routine(program, &cache->fetch, "fetch", 8, program->team, error) &&
           px_rows_routine(program, &cache->compute, error) &&
           px_svm_routine(program, &cache->gather, "gather", 3, program->group, error) &&
           px_svm_routine(program, &cache->accumulate, "accumulate", 5, program->group, error) &&
           px_buffer_fill(queue, &cache->orders.count, NULL, sizeof(cl_uint), error) &&
           px_buffer_fill(queue, &cache->orders.pairs, NULL, PX_DEVICE_SEATS * sizeof(px_order),
                          error);
}

static bool same_side(px_side a, px_side b)
{
    return a.first == b.first && a.count == b.count;
}

static bool empty_directory(px_device_cache *cache, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const size_t bytes = (1 + cache->keys + 2 * cache->capacity) * sizeof(cl_uint);
    void *entries = px_arena_take(&scratch, bytes, 1);
    return px_arena_check(&scratch, error) &&
           px_buffer_fill(cache->queue, &cache->directory, memset(entries, 0xff, bytes), bytes,
                          error);
}

static bool lay_out(px_device_cache *cache, px_error *error)
{
    const px_points *points = cache->points->host;
    const size_t keys = cache->keys, columns = cache->columns,
                 value = px_value_size(points->precision);
    const size_t prompt = (size_t)(PX_LONGEST_PRODUCT / px_value_cost(points)) / columns;
    cache->capacity = px_min(px_max(cache->bytes / (columns * value), PX_PANEL), keys);
    /* With a slot for each key, no roster has too many different rows. */
    cache->batch =
        px_min(cache->capacity == keys ? PX_DEVICE_SEATS : px_min(cache->capacity, PX_DEVICE_SEATS),
               px_max(prompt, PX_PANEL));
    cache->orders.most = px_min(cache->batch, keys);
    const size_t packed = points->frame->sparse ? 0 : px_whole_panels(cache->orders.most);
    /* A full cache takes all its bytes, so that the next dual's need not be made anew. */
    const size_t used = cache->capacity * columns * value;
    return px_buffer_fill(cache->queue, &cache->rows, NULL,
                          cache->capacity < keys ? px_max(used, cache->bytes) : used, error) &&
           px_buffer_fill(cache->queue, &cache->packed, NULL,
                          packed * points->frame->dimension * value, error) &&
           empty_directory(cache, error);
}

bool px_device_cache_serve(px_device_cache *cache, const px_dual *dual, px_error *error)
{
    const px_side first = dual->sides[0];
    const px_side second = same_side(first, dual->sides[1]) ? (px_side){0} : dual->sides[1];
    cache->own_sides[0] = px_own_side(cache->cluster, first);
    cache->own_sides[1] = px_own_side(cache->cluster, second);
    cache->size = cache->own_sides[0].count + px_own_side(cache->cluster, dual->sides[1]).count;
    if (same_side(first, cache->sides[0]) && same_side(second, cache->sides[1]))
        return true;
    cache->sides[0] = cache->sides[1] = (px_side){0};
    cache->keys = first.count + second.count;
    cache->columns = cache->own_sides[0].count + cache->own_sides[1].count;
    if (!lay_out(cache, error))
        return false;
    cache->sides[0] = first;
    cache->sides[1] = second;
    return true;
}

static bool fetch(px_device_cache *cache, const px_buffer *roster, size_t begin, px_error *error)
{
    const px_side *sides = cache->sides;
    const px_launch launch = {PX_NUMBERS(cache->keys, sides[0].count, sides[0].first,
                                         sides[1].first, cache->points->host->frame->dimension,
                                         cache->capacity, begin, begin + cache->batch),
                              PX_BUFFERS(roster, &cache->directory, &cache->orders.count,
                                         &cache->orders.pairs, &cache->points->panels,
                                         &cache->packed),
                              .items = {1, 1}};
    return px_routine_start(cache->queue, &cache->fetch, &launch, error) &&
           px_rows_start(cache->queue, &cache->compute, &cache->orders, cache->points,
                         cache->own_sides, &cache->rows, error);
}

bool px_device_cache_gather(px_device_cache *cache, const px_buffer *roster, size_t count,
                            const px_buffer *block, px_error *error)
{
    const size_t groups = cache->program->tiled ? px_min(count, cache->batch) : cache->queue->units;
    for (size_t begin = 0; begin < count; begin += cache->batch) {
        const px_launch launch = {PX_NUMBERS(cache->columns, begin, begin + cache->batch),
                                  PX_BUFFERS(roster, &cache->rows, block), .items = {1, groups}};
        if (!fetch(cache, roster, begin, error) ||
            !px_routine_start(cache->queue, &cache->gather, &launch, error))
            return false;
    }
    return true;
}

bool px_device_cache_add(px_device_cache *cache, const px_buffer *roster, size_t count,
                         bool gathered, const px_buffer *sum, px_error *error)
{
    const size_t reach = cache->program->tiled ? 1 : WIDE_REACH;
    const bool present = gathered && count <= cache->batch;
    for (size_t begin = 0; begin < count; begin += cache->batch) {
        const px_launch launch = {
            PX_NUMBERS(cache->size, cache->columns, reach, begin, begin + cache->batch),
            PX_BUFFERS(roster, &cache->rows, sum), .items = {px_divide_up(cache->size, reach), 1}};
        if (!(present || fetch(cache, roster, begin, error)) ||
            !px_routine_start(cache->queue, &cache->accumulate, &launch, error))
            return false;
    }
    return true;
}

void px_device_cache_free(px_device_cache *cache)
{
    px_routine_free(&cache->fetch);
    px_routine_free(&cache->compute);
    px_routine_free(&cache->gather);
    px_routine_free(&cache->accumulate);
    px_buffer_free(&cache->rows);
    px_buffer_free(&cache->directory);
    px_buffer_free(&cache->packed);
    px_buffer_free(&cache->orders.count);
    px_buffer_free(&cache->orders.pairs);
}
