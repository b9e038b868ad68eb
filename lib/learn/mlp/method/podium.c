#include "learn/mlp/method/podium.h"

#include "base/sort.h"
#include "learn/mlp/method/exam.h"
#include "mcou/dominance/dominance.h"
#include "mcou/dominance/shortlist.h"
#include "mcou/evolution/thin.h"

static size_t list_flagged(const bool *flags, size_t count, uint32_t *rows)
{
    size_t listed = 0;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row])
            rows[listed++] = row;
    return listed;
}

/*
 * Keeps the first of each run of equal scores. The old rows follow the newcomers, so `novel` flags
 * the rows whose run has none of them.
 */
static size_t drop_repeats(const px_matrix *scores, size_t newcomers, uint32_t *rows, size_t count,
                           bool *novel)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = rows[i];
        if (kept == 0 ||
            !px_same_values(px_row(scores, row), px_row(scores, rows[kept - 1]), scores->columns))
            rows[kept++] = row;
        novel[rows[kept - 1]] = row < newcomers;
    }
    return kept;
}

/* Lists the rows that deserve a place, in the order of their scores. */
static bool shortlist(px_podium *p, const px_matrix *scores, size_t newcomers, uint32_t *rows,
                      size_t *count, px_error *error)
{
    const size_t room = p->course->settings->population;
    px_compute host = p->course->host;
    PX_AUTO(px_arena) scratch = {0};
    bool *kept = PX_NEW(&scratch, bool, scores->rows),
         *novel = PX_NEW(&scratch, bool, scores->rows);
    if (!px_arena_check(&scratch, error) || !px_find_front(scores, &host, kept, error))
        return false;
    size_t listed = list_flagged(kept, scores->rows, rows);
    if (!px_sort_rows(scores, 0, px_criterion_count(scores), rows, listed, error))
        return false;
    listed = drop_repeats(scores, newcomers, rows, listed, novel);
    if (listed > room && !px_thin(scores, rows, listed, room, kept, error))
        return false;

    *count = 0;
    p->idle++;
    for (size_t i = 0; i < listed; i++) {
        if (kept[rows[i]]) {
            p->idle = novel[rows[i]] ? 0 : p->idle;
            rows[(*count)++] = rows[i];
        }
    }
    return true;
}

bool px_podium_offer(px_podium *podium, const float *networks, const px_matrix *scores,
                     px_error *error)
{
    const size_t size = podium->course->network_size, newcomers = scores->rows;
    /* It takes the new networks, and then trades places with the podium's, to free the old. */
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_matrix) all = {0};
    uint32_t *rows = PX_NEW(&arena, uint32_t, newcomers + podium->scores.rows);
    size_t count;
    if (!px_arena_check(&arena, error) || !px_matrix_append(&all, scores, error) ||
        (podium->scores.rows > 0 && !px_matrix_append(&all, &podium->scores, error)) ||
        !shortlist(podium, &all, newcomers, rows, &count, error))
        return false;
    float *kept = PX_NEW(&arena, float, count *size);
    if (!px_arena_check(&arena, error) ||
        !px_matrix_gather(&podium->scores, &all, rows, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(kept + i * size,
               rows[i] < newcomers ? networks + rows[i] * size
                                   : podium->networks + (rows[i] - newcomers) * size,
               size * sizeof *kept);
    const px_arena old = podium->arena;
    podium->arena = arena;
    podium->networks = kept;
    arena = old;
    return true;
}

bool px_podium_try(px_podium *podium, const float *networks, size_t count, px_error *error)
{
    PX_AUTO(px_matrix) scores = {0};
    return px_examine(podium->course, px_final_jury(podium->course), networks, count, &scores,
                      error) &&
           px_podium_offer(podium, networks, &scores, error);
}

static bool pick_favourite(const px_matrix *scores, size_t *favourite, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    double *weights = PX_NEW(&scratch, double, scores->columns);
    bool *kept = PX_NEW(&scratch, bool, scores->rows);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t j = 0; j < scores->columns; j++)
        weights[j] = 1;
    memset(kept, true, scores->rows);
    if (!px_keep_compromise(scores, weights, kept, error))
        return false;
    for (*favourite = 0; !kept[*favourite];)
        ++*favourite;
    return true;
}

bool px_podium_award(const px_podium *podium, px_mlp_front *front, px_error *error)
{
    const px_matrix *scores = &podium->scores;
    const size_t values = scores->rows * podium->course->network_size;
    if (scores->rows == 0)
        return px_fail(error, "every network overflows on some row; look for huge values among the "
                              "features and the perturbations");
    front->count = scores->rows;
    front->networks = PX_NEW(&front->arena, float, values);
    if (!px_arena_check(&front->arena, error))
        return false;
    memcpy(front->networks, podium->networks, values * sizeof(float));
    return px_matrix_cut(&front->criteria, scores, NULL, scores->rows, 0,
                         px_criterion_count(scores), error) &&
           pick_favourite(scores, &front->favourite, error);
}

void px_podium_free(px_podium *podium)
{
    px_matrix_free(&podium->scores);
    px_arena_free(&podium->arena);
}
