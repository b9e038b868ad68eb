/* Strings: borrowed spans, growing buffers, and UTF-8. */
#ifndef PX_BASE_TEXT_H
#define PX_BASE_TEXT_H

#include "base/error.h"

#include <string.h>

/* Bytes that belong to someone else, with no terminator. */
typedef struct {
    const char *bytes;
    size_t length;
} px_span;

static inline px_span px_span_of(const char *string)
{
    return (px_span){string, strlen(string)};
}

/* What is left after the first `count` bytes. */
static inline px_span px_span_after(px_span span, size_t count)
{
    return (px_span){span.bytes + count, span.length - count};
}

static inline bool px_span_equal(px_span a, px_span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool px_span_is(px_span span, const char *string)
{
    return px_span_equal(span, px_span_of(string));
}

static inline bool px_span_starts(px_span span, const char *prefix)
{
    return px_span_is((px_span){span.bytes, px_min(span.length, strlen(prefix))}, prefix);
}

static inline bool px_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool px_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool px_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

bool px_span_equal_caseless(px_span a, px_span b);
px_span px_span_trim(px_span span);

/* Takes the next item off a list such as "a,b,c". False once the last has been taken. */
bool px_span_split(px_span *list, char separator, px_span *item);

/* Takes the next line off `text`, and returns it without its LF, CRLF or CR. */
px_span px_span_take_line(px_span *text);

/* The number of line ends (LF, CRLF or CR), and of one byte. */
size_t px_count_lines(px_span text);
size_t px_count_byte(px_span text, char byte);

/* Decodes the first character and returns its length, or 0 if it is not valid UTF-8. */
size_t px_utf8_decode(px_span text, uint32_t *character);

/* The columns that a character, or a text, takes on a terminal. */
size_t px_character_width(uint32_t character);
size_t px_text_width(px_span text);

/* A user's text made fit for a message: short, on one line, and free of control codes. */
typedef struct {
    char text[72];
} px_excerpt;
px_excerpt px_excerpt_of(px_span text);

/* A buffer that remembers a failure to grow, so that many appends can be checked once. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} px_text;

/* Room for `count` more bytes, or NULL. The caller adds what it used to `length`. */
char *px_text_room(px_text *text, size_t count);
void px_text_add(px_text *text, px_span span);
void px_text_put(px_text *text, const char *string);
void px_text_repeat(px_text *text, const char *string, size_t times);
void px_text_format(px_text *text, const char *format, ...) PX_PRINTF(2, 3);
/* Drops the first `count` bytes. */
void px_text_consume(px_text *text, size_t count);
void px_text_free(px_text *text);

static inline px_span px_text_span(const px_text *text)
{
    return (px_span){text->bytes ? text->bytes : "", text->length};
}

PX_MUST_USE static inline bool px_text_check(const px_text *text, px_error *error)
{
    return !text->failed || px_fail_memory(error);
}

#endif
