/* Works out from the top of a file how its table is laid out. */
#ifndef PX_TABLE_DIALECT_H
#define PX_TABLE_DIALECT_H

#include "base/monitor.h"
#include "base/text.h"

/* The dialect is judged from this many rows at most. */
enum { PX_SAMPLE_ROWS = 100 };

/* What the user has settled. Zero leaves each to detection. */
typedef struct {
    char delimiter; /* a space stands for any run of blanks */
    char decimal_mark;
    bool header, no_header;
    uint64_t skip; /* lines */
} px_overrides;

typedef struct {
    char delimiter;
    size_t width;
    bool has_header;
    bool header_lacks_label; /* as R's write.table has it: no cell above the row labels */
    px_span first_row;       /* the header, or else the first data, with its line end */
    size_t line;             /* of that row */
} px_dialect;

/* `head` is whole lines of `file`, from `line` on. Tells the monitor what it skips and assumes. */
PX_MUST_USE bool px_detect_dialect(px_span head, const char *file, size_t line,
                                   const px_overrides *overrides, const px_monitor *monitor,
                                   px_dialect *dialect, px_error *error);

#endif
