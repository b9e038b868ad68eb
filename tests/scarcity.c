/*
 * A library to preload, which fails the allocation that $FAILING_ALLOCATION counts to, from 1.
 * If that is 0, it fails none, and writes their number to standard error at the end.
 * Forked children go on counting, but the programs that they run are spared.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* glibc's own allocator; dlsym() could find it too, but would allocate. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static atomic_ulong allocations;
static unsigned long failing;
static atomic_int loading;

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("FAILING_ALLOCATION");
    failing = number ? strtoul(number, NULL, 10) : 0;
    allocations = 0;
    char *preloaded = getenv("LD_PRELOAD"); /* in place, as commands get the first environment */
    if (preloaded)
        memset(preloaded, ' ', strlen(preloaded));
}

__attribute__((destructor)) static void report(void)
{
    if (failing == 0)
        fprintf(stderr, "%lu\n", atomic_load(&allocations));
}

/* What another library does as it starts is not ours to test. */
void *dlopen(const char *file, int mode)
{
    loading++;
    __typeof__(dlopen) *real_dlopen = dlsym(RTLD_NEXT, "dlopen");
    void *library = real_dlopen(file, mode);
    loading--;
    return library;
}

static bool is_granted(void)
{
    if (loading > 0 || ++allocations != failing)
        return true;
    errno = ENOMEM;
    return false;
}

void *malloc(size_t size)
{
    return is_granted() ? real_malloc(size) : NULL;
}

void *calloc(size_t nmemb, size_t size)
{
    return is_granted() ? real_calloc(nmemb, size) : NULL;
}

void *realloc(void *ptr, size_t size)
{
    return is_granted() ? real_realloc(ptr, size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return is_granted() ? real_memalign(alignment, size) : NULL;
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = aligned_alloc(alignment, size);
    return *memptr ? 0 : ENOMEM;
}
