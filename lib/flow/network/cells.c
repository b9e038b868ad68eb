#include "flow/network/cells.h"

#include "table/number.h"

bool px_cell_number(px_record row, size_t column, double *value, px_error *error)
{
    const px_span text = px_cell_text(row, column);
    *value = NAN;
    return text.length == 0 || px_parse_number(text, value) <= PX_MISSING ||
           px_fail_at(row, column, error, "\"%s\" %s", px_excerpt_of(text).text,
                      px_number_complaint(text));
}

bool px_cell_name(px_record row, size_t column, px_span *name, px_error *error)
{
    *name = px_span_trim(px_cell_text(row, column));
    return name->length > 0 || px_fail_at(row, column, error, "the name is missing");
}
