/* Words with blanks between them, and the numbers that they spell: in models and in options. */
#ifndef PX_LEARN_WORDS_H
#define PX_LEARN_WORDS_H

#include "table/number.h"

#include <math.h>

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
