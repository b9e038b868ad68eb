#include "learn/data/attribute.h"

#include "learn/data/converter.h"
#include "table/decimal.h"
#include "table/number.h"

#include <stdlib.h>

/* How many cells, and how many names, have each px_reading. */
struct px_mixture {
    size_t cells[PX_WORD + 1], names[PX_WORD + 1];
    uint8_t *readings; /* of each name */
    size_t count, capacity;
    px_error first_word; /* what to say if it turns out to be a stray */
};

bool px_attribute_meet_word(px_attribute *attribute, const px_rows *rows, size_t row,
                            px_error *error)
{
    attribute->mixture = px_allocate(sizeof *attribute->mixture, error);
    if (!attribute->mixture)
        return false;
    attribute->content = PX_WORDS;
    px_refuse_number(rows, row, attribute->column, &attribute->mixture->first_word);
    return true;
}

bool px_attribute_seek_word(px_attribute *attribute, const px_rows *rows, px_error *error)
{
    double value;
    for (size_t row = 0; attribute->content == PX_UNSEEN && row < rows->count; row++)
        if (px_parse_number(px_rows_cell(rows, row, attribute->column), &value) == PX_WORD)
            return px_attribute_meet_word(attribute, rows, row, error);
    return true;
}

void px_attribute_settle(px_attribute *attribute, const px_rows *rows)
{
    for (size_t row = 0; attribute->content == PX_UNSEEN && row < rows->count; row++)
        if (px_rows_cell(rows, row, attribute->column).length > 0)
            attribute->content = PX_NUMBERS;
}

bool px_attribute_code(px_attribute *attribute, const px_rows *rows, const bool *keep,
                       px_error *error)
{
    if (!PX_RESERVE(attribute->codes, attribute->capacity, attribute->count + rows->count))
        return px_fail_memory(error);
    for (size_t row = 0; row < rows->count; row++) {
        const px_span cell = px_rows_cell(rows, row, attribute->column);
        size_t code = PX_NO_CODE;
        if (keep && !keep[row])
            continue;
        if (cell.length > 0 && !px_names_add(&attribute->names, cell, &code, error))
            return false;
        attribute->codes[attribute->count++] = (uint32_t)code;
    }
    return true;
}

/* Such as 12,000 or 1 234.5, which must never pass for a category. */
static bool has_thousands_separator(px_span text)
{
    bool separated = false;
    for (size_t i = 0, digits = 0, groups = 0; i < text.length; i++) {
        const char c = text.bytes[i];
        if (px_is_digit(c)) {
            separated |= ++digits == 3 && groups > 0;
            continue;
        }
        if (!strchr(i == 0 ? "+-" : ",.' ", c))
            return false;
        groups += digits > 0 && c != '.';
        digits = 0;
    }
    return separated;
}

static bool tally_name(struct px_mixture *m, const px_rows *rows, size_t row, size_t column,
                       px_error *error)
{
    const px_span name = px_rows_cell(rows, row, column);
    double value;
    const px_reading reading = px_parse_number(name, &value);
    if (reading == PX_WORD && (has_thousands_separator(name) || px_has_decimal_comma(name)))
        return px_refuse_number(rows, row, column, error);
    if (!PX_RESERVE(m->readings, m->capacity, m->count + 1))
        return px_fail_memory(error);
    /* Like NA, "inf" may be meant either way. */
    m->readings[m->count] = reading == PX_OVERFLOW ? PX_NUMBER
                            : isinf(value)         ? PX_MISSING
                                                   : reading;
    m->names[m->readings[m->count++]]++;
    return true;
}

bool px_attribute_check_words(px_attribute *attribute, const px_rows *rows, const bool *keep,
                              const char *advice, px_error *error)
{
    struct px_mixture *m = attribute->mixture;
    size_t at = attribute->count;
    for (size_t row = 0; row < rows->count; row++)
        at -= !keep || keep[row];
    for (size_t row = 0; row < rows->count; row++) {
        const uint32_t code = !keep || keep[row] ? attribute->codes[at++] : PX_NO_CODE;
        if (code == PX_NO_CODE)
            continue;
        if (code == m->count && !tally_name(m, rows, row, attribute->column, error))
            return false;
        m->cells[m->readings[code]]++;
    }
    if (m->cells[PX_NUMBER] == 0 ||
        (m->cells[PX_WORD] > m->cells[PX_NUMBER] && m->names[PX_WORD] > m->names[PX_NUMBER]))
        return true;
    return px_fail(error, "%s, in a column of numbers; correct it, or %s", m->first_word.message,
                   advice);
}

void px_attribute_free(px_attribute *attribute)
{
    if (attribute->mixture)
        free(attribute->mixture->readings);
    free(attribute->mixture);
    px_names_free(&attribute->names);
    free(attribute->codes);
    *attribute = (px_attribute){0};
}
