#include "learn/mlp/method/holdout.h"

#include "cluster/collective.h"
#include "learn/score/deal.h"

#include <stdlib.h>

/* Numbers the pairs of a group and a class that occur. */
static bool stratify(const px_course *c, const px_buckets *groups, px_keys *strata, px_arena *arena,
                     px_error *error)
{
    const px_keys classes = {c->material.labels, px_max(1, c->dataset->encoding.classes.count)};
    uint32_t *numbers = PX_NEW(arena, uint32_t, c->dataset->data.rows);
    uint32_t *latest = PX_NEW(arena, uint32_t, classes.count); /* each class's stratum, from 1 */
    if (!px_arena_check(arena, error))
        return false;
    uint32_t count = 0;
    for (size_t g = 0; g < c->groups; g++) {
        const uint32_t before = count;
        for (size_t i = groups->starts[g]; i < groups->starts[g + 1]; i++) {
            uint32_t *stratum = &latest[px_key(classes, groups->items[i])];
            if (*stratum <= before)
                *stratum = ++count;
            numbers[groups->items[i]] = *stratum - 1;
        }
    }
    *strata = (px_keys){numbers, count};
    return true;
}

/* One rank's rows of one stratum. */
typedef struct {
    uint32_t group, class, rank;
    uint32_t stratum; /* as that rank numbers it */
    uint32_t rows;
} lot;

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_stratum_and_rank(const void *left, const void *right)
{
    const lot *a = left, *b = right;
    return a->group != b->group   ? compare_numbers(a->group, b->group)
           : a->class != b->class ? compare_numbers(a->class, b->class)
                                  : compare_numbers(a->rank, b->rank);
}

/* Returns the lots of all ranks, in order, and makes `count` their number; or returns NULL. */
static const lot *line_up(const px_course *c, const px_buckets *strata, size_t *count,
                          px_arena *arena, px_error *error)
{
    lot *own = PX_NEW(arena, lot, *count);
    if (!px_arena_check(arena, error))
        return NULL;
    for (uint32_t s = 0; s < *count; s++) {
        const uint32_t row = *px_bucket(strata, s);
        own[s] = (lot){.group = (uint32_t)px_group_of(c, row),
                       .class = c->material.labels ? c->material.labels[row] : 0,
                       .rank = (uint32_t)px_own_rank(c->cluster),
                       .stratum = s,
                       .rows = (uint32_t)px_bucket_size(strata, s)};
    }
    const px_span bytes = {(const char *)own, *count * sizeof *own};
    const px_span *spans = px_cluster_gather_spans(c->cluster, bytes, arena, error);
    if (!spans)
        return NULL;
    lot *all = (lot *)spans->bytes;
    *count = 0;
    for (size_t rank = 0; rank < px_rank_count(c->cluster); rank++)
        *count += spans[rank].length / sizeof *all;
    qsort(all, *count, sizeof *all, by_stratum_and_rank);
    return all;
}

static void hold_some(const uint32_t *rows, size_t count, size_t wanted, px_random random,
                      uint32_t *hands)
{
    for (size_t i = 0; i < count; i++) {
        const bool is_held = px_random_below(&random, count - i) < wanted;
        hands[rows[i]] = is_held ? PX_HELD : PX_TRAINED;
        wanted -= is_held;
    }
}

/* The lots follow one another, so what one is owed by rounding passes to the next. */
static bool deal_among_ranks(const px_course *c, const px_deck *deck, uint32_t *hands,
                             px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    px_buckets strata;
    size_t count = deck->strata.count;
    if (!px_buckets_fill(&strata, deck->strata, deck->rows, &scratch, error))
        return false;
    const lot *lots = line_up(c, &strata, &count, &scratch, error);
    const double total = (double)px_total_rows(&c->dataset->data);
    const double held = px_clamp(round(c->settings->validation * total), 1, total - 1);
    const double phase = px_random_unit(&(px_random){deck->seed});
    for (size_t i = 0, rows = 0, given = 0; lots && i < count; i++) {
        rows += lots[i].rows;
        const size_t due = (size_t)((double)rows / total * held + phase);
        if (lots[i].rank == px_own_rank(c->cluster))
            hold_some(px_bucket(&strata, lots[i].stratum), lots[i].rows, due - given,
                      px_random_stream(deck->seed, i), hands);
        given = due;
    }
    return lots;
}

bool px_hold_out(const px_course *course, const px_buckets *groups, uint32_t *hands,
                 px_error *error)
{
    const double share = course->settings->validation;
    const double shares[] = {[PX_TRAINED] = 1 - share, [PX_HELD] = share};
    PX_AUTO(px_arena) scratch = {0};
    px_deck deck = {.rows = course->dataset->data.rows,
                    .seed = px_mix(course->settings->seed, PX_FOR_DEALING)};
    if (px_total_rows(&course->dataset->data) < PX_LENGTH(shares))
        return px_fail(error, "--validation: one row cannot be both trained on and held out");
    return stratify(course, groups, &deck.strata, &scratch, error) &&
           (course->cluster ? deal_among_ranks(course, &deck, hands, error)
                            : px_deal(&deck, shares, PX_LENGTH(shares), hands, error));
}
