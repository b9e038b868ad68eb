#include "learn/model_format.h"

#include <endian.h>

const char *const px_storage_names[] = {"bytes", "floats", "doubles", "sparse", NULL};

static const uint64_t MULTIPLIER = 0x9e3779b97f4a7c15;

/* One to one in either argument, so that no change within a single word can go unseen. */
static uint64_t fold_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * MULTIPLIER;
    return hash ^ hash >> 32;
}

static uint64_t fold_cell(uint64_t hash, px_span cell)
{
    uint64_t word;
    size_t at = 0;
    hash = fold_word(hash, cell.length);
    for (; at + sizeof word <= cell.length; at += sizeof word) {
        memcpy(&word, cell.bytes + at, sizeof word);
        hash = fold_word(hash, le64toh(word));
    }
    word = 0;
    for (size_t i = cell.length; i-- > at;)
        word = word << 8 | (uint8_t)cell.bytes[i];
    return fold_word(hash, word);
}

void px_checksum_add(px_checksum *checksum, const px_model_row *row)
{
    const uint64_t hash = fold_cell(fold_cell(fold_cell(1, row->part), row->name), row->value);
    checksum->sum = checksum->sum * MULTIPLIER + hash;
    checksum->rows++;
}

void px_checksum_join(px_checksum *checksum, px_checksum next)
{
    for (uint64_t power = MULTIPLIER, rows = next.rows; rows > 0; rows /= 2, power *= power)
        checksum->sum *= rows % 2 == 1 ? power : 1;
    checksum->sum += next.sum;
    checksum->rows += next.rows;
}

/* The length of the character at `at` if it may stand as it is, or else 0. */
static size_t harmless_length(px_span name, size_t at)
{
    uint32_t character;
    const size_t length = px_utf8_decode(px_span_after(name, at), &character);
    if (length == 0 || character < ' ' || character == 0x7f || character == '\\')
        return 0;
    return character == ' ' && (at == 0 || at + 1 == name.length) ? 0 : length;
}

void px_escape_name(px_text *text, px_span name)
{
    size_t copied = 0;
    for (size_t at = 0; at < name.length;) {
        const size_t length = harmless_length(name, at);
        if (length > 0) {
            at += length;
            continue;
        }
        px_text_add(text, (px_span){name.bytes + copied, at - copied});
        px_text_format(text, "\\x%02x", (uint8_t)name.bytes[at]);
        copied = ++at;
    }
    px_text_add(text, px_span_after(name, copied));
}

static int hex_digit(char c)
{
    return px_is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

bool px_unescape_name(px_text *text, px_span escaped)
{
    enum { TAIL = 3 }; /* what follows the backslash */
    px_span plain;
    while (px_span_split(&escaped, '\\', &plain)) {
        px_text_add(text, plain);
        if (!escaped.bytes)
            break;
        if (escaped.length < TAIL || escaped.bytes[0] != 'x')
            return false;
        const int high = hex_digit(escaped.bytes[1]), low = hex_digit(escaped.bytes[2]);
        if (high < 0 || low < 0 || high + low == 0)
            return false;
        const char byte = (char)(16 * high + low);
        px_text_add(text, (px_span){&byte, 1});
        escaped = px_span_after(escaped, TAIL);
    }
    return true;
}
