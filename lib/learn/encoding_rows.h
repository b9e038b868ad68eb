/* The rows of a model that hold its encoding: the columns, their scaling, and the classes. */
#ifndef PX_LEARN_ENCODING_ROWS_H
#define PX_LEARN_ENCODING_ROWS_H

#include "learn/data/encoding.h"
#include "learn/model_reader.h"
#include "learn/model_writer.h"

/* The words for px_scale and px_missing, in options and in models. They end with NULL. */
extern const char *const px_scale_words[], *const px_missing_words[];

void px_put_encoding(px_model_writer *writer, const px_encoding *encoding);

/* Fills in a zeroed encoding. */
PX_MUST_USE bool px_get_encoding(const px_model_file *file, px_encoding *encoding, px_error *error);

/* Writes PART,NAME with `width` numbers for each feature; if they have no names, not 0s. */
void px_put_by_feature(px_model_writer *writer, const char *part, const px_encoding *encoding,
                       const double *values, size_t width);

static inline void px_put_coefficients(px_model_writer *writer, const px_encoding *encoding,
                                       const double *coefficients, size_t width)
{
    px_put_by_feature(writer, "coefficient", encoding, coefficients, width);
}

#endif
