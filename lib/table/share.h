/*
 * The steps of px_reader_start_share(), between which the ranks pool what they have found. The
 * files are joined, and cut into equal ranges of bytes. Each rank tallies its range in the file
 * where that ends, and the sum of those tallies leads it to the next row, where its share ends.
 */
#ifndef PX_TABLE_SHARE_H
#define PX_TABLE_SHARE_H

#include "table/reader_state.h"
#include "table/tally.h"

typedef struct {
    size_t file, offset; /* where the range ends */
    px_tally tally;      /* of its rows in that file */
} px_range_survey;

/* The reader's files have been measured. */
PX_MUST_USE bool px_survey_range(px_reader *reader, size_t rank, size_t ranks,
                                 px_range_survey *survey, px_error *error);

PX_MUST_USE bool px_find_share_end(const px_reader *reader, const px_range_survey *surveys,
                                   size_t rank, px_bookmark *end, px_error *error);

PX_MUST_USE bool px_enter_share(px_reader *reader, const px_bookmark *ends, size_t rank,
                                px_error *error);

#endif
