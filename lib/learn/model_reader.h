/* Takes values from a model's rows. A right checksum proves nothing, so each is checked. */
#ifndef PX_LEARN_MODEL_READER_H
#define PX_LEARN_MODEL_READER_H

#include "base/memory.h"
#include "learn/data/data.h"
#include "learn/model_file.h"
#include "learn/words.h"

/* Fails with a message that names the file and the part, and ends with the complaint. */
bool px_malformed(const px_section *section, px_error *error, const char *format, ...)
    PX_PRINTF(3, 4);

/* These look for the first row of this name, which must be there. Numbers are finite. */
PX_MUST_USE bool px_get_number(const px_section *section, const char *name, double *number,
                               px_error *error);
PX_MUST_USE bool px_get_count(const px_section *section, const char *name, size_t most,
                              size_t *count, px_error *error);
PX_MUST_USE bool px_get_cell(const px_section *section, const char *name, px_span *cell,
                             px_error *error);
/* `choices` ends with NULL. */
PX_MUST_USE bool px_get_choice(const px_section *section, const char *name,
                               const char *const *choices, int *choice, px_error *error);

/* These take the next row, whatever its name. */
PX_MUST_USE bool px_take_count(px_section *section, size_t most, size_t *count, px_error *error);
/* Checks that the next row has this name, and takes nothing. */
PX_MUST_USE bool px_expect_row(const px_section *section, const char *name, px_error *error);
/* Exactly `count` numbers, from as many rows as they fill. */
PX_MUST_USE bool px_take_numbers(px_section *section, double *numbers, size_t count,
                                 px_error *error);
PX_MUST_USE bool px_take_floats(px_section *section, float *numbers, size_t count, px_error *error);

/* Unescapes a cell of the section, and adds it to the names, among which it must be new. */
PX_MUST_USE bool px_add_model_name(const px_section *section, px_span cell, px_names *names,
                                   px_error *error);

/* The most numbers that the section could hold: check a count by it before allocating. */
size_t px_section_room(const px_section *section);

/* Fills in zeroed data from what px_put_data() wrote. */
PX_MUST_USE bool px_get_data(const px_model_file *file, const char *part, px_data *data,
                             px_error *error);

#endif
