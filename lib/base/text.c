#include "base/text.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool px_span_equal_caseless(px_span a, px_span b)
{
    return a.length == b.length && strncasecmp(a.bytes, b.bytes, a.length) == 0;
}

px_span px_span_trim(px_span span)
{
    while (span.length > 0 && px_is_blank(span.bytes[0]))
        span = px_span_after(span, 1);
    while (span.length > 0 && px_is_blank(span.bytes[span.length - 1]))
        span.length--;
    return span;
}

bool px_span_split(px_span *list, char separator, px_span *item)
{
    if (!list->bytes)
        return false;
    const char *end = memchr(list->bytes, separator, list->length);
    *item = (px_span){list->bytes, end ? (size_t)(end - list->bytes) : list->length};
    *list = end ? px_span_after(*list, item->length + 1) : (px_span){0};
    return true;
}

px_span px_span_take_line(px_span *text)
{
    px_span line = {text->bytes, 0};
    while (line.length < text->length && !px_is_line_end(line.bytes[line.length]))
        line.length++;
    *text = px_span_after(*text, line.length);
    *text = px_span_after(*text, px_span_starts(*text, "\r\n") ? 2 : px_min(1, text->length));
    return line;
}

/* Tallies of one byte vectorise well, and this many cannot overflow one. */
enum { TALLY_RUN = 240 };

size_t px_count_byte(px_span text, char byte)
{
    size_t count = 0;
    for (size_t start = 0; start < text.length; start += TALLY_RUN) {
        const size_t end = px_min(start + TALLY_RUN, text.length);
        uint8_t tally = 0;
#pragma omp simd reduction(+ : tally)
        for (size_t i = start; i < end; i++)
            tally += text.bytes[i] == byte;
        count += tally;
    }
    return count;
}

size_t px_count_lines(px_span text)
{
    size_t count = px_count_byte(text, '\n');
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        count += at + 1 == end || at[1] != '\n';
    return count;
}

size_t px_utf8_decode(px_span text, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    if (text.length == 0)
        return 0;
    if (bytes[0] < 0x80) {
        *character = bytes[0];
        return 1;
    }
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > text.length)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    *character = code;
    return length;
}

/* wcwidth() would need a locale, and the tools run without one. */
size_t px_character_width(uint32_t character)
{
    static const uint32_t wide[][2] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},
                                       {0xf900, 0xfaff}, {0xff00, 0xff60}, {0x1f300, 0x3fffd}};
    if (character >= 0x300 && character <= 0x36f)
        return 0;
    for (size_t i = 0; i < PX_LENGTH(wide); i++)
        if (character >= wide[i][0] && character <= wide[i][1])
            return 2;
    return 1;
}

size_t px_text_width(px_span text)
{
    size_t width = 0;
    while (text.length > 0) {
        uint32_t character = '?';
        text = px_span_after(text, px_max(1, px_utf8_decode(text, &character)));
        width += px_character_width(character);
    }
    return width;
}

px_excerpt px_excerpt_of(px_span text)
{
    static const char more[] = "...";
    enum { LONGEST_CHARACTER = 4 };
    px_excerpt excerpt = {{0}};
    size_t used = 0;
    while (text.length > 0 && used + LONGEST_CHARACTER + sizeof more <= sizeof excerpt.text) {
        uint32_t character = 0;
        const size_t length = px_max(1, px_utf8_decode(text, &character));
        if (character < ' ' || (character >= 0x7f && character < 0xa0)) {
            excerpt.text[used++] = character >= '\t' && character <= '\r' ? ' ' : '?';
        } else {
            memcpy(excerpt.text + used, text.bytes, length);
            used += length;
        }
        text = px_span_after(text, length);
    }
    if (text.length > 0)
        memcpy(excerpt.text + used, more, sizeof more);
    return excerpt;
}

char *px_text_room(px_text *text, size_t count)
{
    if (text->failed || !PX_RESERVE(text->bytes, text->capacity, text->length + count)) {
        text->failed = true;
        return NULL;
    }
    return text->bytes + text->length;
}

void px_text_add(px_text *text, px_span span)
{
    char *room = px_text_room(text, span.length);
    if (room && span.length > 0) {
        memcpy(room, span.bytes, span.length);
        text->length += span.length;
    }
}

void px_text_put(px_text *text, const char *string)
{
    px_text_add(text, px_span_of(string));
}

void px_text_repeat(px_text *text, const char *string, size_t times)
{
    for (size_t i = 0; i < times; i++)
        px_text_put(text, string);
}

void px_text_format(px_text *text, const char *format, ...)
{
    size_t size = 128;
    for (char *room; (room = px_text_room(text, size));) {
        va_list arguments;
        va_start(arguments, format);
        const size_t length = (size_t)vsnprintf(room, size, format, arguments);
        va_end(arguments);
        if (length < size) {
            text->length += length;
            return;
        }
        size = length + 1;
    }
}

void px_text_consume(px_text *text, size_t count)
{
    if (count > 0) {
        text->length -= count;
        memmove(text->bytes, text->bytes + count, text->length);
    }
}

void px_text_free(px_text *text)
{
    free(text->bytes);
    *text = (px_text){0};
}
