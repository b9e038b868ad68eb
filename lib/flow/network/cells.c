#include "flow/network/cells.h"

#include "base/suggest.h"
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

bool px_cell_periods(px_record row, size_t column, double *value, px_error *error)
{
    static const double LARGEST_WHOLE = 1e15;
    const px_span text = px_cell_text(row, column);
    return (px_parse_number(text, value) == PX_NUMBER && *value == floor(*value) &&
            fabs(*value) <= LARGEST_WHOLE) ||
           px_fail_at(row, column, error, "\"%s\" is not a whole number; count in periods",
                      px_excerpt_of(text).text);
}

bool px_find_optional_column(const px_header *header, const char *name, size_t *column,
                             px_error *error)
{
    enum { LARGEST_SLIP = 2 }; /* letters */
    px_suggestion suggestion = {.typed = px_span_of(name)};
    for (size_t other = 0; other < header->count; other++)
        px_suggest(&suggestion, px_header_name(header, other));
    *column = px_header_lookup(header, suggestion.typed);
    return !suggestion.nearest || suggestion.distance > LARGEST_SLIP ||
           px_header_find(header, suggestion.typed, column, error);
}

bool px_find_supply_columns(const px_header *header, px_supply_columns *at, px_error *error)
{
    return px_find_optional_column(header, "demand", &at->demand, error) &&
           (at->demand == PX_NONE ? px_header_find(header, px_span_of("supply"), &at->supply, error)
                                  : px_find_optional_column(header, "supply", &at->supply, error));
}

bool px_cell_supply(px_record row, px_supply_columns at, double *supply, px_error *error)
{
    double demand;
    if (!px_cell_number(row, at.supply, supply, error) ||
        !px_cell_number(row, at.demand, &demand, error))
        return false;
    if (demand < 0)
        return px_fail_at(
            row, at.demand, error,
            "a demand cannot be negative; only as a supply does it take a minus sign");
    if (demand > 0 && fabs(*supply) > 0)
        return px_fail_at(row, at.demand, error,
                          "the node has a supply too; give only their difference");
    const bool is_demand = at.supply == PX_NONE || demand > 0 || (isnan(*supply) && demand == 0);
    const size_t column = is_demand ? at.demand : at.supply;
    if (is_demand)
        *supply = 0 - demand;
    if (isnan(*supply))
        return px_fail_at(row, column, error, "the %s is missing; write 0 for none",
                          is_demand ? "demand" : "supply");
    return *supply > -INFINITY || px_fail_at(row, column, error, "a demand must be finite");
}
