#include "table/header.h"

#include "base/suggest.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { DIRECTION_LENGTH = 4, NAMES_LISTED = 8 };

px_direction px_name_direction(const char *name)
{
    if (strncasecmp(name, "min:", DIRECTION_LENGTH) == 0)
        return PX_MINIMIZE;
    return strncasecmp(name, "max:", DIRECTION_LENGTH) == 0 ? PX_MAXIMIZE : PX_NO_DIRECTION;
}

const char *px_bare_name(const char *name)
{
    if (px_name_direction(name) == PX_NO_DIRECTION)
        return name;
    return name + DIRECTION_LENGTH + strspn(name + DIRECTION_LENGTH, " ");
}

bool px_column_is_named(const px_header *header, size_t column)
{
    const char *name = px_header_name(header, column);
    return *name && !px_span_starts(px_span_of(name), "Unnamed: ");
}

bool px_header_add(px_header *header, px_span name, px_error *error)
{
    char stand_in[32] = "";
    if (header->count == PX_MOST_COLUMNS)
        return px_fail(error, "more than %d columns", PX_MOST_COLUMNS);
    if (name.length == 0) {
        const int length = snprintf(stand_in + 1, sizeof stand_in - 1, "%zu", header->unnamed++);
        name = (px_span){stand_in, 1 + (size_t)length};
    }
    size_t column;
    if (!px_names_add(&header->names, name, &column, error))
        return false;
    if (column < header->count)
        return px_fail(error, "columns %zu and %zu are both named \"%s\"; rename one", column + 1,
                       header->count + 1, px_excerpt_of(name).text);
    header->count++;
    return true;
}

/* How many columns match in the closest way that any does; `found` gets the first two. */
static size_t match(const px_header *header, px_span name, size_t found[2])
{
    found[0] = px_names_find(&header->names, name);
    if (found[0] != PX_NONE || name.length == 0)
        return found[0] != PX_NONE;

    enum { BARE, CASELESS, BARE_CASELESS, WAYS };
    size_t count = 0;
    for (int way = BARE; way < WAYS && count == 0; way++) {
        for (size_t column = 0; column < header->count && count < 2; column++) {
            const char *full = px_header_name(header, column);
            const px_span known = px_span_of(way == CASELESS ? full : px_bare_name(full));
            if (way == BARE ? px_span_equal(known, name) : px_span_equal_caseless(known, name))
                found[count++] = column;
        }
    }
    return count;
}

size_t px_header_lookup(const px_header *header, px_span name)
{
    size_t found[2];
    return match(header, name, found) == 1 ? found[0] : PX_NONE;
}

static bool no_such_column(const px_header *header, px_span name, px_error *error)
{
    px_suggestion suggestion = {.typed = name};
    PX_AUTO(px_text) list = {0};
    for (size_t column = 0; column < header->count; column++) {
        px_suggest(&suggestion, px_bare_name(px_header_name(header, column)));
        if (column <= NAMES_LISTED)
            px_text_format(&list, "%s%s", column == 0 ? "the columns are " : ", ",
                           column < NAMES_LISTED ? px_column_excerpt(header, column).text : "...");
    }
    return px_text_check(&list, error) &&
           px_fail(error, "%s: no column \"%s\"; %s", header->file, px_excerpt_of(name).text,
                   px_suggestion_or(&suggestion, list.bytes));
}

bool px_header_find(const px_header *header, px_span name, size_t *column, px_error *error)
{
    size_t found[2];
    const size_t count = match(header, name, found);
    *column = found[0];
    if (count == 0)
        return no_such_column(header, name, error);
    return count == 1 ||
           px_fail(error, "%s: \"%s\" could be the column \"%s\" or \"%s\"; write it exactly",
                   header->file, px_excerpt_of(name).text, px_column_excerpt(header, found[0]).text,
                   px_column_excerpt(header, found[1]).text);
}

bool px_columns_add(px_columns *columns, size_t column, px_error *error)
{
    if (!PX_RESERVE(columns->items, columns->capacity, columns->count + 1))
        return px_fail_memory(error);
    columns->items[columns->count++] = column;
    return true;
}

bool px_columns_have(const px_columns *columns, size_t column)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i] == column)
            return true;
    return false;
}

typedef struct {
    const px_header *header;
    px_columns *columns;
    bool *chosen;
    px_error *error;
} selection;

static bool choose(selection *s, size_t column)
{
    if (s->chosen[column])
        return true;
    s->chosen[column] = true;
    return px_columns_add(s->columns, column, s->error);
}

static bool choose_range(selection *s, px_span first_name, px_span last_name)
{
    size_t first, last;
    if (!px_header_find(s->header, first_name, &first, s->error) ||
        !px_header_find(s->header, last_name, &last, s->error))
        return false;
    if (first > last)
        return px_fail(s->error, "%s: the column \"%s\" comes after \"%s\"; turn the range round",
                       s->header->file, px_excerpt_of(first_name).text,
                       px_excerpt_of(last_name).text);
    for (size_t column = first; column <= last; column++)
        if (!choose(s, column))
            return false;
    return true;
}

static bool choose_glob(selection *s, const char *glob)
{
    static const int ways[] = {0, FNM_CASEFOLD};
    bool matched = false;
    for (size_t way = 0; way < PX_LENGTH(ways) && !matched; way++) {
        for (size_t column = 0; column < s->header->count; column++) {
            const char *name = px_header_name(s->header, column);
            if (!*name || (fnmatch(glob, name, ways[way]) != 0 &&
                           fnmatch(glob, px_bare_name(name), ways[way]) != 0))
                continue;
            matched = true;
            if (!choose(s, column))
                return false;
        }
    }
    return matched || no_such_column(s->header, px_span_of(glob), s->error);
}

/* A column's own name wins, whatever dots or stars it has. */
static bool choose_item(selection *s, const char *item)
{
    size_t column = px_header_lookup(s->header, px_span_of(item));
    const char *dots = strstr(item, "..");
    if (column == PX_NONE && dots)
        return choose_range(s, (px_span){item, (size_t)(dots - item)}, px_span_of(dots + 2));
    if (column == PX_NONE && strpbrk(item, "*?["))
        return choose_glob(s, item);
    return px_header_find(s->header, px_span_of(item), &column, s->error) && choose(s, column);
}

bool px_header_select(const px_header *header, const char *list, px_columns *columns,
                      px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    selection s = {header, columns, PX_NEW(&scratch, bool, header->count), error};
    if (!px_arena_check(&scratch, error))
        return false;
    if (px_header_lookup(header, px_span_of(list)) != PX_NONE)
        return choose_item(&s, list);

    for (px_span rest = px_span_of(list), item; px_span_split(&rest, ',', &item);) {
        item = px_span_trim(item);
        const char *string = px_arena_format(&scratch, "%.*s", (int)item.length, item.bytes);
        if (!px_arena_check(&scratch, error) || !choose_item(&s, string))
            return false;
    }
    return true;
}

void px_columns_free(px_columns *columns)
{
    free(columns->items);
    *columns = (px_columns){0};
}

void px_header_free(px_header *header)
{
    px_names_free(&header->names);
    *header = (px_header){0};
}
