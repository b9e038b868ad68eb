/* The fast path for numbers that are digits and a point, with up to 19 digits that count. */
#ifndef PX_TABLE_PLAIN_DECIMAL_H
#define PX_TABLE_PLAIN_DECIMAL_H

#include "base/text.h"

#include <endian.h>

enum { PX_DECIMAL_DIGITS = 19, PX_DECIMAL_PLACES = 24 };

static const uint64_t px_powers_of_ten[PX_DECIMAL_DIGITS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

/* Appends the `count` digits before `end`, at most 8, all at once. Eight bytes must be there. */
PX_INLINE bool px_append_digits(uint64_t *digits, const char *end, size_t count)
{
    static const uint64_t EACH = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, end - sizeof word, sizeof word);
    word = (le64toh(word) ^ '0' * EACH) & ~(UINT64_MAX >> 4 * count >> 4 * count);
    const bool valid = ((word | (word + 6 * EACH)) & 0xf0 * EACH) == 0;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *digits = *digits * px_powers_of_ten[count] + (uint32_t)(word * 10000 + (word >> 32));
    return valid;
}

/*
 * Divides by a power of ten through its reciprocal, as Eisel and Lemire do. The product falls short
 * by less than 2, so it decides the rounding unless that would carry it across a tie.
 */
PX_INLINE bool px_scale_decimal(uint64_t digits, size_t places, double *value)
{
#define PX_FIFTH(power)                                                                            \
    {                                                                                              \
        ((unsigned __int128)1 << (127 - __builtin_clzll(power))) / (power), __builtin_clzll(power) \
    }
#define PX_FOUR_FIFTHS(first) \
    PX_FIFTH(first), PX_FIFTH(5 * (first)), PX_FIFTH(25 * (first)), PX_FIFTH(125 * (first))
    static const struct {
        uint64_t reciprocal;
        int zeros;
    } fifths[PX_DECIMAL_PLACES] = {PX_FOUR_FIFTHS(5ULL),
                                   PX_FOUR_FIFTHS(3125ULL),
                                   PX_FOUR_FIFTHS(1953125ULL),
                                   PX_FOUR_FIFTHS(1220703125ULL),
                                   PX_FOUR_FIFTHS(762939453125ULL),
                                   PX_FOUR_FIFTHS(476837158203125ULL)};
    const int zeros = __builtin_clzll(digits | 1);
    const int64_t product =
        (int64_t)((unsigned __int128)(digits << zeros) * fifths[places - 1].reciprocal >> 66);
    const int exponent = fifths[places - 1].zeros - 61 - zeros - (int)places;
    const uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    *value = (double)product * scale;
    return (double)product == (double)(product + 2);
}

/* Many places are read eight at a time, and without a branch on how many there are. */
PX_INLINE bool px_parse_long_fraction(uint64_t digits, const char *start, size_t places,
                                      double *value)
{
    const size_t second = px_min(places - 8, 8);
    if (places > PX_DECIMAL_PLACES || digits >= px_powers_of_ten[PX_DECIMAL_DIGITS - 8])
        return false;
    bool valid = px_append_digits(&digits, start + 8, 8);
    valid &= digits < px_powers_of_ten[PX_DECIMAL_DIGITS + 8 - places];
    valid &= px_append_digits(&digits, start + 8 + second, second);
    valid &= px_append_digits(&digits, start + places, places - 8 - second);
    return valid && px_scale_decimal(digits, places, value);
}

/* False says only that the text needs a full parser. */
PX_INLINE bool px_parse_plain_decimal(px_span text, double *value)
{
    enum { EXACT_DIGITS = 15 };
    uint64_t digits = 0;
    size_t at = 0;
    for (; at < text.length && px_is_digit(text.bytes[at]); at++)
        digits = 10 * digits + (uint64_t)(text.bytes[at] - '0');
    if (at == 0 || at > EXACT_DIGITS || (at < text.length && text.bytes[at++] != '.'))
        return false;
    const size_t places = text.length - at;
    if (places >= 8)
        return px_parse_long_fraction(digits, text.bytes + at, places, value);

    /* Clinger's fast path: both numbers are exact, so the one division is rounded correctly. */
    for (; at < text.length && px_is_digit(text.bytes[at]); at++)
        digits = 10 * digits + (uint64_t)(text.bytes[at] - '0');
    *value = (double)(int64_t)digits / (double)(int64_t)px_powers_of_ten[places];
    return at == text.length && text.length <= EXACT_DIGITS;
}

#endif
