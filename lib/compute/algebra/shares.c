#include "compute/algebra/shares.h"

#include "base/threads.h"
#include "compute/algebra/engine.h"

#include <omp.h>
#include <string.h>

enum {
    MOST_SHARES = 64,
    LEAST_COST = 1 << 19, /* of a share */
    COST_PER_SUM = 1024,  /* so that adding the shares costs little beside making them */
    MOST_BYTES = 1 << 30  /* in the sums of all threads */
};

static size_t rows_per_share(const px_row_sum *sum)
{
    const size_t cost = px_max(LEAST_COST, COST_PER_SUM * sum->size);
    const size_t rows =
        px_max(px_divide_up(cost, px_max(1, sum->row_cost)), px_divide_up(sum->rows, MOST_SHARES));
    /* As even as they can be. */
    return px_padded_to(px_divide_up(sum->rows, px_max(1, sum->rows / rows)), PX_TABLEAU_BLOCK);
}

bool px_sum_rows(const px_row_sum *sum, double *total, px_error *error)
{
    const size_t size = sum->size, step = px_max(1, rows_per_share(sum));
    const size_t shares = px_divide_up(sum->rows, step);
    const size_t sum_bytes = px_padded_to(size * sizeof *total, PX_LINE_BYTES);
    const size_t bytes = sum_bytes + px_padded_to(sum->scratch_bytes + 1, PX_LINE_BYTES);
    const size_t threads =
        omp_in_parallel() ? 1 : px_part_count(px_min(shares, MOST_BYTES / bytes), 1);
    PX_AUTO(px_arena) scratch = {0};
    char *memory = px_arena_take(&scratch, threads, bytes);
    if (!px_arena_check(&scratch, error))
        return false;
    if (size > 0)
        memset(total, 0, size * sizeof *total);

#pragma omp parallel for ordered schedule(dynamic) num_threads(threads) if (threads > 1)
    for (size_t i = 0; i < shares; i++) {
        char *own = memory + (size_t)omp_get_thread_num() * bytes;
        double *sums = (double *)own;
        sum->add(sum->context,
                 (px_share){i * step, px_min((i + 1) * step, sum->rows), sums, own + sum_bytes});
        if (size == 0)
            continue;
#pragma omp ordered
#pragma omp simd
        for (size_t j = 0; j < size; j++) {
            total[j] += sums[j];
            sums[j] = 0;
        }
    }
    return true;
}
