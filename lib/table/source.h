/* A text file or stream, delivered as UTF-8 whichever way it was saved. */
#ifndef PX_TABLE_SOURCE_H
#define PX_TABLE_SOURCE_H

#include "cluster/cluster.h"

#include <iconv.h>

enum { PX_LONGEST_CHARACTER = 4 }; /* bytes */

/* A zeroed px_source is closed. */
typedef struct {
    const char *name; /* for messages */
    int descriptor;   /* or -1 for a text in memory, or one that is borrowed */
    const char *memory;
    px_cluster *lenders; /* whose first rank lends it, as this file of its own */
    size_t loan;
    bool ended;
    bool has_quotes;       /* in what px_source_read() has delivered */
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

/* Whether a file that starts so would be taken for binary, or lose a byte order mark. */
bool px_has_signature(px_span text);

/* What a file without a byte order mark is, judging by its first character beyond ASCII. */
typedef enum { PX_ASCII, PX_UTF_8, PX_WINDOWS_1252 } px_charset;

/* Judges the first `count` bytes. The rest of the text completes a character. */
px_charset px_charset_shown(px_span text, size_t count);

/* Of the bytes as saved: how many hold an ASCII character, and which of them is not 0. */
typedef struct {
    size_t size, low_byte;
} px_code_unit;
px_code_unit px_source_unit(const px_source *source);

/* Where in the file some text starts, which is the end of what has been delivered. */
size_t px_source_offset_of(const px_source *source, px_span latest);

/* For a file of known size. Appends bytes as they are saved, fewer only where it ends. */
PX_MUST_USE bool px_source_peek(const px_source *source, size_t offset, size_t count, px_text *text,
                                px_error *error);

/* For the same. Goes on from another offset, given what the bytes before that show. */
PX_MUST_USE bool px_source_seek(px_source *source, size_t offset, px_charset charset,
                                px_error *error);

void px_source_free(px_source *source);

#endif
