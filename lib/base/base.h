/* What every file of libcore takes for granted. */
#ifndef PX_BASE_BASE_H
#define PX_BASE_BASE_H

#include "config.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PX_MUST_USE __attribute__((warn_unused_result))
#define PX_PRINTF(string, first) __attribute__((format(printf, string, first)))
/* For loops to be compiled once for each constant argument, which takes a sanitizer minutes. */
#ifdef __SANITIZE_ADDRESS__
#define PX_INLINE static inline
#else
#define PX_INLINE static inline __attribute__((always_inline))
#endif
#define PX_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* The index of something that is not there. */
#define PX_NONE SIZE_MAX

/*
 * A local that TYPE_free() releases as it goes out of scope. Every such function accepts a
 * zeroed value, so start with = {0}, or = NULL for a pointer.
 */
#define PX_AUTO(type) __attribute__((cleanup(type##_free))) type
#define PX_AUTO_POINTER(type) __attribute__((cleanup(type##_free_pointer))) type *
#define PX_DEFINE_AUTO_POINTER(type)                       \
    static inline void type##_free_pointer(type **pointer) \
    {                                                      \
        type##_free(*pointer);                             \
    }

static inline size_t px_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t px_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t px_divide_up(size_t count, size_t unit)
{
    return count / unit + (count % unit != 0);
}

static inline double px_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

/* For messages: "%zu row%s". */
static inline const char *px_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
