#include "table/tally.h"

enum { WINDOW = 256 << 10 };

/* A byte for each code unit. It runs a character beyond those that count, unless the file ends. */
typedef struct {
    px_span text;
    size_t count;
} window;

void px_tally_add(px_tally *tally, px_tally next)
{
    tally->lines += next.lines;
    tally->has_odd_quotes ^= next.has_odd_quotes;
    tally->has_fractions |= next.has_fractions;
    if (tally->charset == PX_ASCII)
        tally->charset = next.charset;
}

/* Whatever is not ASCII becomes a question mark, since the encoding is known. */
static void narrow(px_text *text, px_code_unit unit)
{
    text->length /= unit.size;
    for (size_t i = 0; i < text->length; i++) {
        const uint8_t *bytes = (const uint8_t *)text->bytes + i * unit.size;
        bool is_ascii = bytes[unit.low_byte] < 0x80;
        for (size_t j = 0; j < unit.size; j++)
            is_ascii &= j == unit.low_byte || bytes[j] == 0;
        text->bytes[i] = (char)(is_ascii ? bytes[unit.low_byte] : '?');
    }
}

static bool look(const px_source *source, size_t from, size_t to, px_text *buffer, window *w,
                 px_error *error)
{
    const px_code_unit unit = px_source_unit(source);
    const size_t size = px_min(to - from, WINDOW);
    buffer->length = 0;
    if (!px_source_peek(source, from, size + PX_LONGEST_CHARACTER, buffer, error))
        return false;
    if (unit.size > 1)
        narrow(buffer, unit);
    *w = (window){px_text_span(buffer), size / unit.size};
    return true;
}

static bool is_half_of_crlf(window w, size_t at)
{
    return w.text.bytes[at] == '\r' && at + 1 < w.text.length && w.text.bytes[at + 1] == '\n';
}

static bool precedes_digit(window w, char mark)
{
    const char *end = w.text.bytes + px_min(w.count, w.text.length - 1);
    for (const char *at = w.text.bytes; (at = memchr(at, mark, (size_t)(end - at))); at++)
        if (px_is_digit(at[1]))
            return true;
    return false;
}

static void count(px_tally *tally, px_census census, window w)
{
    const px_span text = {w.text.bytes, w.count};
    if (w.count == 0)
        return;
    tally->lines += px_count_lines(text) - is_half_of_crlf(w, w.count - 1);
    if (census.heeds_quotes && memchr(text.bytes, '"', text.length))
        tally->has_odd_quotes ^= px_count_byte(text, '"') % 2;
    if (census.heeds_fractions && !tally->has_fractions)
        tally->has_fractions = precedes_digit(w, '.') || precedes_digit(w, ',');
    if (!census.source->encoding && tally->charset == PX_ASCII)
        tally->charset = px_charset_shown(w.text, w.count);
}

bool px_tally_range(px_tally *tally, px_census census, size_t from, size_t to, px_error *error)
{
    PX_AUTO(px_text) buffer = {0};
    for (window w; from < to; from += WINDOW) {
        if (!look(census.source, from, to, &buffer, &w, error))
            return false;
        count(tally, census, w);
    }
    return true;
}

/* How many units complete the row, or 0 if the window does not. */
static size_t rest_of_row(window w, bool heeds_quotes, bool is_quoted)
{
    for (size_t i = 0; i < w.count; i++) {
        is_quoted ^= heeds_quotes && w.text.bytes[i] == '"';
        if (!is_quoted && px_is_line_end(w.text.bytes[i]) && !is_half_of_crlf(w, i))
            return i + 1;
    }
    return 0;
}

bool px_tally_row(px_tally *tally, px_census census, size_t *offset, px_error *error)
{
    PX_AUTO(px_text) buffer = {0};
    const px_source *source = census.source;
    for (window w; *offset < source->size; *offset = px_min(*offset + WINDOW, source->size)) {
        if (!look(source, *offset, source->size, &buffer, &w, error))
            return false;
        const size_t rest = rest_of_row(w, census.heeds_quotes, tally->has_odd_quotes);
        count(tally, census, rest > 0 ? (window){w.text, rest} : w);
        if (rest > 0) {
            *offset += rest * px_source_unit(source).size;
            break;
        }
    }
    return true;
}
