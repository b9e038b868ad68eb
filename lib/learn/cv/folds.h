/* The folds of a cross-validation: which row is in which, and what a learner gets to see of one. */
#ifndef PX_LEARN_CV_FOLDS_H
#define PX_LEARN_CV_FOLDS_H

#include "base/output.h"
#include "learn/data/subset.h"

/* Set the first two in a zeroed one. */
typedef struct {
    const px_dataset *whole; /* as it was read */
    size_t count;
    uint32_t *of_row;
} px_folds;

/* Shares each class out evenly, and keeps each cohort together. The features have no say. */
PX_MUST_USE bool px_folds_deal(px_folds *folds, uint64_t seed, const px_monitor *monitor,
                               px_error *error);

/* The table `row,fold`, for all the rows that were read. The data set must have its origins. */
PX_MUST_USE bool px_folds_write(const px_folds *folds, size_t rows_read, px_output *output,
                                px_error *error);

void px_folds_free(px_folds *folds);

/* Nothing in `training` depends on the rows that are held out. */
typedef struct {
    px_dataset training; /* prepared */
    px_subset held_out;
    px_data features; /* of those, in the training rows' encoding */
    px_arena arena;
} px_fold;

/* Fills in a zeroed one. The number PX_NONE holds nothing out. */
PX_MUST_USE bool px_fold_open(px_fold *fold, const px_folds *folds, size_t number,
                              const px_data_choice *choice, px_error *error);

void px_fold_free(px_fold *fold);

#endif
