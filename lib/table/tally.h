/* What must be known of the bytes before some place in a file, to start reading there. */
#ifndef PX_TABLE_TALLY_H
#define PX_TABLE_TALLY_H

#include "table/source.h"

typedef struct {
    size_t lines; /* that have ended; a CRLF counts where its LF is */
    bool has_odd_quotes;
    bool has_fractions; /* a point or a comma before a digit */
    px_charset charset; /* as the first byte beyond ASCII shows it */
} px_tally;

/* Adds the tally of the bytes that come next. */
void px_tally_add(px_tally *tally, px_tally next);

/* The source has been read far enough to show whether it is UTF-16 or the like. */
typedef struct {
    const px_source *source;
    bool heeds_quotes, heeds_fractions;
} px_census;

/* Adds the bytes from one offset to another, both of which are between code units. */
PX_MUST_USE bool px_tally_range(px_tally *tally, px_census census, size_t from, size_t to,
                                px_error *error);

/* Moves the offset, and its tally, past the next line end outside quotes, or to the file's end. */
PX_MUST_USE bool px_tally_row(px_tally *tally, px_census census, size_t *offset, px_error *error);

#endif
