#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SMALLEST_ARRAY = 16 };

struct px_allocation {
    struct px_allocation *older;
};

void *px_arena_take(px_arena *arena, size_t count, size_t size)
{
    struct px_allocation *allocation = NULL;
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX - CACHE_LINE)
        allocation = calloc(1, bytes + CACHE_LINE);
    if (!allocation) {
        arena->failed = true;
        return NULL;
    }
    allocation->older = arena->newest;
    arena->newest = allocation;
    /* calloc aligns for a pointer, so the next cache line starts beyond the link. */
    return (char *)allocation + CACHE_LINE - (uintptr_t)allocation % CACHE_LINE;
}

char *px_arena_format(px_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = PX_NEW(arena, char, size);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void px_arena_free(px_arena *arena)
{
    while (arena->newest) {
        struct px_allocation *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->failed = false;
}

bool px_reserve(void *array_address, size_t *capacity, size_t needed, size_t size)
{
    void *array;
    memcpy(&array, array_address, sizeof array);
    if (array && needed <= *capacity)
        return true;

    const size_t larger = px_max(px_max(needed, SMALLEST_ARRAY), *capacity + *capacity / 2);
    array = reallocarray(array, larger, size);
    if (!array)
        return false;
    memcpy(array_address, &array, sizeof array);
    *capacity = larger;
    return true;
}

void *px_allocate(size_t size, px_error *error)
{
    void *memory = calloc(1, size);
    if (!memory)
        px_fail_memory(error);
    return memory;
}
