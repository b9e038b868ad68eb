/* LIBSVM's sparse files, whose lines are "label index:value index:value ... # comment". */
#ifndef PX_TABLE_SPARSE_H
#define PX_TABLE_SPARSE_H

#include "table/rows.h"

#define PX_SPARSE_LABEL "label"
enum { PX_LARGEST_SPARSE_INDEX = 100000000 };

typedef struct {
    uint32_t index;
    double value; /* NaN if it is missing; never infinite */
} px_pair;

typedef struct {
    double label;
    px_pair *pairs; /* by rising index */
    size_t count;
} px_sparse_row;

/* The memory behind the latest rows. */
typedef struct {
    px_sparse_row *rows;
    px_pair *pairs;
    px_cell *cells;
    size_t *lines;
    size_t row_capacity, pair_capacity, cell_capacity, line_capacity;
    px_text labels;
} px_sparse_scanner;

/* Judges by the whole lines at the top of a file. */
bool px_looks_sparse(px_span head);

/*
 * Splits whole lines, the first of which is `*line`. The caller sets the rows' file and width.
 * Their first column gets the labels, each number written in one way only.
 */
PX_MUST_USE bool px_scan_sparse(px_sparse_scanner *scanner, px_span text, size_t *line,
                                px_rows *rows, px_error *error);

void px_sparse_scanner_free(px_sparse_scanner *scanner);

#endif
