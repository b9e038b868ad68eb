#include "mcou/selection.h"

#include "mcou/dominance/shortlist.h"
#include "mcou/evolution/crowding.h"
#include "mcou/evolution/survival.h"

/* Rows listed by a small number that each has, in their own order within it. */
typedef struct {
    uint32_t *rows;
    uint32_t *starts; /* of each number's rows, and one more */
} buckets;

static bool fill_buckets(buckets *b, const uint32_t *numbers, size_t count, size_t number_count,
                         px_arena *arena, px_error *error)
{
    b->rows = PX_NEW(arena, uint32_t, count);
    b->starts = PX_NEW(arena, uint32_t, number_count + 2);
    if (!px_arena_check(arena, error))
        return false;
    for (size_t row = 0; row < count; row++)
        b->starts[numbers[row] + 2]++;
    for (size_t number = 2; number <= number_count; number++)
        b->starts[number] += b->starts[number - 1];
    for (uint32_t row = 0; row < count; row++)
        b->rows[b->starts[numbers[row] + 1]++] = row;
    return true;
}

/* Only feasible rows form fronts. The others have no crowding to speak of, and get 0. */
static bool mark_ranks(const px_matrix *scores, const uint32_t *ranks, px_matrix *marks,
                       px_error *error)
{
    const size_t rank_count = scores->rows + 2;
    PX_AUTO(px_arena) scratch = {0};
    buckets fronts;
    double *distances = PX_NEW(&scratch, double, scores->rows);
    if (!fill_buckets(&fronts, ranks, scores->rows, rank_count, &scratch, error))
        return false;
    for (size_t rank = 1; rank < rank_count; rank++) {
        const size_t start = fronts.starts[rank], size = fronts.starts[rank + 1] - start;
        if (size > 0 && px_standing_of(scores, fronts.rows[start]) == PX_IS_FEASIBLE &&
            !px_crowding(scores, fronts.rows + start, size, distances + start, error))
            return false;
        for (size_t i = start; i < start + size; i++) {
            px_row(marks, fronts.rows[i])[0] = (double)rank;
            px_row(marks, fronts.rows[i])[1] = distances[i];
        }
    }
    return true;
}

static bool mark_fitness(const px_matrix *scores, double exponent, px_compute *compute,
                         px_matrix *marks, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *counts = PX_NEW(&scratch, uint32_t, scores->rows);
    if (!px_arena_check(&scratch, error) || !px_count_dominators(scores, compute, counts, error))
        return false;
    for (size_t row = 0; row < scores->rows; row++) {
        double *last_two = px_row(marks, row) + marks->columns - 2;
        last_two[0] = counts[row];
        last_two[1] = px_fitness(counts[row], scores->rows, exponent);
    }
    return true;
}

static bool select_in_group(const px_matrix *scores, const px_selection_request *request,
                            px_compute *compute, bool *kept, px_matrix *marks, px_error *error)
{
    const size_t columns = (request->rank ? 2 : 0) + (request->fitness != 0 ? 2 : 0);
    if (!px_matrix_resize(marks, scores->rows, columns, error))
        return false;
    if (!px_selection_needs_all_rows(request))
        return px_find_front(scores, compute, kept, error) &&
               (!request->box_sides ||
                px_keep_one_per_box(scores, request->box_sides, kept, error)) &&
               (!request->weights || px_keep_compromise(scores, request->weights, kept, error));

    PX_AUTO(px_arena) scratch = {0};
    uint32_t *ranks = PX_NEW(&scratch, uint32_t, scores->rows);
    memset(kept, true, scores->rows);
    return px_arena_check(&scratch, error) &&
           (!(request->rank || request->survivors) || px_rank(scores, ranks, error)) &&
           (!request->survivors || px_survive(scores, ranks, request->survivors, kept, error)) &&
           (!request->rank || mark_ranks(scores, ranks, marks, error)) &&
           (request->fitness == 0 || mark_fitness(scores, request->fitness, compute, marks, error));
}

static void count_kept(px_selection *selection, const bool *kept, size_t count)
{
    const size_t before = selection->kept_count;
    for (size_t row = 0; row < count; row++)
        selection->kept_count += kept[row];
    selection->empty_groups += count > 0 && selection->kept_count == before;
}

static bool select_by_groups(px_selection *selection, const px_matrix *scores,
                             const buckets *groups, size_t group_count,
                             const px_selection_request *request, px_compute *compute,
                             px_error *error)
{
    PX_AUTO(px_matrix) own_scores = {0}, marks = {0};
    bool *kept = PX_NEW(&selection->arena, bool, scores->rows);
    if (!px_arena_check(&selection->arena, error))
        return false;
    for (size_t group = 0; group < group_count; group++) {
        const uint32_t *rows = groups->rows + groups->starts[group];
        const size_t count = groups->starts[group + 1] - groups->starts[group];
        if (!px_matrix_gather(&own_scores, scores, rows, count, error) ||
            !select_in_group(&own_scores, request, compute, kept, &marks, error) ||
            !px_matrix_resize(&selection->marks, scores->rows, marks.columns, error))
            return false;
        count_kept(selection, kept, count);
        for (size_t i = 0; i < count; i++) {
            selection->kept[rows[i]] = kept[i];
            px_copy_row(px_row(&selection->marks, rows[i]), &marks, i);
        }
    }
    return true;
}

bool px_selection_make(px_selection *selection, const px_matrix *scores, const uint32_t *groups,
                       size_t group_count, const px_selection_request *request, px_compute *compute,
                       px_error *error)
{
    selection->kept = PX_NEW(&selection->arena, bool, scores->rows);
    if (!px_arena_check(&selection->arena, error))
        return false;
    if (scores->rows == 0)
        return true;
    if (groups) {
        PX_AUTO(px_arena) scratch = {0};
        buckets members;
        return fill_buckets(&members, groups, scores->rows, group_count, &scratch, error) &&
               select_by_groups(selection, scores, &members, group_count, request, compute, error);
    }
    if (!select_in_group(scores, request, compute, selection->kept, &selection->marks, error))
        return false;
    count_kept(selection, selection->kept, scores->rows);
    return true;
}

void px_selection_free(px_selection *selection)
{
    px_matrix_free(&selection->marks);
    px_arena_free(&selection->arena);
    *selection = (px_selection){0};
}
