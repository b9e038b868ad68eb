/* Text to numbers. */
#include "table/number.h"

#include "table/charconv.h"
#include "table/plain_decimal.h"

#include <math.h>

static bool is_missing(px_span text)
{
    static const char *const marks[] = {"", "NA", "N/A", "#N/A", "null", "?"};
    for (size_t i = 0; i < PX_LENGTH(marks); i++)
        if (px_span_equal_caseless(text, px_span_of(marks[i])))
            return true;
    return false;
}

/* Whether a number that is out of range lies below 1. Many digits can outweigh its exponent. */
static bool is_tiny(px_span text)
{
    double magnitude = 0, exponent = 0;
    bool after_point = false, significant = false;
    size_t at = 0;
    for (; at < text.length && text.bytes[at] != 'e' && text.bytes[at] != 'E'; at++) {
        after_point |= text.bytes[at] == '.';
        significant |= text.bytes[at] > '0';
        magnitude += after_point ? -!significant : significant;
    }
    for (; at < text.length; at++)
        exponent = px_is_digit(text.bytes[at]) ? 10 * exponent + (text.bytes[at] - '0') : 0;
    return memchr(text.bytes, '-', text.length) ? magnitude < exponent : magnitude < -exponent;
}

static px_reading parse_unsigned(px_span text, double *value)
{
    if (text.length == 0 || text.bytes[0] == '-')
        return PX_WORD;
    switch (px_from_chars(text.bytes, text.bytes + text.length, false, value)) {
    case PX_CHARS_OK: return !isnan(*value) ? PX_NUMBER : text.length == 3 ? PX_MISSING : PX_WORD;
    case PX_CHARS_OUT_OF_RANGE: *value = 0; return is_tiny(text) ? PX_NUMBER : PX_OVERFLOW;
    default: return PX_WORD;
    }
}

static px_reading parse_signed(px_span text, double *value)
{
    const bool negative = text.length > 0 && text.bytes[0] == '-';
    const bool has_sign = negative || (text.length > 0 && text.bytes[0] == '+');
    const px_reading reading = parse_unsigned(px_span_after(text, has_sign), value);
    if (reading == PX_NUMBER && negative)
        *value = -*value;
    return reading;
}

/* Spaces inside quotes, and the no-break space and minus sign of typeset text. */
static px_reading parse_untidy(px_span text, double *value)
{
    static const char no_break[] = "\u00a0", minus[] = "\u2212";
    const size_t space = strlen(no_break);
    text = px_span_trim(text);
    if (px_span_starts(text, no_break))
        text = px_span_after(text, space);
    if (text.length >= space && px_span_is(px_span_after(text, text.length - space), no_break))
        text.length -= space;

    if (is_missing(text))
        return PX_MISSING;
    if (!px_span_starts(text, minus))
        return parse_signed(text, value);
    const px_reading reading = parse_unsigned(px_span_after(text, strlen(minus)), value);
    if (reading == PX_NUMBER)
        *value = -*value;
    return reading;
}

static __attribute__((noinline)) px_reading parse_in_full(px_span text, double *value)
{
    px_reading reading = parse_signed(text, value);
    if (reading == PX_WORD)
        reading = parse_untidy(text, value);
    if (reading != PX_NUMBER)
        *value = NAN;
    return reading;
}

px_reading px_parse_number(px_span text, double *value)
{
    static const double signs[] = {1, -1}; /* a branch on the sign would often be mispredicted */
    const bool negative = text.length > 0 && text.bytes[0] == '-';
    if (!px_parse_plain_decimal(px_span_after(text, negative), value))
        return parse_in_full(text, value);
    *value *= signs[negative];
    return PX_NUMBER;
}

const char *px_number_complaint(px_span text)
{
    double value;
    if (px_parse_number(text, &value) == PX_OVERFLOW)
        return "is too large; the limit is about 1.8e308";

    size_t digits = 0, others = 0;
    for (size_t i = 0; i < text.length; i++) {
        digits += px_is_digit(text.bytes[i]);
        others += !strchr("0123456789+-.,' ", text.bytes[i]);
    }
    if (digits == 0 || others > 0)
        return "is not a number";
    if (px_count_byte(text, ',') == 1 && px_count_byte(text, '.') == 0)
        return "is not a number; remove a thousands separator, or give --decimal=, for a decimal "
               "comma";
    return "is not a number; write numbers plainly, without thousands separators";
}
