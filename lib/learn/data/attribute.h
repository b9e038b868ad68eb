/*
 * A column of a training table, while it is read. The first block in which it is not empty settles
 * whether it holds numbers or words. Words are numbered, and must outweigh any numbers among them.
 */
#ifndef PX_LEARN_DATA_ATTRIBUTE_H
#define PX_LEARN_DATA_ATTRIBUTE_H

#include "base/monitor.h"
#include "table/rows.h"

typedef enum { PX_UNSEEN, PX_NUMBERS, PX_WORDS } px_content;

/* Set `column` in a zeroed one. */
typedef struct {
    size_t column;
    px_content content;
    px_names names;  /* as they first appear */
    uint32_t *codes; /* each row's name, or PX_NO_CODE for an empty cell */
    size_t count, capacity;

    struct px_mixture *mixture; /* where there are words */
} px_attribute;

#define PX_NO_CODE UINT32_MAX

/* Tells an attribute whose content is unseen that this row has a word. */
PX_MUST_USE bool px_attribute_meet_word(px_attribute *attribute, const px_rows *rows, size_t row,
                                        px_error *error);

/* Looks for a word, if the content is unseen. */
PX_MUST_USE bool px_attribute_seek_word(px_attribute *attribute, const px_rows *rows,
                                        px_error *error);

/* Ends a block without words: then any cell that is not empty makes the content numbers. */
void px_attribute_settle(px_attribute *attribute, const px_rows *rows);

/* Appends the codes of the rows to keep, or of all for NULL. */
PX_MUST_USE bool px_attribute_code(px_attribute *attribute, const px_rows *rows, const bool *keep,
                                   px_error *error);

/* After each px_attribute_code() of words: fails if they are strays in a column of numbers. */
PX_MUST_USE bool px_attribute_check_words(px_attribute *attribute, const px_rows *rows,
                                          const bool *keep, const char *advice, px_error *error);

/* Whether there are more than `few` names, and most rows have one of their own. */
static inline bool px_attribute_identifies(const px_attribute *attribute, size_t few)
{
    return attribute->names.count > few && 2 * attribute->names.count > attribute->count;
}

/* Warns of two names that differ only in case, or are one number. */
void px_attribute_note_twins(const px_attribute *attribute, const px_header *header,
                             const px_monitor *monitor);

void px_attribute_free(px_attribute *attribute);

#endif
