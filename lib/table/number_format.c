/* Numbers to text. */
#include "table/number.h"

#include "table/charconv.h"

#include <endian.h>
#include <math.h>

static char *format_whole(char *buffer, uint64_t magnitude)
{
    char *end = buffer + 1;
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > buffer; magnitude /= 10)
        *--digit = (char)('0' + magnitude % 10);
    return end;
}

#ifdef __SIZEOF_INT128__
/*
 * The shortest decimal that reads back as a fraction from 0.001 to 1e15, as `digits` / 10^places.
 * This is Giulietti's Schubfach method, in a range where 128 bits hold every step exactly. Scaled
 * so that doubles are 1 to 10 apart, the answer is a multiple of ten if one is near enough, and
 * else the nearest whole number.
 */
static bool find_shortest(double magnitude, uint64_t *digits, size_t *places)
{
    static const uint64_t powers_of_five[] = {1,
                                              5,
                                              25,
                                              125,
                                              625,
                                              3125,
                                              15625,
                                              78125,
                                              390625,
                                              1953125,
                                              9765625,
                                              48828125,
                                              244140625,
                                              1220703125,
                                              6103515625,
                                              30517578125,
                                              152587890625,
                                              762939453125,
                                              3814697265625,
                                              19073486328125};
    const uint64_t hidden_bit = UINT64_C(1) << 52;
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    /* At a power of two the gaps on either side differ. */
    if (!(magnitude >= 1e-3 && magnitude < 1e15) || bits % hidden_bit == 0)
        return false;

    const uint64_t binary_places = 1075 - (bits >> 52);
    *places = (binary_places * 1233 >> 12) + 1; /* log10(2), near enough for this range */
    const uint64_t half_gap = powers_of_five[*places], shift = binary_places - *places + 1;
    const __uint128_t scaled = (__uint128_t)(2 * (hidden_bit + bits % hidden_bit)) * half_gap;
    const uint64_t below = (uint64_t)((scaled - half_gap) >> shift);
    const uint64_t ten = (uint64_t)((scaled + half_gap) >> shift) / 10 * 10;
    const uint64_t odd = (uint64_t)(scaled >> shift) & 1;
    const uint64_t nearest = (uint64_t)((scaled + (UINT64_C(1) << (shift - 1)) - 1 + odd) >> shift);
    *digits = ten > below ? ten : nearest;
    return true;
}

/* Splits 8 digits into halves, quarters and single digits, all at once within a word. */
static void format_eight_digits(char *buffer, uint64_t digits)
{
    uint64_t word = digits / 10000 | digits % 10000 << 32;
    uint64_t upper = word * 10486 >> 20 & 0x0000007f0000007f;
    word = upper | (word - 100 * upper) << 16;
    upper = word * 103 >> 10 & 0x000f000f000f000f;
    word = htole64(upper | (word - 10 * upper) << 8 | 0x3030303030303030);
    memcpy(buffer, &word, sizeof word);
}

/* Copies of a fixed size are the fastest, so this may write past the end that it returns. */
static char *format_fraction(char *buffer, uint64_t digits, size_t places)
{
    enum { WIDTH = 24, EIGHT_DIGITS = 100000000 };
    char padded[2 * WIDTH] = "00000000";
    padded[7] = (char)('0' + digits / EIGHT_DIGITS / EIGHT_DIGITS);
    format_eight_digits(padded + 8, digits / EIGHT_DIGITS % EIGHT_DIGITS);
    format_eight_digits(padded + 16, digits % EIGHT_DIGITS);

    const size_t point = WIDTH - places;
    const size_t first = px_min(point - 1, padded[7] == '0' ? 8 : 7);
    size_t last = WIDTH - 1;
    while (padded[last] == '0')
        last--;
    memcpy(buffer, padded + first, 16);
    buffer += point - first;
    *buffer++ = '.';
    memcpy(buffer, padded + point, WIDTH);
    return buffer + (last + 1 - point);
}
#endif

char *px_format_number(char *buffer, double value)
{
    if (isnan(value))
        return mempcpy(buffer, "nan", 3);
    /* The shortest form of 100000 is 1e+05, but counts should look like counts. */
    if (fabs(value) < 1e15 && value == (double)(int64_t)value) {
        *buffer = '-';
        return format_whole(buffer + (value < 0), (uint64_t)fabs(value));
    }
#ifdef __SIZEOF_INT128__
    uint64_t digits;
    size_t places;
    *buffer = '-';
    if (find_shortest(fabs(value), &digits, &places))
        return format_fraction(buffer + (value < 0), digits, places);
#endif
    return px_to_chars(buffer, buffer + PX_NUMBER_SIZE, value);
}

char *px_format_float(char *buffer, float value)
{
    char *end = px_float_to_chars(buffer, buffer + PX_NUMBER_SIZE, value);
    /* By way of a double, 7.038531e-26 is rounded twice, and ends at the float's neighbour. */
    double read;
    px_parse_number((px_span){buffer, (size_t)(end - buffer)}, &read);
    return (float)read == value ? end : px_format_number(buffer, value);
}

px_numeral px_numeral_of(double value)
{
    px_numeral numeral;
    *px_format_number(numeral.text, value) = '\0';
    return numeral;
}
