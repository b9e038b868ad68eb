/* Finds a model's inputs in a new file. */
#ifndef PX_LEARN_DATA_MATCH_H
#define PX_LEARN_DATA_MATCH_H

#include "learn/data/encoding.h"
#include "table/reader.h"

/* Lists a table's column for each input; or for each feature, if the model has no inputs. */
PX_MUST_USE bool px_match_columns(const px_encoding *encoding, const px_reader *reader,
                                  px_columns *columns, px_error *error);

/* The N of a feature named fN, or PX_NONE. */
size_t px_index_named(px_span name);

/* Lists a sparse file's index for each input, all of which must be numbers named f1, f2, ... */
PX_MUST_USE bool px_match_indices(const px_encoding *encoding, const char *file,
                                  px_columns *indices, px_error *error);

#endif
