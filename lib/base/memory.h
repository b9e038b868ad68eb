/* Checked allocation: arenas for arrays that die together, and arrays that grow. */
#ifndef PX_BASE_MEMORY_H
#define PX_BASE_MEMORY_H

#include "base/error.h"

/* Remembers a failed allocation, so that several can be made and then checked once. */
typedef struct {
    struct px_allocation *newest;
    bool failed;
} px_arena;

/* Zeroed memory aligned to a cache line, or NULL. A count of zero is no failure. */
void *px_arena_take(px_arena *arena, size_t count, size_t size);
#define PX_NEW(arena, type, count) ((type *)px_arena_take(arena, count, sizeof(type)))

/* A formatted string that the arena owns, or NULL. */
char *px_arena_format(px_arena *arena, const char *format, ...) PX_PRINTF(2, 3);

void px_arena_free(px_arena *arena);

PX_MUST_USE static inline bool px_arena_check(const px_arena *arena, px_error *error)
{
    return !arena->failed || px_fail_memory(error);
}

/* Makes room for `needed` items in a malloc'd array, which is left as it was on failure. */
#define PX_RESERVE(array, capacity, needed) \
    px_reserve(&(array), &(capacity), needed, sizeof *(array))
PX_MUST_USE bool px_reserve(void *array_address, size_t *capacity, size_t needed, size_t size);

/* calloc(1, size) that reports its failure. */
void *px_allocate(size_t size, px_error *error);

#endif
