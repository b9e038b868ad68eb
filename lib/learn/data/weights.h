/* The weights of classes, as --class-weight gives them. */
#ifndef PX_LEARN_DATA_WEIGHTS_H
#define PX_LEARN_DATA_WEIGHTS_H

#include "learn/data/dataset.h"

typedef struct {
    bool balanced;
    px_names names;
    struct px_class_weight {
        double weight;
        bool seen; /* in the data */
    } * items;
    size_t capacity;
} px_class_weights;

/* `list` may be NULL. The classes of a sparse file are numbers, however they are written. */
PX_MUST_USE bool px_class_weights_parse(px_class_weights *weights, const char *list, bool sparse,
                                        px_error *error);

/* Leaves out the rows whose class has the weight 0. */
void px_class_weights_sift(px_class_weights *weights, const px_rows *rows, size_t column,
                           bool *keep);

/* Whether the class's weight is above 0. */
bool px_class_weights_admit(const px_class_weights *weights, px_span class);

/* Fails unless each class that is named has been seen. */
PX_MUST_USE bool px_class_weights_check(const px_class_weights *weights,
                                        const px_encoding *encoding, px_error *error);

/* Parses and checks a list that had no part in reading the data set. */
PX_MUST_USE bool px_class_weights_suit(const char *list, const px_dataset *dataset,
                                       px_error *error);

/* Multiplies the weights of the rows by those of their classes. */
PX_MUST_USE bool px_class_weights_apply(const px_class_weights *weights, px_dataset *dataset,
                                        px_error *error);

void px_class_weights_free(px_class_weights *weights);

#endif
