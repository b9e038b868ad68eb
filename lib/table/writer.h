/* Writes a table: cells that pass through from the input, and computed numbers and texts. */
#ifndef PX_TABLE_WRITER_H
#define PX_TABLE_WRITER_H

#include "base/output.h"
#include "table/rows.h"

/* Set `output` and `excel`, declare the columns, write rows, and finish. */
typedef struct {
    px_output *output;
    bool excel;     /* a byte order mark, and no text that a spreadsheet would take for a formula */
    bool omits_nan; /* a computed NaN is an empty cell */
    px_text *draft; /* if set, rows go here instead, with no header; its owner checks it */

    px_header header;
    struct px_column_origin *origins; /* of each column */
    size_t capacity, computed;
    px_text *parts; /* one for each thread */
    size_t part_count;
    bool header_written;
} px_writer;

/* Adds a column that is copied from the input. */
PX_MUST_USE bool px_writer_pass(px_writer *writer, const px_header *input, size_t column,
                                px_error *error);
PX_MUST_USE bool px_writer_pass_all(px_writer *writer, const px_header *input, px_error *error);

/* Adds the next column of the computed numbers. It takes the place of a namesake. */
PX_MUST_USE bool px_writer_add(px_writer *writer, const char *name, px_error *error);

/* The same for numbers that stand for texts, which must outlive the writing. NaN is no text. */
PX_MUST_USE bool px_writer_add_texts(px_writer *writer, const char *name, const px_names *texts,
                                     px_error *error);

/*
 * Writes input rows beside their numbers; either may be NULL if no column needs it. If there are
 * k times as many rows of numbers, each input row is written k times.
 */
PX_MUST_USE bool px_writer_write(px_writer *writer, const px_rows *rows, const px_matrix *numbers,
                                 px_error *error);

/* Appends a text as the writer would write it in any column but the first. */
void px_writer_format_cell(const px_writer *writer, px_span cell, px_text *text);

/* Writes the header, if no row has caused that. */
PX_MUST_USE bool px_writer_finish(px_writer *writer, px_error *error);

void px_writer_free(px_writer *writer);

#endif
