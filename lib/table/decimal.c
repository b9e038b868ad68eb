#include "table/decimal.h"

typedef struct {
    char mark;       /* '.' or ',' in a number that has one, else 0 */
    size_t position; /* of the mark */
    bool may_group;  /* the mark could as well set off thousands */
} shape;

static size_t skip_digits(px_span text, size_t at)
{
    while (at < text.length && px_is_digit(text.bytes[at]))
        at++;
    return at;
}

static size_t skip_sign(px_span text, size_t at)
{
    return at + (at < text.length && (text.bytes[at] == '-' || text.bytes[at] == '+'));
}

static shape shape_of(px_span text)
{
    const size_t start = skip_sign(text, 0), mark = skip_digits(text, start);
    if (mark == text.length || (text.bytes[mark] != ',' && text.bytes[mark] != '.'))
        return (shape){0};
    const size_t fraction_end = skip_digits(text, mark + 1);
    size_t end = fraction_end;
    if (end + 1 < text.length && (text.bytes[end] == 'e' || text.bytes[end] == 'E'))
        end = skip_digits(text, skip_sign(text, end + 1));
    if (fraction_end == mark + 1 || end < text.length || !px_is_digit(text.bytes[end - 1]))
        return (shape){0};

    const bool leads_group = mark > start && mark - start <= 3 && text.bytes[start] != '0';
    return (shape){text.bytes[mark], mark, leads_group && end == fraction_end && end - mark == 4};
}

bool px_has_decimal_comma(px_span text)
{
    return shape_of(text).mark == ',';
}

char px_find_decimal_mark(const px_rows *rows)
{
    size_t commas = 0, points = 0;
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t column = 0; column < rows->width; column++) {
            const shape found = shape_of(px_rows_cell(rows, row, column));
            commas += found.mark == ',' && !found.may_group;
            points += found.mark == '.' && !found.may_group;
        }
    }
    if (commas + points == 0)
        return 0;
    return commas >= points ? ',' : '.';
}

/* Who writes 1.500 for one and a half does not write 900 for nine hundred. */
static bool check_column(const px_rows *rows, size_t column, px_error *error)
{
    size_t padded = PX_NONE;
    bool has_whole = false;
    for (size_t row = 0; row < rows->count; row++) {
        const px_span cell = px_rows_cell(rows, row, column);
        const shape found = shape_of(cell);
        const size_t start = skip_sign(cell, 0);
        has_whole |= start < cell.length && skip_digits(cell, start) == cell.length;
        if (padded == PX_NONE && found.mark == '.' && found.may_group &&
            cell.bytes[cell.length - 1] == '0')
            padded = row;
    }
    if (padded == PX_NONE || !has_whole)
        return true;
    px_error_set(error, PX_FAILED,
                 "\"%s\" may have a thousands separator; remove that, or give --decimal=. if it "
                 "is a decimal point",
                 px_excerpt_of(px_rows_cell(rows, padded, column)).text);
    return px_rows_blame(rows, padded, column, error);
}

bool px_check_thousands_points(const px_rows *rows, px_error *error)
{
    for (size_t column = 0; column < rows->width; column++)
        if (!check_column(rows, column, error))
            return false;
    return true;
}

bool px_replace_decimal_commas(px_rows *rows, px_error *error)
{
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t column = 0; column < rows->width; column++) {
            const px_span cell = px_rows_cell(rows, row, column);
            const shape found = shape_of(cell);
            if (found.mark == ',')
                rows->text[(size_t)(cell.bytes - rows->text) + found.position] = '.';
            if (found.mark == '.' && found.may_group) {
                px_error_set(error, PX_FAILED,
                             "\"%s\" is ambiguous among decimal commas; write numbers without "
                             "thousands separators",
                             px_excerpt_of(cell).text);
                return px_rows_blame(rows, row, column, error);
            }
        }
    }
    return true;
}
