#include "learn/score/deal.h"

#include <math.h>

/* How much a part's lack of rows counts, beside its lack of a group's own strata. */
static const double WEIGHT_OF_TOTAL = 0.25;

/* Hands out lots, which are rows or groups, each to the part that is furthest behind. */
typedef struct {
    const double *shares;
    size_t parts, lots_left, empty_parts;
    size_t *held, dealt; /* rows */
    double *needs;       /* of each part, for the next lot */
} dealer;

void px_shuffle(uint32_t *items, size_t count, px_random *random)
{
    for (size_t i = count; i > 1; i--) {
        const size_t j = px_random_below(random, i);
        const uint32_t item = items[j];
        items[j] = items[i - 1];
        items[i - 1] = item;
    }
}

/* Lists the rows by key, each key's at random; and `order` the keys, at random too. */
static bool shuffle_rows(const px_deck *deck, px_keys keys, px_buckets *rows, uint32_t **order,
                         px_arena *arena, px_error *error)
{
    px_random random = px_random_stream(deck->seed, deck->rows);
    *order = PX_NEW(arena, uint32_t, keys.count);
    if (!px_buckets_fill(rows, keys, deck->rows, arena, error))
        return false;
    for (size_t key = 0; key < keys.count; key++) {
        px_shuffle(px_bucket(rows, key), px_bucket_size(rows, key), &random);
        (*order)[key] = (uint32_t)key;
    }
    px_shuffle(*order, keys.count, &random);
    return true;
}

/* How many rows the part would lack of its share, if it did not get the next lot. */
static double lack_of(const dealer *d, size_t part, size_t size)
{
    return d->shares[part] * (double)(d->dealt + size) - (double)d->held[part];
}

/* Gives a lot to the part in most need, keeping a lot for each empty part. Returns the part. */
static uint32_t hand_out(dealer *d, size_t size)
{
    const bool fills = d->lots_left-- <= d->empty_parts;
    size_t best = 0;
    double most = -INFINITY;
    for (size_t part = 0; part < d->parts; part++) {
        if (d->needs[part] > most && !(fills && d->held[part] > 0)) {
            most = d->needs[part];
            best = part;
        }
    }
    d->empty_parts -= d->held[best] == 0;
    d->held[best] += size;
    d->dealt += size;
    return (uint32_t)best;
}

/* The strata follow one another, so what one is owed by rounding passes to the next. */
static bool deal_rows(const px_deck *deck, dealer *d, uint32_t *hands, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    px_buckets rows;
    uint32_t *strata;
    if (!shuffle_rows(deck, deck->strata, &rows, &strata, &scratch, error))
        return false;
    for (size_t s = 0; s < deck->strata.count; s++) {
        for (size_t i = 0; i < px_bucket_size(&rows, strata[s]); i++) {
            for (size_t part = 0; part < d->parts; part++)
                d->needs[part] = lack_of(d, part, 1);
            hands[px_bucket(&rows, strata[s])[i]] = hand_out(d, 1);
        }
    }
    return true;
}

/*
 * `owed` is the rows that each stratum owes each part. Choosing the part that the group's rows
 * owe most leaves the least sum of squared debts.
 */
static void deal_group(const px_deck *deck, dealer *d, const uint32_t *rows, size_t size,
                       double *owed, uint32_t *hands)
{
    for (size_t i = 0; i < size; i++)
        for (size_t part = 0; part < d->parts; part++)
            owed[px_key(deck->strata, rows[i]) * d->parts + part] += d->shares[part];
    for (size_t part = 0; part < d->parts; part++) {
        d->needs[part] = WEIGHT_OF_TOTAL * (double)size * lack_of(d, part, size);
        for (size_t i = 0; i < size; i++)
            d->needs[part] += owed[px_key(deck->strata, rows[i]) * d->parts + part];
    }
    const uint32_t hand = hand_out(d, size);
    for (size_t i = 0; i < size; i++) {
        owed[px_key(deck->strata, rows[i]) * d->parts + hand]--;
        hands[rows[i]] = hand;
    }
}

static bool deal_groups(const px_deck *deck, dealer *d, uint32_t *hands, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    double *owed = PX_NEW(&scratch, double, deck->strata.count * d->parts);
    px_buckets rows;
    uint32_t *groups;
    if (!shuffle_rows(deck, deck->groups, &rows, &groups, &scratch, error))
        return false;
    for (const uint32_t *g = groups; g < groups + deck->groups.count; g++)
        deal_group(deck, d, px_bucket(&rows, *g), px_bucket_size(&rows, *g), owed, hands);
    return true;
}

bool px_deal(const px_deck *deck, const double *shares, size_t parts, uint32_t *hands,
             px_error *error)
{
    const bool grouped = deck->groups.count > 0;
    PX_AUTO(px_arena) scratch = {0};
    dealer d = {.shares = shares,
                .parts = parts,
                .lots_left = grouped ? deck->groups.count : deck->rows,
                .empty_parts = parts,
                .held = PX_NEW(&scratch, size_t, parts),
                .needs = PX_NEW(&scratch, double, parts)};
    return px_arena_check(&scratch, error) &&
           (grouped ? deal_groups : deal_rows)(deck, &d, hands, error);
}

bool px_deal_each(const px_deck *deck, size_t count, uint32_t *hands, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    px_buckets rows;
    uint32_t *strata;
    if (!shuffle_rows(deck, deck->strata, &rows, &strata, &scratch, error))
        return false;
    for (size_t s = 0; s < deck->strata.count; s++)
        for (size_t i = 0; i < px_bucket_size(&rows, s); i++)
            hands[px_bucket(&rows, s)[i]] = i >= count;
    return true;
}
