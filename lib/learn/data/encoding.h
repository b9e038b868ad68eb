/* How a table's columns become a model's features and targets. Every model stores one. */
#ifndef PX_LEARN_DATA_ENCODING_H
#define PX_LEARN_DATA_ENCODING_H

#include "base/names.h"
#include "learn/data/scaling.h"

typedef enum { PX_NO_TASK, PX_CLASSIFY, PX_REGRESS } px_task;
typedef enum { PX_MISSING_REFUSED, PX_MISSING_DROPPED, PX_MISSING_IMPUTED } px_missing;

/* A column of numbers is one feature, and a column of text an indicator for each category. */
typedef struct {
    px_names categories; /* none for numbers */
    double fill;         /* what a missing number is imputed with */
    size_t position;     /* in the training table, for tables without a header */
} px_input;

typedef struct {
    px_names input_names; /* none for a sparse file, whose features are f1, f2, ... */
    px_input *inputs;
    size_t table_width, feature_count;
    bool zero_based; /* a sparse file had the index 0, so its features are f0, f1, ... */
    px_missing missing;
    px_scaling scaling;

    px_task task;
    px_names targets;
    px_names classes; /* as they first appear, except that 1 precedes -1 where those are all */
} px_encoding;

void px_encoding_free(px_encoding *encoding);

#endif
