/* Whole reads and writes. Each leaves the cause of a failure in errno. */
#ifndef PX_BASE_DESCRIPTOR_H
#define PX_BASE_DESCRIPTOR_H

#include "base/text.h"

/* Appends the bytes of a file as they are, and fails if they are more than `most`. */
PX_MUST_USE bool px_read_all(int descriptor, size_t most, px_text *text);

/* Appends `count` bytes from an offset on, or as many as there are. */
PX_MUST_USE bool px_read_at(int descriptor, size_t offset, size_t count, px_text *text);

PX_MUST_USE bool px_write_all(int descriptor, px_span bytes);

/* Closes every descriptor from this one up. It neither allocates nor locks. */
void px_close_from(int first);

#endif
