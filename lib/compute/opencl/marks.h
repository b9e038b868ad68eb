/*
 * Which programs PoCL has compiled, and so can start at once. To ask it would cost as much as to
 * start it, so each program leaves an empty file in PoCL's cache, and is forgotten with that.
 * A mark that is wrong, or cannot be left, costs only time.
 */
#ifndef PX_COMPUTE_OPENCL_MARKS_H
#define PX_COMPUTE_OPENCL_MARKS_H

#include <stdbool.h>
#include <stdint.h>

bool px_is_marked_compiled(uint64_t fingerprint);
void px_mark_compiled(uint64_t fingerprint);

#endif
