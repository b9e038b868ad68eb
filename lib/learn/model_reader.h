/* Takes values from a model's rows. A right checksum proves nothing, so each is checked. */
#ifndef PX_LEARN_MODEL_READER_H
#define PX_LEARN_MODEL_READER_H

#include "base/memory.h"
#include "learn/data/data.h"
#include "learn/model_file.h"
#include "table/number.h"

#include <math.h>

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

/* Takes the next word off a list with blanks between. False if none is left. */
static inline bool px_take_word(px_span *list, px_span *word)
{
    size_t start = 0;
    while (start < list->length && px_is_blank(list->bytes[start]))
        start++;
    size_t end = start;
    while (end < list->length && !px_is_blank(list->bytes[end]))
        end++;
    *word = (px_span){list->bytes + start, end - start};
    *list = px_span_after(*list, end);
    return end > start;
}

/* Whether the word is a finite number. */
PX_MUST_USE static inline bool px_word_number(px_span word, double *number)
{
    return px_parse_number(word, number) == PX_NUMBER && isfinite(*number);
}

/* Whether it is nothing but digits, of a number up to `most`. */
PX_MUST_USE static inline bool px_word_count(px_span word, size_t most, size_t *count)
{
    enum { MOST_DIGITS = 18 };
    uint64_t number = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (!px_is_digit(word.bytes[i]))
            return false;
        number = 10 * number + (uint64_t)(word.bytes[i] - '0');
    }
    *count = (size_t)number;
    return word.length > 0 && word.length <= MOST_DIGITS && number <= most;
}

#endif
