/*
 * The fastest paths, for cells that fit in a machine word. They have no branch that depends on the
 * digits, and read a whole word from the start of the cell. False says only that it needs more.
 */
#ifndef PX_TABLE_SHORT_NUMBER_H
#define PX_TABLE_SHORT_NUMBER_H

#include "base/text.h"

#include <endian.h>

enum { PX_NOT_TINY = 1 << 16 };

/* Up to four digits, from the first four bytes; else it sets PX_NOT_TINY. A loop of it vectorises.
 */
PX_INLINE uint32_t px_tiny_number(uint32_t bytes, uint32_t length)
{
    const uint32_t last = length - 1;
    uint32_t word = le32toh(bytes) ^ 0x30303030;
    word = last & 2 ? word : word << 16;
    word = last & 1 ? word : word << 8;
    const uint32_t strays = ((word | (word + 0x06060606)) & 0xf0f0f0f0) | last >> 2;
    const uint32_t pairs = (word * 10 + (word >> 8)) & 0x00ff00ff;
    return ((pairs & 0xff) * 100 + (pairs >> 16)) | (-(uint32_t)(strays != 0) & PX_NOT_TINY);
}

/* Up to eight digits, or seven and a point, perhaps after a minus sign. -0 is 0. */
PX_INLINE bool px_parse_short_number(px_span text, double *value)
{
    static const uint64_t EACH = 0x0101010101010101;
    static const double scales[2][8] = {{1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1},
                                        {-1e7, -1e6, -1e5, -1e4, -1e3, -1e2, -1e1, -1}};
    const bool negative = text.bytes[0] == '-';
    const size_t length = text.length - negative;
    uint64_t word;
    memcpy(&word, text.bytes + negative, sizeof word);
    if (length - 1 >= sizeof word)
        return false;
    word = (le64toh(word) ^ '0' * EACH) << (64 - 8 * length);

    /* Unlike a digit, a point has bit 4 now. The digits before it move up into its place. */
    const uint64_t suspects = word >> 4 & EACH, point = suspects & -suspects;
    word ^= point * ('.' ^ '0');
    const uint64_t strays = ((word | (word + 6 * EACH)) & 0xf0 * EACH) | (word & point * 0xff);
    word += (word & (point - (point != 0))) * 0xff;

    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    word = word * (10000ULL << 32 | 1) >> 32;
    *value =
        (double)(int64_t)word / scales[negative][__builtin_ctzll(point | 1ULL << 56) / 8] + 0.0;
    return (strays == 0) & (length > (point != 0));
}

#endif
