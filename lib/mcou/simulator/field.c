#include "mcou/simulator/field.h"

#include "table/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { LARGEST_SIZE = 99, DEFAULT_PRECISION = 6, ROOM = DBL_MAX_10_EXP + LARGEST_SIZE + 8 };

static bool take(px_span *format, const char *mark)
{
    const bool found = px_span_starts(*format, mark);
    *format = px_span_after(*format, found);
    return found;
}

static int take_size(px_span *format)
{
    int size = 0;
    while (format->length > 0 && px_is_digit(format->bytes[0]) && size <= LARGEST_SIZE) {
        size = 10 * size + (format->bytes[0] - '0');
        *format = px_span_after(*format, 1);
    }
    return size;
}

bool px_field_parse(px_span format, px_field *field, px_error *error)
{
    *field = (px_field){0};
    field->left = take(&format, "<");
    if (!field->left)
        take(&format, ">");
    field->plus = take(&format, "+");
    field->zeros = take(&format, "0");
    field->width = take_size(&format);
    field->has_precision = take(&format, ".");
    field->precision = field->has_precision ? take_size(&format) : DEFAULT_PRECISION;
    if (format.length == 1 && format.bytes[0] && strchr("dfeEDgG", format.bytes[0]))
        field->style = format.bytes[0];

    if (field->width > LARGEST_SIZE || field->precision > LARGEST_SIZE)
        return px_fail_usage(error, "a width or a precision is %d at most", LARGEST_SIZE);
    if ((format.length > 0 && !field->style) || (field->left && field->zeros) ||
        (field->has_precision && (!field->style || field->style == 'd')))
        return px_fail_usage(error, "this is no format; write one such as 10.4f, 12.5E, 5d or 8");
    return true;
}

/* As many digits as the room allows. */
static void write_to_fit(char *digits, double value, int room)
{
    *px_format_number(digits, value) = '\0';
    for (int precision = DBL_DECIMAL_DIG; precision > 0 && (int)strlen(digits) > room; precision--)
        snprintf(digits, ROOM, "%.*g", precision, value);
}

static void write_digits(char *digits, const px_field *field, double value, int room)
{
    switch (field->style) {
    case 'd': snprintf(digits, ROOM, "%.0f", value); break;
    case 'f': snprintf(digits, ROOM, "%#.*f", field->precision, value); break;
    case 'e':
    case 'E':
    case 'D': snprintf(digits, ROOM, "%#.*e", field->precision, value); break;
    case 'g':
    case 'G': snprintf(digits, ROOM, "%.*g", field->precision, value); break;
    default: write_to_fit(digits, value, room);
    }
    char *exponent = strchr(digits, 'e');
    if (exponent && field->style && strchr("EGD", field->style))
        *exponent = field->style == 'D' ? 'D' : 'E';
}

bool px_field_write(const px_field *field, double value, px_text *text, px_error *error)
{
    if (field->style == 'd' && value != floor(value))
        return px_fail(error, "%s is not a whole number; use the style f",
                       px_numeral_of(value).text);
    const char *sign = value < 0 ? "-" : field->plus ? "+" : "";
    const int room = field->width > 0 ? field->width - (int)strlen(sign) : ROOM;
    char digits[ROOM];
    write_digits(digits, field, fabs(value), room);
    const int spare = room - (int)strlen(digits);
    if (spare < 0)
        return px_fail(error, "%s%s does not fit in %d column%s; widen the field", sign, digits,
                       field->width, px_plural((size_t)field->width));

    const size_t padding = field->width > 0 ? (size_t)spare : 0;
    px_text_repeat(text, " ", field->left || field->zeros ? 0 : padding);
    px_text_put(text, sign);
    px_text_repeat(text, "0", field->zeros ? padding : 0);
    px_text_put(text, digits);
    px_text_repeat(text, " ", field->left ? padding : 0);
    return true;
}
