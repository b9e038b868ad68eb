/* Items listed by a small number that each has: a counting sort. */
#ifndef PX_LEARN_SCORE_BUCKETS_H
#define PX_LEARN_SCORE_BUCKETS_H

#include "base/memory.h"

/* Each item's number, which is below `count`. With no array, every item has the number 0. */
typedef struct {
    const uint32_t *numbers;
    size_t count;
} px_keys;

static inline uint32_t px_key(px_keys keys, size_t item)
{
    return keys.numbers ? keys.numbers[item] : 0;
}

typedef struct {
    uint32_t *items; /* by key, and within a key in their own order */
    size_t *starts;  /* of each key's items, and the end of the last */
} px_buckets;

/* Lists the items 0 .. count - 1, in memory of the arena. */
PX_MUST_USE bool px_buckets_fill(px_buckets *buckets, px_keys keys, size_t count, px_arena *arena,
                                 px_error *error);

static inline uint32_t *px_bucket(const px_buckets *buckets, size_t key)
{
    return buckets->items + buckets->starts[key];
}

static inline size_t px_bucket_size(const px_buckets *buckets, size_t key)
{
    return buckets->starts[key + 1] - buckets->starts[key];
}

#endif
