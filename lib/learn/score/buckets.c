#include "learn/score/buckets.h"

bool px_buckets_fill(px_buckets *buckets, px_keys keys, size_t count, px_arena *arena,
                     px_error *error)
{
    buckets->items = PX_NEW(arena, uint32_t, count);
    buckets->starts = PX_NEW(arena, size_t, keys.count + 2);
    if (!px_arena_check(arena, error))
        return false;

    /* A key's next free place ends up as the start of the key after it. */
    size_t *next = buckets->starts + 1;
    for (size_t i = 0; i < count; i++)
        next[px_key(keys, i) + 1]++;
    for (size_t key = 1; key < keys.count; key++)
        next[key] += next[key - 1];
    for (size_t i = 0; i < count; i++)
        buckets->items[next[px_key(keys, i)]++] = (uint32_t)i;
    return true;
}
