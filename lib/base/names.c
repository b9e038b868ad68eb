#include "base/names.h"

#include "base/memory.h"

#include <stdlib.h>

/* A small table is kept sparse, since a collision costs a mispredicted branch. */
enum { LARGEST_SPARSE_TABLE = 1 << 15 };

struct px_name_slot {
    uint32_t hash, entry; /* the name's number plus one; 0 if the slot is empty */
};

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

PX_INLINE uint32_t hash_of(px_span name)
{
    uint64_t hash = name.length;
    for (size_t at = 0; at + 8 < name.length; at += 8)
        hash = stir(hash ^ load(name.bytes + at, 8));
    return (uint32_t)stir(stir(hash ^ last_word(name)));
}

PX_INLINE bool are_equal(px_span a, px_span b)
{
    if (a.length != b.length)
        return false;
    uint64_t difference = last_word(a) ^ last_word(b);
    for (size_t at = 0; at + 8 < a.length; at += 8)
        difference |= load(a.bytes + at, 8) ^ load(b.bytes + at, 8);
    return difference == 0;
}

/* The slot that holds the name, or the empty one where it belongs. */
PX_INLINE struct px_name_slot *slot_of(const px_names *names, px_span name, uint32_t hash)
{
    for (size_t probe = hash;; probe++) {
        struct px_name_slot *slot = &names->slots[probe & (names->slot_count - 1)];
        if (slot->entry == 0 ||
            (slot->hash == hash && are_equal(px_names_get(names, slot->entry - 1), name)))
            return slot;
    }
}

size_t px_names_find(const px_names *names, px_span name)
{
    const size_t entry = names->count == 0 ? 0 : slot_of(names, name, hash_of(name))->entry;
    return entry == 0 ? PX_NONE : entry - 1;
}

void px_names_find_batch(const px_names *names, const px_span *batch, size_t count,
                         uint32_t *numbers)
{
    const size_t mask = names->slot_count - 1;
    uint32_t hashes[PX_NAME_BATCH];
    if (names->count == 0) {
        memset(numbers, 0xff, count * sizeof *numbers);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(batch[i]);
        __builtin_prefetch(&names->slots[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t entry = px_max(1, names->slots[hashes[i] & mask].entry);
        __builtin_prefetch(names->bytes.bytes + names->ends[entry - 1]);
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = slot_of(names, batch[i], hashes[i])->entry - 1;
}

static bool grow_table(px_names *names)
{
    const size_t slot_count = px_max(16, 2 * names->slot_count);
    struct px_name_slot *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < names->slot_count; i++) {
        size_t probe = names->slots[i].hash;
        if (names->slots[i].entry == 0)
            continue;
        while (slots[probe & (slot_count - 1)].entry != 0)
            probe++;
        slots[probe & (slot_count - 1)] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    return true;
}

bool px_names_add(px_names *names, px_span name, size_t *number, px_error *error)
{
    const size_t slots_each = names->slot_count < LARGEST_SPARSE_TABLE ? 4 : 2;
    if (slots_each * names->count >= names->slot_count && !grow_table(names))
        return px_fail_memory(error);
    const uint32_t hash = hash_of(name);
    struct px_name_slot *slot = slot_of(names, name, hash);
    if (slot->entry == 0) {
        if (names->count == INT32_MAX)
            return px_fail(error, "more than %d different names", INT32_MAX);
        px_text_add(&names->bytes, name);
        px_text_add(&names->bytes, (px_span){"", 1});
        if (names->bytes.failed || !PX_RESERVE(names->ends, names->capacity, names->count + 1))
            return px_fail_memory(error);
        names->ends[names->count++] = names->bytes.length - 1;
        *slot = (struct px_name_slot){hash, (uint32_t)names->count};
    }
    *number = slot->entry - 1;
    return true;
}

void px_names_free(px_names *names)
{
    px_text_free(&names->bytes);
    free(names->ends);
    free(names->slots);
    *names = (px_names){0};
}
