/* What reader.c, share.c and twin.c have in common. */
#ifndef PX_TABLE_READER_STATE_H
#define PX_TABLE_READER_STATE_H

#include "table/operands.h"
#include "table/reader.h"
#include "table/scan.h"

/* Where a row starts. With the line 0 it is the top of a file, above any header. */
typedef struct {
    size_t file, offset, line;
    px_charset charset; /* as the text before it shows */
    bool has_fractions; /* that text may show the decimal mark */
} px_bookmark;

struct px_reader {
    px_reader_options options;
    px_operands files;
    size_t files_opened;
    px_header header;
    size_t file_width; /* the columns that come from the files */
    size_t source_column;
    size_t row_count;
    bool has_names, is_sparse;

    px_source source;
    px_scanner scanner;
    px_sparse_scanner sparse;
    px_columns places;
    char decimal_mark; /* 0 until the file shows it */
    px_text pending;   /* starts with a row, once `delivered` bytes are dropped */
    size_t delivered;

    px_bookmark from, to; /* the rows to hand out: all, or a share */
    size_t withheld;      /* rows at the start of the latest block that came before them */
    bool has_share;
    size_t files_noted; /* all notes on so many have been given, by whichever rank */
    px_monitor notebook;
    px_text notes; /* on the later files that start in the share, each with a terminator */
};

/* Opens a file, which may be the first once more, and reads up to its first row of data. */
PX_MUST_USE bool px_reader_turn_to(px_reader *reader, size_t file, px_error *error);

/* Reads until the pending text starts with a block of whole rows, which is empty at a file's end.
 */
PX_MUST_USE bool px_reader_find_block(px_reader *r, size_t *length, px_error *error);

/* Splits that block. The caller sets the rows' header and width. */
PX_MUST_USE bool px_reader_scan_block(px_reader *r, px_rows *rows, size_t length, px_error *error);

#endif
