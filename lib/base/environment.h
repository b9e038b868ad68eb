/* The environment to hand to other programs. */
#ifndef PX_BASE_ENVIRONMENT_H
#define PX_BASE_ENVIRONMENT_H

#include "base/memory.h"
#include "base/text.h"

/*
 * The variables with which this process started, without those that it has set for its own use,
 * without any that `is_withheld`, which may be NULL, and with `name` set to `value`. The locale is
 * kept, but for its numbers, which have a decimal point as ours do. The arena owns the list.
 */
char **px_first_environment(px_arena *arena, const char *name, const char *value,
                            bool (*is_withheld)(px_span name), px_error *error);

#endif
