/* Decimal commas: found from the cells themselves, and turned into points. */
#ifndef PX_TABLE_DECIMAL_H
#define PX_TABLE_DECIMAL_H

#include "table/rows.h"

static inline bool px_may_show_decimal_mark(px_span text)
{
    return memchr(text.bytes, '.', text.length) || memchr(text.bytes, ',', text.length);
}

/* '.' or ',' if the cells show which the file uses, else 0: "1,250" alone shows nothing. */
char px_find_decimal_mark(const px_rows *rows);

/* For cells that do not show the mark: refuses a column such as 20.000, 900, 1.500. */
PX_MUST_USE bool px_check_thousands_points(const px_rows *rows, px_error *error);

/* Rewrites the numbers of a file with decimal commas, where "1.250" is ambiguous and refused. */
PX_MUST_USE bool px_replace_decimal_commas(px_rows *rows, px_error *error);

/* Whether the text is a number with a decimal comma. */
bool px_has_decimal_comma(px_span text);

#endif
