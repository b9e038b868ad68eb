/* Some rows of a data set that is not yet prepared, as if they had been a table of their own. */
#ifndef PX_LEARN_DATA_SUBSET_H
#define PX_LEARN_DATA_SUBSET_H

#include "learn/data/dataset.h"

typedef struct {
    const px_dataset *whole;
    const uint32_t *rows;
    size_t count;
} px_subset;

/*
 * Makes a zeroed data set what px_dataset_read() would: it knows only the classes, categories and
 * scenarios of these rows, in their order. The task, and the origins, are the whole's.
 */
PX_MUST_USE bool px_subset_read(px_dataset *part, px_subset subset, px_error *error);

/* Makes zeroed data what a px_encoder would, for the encoding of another subset. */
PX_MUST_USE bool px_subset_encode(px_data *data, px_subset subset, const px_encoding *encoding,
                                  px_error *error);

#endif
