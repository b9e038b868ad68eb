#include "base/names.h"

#include "base/memory.h"

#include <stdlib.h>

px_span px_names_get(const px_names *names, size_t number)
{
    const size_t start = number == 0 ? 0 : names->ends[number - 1] + 1;
    return (px_span){names->bytes.bytes + start, names->ends[number] - start};
}

static uint64_t load(const char *bytes, size_t count)
{
    uint64_t word = 0;
    memcpy(&word, bytes, count);
    return word;
}

/* Loads of fixed sizes, which may overlap, cover a name of up to 8 bytes without a loop. */
static inline uint64_t last_word(px_span name)
{
    const char *end = name.bytes + name.length;
    if (name.length >= 8)
        return load(end - 8, 8);
    if (name.length >= 4)
        return load(name.bytes, 4) << 32 | load(end - 4, 4);
    return name.length == 0 ? 0
                            : load(name.bytes, 1) << 16 |
                                  load(name.bytes + name.length / 2, 1) << 8 | load(end - 1, 1);
}

static uint64_t stir(uint64_t hash)
{
    hash *= 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint64_t hash_of(px_span name)
{
    uint64_t hash = name.length;
    for (size_t at = 0; at + 8 < name.length; at += 8)
        hash = stir(hash ^ load(name.bytes + at, 8));
    return stir(stir(hash ^ last_word(name)));
}

static bool are_equal(px_span a, px_span b)
{
    return a.length == b.length && last_word(a) == last_word(b) &&
           (a.length <= 8 || memcmp(a.bytes, b.bytes, a.length - 8) == 0);
}

/* The slot that holds the name, or the empty one where it belongs. */
static size_t *slot_of(const px_names *names, px_span name)
{
    for (uint64_t probe = hash_of(name);; probe++) {
        size_t *slot = &names->slots[probe & (names->slot_count - 1)];
        if (*slot == 0 || are_equal(px_names_get(names, *slot - 1), name))
            return slot;
    }
}

size_t px_names_find(const px_names *names, px_span name)
{
    const size_t entry = names->count == 0 ? 0 : *slot_of(names, name);
    return entry == 0 ? PX_NONE : entry - 1;
}

static bool grow_table(px_names *names)
{
    const size_t slot_count = px_max(16, 2 * names->slot_count);
    size_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (size_t i = 0; i < names->count; i++)
        *slot_of(names, px_names_get(names, i)) = i + 1;
    return true;
}

bool px_names_add(px_names *names, px_span name, size_t *number, px_error *error)
{
    if (2 * names->count >= names->slot_count && !grow_table(names))
        return px_fail_memory(error);
    size_t *slot = slot_of(names, name);
    if (*slot == 0) {
        px_text_add(&names->bytes, name);
        px_text_add(&names->bytes, (px_span){"", 1});
        if (names->bytes.failed || !PX_RESERVE(names->ends, names->capacity, names->count + 1))
            return px_fail_memory(error);
        names->ends[names->count++] = names->bytes.length - 1;
        *slot = names->count;
    }
    *number = *slot - 1;
    return true;
}

void px_names_free(px_names *names)
{
    px_text_free(&names->bytes);
    free(names->ends);
    free(names->slots);
    *names = (px_names){0};
}
