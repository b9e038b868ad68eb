/* Fits another program's model, which knows its features only by number, to a table with names. */
#ifndef PX_LEARN_FOREIGN_H
#define PX_LEARN_FOREIGN_H

#include "learn/data/encoding.h"
#include "table/reader.h"

/*
 * Changes an encoding without names or scaling. Its features become all of the columns f1, f2, ...
 * or else the columns in their order, but for a target and the namesakes of the `results`.
 */
PX_MUST_USE bool px_adopt_columns(px_encoding *encoding, const px_reader *reader,
                                  const px_header *results, const px_monitor *monitor,
                                  px_error *error);

#endif
