/* The features of a training table, while it is read. */
#ifndef PX_LEARN_DATA_FEATURES_H
#define PX_LEARN_DATA_FEATURES_H

#include "learn/data/attribute.h"
#include "learn/data/sieve.h"

enum { PX_MOST_CATEGORIES = 1000 };

/* Until the end, the data has one column for each of the table's, which is unused for words. */
typedef struct {
    px_attribute *attributes;
    size_t count;
    px_converter converter;
    px_data *data;
} px_features;

PX_MUST_USE bool px_features_open(px_features *features, const px_columns *columns, px_data *data,
                                  px_error *error);

/* A block is first sifted, and taken once everyone has had their say on which rows to keep. */
PX_MUST_USE bool px_features_sift(px_features *features, const px_rows *rows, px_row_sieve *sieve,
                                  px_error *error);
PX_MUST_USE bool px_features_take(px_features *features, const px_rows *rows, px_row_sieve *sieve,
                                  px_error *error);

/* Turns words into indicators, and fills in the encoding's inputs. */
PX_MUST_USE bool px_features_finish(px_features *features, const px_header *header,
                                    px_encoding *encoding, const px_monitor *monitor,
                                    px_error *error);

void px_features_free(px_features *features);

#endif
