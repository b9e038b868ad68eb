#include "mcou/ledger/pairs.h"

#include <stdlib.h>

enum { BITS = 64, LOOKAHEAD = 16 };

/* It is empty if it has no bits. */
struct px_pair_slot {
    uint64_t key, bits;
};

static uint64_t key_of(uint32_t candidate, uint32_t scenario)
{
    return (uint64_t)(scenario / BITS) << 32 | candidate;
}

static size_t home_of(const px_pairs *pairs, uint64_t key)
{
    return key * 0x9e3779b97f4a7c15 >> (__builtin_clzll(pairs->capacity) + 1);
}

static struct px_pair_slot *slot_of(const px_pairs *pairs, uint64_t key)
{
    size_t place = home_of(pairs, key);
    while (pairs->slots[place].key != key && pairs->slots[place].bits != 0)
        place = (place + 1) & (pairs->capacity - 1);
    return &pairs->slots[place];
}

static bool grow(px_pairs *pairs, px_error *error)
{
    const size_t capacity = px_max(1024, 2 * pairs->capacity);
    const px_pairs larger = {calloc(capacity, sizeof *larger.slots), pairs->count, capacity};
    if (!larger.slots)
        return px_fail_memory(error);
    for (size_t i = 0; i < pairs->capacity; i++)
        if (pairs->slots[i].bits != 0)
            *slot_of(&larger, pairs->slots[i].key) = pairs->slots[i];
    free(pairs->slots);
    *pairs = larger;
    return true;
}

bool px_pairs_add(px_pairs *pairs, const uint32_t *candidates, const uint32_t *scenarios,
                  size_t count, size_t *repeat, px_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (2 * pairs->count >= pairs->capacity && !grow(pairs, error))
            return false;
        const size_t later = px_min(i + LOOKAHEAD, count - 1);
        __builtin_prefetch(
            &pairs->slots[home_of(pairs, key_of(candidates[later], scenarios[later]))]);

        const uint64_t key = key_of(candidates[i], scenarios[i]);
        const uint64_t bit = UINT64_C(1) << scenarios[i] % BITS;
        struct px_pair_slot *slot = slot_of(pairs, key);
        if (slot->bits & bit) {
            *repeat = i;
            return true;
        }
        pairs->count += slot->bits == 0;
        *slot = (struct px_pair_slot){key, slot->bits | bit};
    }
    *repeat = PX_NONE;
    return true;
}

void px_pairs_free(px_pairs *pairs)
{
    free(pairs->slots);
}
