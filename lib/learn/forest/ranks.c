#include "learn/forest/ranks.h"

#include "base/pages.h"
#include "base/sort.h"
#include "base/threads.h"
#include "cluster/portion.h"
#include "learn/forest/pool.h"

#include <string.h>

enum { VALUES_PER_THREAD = 1 << 15, TILE = 64, STRIP = 8, CACHED_BYTES = 1 << 20 };

static void copy_byte_strip(px_ranked_column *columns, const px_data *data, size_t first,
                            size_t end)
{
    const size_t rows = data->rows, width = data->columns;
    for (size_t top = 0; top < rows; top += TILE) {
        for (size_t j = first; j < end; j++) {
            const uint8_t *values = (const uint8_t *)data->values + j;
            uint8_t *ranks = columns[j].ranks;
            size_t levels = columns[j].levels;
            for (size_t row = top; row < px_min(top + TILE, rows); row++) {
                ranks[row] = values[row * width];
                levels = px_max(levels, ranks[row] + 1U);
            }
            columns[j].levels = (uint32_t)levels;
        }
    }
}

static bool copy_bytes(px_ranked_data *ranks, const px_data *data, size_t parts, px_error *error)
{
    uint8_t *bytes = px_arena_take(&ranks->arena, data->columns, data->rows);
    if (!px_arena_check(&ranks->arena, error))
        return false;
    px_prefer_huge_pages(bytes, data->columns * data->rows);
    for (size_t j = 0; j < data->columns; j++)
        ranks->columns[j] = (px_ranked_column){.count = (uint32_t)data->rows,
                                               .ranks = bytes + j * data->rows,
                                               .in_rows = (const uint8_t *)data->values + j,
                                               .stride = data->columns};
#pragma omp parallel for if (parts > 1)
    for (size_t first = 0; first < data->columns; first += TILE)
        copy_byte_strip(ranks->columns, data, first, px_min(first + TILE, data->columns));
    return true;
}

/* Returns the number of levels, or 0 if memory has run out. `order` is scratch. */
static uint32_t rank_values(const double *values, size_t count, uint32_t *order, uint32_t *ranks)
{
    px_error error;
    uint32_t rank = 0;
    if (!px_sort_values(values, count, order, &error))
        return 0;
    for (size_t i = 0; i < count; i++) {
        rank += i > 0 && values[order[i]] != values[order[i - 1]];
        ranks[order[i]] = rank;
    }
    return rank + 1;
}

static bool keep_ranks(px_ranked_column *column, const uint32_t *ranks, px_arena *arena)
{
    const bool narrow = column->levels <= PX_NARROW_LEVELS;
#pragma omp critical(px_ranks_arena)
    column->ranks = px_arena_take(arena, column->count, narrow ? 1 : sizeof *ranks);
    if (!column->ranks)
        return false;
    if (!narrow)
        memcpy(column->ranks, ranks, column->count * sizeof *ranks);
    for (size_t i = 0; narrow && i < column->count; i++)
        ((uint8_t *)column->ranks)[i] = (uint8_t)ranks[i];
    return true;
}

/* A strip of columns at a time, so that a line of the cache is fetched once. */
static bool rank_dense_part(px_ranked_column *columns, const px_data *data, size_t first,
                            size_t end, px_arena *arena)
{
    const size_t rows = data->rows;
    PX_AUTO(px_arena) scratch = {0};
    double *values = PX_NEW(&scratch, double, px_min(STRIP, end - first) * rows);
    uint32_t *order = PX_NEW(&scratch, uint32_t, rows), *found = PX_NEW(&scratch, uint32_t, rows);
    for (; first < end && !scratch.failed; first += STRIP) {
        const size_t width = px_min(STRIP, end - first);
        for (size_t row = 0; row < rows; row++)
            for (size_t j = 0; j < width; j++)
                values[j * rows + row] =
                    px_load(data->values, data->storage, row * data->columns + first + j);
        for (size_t j = 0; j < width; j++) {
            px_ranked_column *column = &columns[first + j];
            column->count = (uint32_t)rows;
            column->levels = rank_values(values + j * rows, rows, order, found);
            if (column->levels == 0 || !keep_ranks(column, found, arena))
                return false;
        }
    }
    return !scratch.failed;
}

static bool rank_dense(px_ranked_data *ranks, const px_data *data, size_t parts,
                       px_cluster *cluster, px_error *error)
{
    const px_portion own = px_own_portion(cluster, data->columns);
    const size_t width = own.end - own.first;
    PX_AUTO(px_arena) until_pooled = {0};
    px_arena *arena = cluster ? &until_pooled : &ranks->arena;
    bool done = true;
#pragma omp parallel for reduction(&& : done) if (parts > 1)
    for (size_t part = 0; part < parts; part++)
        done = done &&
               rank_dense_part(ranks->columns, data, own.first + px_part_start(width, parts, part),
                               own.first + px_part_start(width, parts, part + 1), arena);
    if (!done)
        return px_fail_memory(error);
    return !cluster || px_pool_columns(cluster, ranks->columns, data->columns, data->rows,
                                       &ranks->arena, error);
}

/* Each column has one place more than it has entries, for a 0 to be ranked among them. */
static bool rank_sparse(px_ranked_data *ranks, const px_data *data, px_error *error)
{
    const size_t entries = data->starts[data->rows], places = entries + data->columns;
    PX_AUTO(px_arena) scratch = {0};
    double *values = PX_NEW(&scratch, double, places);
    uint32_t *order = PX_NEW(&scratch, uint32_t, data->rows + 1);
    uint32_t *rows = PX_NEW(&ranks->arena, uint32_t, places);
    uint32_t *found = PX_NEW(&ranks->arena, uint32_t, places);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&ranks->arena, error))
        return false;

    for (size_t i = 0; i < entries; i++)
        ranks->columns[data->indices[i]].count++;
    for (size_t j = 0, start = 0; j < data->columns; j++) {
        const size_t count = ranks->columns[j].count;
        ranks->columns[j] = (px_ranked_column){.rows = rows + start, .ranks = found + start};
        start += count + 1;
    }
    for (size_t row = 0; row < data->rows; row++) {
        const px_entries listed = px_data_entries(data, row);
        for (size_t i = 0; i < listed.count; i++) {
            px_ranked_column *column = &ranks->columns[listed.indices[i]];
            values[column->rows - rows + column->count] = listed.values[i];
            column->rows[column->count++] = (uint32_t)row;
        }
    }
    for (size_t j = 0; j < data->columns; j++) {
        px_ranked_column *column = &ranks->columns[j];
        const size_t start = (size_t)(column->rows - rows);
        column->levels = rank_values(values + start, column->count + 1, order, found + start);
        column->zero = found[start + column->count];
        if (column->levels == 0)
            return px_fail_memory(error);
    }
    return true;
}

bool px_rank_data(px_ranked_data *ranks, const px_data *data, px_cluster *cluster, px_error *error)
{
    const size_t parts = px_part_count(data->rows * data->columns, VALUES_PER_THREAD);
    ranks->columns = PX_NEW(&ranks->arena, px_ranked_column, data->columns);
    if (!px_arena_check(&ranks->arena, error))
        return false;
    return data->storage == PX_SPARSE  ? rank_sparse(ranks, data, error)
           : data->storage == PX_BYTES ? copy_bytes(ranks, data, parts, error)
                                       : rank_dense(ranks, data, parts, cluster, error);
}

/* Looks up each row of the shorter list in the longer one. */
static void fetch_listed(const px_ranked_column *column, const uint32_t *rows, size_t count,
                         uint32_t *ranks)
{
    const uint32_t *listed = column->ranks;
    for (size_t i = 0; i < count; i++)
        ranks[i] = column->zero;
    if (count <= column->count) {
        for (size_t i = 0; i < count; i++) {
            const size_t at = px_count_below(column->rows, column->count, rows[i]);
            if (at < column->count && column->rows[at] == rows[i])
                ranks[i] = listed[at];
        }
        return;
    }
    for (size_t at = 0; at < column->count; at++) {
        const size_t i = px_count_below(rows, count, column->rows[at]);
        if (i < count && rows[i] == column->rows[at])
            ranks[i] = listed[at];
    }
}

/* The loads miss the cache, and more of them are under way at once if fewer steps lie between. */
PX_INLINE void fetch_bytes(const uint8_t *bytes, size_t stride, const uint32_t *rows, size_t count,
                           uint32_t *ranks)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        ranks[i] = bytes[rows[i] * stride];
}

/* A few rows stay in the cache for all the splits among them, where their columns would not. */
void px_fetch_ranks(const px_ranked_column *column, const uint32_t *rows, size_t count,
                    uint32_t *ranks)
{
    const uint32_t *wide = column->ranks;
    if (column->rows)
        fetch_listed(column, rows, count, ranks);
    else if (column->in_rows && count * column->stride <= CACHED_BYTES)
        fetch_bytes(column->in_rows, column->stride, rows, count, ranks);
    else if (column->levels <= PX_NARROW_LEVELS)
        fetch_bytes(column->ranks, 1, rows, count, ranks);
    else
        for (size_t i = 0; i < count; i++)
            ranks[i] = wide[rows[i]];
}

void px_ranked_data_free(px_ranked_data *ranks)
{
    px_arena_free(&ranks->arena);
}
