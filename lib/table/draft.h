/* Rows of a result that are made up rather than read: cells of text, and numbers beside them. */
#ifndef PX_TABLE_DRAFT_H
#define PX_TABLE_DRAFT_H

#include "table/writer.h"

typedef struct {
    px_header header; /* of the text */
    px_text text;
    px_cell *cells;
    size_t cell_count, capacity;
    px_matrix numbers; /* the caller fills it: a row for each row of cells */
} px_draft;

/* Adds a column of text to the draft and to the writer. */
PX_MUST_USE bool px_draft_declare(px_draft *draft, px_writer *writer, const char *name,
                                  px_error *error);

/* Adds the next cell, row by row. */
PX_MUST_USE bool px_draft_add(px_draft *draft, px_span cell, px_error *error);

/* Writes the rows so far, and forgets them. */
PX_MUST_USE bool px_draft_flush(px_draft *draft, px_writer *writer, px_error *error);

void px_draft_free(px_draft *draft);

#endif
