#include "mcou/criteria.h"

static bool mark_chosen(const px_header *header, const px_strings *lists, px_direction direction,
                        px_direction *directions, px_error *error)
{
    PX_AUTO(px_columns) columns = {0};
    for (size_t i = 0; i < lists->count; i++)
        if (!px_header_select(header, lists->items[i], &columns, error))
            return false;
    for (size_t i = 0; i < columns.count; i++) {
        const size_t column = columns.items[i];
        if (directions[column] == -direction)
            return px_fail_usage(error, "the column \"%s\" is in both --min and --max",
                                 px_column_excerpt(header, column).text);
        directions[column] = direction;
    }
    return true;
}

bool px_criteria_find(px_criteria *criteria, const px_header *header,
                      const px_criteria_choice *choice, px_error *error)
{
    px_direction *directions = PX_NEW(&criteria->arena, px_direction, header->count);
    if (!px_arena_check(&criteria->arena, error) ||
        !mark_chosen(header, &choice->minimize, PX_MINIMIZE, directions, error) ||
        !mark_chosen(header, &choice->maximize, PX_MAXIMIZE, directions, error))
        return false;

    const bool chosen = px_criteria_are_chosen(choice);
    for (size_t column = 0; column < header->count; column++) {
        const px_direction direction =
            chosen ? directions[column] : px_name_direction(px_header_name(header, column));
        if (direction == PX_NO_DIRECTION)
            continue;
        directions[criteria->count++] = direction;
        if (!px_columns_add(&criteria->columns, column, error))
            return false;
    }
    criteria->directions = directions;
    if (criteria->count > PX_MOST_CRITERIA)
        return px_fail(error, "%s: more than %d criteria", header->file, PX_MOST_CRITERIA);

    return px_criteria_add_violation(criteria, header, error);
}

/* A violation that is a criterion is to be traded off, and so rules nothing out. */
bool px_criteria_add_violation(px_criteria *criteria, const px_header *header, px_error *error)
{
    const size_t violation = px_header_lookup(header, px_span_of("violation"));
    return px_columns_add(&criteria->columns,
                          px_columns_have(&criteria->columns, violation) ? PX_NONE : violation,
                          error);
}

bool px_criteria_require(const px_criteria *criteria, const px_header *header, px_error *error)
{
    if (criteria->count > 0)
        return true;
    for (size_t column = 0; column < header->count; column++) {
        const px_span name = px_span_of(px_header_name(header, column));
        if (px_span_starts(name, "min.") || px_span_starts(name, "max."))
            return px_fail(error,
                           "%s: no criteria, as \"%s\" has a point for its colon; in R, read the "
                           "table with check.names = FALSE",
                           header->file, px_excerpt_of(name).text);
    }
    return px_fail(error,
                   "%s: no criteria; name columns min:NAME or max:NAME, or choose them with "
                   "--min and --max",
                   header->file);
}

bool px_criteria_read(const px_criteria *criteria, const px_rows *rows, px_matrix *scores,
                      px_error *error)
{
    if (!px_rows_numbers(rows, &criteria->columns, scores, error))
        return false;
    const bool constrained = criteria->columns.items[criteria->count] != PX_NONE;
    for (size_t row = 0; row < rows->count; row++) {
        double *score = px_row(scores, row), *violation = &score[criteria->count];
        for (size_t j = 0; j < criteria->count; j++)
            score[j] *= criteria->directions[j];
        if (isnan(*violation))
            *violation = constrained ? INFINITY : 0;
    }
    return true;
}

void px_criteria_free(px_criteria *criteria)
{
    px_columns_free(&criteria->columns);
    px_arena_free(&criteria->arena);
    *criteria = (px_criteria){0};
}
