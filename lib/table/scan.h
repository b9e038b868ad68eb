/*
 * Splits text into rows and cells. libcsv, strict, is the parser of record; a row whose quotes
 * only wrap plain cells takes a direct scan that gives the same cells.
 */
#ifndef PX_TABLE_SCAN_H
#define PX_TABLE_SCAN_H

#include "base/pages.h"
#include "table/rows.h"

typedef struct {
    char delimiter;       /* a space stands for any run of blanks */
    size_t width;         /* the cells of a row in the file */
    const size_t *places; /* the column that each of them goes to */
    size_t line;          /* the number of the next line */
    bool libcsv_only;     /* for the test that holds the two ways equal */

    px_pages cells; /* the memory behind the latest rows */
    size_t *lines;
    size_t line_capacity;
} px_scanner;

/* The length of the whole rows at the start of a text that has more to come. */
size_t px_whole_rows(px_span text);

/*
 * Splits the first `length` bytes of rows->text, which it overwrites. The caller sets the rows'
 * text, file and width; the cells last until the next call. Blank rows are left out.
 */
PX_MUST_USE bool px_scan(px_scanner *scanner, px_rows *rows, size_t length, px_error *error);

/* Fails if the line is the mark of a tool that failed. */
PX_MUST_USE bool px_check_upstream(px_span line, px_error *error);

void px_scanner_free(px_scanner *scanner);

#endif
