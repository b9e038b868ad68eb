/* Few levels are tallied in bins, and many are sorted. Either way, every cut is weighed. */
#include "learn/forest/cut.h"

#include <endian.h>
#include <string.h>

enum { BINS = 256, MOST_BINNED_SLOTS = 32, FEW_KEYS = 24, WIDEST_DIGIT = 11, RANK_SHIFT = 32 };
enum { BINNED_SUMS = BINS * MOST_BINNED_SLOTS };

typedef double pair __attribute__((vector_size(2 * sizeof(double)), may_alias));

px_cutter px_make_cutter(size_t rows, size_t slots, size_t least_rows, px_arena *arena)
{
    return (px_cutter){.least_rows = least_rows,
                       .bins = PX_NEW(arena, double, BINNED_SUMS),
                       .lower = PX_NEW(arena, double, slots),
                       .sizes = PX_NEW(arena, uint32_t, BINS),
                       .seen = PX_NEW(arena, uint8_t, BINS),
                       .keys = PX_NEW(arena, uint64_t, rows),
                       .spare_keys = PX_NEW(arena, uint64_t, rows)};
}

/* The rows below a cut. */
typedef struct {
    double weight;
    double square, overlap; /* the slots' sums times themselves, and times the node's shares */
} side;

PX_INLINE void weigh(const px_crowd *crowd, side lower, uint32_t below, uint32_t above,
                     px_node_cut *best)
{
    /* The upper weight is a difference, whose rounding must not pass for a great gain. */
    const double upper = crowd->weight - lower.weight, least = crowd->weight * 0x1p-32;
    const double balance = lower.weight * (upper > least ? upper : least);
    const double surprise =
        lower.square + lower.weight * (lower.weight * crowd->purity - 2 * lower.overlap);
    if (__builtin_expect(surprise > best->gain * balance, false))
        *best = (px_node_cut){surprise / balance, below, above};
}

/* Turns 64 flags into bits, and clears them. */
PX_INLINE uint64_t take_flags(uint8_t *flags)
{
    static const uint64_t GATHER = 0x0102040810204080;
    uint64_t bits = 0, word;
#pragma GCC unroll 8
    for (size_t i = 0; i < 64; i += sizeof word) {
        memcpy(&word, flags + i, sizeof word);
        bits |= le64toh(word) * GATHER >> 56 << i;
    }
    memset(flags, 0, 64);
    return bits;
}

/* A bin is `pairs` wide. With none, it is one pair for regression: the amount and the weight. */
PX_INLINE void fill_bins(px_cutter c, px_crowd crowd, const uint32_t *ranks, size_t pairs)
{
    for (size_t i = 0; i < crowd.count; i++) {
        const size_t rank = ranks[i];
        if (pairs == 0)
            ((pair *)c.bins)[rank] += (pair){crowd.amounts[i], crowd.weights[i]};
        else
            c.bins[rank * 2 * pairs + crowd.slots[i]] += crowd.weights[i];
        c.seen[rank] = true;
    }
    for (size_t i = 0; c.least_rows > 1 && i < crowd.count; i++)
        c.sizes[ranks[i]]++;
}

/* Moves a bin into the sums of the lower side. */
PX_INLINE side empty_bin(pair *bin, pair *sums, const pair *shares, size_t pairs)
{
    if (pairs == 0) {
        *sums += *bin;
        *bin = (pair){0};
        return (side){.weight = (*sums)[1], .square = (*sums)[0] * (*sums)[0]};
    }
    pair weight = {-0.0, -0.0}, square = weight, overlap = weight; /* adding to -0 is free */
#pragma GCC unroll 5
    for (size_t k = 0; k < pairs; k++) {
        const pair sum = sums[k] += bin[k];
        bin[k] = (pair){0};
        weight += sum;
        square += sum * sum;
        overlap += sum * shares[k];
    }
    return (side){weight[0] + weight[1], square[0] + square[1], overlap[0] + overlap[1]};
}

PX_INLINE void cut_bins(px_cutter c, px_crowd crowd, const uint32_t *ranks, size_t levels,
                        size_t pairs, px_node_cut *best)
{
    pair sums[MOST_BINNED_SLOTS / 2];
    px_node_cut cut = *best;
    side lower = {0};
    size_t taken = 0;
    uint32_t below = 0;
    memset(sums, 0, px_max(pairs, 1) * sizeof *sums);
    fill_bins(c, crowd, ranks, pairs);
    for (uint32_t first = 0; first < levels; first += 64) {
        for (uint64_t bits = take_flags(c.seen + first); bits != 0; bits &= bits - 1) {
            const uint32_t rank = first + (uint32_t)__builtin_ctzll(bits);
            /* Before the first bin there is neither surprise nor balance, so no cut is made. */
            if (c.least_rows == 1 || px_min(taken, crowd.count - taken) >= c.least_rows)
                weigh(&crowd, lower, below, rank, &cut);
            lower = empty_bin((pair *)c.bins + rank * px_max(pairs, 1), sums,
                              (const pair *)crowd.shares, pairs);
            below = rank;
            if (c.least_rows > 1) {
                taken += c.sizes[rank];
                c.sizes[rank] = 0;
            }
        }
    }
    *best = cut;
}

static void sort_few(const uint64_t *keys, size_t count, uint64_t *sorted)
{
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < count; j++)
            place += keys[j] < keys[i];
        sorted[place] = keys[i];
    }
}

static void sort_by_digit(const uint64_t *keys, size_t count, size_t shift, size_t width,
                          uint64_t *sorted)
{
    const size_t mask = ((size_t)1 << width) - 1;
    uint32_t starts[1 << WIDEST_DIGIT];
    memset(starts, 0, (mask + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[keys[i] >> shift & mask]++;
    for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
        const uint32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        sorted[starts[keys[i] >> shift & mask]++] = keys[i];
}

static size_t bit_length(size_t number)
{
    return 64 - (size_t)__builtin_clzll(number | 1);
}

/* A key is a rank above a place in the crowd. Digits are about as many as the keys. */
static const uint64_t *sort_ranks(const px_cutter *c, const uint32_t *ranks, size_t count,
                                  size_t levels)
{
    uint64_t *keys = c->keys, *spare = c->spare_keys;
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)ranks[i] << RANK_SHIFT | i;
    if (count <= FEW_KEYS) {
        sort_few(keys, count, spare);
        return spare;
    }
    const size_t bits = bit_length(levels - 1);
    const size_t passes = px_divide_up(bits, px_min(bit_length(count) + 1, WIDEST_DIGIT));
    const size_t width = px_divide_up(bits, passes);
    for (size_t shift = 0; shift < bits; shift += width) {
        uint64_t *sorted = spare;
        sort_by_digit(keys, count, RANK_SHIFT + shift, width, sorted);
        spare = keys;
        keys = sorted;
    }
    return keys;
}

PX_INLINE void cut_sorted(px_cutter c, px_crowd crowd, const uint64_t *keys, bool classifies,
                          px_node_cut *best)
{
    px_node_cut cut = *best;
    side lower = {0};
    double sum = 0;
    memset(c.lower, 0, crowd.slot_count * sizeof *c.lower);
    for (size_t taken = 1; taken + c.least_rows <= crowd.count; taken++) {
        const uint32_t i = (uint32_t)keys[taken - 1];
        const uint32_t below = keys[taken - 1] >> RANK_SHIFT, above = keys[taken] >> RANK_SHIFT;
        const double weight = crowd.weights[i];
        lower.weight += weight;
        if (classifies) {
            const uint32_t slot = crowd.slots[i];
            lower.square += weight * (2 * c.lower[slot] + weight);
            lower.overlap += weight * crowd.shares[slot];
            c.lower[slot] += weight;
        } else {
            sum += crowd.amounts[i];
            lower.square = sum * sum;
        }
        if (below != above && taken >= c.least_rows)
            weigh(&crowd, lower, below, above, &cut);
    }
    *best = cut;
}

void px_find_cut(const px_cutter *cutter, const px_crowd *crowd, const uint32_t *ranks,
                 size_t levels, px_node_cut *best)
{
    if (levels > BINS || crowd->slot_count > MOST_BINNED_SLOTS) {
        const uint64_t *keys = sort_ranks(cutter, ranks, crowd->count, levels);
        if (crowd->slots)
            cut_sorted(*cutter, *crowd, keys, true, best);
        else
            cut_sorted(*cutter, *crowd, keys, false, best);
        return;
    }
    /* With a constant width, the sums stay in registers. */
    const size_t pairs = crowd->slots ? px_divide_up(crowd->slot_count, 2) : 0;
    switch (pairs) {
    case 0: cut_bins(*cutter, *crowd, ranks, levels, 0, best); break;
    case 1: cut_bins(*cutter, *crowd, ranks, levels, 1, best); break;
    case 2: cut_bins(*cutter, *crowd, ranks, levels, 2, best); break;
    case 3: cut_bins(*cutter, *crowd, ranks, levels, 3, best); break;
    default: cut_bins(*cutter, *crowd, ranks, levels, pairs, best); break;
    }
}
