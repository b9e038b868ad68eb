/*
 * Reads the cells of a block straight into dense data, on threads. The parser reads whole words, so
 * it needs a reader's rows, which have PX_CELL_SLACK bytes after them.
 */
#ifndef PX_LEARN_DATA_CONVERTER_H
#define PX_LEARN_DATA_CONVERTER_H

#include "learn/data/data.h"
#include "table/rows.h"

typedef struct {
    uint32_t column, feature;
    uint32_t run; /* how many routes from this one on are taken together */
} px_route;

typedef struct {
    px_route *routes;
    size_t count, capacity;
    bool *odd; /* for each row and route of the latest block: the cell is no finite number */
    bool has_odd;
    size_t odd_count, odd_capacity;
} px_converter;

PX_MUST_USE bool px_converter_route(px_converter *converter, size_t column, size_t feature,
                                    px_error *error);

/* Appends a reader's rows to the data. Odd cells, and features without a route, become 0. */
PX_MUST_USE bool px_converter_append(px_converter *converter, const px_rows *rows, px_data *data,
                                     px_error *error);

/* Start with a zeroed one. */
typedef struct {
    size_t row, route, next;
} px_odd_cell;

/* Moves on to the next odd cell of the latest block, if there is one. */
bool px_converter_next_odd(const px_converter *converter, px_odd_cell *cell);

void px_converter_free(px_converter *converter);

/* Each of these blames the cell, and is false. */
bool px_refuse_number(const px_rows *rows, size_t row, size_t column, px_error *error);
bool px_refuse_missing(const px_rows *rows, size_t row, size_t column, const char *advice,
                       px_error *error);

#endif
