#include "learn/data/attribute.h"

#include "cluster/parcel.h"
#include "learn/data/converter.h"
#include "table/decimal.h"
#include "table/number.h"

#include <stdlib.h>

/* How many cells, and how many names, have each px_reading. */
struct px_mixture {
    size_t cells[PX_WORD + 1], names[PX_WORD + 1];
    uint8_t *readings; /* of each name */
    size_t count, capacity;
    bool has_checked_block;
    px_error first_word; /* what to say if it turns out to be a stray */
};

static bool meet_word(px_attribute *attribute, const px_rows *rows, size_t row, px_error *error)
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
            return meet_word(attribute, rows, row, error);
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

static size_t separator_length(px_span text)
{
    static const char *const separators[] = {",", ".", "'", " ", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < PX_LENGTH(separators); i++)
        if (px_span_starts(text, separators[i]))
            return strlen(separators[i]);
    return 0;
}

/* Such as 12,000 or 1 234.5, which must never pass for a category. 192.168.0.1 may. */
static bool has_thousands_separator(px_span text)
{
    bool grouped = false, separated = false;
    text = px_span_after(text, px_span_starts(text, "-") || px_span_starts(text, "+"));
    for (size_t digits = 0, length; text.length > 0; text = px_span_after(text, length)) {
        const bool is_digit = px_is_digit(text.bytes[0]);
        length = is_digit ? 1 : separator_length(text);
        if (length == 0 || (!is_digit && digits == 0))
            return false;
        digits = is_digit ? digits + 1 : 0;
        grouped |= digits == 3;
        separated |= !is_digit && text.bytes[0] != '.';
    }
    return grouped && separated;
}

/* Like NA, "inf" may be meant either way. */
static px_reading reading_of(px_span name)
{
    double value;
    const px_reading reading = px_parse_number(name, &value);
    return reading == PX_OVERFLOW ? PX_NUMBER : isinf(value) ? PX_MISSING : reading;
}

static bool tally_name(struct px_mixture *m, const px_rows *rows, size_t row, size_t column,
                       px_error *error)
{
    const px_span name = px_rows_cell(rows, row, column);
    const px_reading reading = reading_of(name);
    if (reading == PX_WORD && (has_thousands_separator(name) || px_has_decimal_comma(name)))
        return px_refuse_number(rows, row, column, error);
    if (!PX_RESERVE(m->readings, m->capacity, m->count + 1))
        return px_fail_memory(error);
    m->readings[m->count++] = reading;
    m->names[reading]++;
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
    const bool is_first_block = !m->has_checked_block;
    m->has_checked_block = true;
    return !is_first_block || px_attribute_judge_words(attribute, advice, error);
}

bool px_attribute_judge_words(const px_attribute *attribute, const char *advice, px_error *error)
{
    const struct px_mixture *m = attribute->mixture;
    if (!m || m->cells[PX_NUMBER] == 0 ||
        (m->cells[PX_WORD] > m->cells[PX_NUMBER] && m->names[PX_WORD] > m->names[PX_NUMBER]))
        return true;
    return px_fail(error, "%s, in a column of numbers; correct it, or %s", m->first_word.message,
                   advice);
}

void px_attribute_drop_rows(px_attribute *attribute)
{
    attribute->count = 0;
    if (attribute->mixture)
        memset(attribute->mixture->cells, 0, sizeof attribute->mixture->cells);
}

typedef struct {
    size_t rows, names, cells[PX_WORD + 1];
} summary;

void px_attribute_pack(const px_attribute *attribute, px_text *parcel)
{
    summary s = {.rows = attribute->count, .names = attribute->names.count};
    if (attribute->mixture)
        memcpy(s.cells, attribute->mixture->cells, sizeof s.cells);
    PX_PACK(parcel, &s, 1);
    for (size_t i = 0; i < s.names; i++)
        px_pack_span(parcel, px_names_get(&attribute->names, i));
}

static bool add_share(summary *total, px_names *names, px_span *parcel, px_error *error)
{
    summary s;
    if (!PX_UNPACK(parcel, &s, 1, error))
        return false;
    total->rows += s.rows;
    for (size_t i = 0; i < PX_LENGTH(s.cells); i++)
        total->cells[i] += s.cells[i];
    px_span name;
    for (size_t i = 0, code; i < s.names; i++)
        if (!px_unpack_span(parcel, &name, error) || !px_names_add(names, name, &code, error))
            return false;
    return true;
}

static bool recode(px_attribute *a, const px_names *names, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *codes = PX_NEW(&scratch, uint32_t, a->names.count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < a->names.count; i++)
        codes[i] = (uint32_t)px_names_find(names, px_names_get(&a->names, i));
    for (size_t row = 0; row < a->count; row++)
        if (a->codes[row] != PX_NO_CODE)
            a->codes[row] = codes[a->codes[row]];
    return true;
}

bool px_attribute_merge(px_attribute *attribute, px_span *parcels, size_t ranks, px_error *error)
{
    PX_AUTO(px_names) names = {0};
    summary total = {0};
    for (size_t rank = 0; rank < ranks; rank++)
        if (!add_share(&total, &names, &parcels[rank], error))
            return false;
    if (!recode(attribute, &names, error))
        return false;
    px_names_free(&attribute->names);
    attribute->names = names;
    names = (px_names){0};
    attribute->other_rows = total.rows - attribute->count;

    struct px_mixture *m = attribute->mixture;
    if (m) {
        memcpy(m->cells, total.cells, sizeof m->cells);
        memset(m->names, 0, sizeof m->names);
        for (size_t i = 0; i < attribute->names.count; i++)
            m->names[reading_of(px_names_get(&attribute->names, i))]++;
    }
    return true;
}

void px_attribute_note_twins(const px_attribute *attribute, const px_header *header,
                             const px_monitor *monitor)
{
    enum { MOST_COMPARED = 256 };
    double values[MOST_COMPARED];
    for (size_t i = 0; i < px_min(attribute->names.count, MOST_COMPARED); i++) {
        const px_span name = px_names_get(&attribute->names, i);
        px_parse_number(name, &values[i]);
        for (size_t j = 0; j < i; j++) {
            const px_span earlier = px_names_get(&attribute->names, j);
            if (values[j] != values[i] && !px_span_equal_caseless(earlier, name))
                continue;
            px_tell(monitor, PX_NOTE,
                    "%s: column \"%s\": \"%s\" and \"%s\" count as different; if they are not, "
                    "write them alike",
                    header->file, px_column_excerpt(header, attribute->column).text,
                    px_excerpt_of(earlier).text, px_excerpt_of(name).text);
            return;
        }
    }
}

/* Accountants put a loss in brackets. */
static size_t sign_length(px_span text, bool follows_digits)
{
    static const char minus[] = "\u2212";
    if (follows_digits)
        return px_span_starts(text, ")");
    if (px_span_starts(text, minus))
        return strlen(minus);
    const char first = text.bytes[0];
    return first == '+' || first == '-' || first == '(';
}

/* Such as 12% or -$1,200.50: one unit, and otherwise only what a number has. */
static bool is_amount(px_span text)
{
    static const char *const units[] = {"%",      "$",      "R$",     "\u20ac",
                                        "\u00a3", "\u00a5", "\u20a9", "\u20b9"};
    size_t digits = 0, unit_count = 0;
    for (size_t length; text.length > 0; text = px_span_after(text, length)) {
        const bool is_digit = px_is_digit(text.bytes[0]);
        digits += is_digit;
        length = is_digit + sign_length(text, digits > 0) + separator_length(text);
        unit_count += length == 0;
        for (size_t i = 0; length == 0 && i < PX_LENGTH(units); i++)
            length = px_span_starts(text, units[i]) ? strlen(units[i]) : 0;
        if (length == 0)
            return false;
    }
    return digits > 0 && unit_count == 1;
}

size_t px_attribute_first_amount(const px_attribute *attribute)
{
    size_t amounts = 0, others = 0, first = PX_NONE;
    for (size_t i = 0; i < attribute->names.count; i++) {
        const px_span name = px_names_get(&attribute->names, i);
        if (!is_amount(name))
            others += reading_of(name) != PX_MISSING;
        else if (amounts++ == 0)
            first = i;
    }
    return amounts > others ? first : PX_NONE;
}

void px_attribute_note_amounts(const px_attribute *attribute, const px_header *header,
                               const px_monitor *monitor)
{
    const size_t first = px_attribute_first_amount(attribute);
    if (first != PX_NONE)
        px_tell(monitor, PX_NOTE,
                "%s: column \"%s\": \"%s\" and its like count as text; if they are amounts, save "
                "them as plain numbers",
                header->file, px_column_excerpt(header, attribute->column).text,
                px_excerpt_of(px_names_get(&attribute->names, first)).text);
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
