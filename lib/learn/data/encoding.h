/* How a table's columns become a model's features and targets. Every model stores one. */
#ifndef PX_LEARN_DATA_ENCODING_H
#define PX_LEARN_DATA_ENCODING_H

#include "learn/data/scaling.h"
#include "table/header.h"

typedef enum { PX_NO_TASK, PX_CLASSIFY, PX_REGRESS } px_task;
typedef enum { PX_MISSING_REFUSED, PX_MISSING_DROPPED, PX_MISSING_IMPUTED } px_missing;

/* A target of more whole numbers than this is regressed, unless the user says otherwise. */
enum { PX_MOST_NUMBERED_CLASSES = 32 };

/* A column of numbers is one feature, and a column of text an indicator for each category. */
typedef struct {
    px_names categories; /* none for numbers */
    double fill;         /* what a missing number is imputed with */
    size_t position;     /* in the training table, for tables without a header */
} px_input;

/* The features that it becomes. */
static inline size_t px_input_width(const px_input *input)
{
    return px_max(1, input->categories.count);
}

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

/* The name of a sparse file's feature. */
typedef struct {
    char text[24];
} px_feature_name;
px_feature_name px_numbered_feature(const px_encoding *encoding, size_t feature);

/* For an encoding with inputs: the one that a feature comes from, and its category there. */
size_t px_input_of(const px_encoding *encoding, size_t feature, size_t *category);

void px_encoding_free(px_encoding *encoding);

/* For a model that is given as data. The second is false. */
bool px_has_model_columns(const px_header *header);
bool px_refuse_model(const px_header *header, px_error *error);

#endif
