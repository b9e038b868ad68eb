#include "mcou/pool.h"

#include <stdlib.h>

static bool sift(px_pool *pool, px_rows *rows, px_compute *compute, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *passed = PX_NEW(&scratch, bool, rows->count);
    px_compute_begin(compute);
    const bool ok = px_arena_check(&scratch, error) &&
                    px_sieve_apply(&pool->sieve, &pool->block, passed, error);
    px_compute_end(compute);
    if (ok) {
        px_rows_keep(rows, passed);
        px_matrix_keep(&pool->block, passed);
    }
    return ok;
}

static bool group(px_pool *pool, const px_rows *rows, px_error *error)
{
    if (!PX_RESERVE(pool->groups, pool->group_capacity, pool->scores.rows + rows->count))
        return px_fail_memory(error);
    return px_rows_group(rows, pool->by, &pool->group_names, pool->groups + pool->scores.rows,
                         error);
}

bool px_pool_add(px_pool *pool, px_rows *rows, px_compute *compute, px_error *error)
{
    if (!px_criteria_read(pool->criteria, rows, &pool->block, error))
        return false;
    pool->offered += rows->count;
    for (size_t row = 0; row < rows->count; row++)
        pool->incomplete += px_standing_of(&pool->block, row) == PX_IS_INCOMPLETE;

    if (pool->by->count > 0 ? !group(pool, rows, error)
                            : pool->front_only && !sift(pool, rows, compute, error))
        return false;
    return px_table_append(&pool->table, rows, error) &&
           px_matrix_append(&pool->scores, &pool->block, error);
}

void px_pool_free(px_pool *pool)
{
    px_table_free(&pool->table);
    px_matrix_free(&pool->scores);
    free(pool->groups);
    px_names_free(&pool->group_names);
    px_sieve_free(&pool->sieve);
    px_matrix_free(&pool->block);
}
