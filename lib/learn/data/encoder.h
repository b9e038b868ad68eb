/* Turns the rows of a new table into the features that a model knows. */
#ifndef PX_LEARN_DATA_ENCODER_H
#define PX_LEARN_DATA_ENCODER_H

#include "learn/data/encoding.h"
#include "table/reader.h"

typedef struct px_encoder px_encoder;

/* Finds the model's columns in the reader's table. The arguments must outlive the encoder. */
px_encoder *px_encoder_new(const px_encoding *encoding, px_reader *reader,
                           const px_monitor *monitor, px_error *error);

/* From now on the one note on a column's new categories goes there, and not to the monitor. */
typedef void px_note_taker(void *context, size_t column, const char *message);
void px_encoder_divert_notes(px_encoder *encoder, px_note_taker *take, void *context);

typedef struct {
    /* Finite, and unscaled. A sparse file may have more columns than the model knows. */
    const px_data *data;
    /* Rows that lack a value which the model would have dropped them for; or NULL for none. */
    const bool *incomplete;
} px_encoded;

/* `rows` is the reader's latest block, whole. The result lasts until the next call. */
PX_MUST_USE bool px_encoder_encode(px_encoder *encoder, const px_rows *rows, px_encoded *encoded,
                                   px_error *error);

void px_encoder_free(px_encoder *encoder);
PX_DEFINE_AUTO_POINTER(px_encoder)

#endif
