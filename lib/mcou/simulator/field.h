/* A number in a field of fixed width, as input decks want it. */
#ifndef PX_MCOU_SIMULATOR_FIELD_H
#define PX_MCOU_SIMULATOR_FIELD_H

#include "base/text.h"

/* A zeroed one writes the shortest form that reads back exactly. */
typedef struct {
    bool left, plus, zeros;
    bool has_precision;
    int width, precision;
    char style; /* one of "dfeEDgG", or 0 */
} px_field;

/* Reads [<][+][0][WIDTH][.PRECISION][STYLE]. */
PX_MUST_USE bool px_field_parse(px_span format, px_field *field, px_error *error);

/* Fails rather than overflow the field, which would shift all that follows it. */
PX_MUST_USE bool px_field_write(const px_field *field, double value, px_text *text,
                                px_error *error);

#endif
