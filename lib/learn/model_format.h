/* What the writer and the reader of models agree on. pessimax-model(5) is the specification. */
#ifndef PX_LEARN_MODEL_FORMAT_H
#define PX_LEARN_MODEL_FORMAT_H

#include "base/text.h"

enum { PX_MODEL_FORMAT = 1, PX_CHECKSUM_DIGITS = 16 };

/* The cells of a row, without their quotes but with their escapes. */
typedef struct {
    px_span part, name, value;
} px_model_row;

/* Of a run of rows. Runs can be summed apart, on threads, and then joined. */
typedef struct {
    uint64_t sum, rows;
} px_checksum;

void px_checksum_add(px_checksum *checksum, const px_model_row *row);
void px_checksum_join(px_checksum *checksum, px_checksum next);

/*
 * Appends a name with \xHH for each byte that a table might not give back as it was, so that a row
 * is always one line of UTF-8.
 */
void px_escape_name(px_text *text, px_span name);

/* Appends the name that was escaped. False if an escape is malformed, or stands for a zero byte. */
PX_MUST_USE bool px_unescape_name(px_text *text, px_span escaped);

/* By px_storage, ending with NULL. */
extern const char *const px_storage_names[];

#endif
