/* Splits a table into rows to train on and rows to test on. */
#ifndef PX_LEARN_SCORE_SPLIT_H
#define PX_LEARN_SCORE_SPLIT_H

#include "base/monitor.h"
#include "table/sparse.h"
#include "table/writer.h"

typedef enum { PX_TRAINING_ROWS, PX_TEST_ROWS, PX_SPLIT_PARTS } px_split_part;

typedef struct {
    double test_share;
    uint64_t per_class;           /* training rows of each class, instead of a share; or 0 */
    const char *stratify, *group; /* lists of columns, or NULL */
    uint64_t seed;
} px_split_choice;

/* Each row's number, by its text in some columns. */
typedef struct {
    px_columns columns;
    px_names names;
    uint32_t *numbers;
    size_t capacity;
} px_split_key;

typedef struct {
    const px_header *header;
    px_split_choice choice;
    px_split_key classes, groups;
    px_table table;
    px_text lines;   /* of a sparse file, whose table has only the labels */
    uint32_t *parts; /* of each row, once dealt */
} px_split;

/* Sets up a zeroed split, which the header must outlive. */
PX_MUST_USE bool px_split_open(px_split *split, const px_header *header,
                               const px_split_choice *choice, px_error *error);

/* `sparse` is what stands beside the rows of a sparse file, or NULL. */
PX_MUST_USE bool px_split_add(px_split *split, const px_rows *rows, const px_sparse_row *sparse,
                              px_error *error);

/* Call it once, after the last rows. It fails if a part would be empty. */
PX_MUST_USE bool px_split_deal(px_split *split, const px_monitor *monitor, px_error *error);

/* Writes one part's rows in their order: as a whole table, or as a sparse file. */
PX_MUST_USE bool px_split_write(const px_split *split, px_split_part part, px_writer *writer,
                                px_error *error);

void px_split_free(px_split *split);

#endif
