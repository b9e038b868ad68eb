/* Errors. A function that can fail returns false or NULL, and says why in its last argument. */
#ifndef PX_BASE_ERROR_H
#define PX_BASE_ERROR_H

#include "base/base.h"

/* These are the tools' exit statuses too. */
typedef enum { PX_OK, PX_FAILED, PX_USAGE, PX_INFEASIBLE } px_status;

enum { PX_MESSAGE_SIZE = 1024 };

typedef struct {
    px_status status;
    bool lacks_memory;             /* then the input is not to blame, nor is the usage */
    char message[PX_MESSAGE_SIZE]; /* "place: what is wrong; what to do" */
} px_error;

void px_error_set(px_error *error, px_status status, const char *format, ...) PX_PRINTF(3, 4);

/* Puts the place in front of a message whose author did not know it. */
void px_error_prefix(px_error *error, const char *format, ...) PX_PRINTF(2, 3);

/* Each of these is false, for "return px_fail(...)". */
#define px_fail(error, ...) (px_error_set(error, PX_FAILED, __VA_ARGS__), false)
#define px_fail_usage(error, ...) (px_error_set(error, PX_USAGE, __VA_ARGS__), false)
#define px_fail_infeasible(error, ...) (px_error_set(error, PX_INFEASIBLE, __VA_ARGS__), false)
#define px_fail_within(error, ...) (px_error_prefix(error, __VA_ARGS__), false)

static inline bool px_fail_memory(px_error *error)
{
    px_error_set(error, PX_FAILED, "out of memory");
    error->lacks_memory = true;
    return false;
}

/* Says that what has just failed was given on the command line. It is false too. */
static inline bool px_blame_usage(px_error *error)
{
    if (!error->lacks_memory)
        error->status = PX_USAGE;
    return false;
}

#endif
