/* A text file or stream, delivered as UTF-8 whichever way it was saved. */
#ifndef PX_TABLE_SOURCE_H
#define PX_TABLE_SOURCE_H

#include "cluster/cluster.h"

#include <iconv.h>

/* A zeroed px_source is closed. */
typedef struct {
    const char *name; /* for messages */
    int descriptor;   /* or -1 for a text in memory */
    const char *memory;
    bool ended;
    size_t size, position; /* in bytes as saved; the size is 0 if unknown */
    const char *encoding;  /* NULL while all has been ASCII */
    iconv_t converter;     /* NULL for UTF-8 */
    px_text undecoded;
} px_source;

/* What messages call a path. */
static inline const char *px_source_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* "-" is standard input. The path must outlive the source. */
PX_MUST_USE bool px_source_open(px_source *source, const char *path, px_error *error);

/* The name and the bytes must outlive the source. */
px_source px_source_of(const char *name, px_span bytes);

/*
 * Reads `count` more bytes, or to the end, and appends them to `text`, which starts on `line`.
 * Refuses compressed and binary files.
 */
PX_MUST_USE bool px_source_read(px_source *source, px_text *text, size_t line, size_t count,
                                px_error *error);

/* The same for the bytes as they are saved. */
PX_MUST_USE bool px_source_read_raw(px_source *source, px_text *text, size_t count,
                                    px_error *error);

void px_source_free(px_source *source);

#endif
