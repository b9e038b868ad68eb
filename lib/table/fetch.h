/*
 * Reads a block of a regular file on all threads. Each takes the part that it is going to scan, so
 * the text need not pass from one core's cache to another's.
 */
#ifndef PX_TABLE_FETCH_H
#define PX_TABLE_FETCH_H

#include "base/text.h"

enum { PX_TEXT_PER_THREAD = 64 * 1024 }; /* bytes */

typedef struct {
    size_t length;
    bool is_plain; /* ASCII, and without a zero byte */
    bool has_quotes;
} px_fetched;

/*
 * Appends `count` bytes, and moves the descriptor past them. If they are too few to share, or
 * anything goes wrong, it appends none, and leaves them to an ordinary read.
 */
px_fetched px_fetch(int descriptor, size_t count, px_text *text);

/* How much of the text's start is ASCII. */
size_t px_ascii_prefix(px_span text);

#endif
