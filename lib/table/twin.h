/*
 * One rank reads a table as it streams by, and passes its blocks on as they are. Twins of its
 * reader, which open no file, split them into the very rows that it would have given.
 */
#ifndef PX_TABLE_TWIN_H
#define PX_TABLE_TWIN_H

#include "table/reader.h"

/*
 * Collective: gives every rank a twin of the first one's reader. The paths are those that it was
 * opened with, and must outlive the twin.
 */
px_reader *px_twin_open(const px_reader *reader, const char *const *paths, size_t count,
                        px_cluster *cluster, px_error *error);

typedef struct {
    px_text packed;    /* the caller's, and reused */
    size_t line_count; /* no fewer than its rows; 0 at the end */
    bool is_last;      /* it is known that none follows */
} px_raw_block;

/* Takes the place of px_reader_next(), and does far less work. */
PX_MUST_USE bool px_reader_next_raw(px_reader *reader, px_raw_block *block, px_error *error);

/* The block's rows, which last until the next call. A block of blank lines has none. */
PX_MUST_USE bool px_twin_scan(px_reader *twin, px_span packed, px_rows *rows, px_error *error);

#endif
