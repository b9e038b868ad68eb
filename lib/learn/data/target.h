/* The targets of a training table, while it is read. */
#ifndef PX_LEARN_DATA_TARGET_H
#define PX_LEARN_DATA_TARGET_H

#include "learn/data/attribute.h"
#include "learn/data/dataset.h"
#include "learn/data/sieve.h"

/* While the task is open, the targets are kept both as labels and as outcomes. */
typedef struct {
    const px_columns *columns; /* none if there is nothing to predict */
    px_task task;
    bool told; /* the user has chosen it */
    px_attribute labels;
    px_matrix block, outcomes;
} px_target_reader;

/* The columns must outlive the reader. */
PX_MUST_USE bool px_target_reader_open(px_target_reader *reader, const px_columns *columns,
                                       const px_data_choice *choice, bool sparse, px_error *error);

/* As for px_features. */
PX_MUST_USE bool px_target_reader_sift(px_target_reader *reader, const px_rows *rows,
                                       px_row_sieve *sieve, px_error *error);
PX_MUST_USE bool px_target_reader_take(px_target_reader *reader, const px_rows *rows,
                                       const bool *keep, px_error *error);

/* Hands over the task, and the classes and labels or the outcomes. */
PX_MUST_USE bool px_target_reader_finish(px_target_reader *reader, const px_header *header,
                                         px_dataset *dataset, const px_monitor *monitor,
                                         px_error *error);

void px_target_reader_free(px_target_reader *reader);

/* Whether they are -1 and 1, which LIBSVM swaps so that a positive decision means +1. */
bool px_must_swap_classes(const px_names *classes);

/* Whether --task auto would classify a column, judging by this block and those before it. */
PX_MUST_USE bool px_looks_like_labels(px_attribute *attribute, const px_rows *rows, bool *likely,
                                      px_error *error);

#endif
