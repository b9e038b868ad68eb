/*
 * Reads one or more files, as people save them, as one table, a block of rows at a time. A block is
 * about 1 MiB of text.
 */
#ifndef PX_TABLE_READER_H
#define PX_TABLE_READER_H

#include "cluster/cluster.h"
#include "table/dialect.h"
#include "table/sparse.h"

enum { PX_LONGEST_ROW = 64 << 20 }; /* bytes */

/* So many bytes may be read from the start of any cell that a reader hands out. */
enum { PX_CELL_SLACK = 16 };

typedef struct {
    px_overrides overrides;
    const char *source_column; /* a column to add with each row's file name, or NULL */
    const px_monitor *monitor;
    bool reports_progress; /* before each block; it fails if the monitor stops it */
    bool accepts_sparse;   /* a LIBSVM file is read too, as a table of the one column "label" */

    /*
     * If set, px_reader_open() is collective, and standard input and pipes, which only the first
     * rank has, can be read on all. Reading itself is not collective.
     */
    px_cluster *cluster;
    bool shares_rows; /* px_reader_start_share() is to follow, so no rank needs a whole copy */
} px_reader_options;

typedef struct px_reader px_reader;

/* Reads the first file's header. No path at all is standard input. The paths must outlive it. */
px_reader *px_reader_open(const char *const *paths, size_t count, const px_reader_options *options,
                          px_error *error);

/* The same for a text in memory, which like its name must outlive the reader. */
px_reader *px_reader_open_text(const char *name, px_span text, const px_reader_options *options,
                               px_error *error);

const px_header *px_reader_header(const px_reader *reader);

/* The column of file names, or PX_NONE. */
size_t px_reader_source_column(const px_reader *reader);

/* Whether the first file names its columns; and whether it is sparse, as all must then be. */
bool px_reader_has_names(const px_reader *reader);
bool px_reader_is_sparse(const px_reader *reader);

/*
 * The next rows, which the caller may change and which last until the next call. There are none
 * at the end. Where the blocks end depends on the input alone.
 */
PX_MUST_USE bool px_reader_next(px_reader *reader, px_rows *rows, px_error *error);

/* The ranks among which the rows are to be shared out, or NULL. */
px_cluster *px_reader_sharers(const px_reader *reader);

/*
 * Collective. From now on the reader gives only this rank's share of the table, from its start,
 * whatever has been read. Shares follow the order of the ranks, have about as many bytes each, and
 * may be empty. Without sharers it does nothing.
 */
PX_MUST_USE bool px_reader_start_share(px_reader *reader, px_error *error);

/*
 * Collective, also for a rank that has failed since it opened the table: it gives `ok` and its
 * error, and gets them back. So lower ranks read on, and the table's first fault is the one to be
 * reported.
 */
PX_MUST_USE bool px_reader_end_share(px_reader *reader, bool ok, px_error *error);

/* Of a sparse file: what stands beside the labels of the latest rows. */
const px_sparse_row *px_reader_sparse_rows(const px_reader *reader);

/* The rows read so far; and how far that is, from 0 to 1, which is NaN for a pipe. */
size_t px_reader_row_count(const px_reader *reader);
double px_reader_progress(const px_reader *reader);

void px_reader_free(px_reader *reader);
PX_DEFINE_AUTO_POINTER(px_reader)

#endif
