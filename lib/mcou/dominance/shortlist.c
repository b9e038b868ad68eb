#include "mcou/dominance/shortlist.h"

#include "base/memory.h"
#include "base/sort.h"

#include <float.h>

/* Lists the flagged rows, and clears their flags. */
static size_t take_flagged(bool *flags, size_t count, uint32_t *rows)
{
    size_t found = 0;
    for (uint32_t row = 0; row < count; row++) {
        if (flags[row])
            rows[found++] = row;
        flags[row] = false;
    }
    return found;
}

/* Fills in the box's coordinates, and after them the squared distance from its best corner. */
static void locate(const double *score, const double *sides, size_t criteria, double *box)
{
    box[criteria] = 0;
    for (size_t j = 0; j < criteria; j++) {
        /* 0.3 / 0.1 falls just short of 3, but 0.3 belongs in the box that starts there. */
        const double position = score[j] / sides[j];
        box[j] = floor(position * (1 + copysign(2 * DBL_EPSILON, position)));
        const double inside = isfinite(position) ? position - box[j] : 0;
        const double gap = sides[j] > 0 ? inside : 1 - inside;
        box[criteria] += gap * gap;
    }
}

bool px_keep_one_per_box(const px_matrix *scores, const double *sides, bool *kept, px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) boxes = {0};
    uint32_t *rows = PX_NEW(&scratch, uint32_t, scores->rows);
    if (!px_arena_check(&scratch, error) ||
        !px_matrix_resize(&boxes, scores->rows, criteria + 1, error))
        return false;
    const size_t count = take_flagged(kept, scores->rows, rows);
    for (size_t i = 0; i < count; i++)
        locate(px_row(scores, rows[i]), sides, criteria, px_row(&boxes, rows[i]));
    if (!px_sort_rows(&boxes, 0, criteria + 1, rows, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        kept[rows[i]] = i == 0 || !px_same_values(px_row(&boxes, rows[i]),
                                                  px_row(&boxes, rows[i - 1]), criteria);
    return true;
}

bool px_keep_compromise(const px_matrix *scores, const double *weights, bool *kept, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) shortfalls = {0};
    uint32_t *rows = PX_NEW(&scratch, uint32_t, scores->rows);
    if (!px_arena_check(&scratch, error))
        return false;
    const size_t count = take_flagged(kept, scores->rows, rows);
    if (!px_scale_scores(scores, rows, count, &shortfalls, error))
        return false;

    size_t best = 0;
    double best_largest = INFINITY, best_sum = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double largest = -INFINITY, sum = 0;
        for (size_t j = 0; j < shortfalls.columns; j++) {
            const double shortfall = weights[j] * px_row(&shortfalls, i)[j];
            largest = fmax(largest, shortfall);
            sum += shortfall;
        }
        if (largest < best_largest || (largest == best_largest && sum < best_sum)) {
            best = i;
            best_largest = largest;
            best_sum = sum;
        }
    }
    if (count > 0)
        kept[rows[best]] = true;
    return true;
}
