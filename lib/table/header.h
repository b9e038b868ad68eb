/* The names of a table's columns, and how users refer to them. */
#ifndef PX_TABLE_HEADER_H
#define PX_TABLE_HEADER_H

#include "base/memory.h"
#include "base/names.h"

enum { PX_MOST_COLUMNS = 1000000 };

typedef struct {
    const char *file; /* for messages */
    size_t count;
    px_names names; /* an unnamed column is a zero byte and its number among the unnamed */
    size_t unnamed;
} px_header;

/* Refuses a name that is there already. Any number of columns may have the empty name. */
PX_MUST_USE bool px_header_add(px_header *header, px_span name, px_error *error);

static inline const char *px_header_name(const px_header *header, size_t column)
{
    return px_names_get(&header->names, column).bytes;
}

/* Whether it has a name; pandas calls its row labels "Unnamed: 0" once it has read them again. */
bool px_column_is_named(const px_header *header, size_t column);

/* The name, for a message. */
static inline px_excerpt px_column_excerpt(const px_header *header, size_t column)
{
    return px_excerpt_of(px_span_of(px_header_name(header, column)));
}

/* The column of exactly this name, or PX_NONE. */
static inline size_t px_header_exact(const px_header *header, const char *name)
{
    return px_names_find(&header->names, px_span_of(name));
}

/*
 * The column that a user means, or PX_NONE: the one of this name, else the only one that has it
 * after "min:" or "max:", else the only one that matches without regard to case.
 */
size_t px_header_lookup(const px_header *header, px_span name);

/* The same, with an error that offers the nearest name. */
PX_MUST_USE bool px_header_find(const px_header *header, px_span name, size_t *column,
                                px_error *error);

typedef struct {
    size_t *items;
    size_t count, capacity;
} px_columns;

/* Appends the columns of a comma list of names, globs and first..last ranges, each once. */
PX_MUST_USE bool px_header_select(const px_header *header, const char *list, px_columns *columns,
                                  px_error *error);

PX_MUST_USE bool px_columns_add(px_columns *columns, size_t column, px_error *error);
bool px_columns_have(const px_columns *columns, size_t column);
void px_columns_free(px_columns *columns);
void px_header_free(px_header *header);

typedef enum { PX_MAXIMIZE = -1, PX_NO_DIRECTION, PX_MINIMIZE } px_direction;

/* The direction that a column's name carries, and the name without it. */
px_direction px_name_direction(const char *name);
const char *px_bare_name(const char *name);

#endif
