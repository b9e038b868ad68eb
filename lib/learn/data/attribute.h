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
    size_t other_rows; /* those of the other ranks, once their names are merged */

    struct px_mixture *mixture; /* where there are words */
} px_attribute;

#define PX_NO_CODE UINT32_MAX

/* Looks for a word, if the content is unseen. */
PX_MUST_USE bool px_attribute_seek_word(px_attribute *attribute, const px_rows *rows,
                                        px_error *error);

/* Ends a block without words: then any cell that is not empty makes the content numbers. */
void px_attribute_settle(px_attribute *attribute, const px_rows *rows);

/* Appends the codes of the rows to keep, or of all for NULL. */
PX_MUST_USE bool px_attribute_code(px_attribute *attribute, const px_rows *rows, const bool *keep,
                                   px_error *error);

/*
 * After each px_attribute_code() of words: counts them, and fails if those of the first block are
 * strays in a column of numbers. The rest are judged at the end, when ranks can do so too.
 */
PX_MUST_USE bool px_attribute_check_words(px_attribute *attribute, const px_rows *rows,
                                          const bool *keep, const char *advice, px_error *error);

/* Forgets the rows so far, but neither the content nor the names. */
void px_attribute_drop_rows(px_attribute *attribute);

/* Packs the names and counts of a share. */
void px_attribute_pack(const px_attribute *attribute, px_text *parcel);

/* Takes those of all shares off the ranks' parcels, and gives the rows the codes of the whole. */
PX_MUST_USE bool px_attribute_merge(px_attribute *attribute, px_span *parcels, size_t ranks,
                                    px_error *error);

/* The verdict of px_attribute_check_words() on all that has been counted. */
PX_MUST_USE bool px_attribute_judge_words(const px_attribute *attribute, const char *advice,
                                          px_error *error);

static inline size_t px_attribute_rows(const px_attribute *attribute)
{
    return attribute->count + attribute->other_rows;
}

/* Whether there are more than `few` names, and most rows have one of their own. */
static inline bool px_attribute_identifies(const px_attribute *attribute, size_t few)
{
    return attribute->names.count > few &&
           2 * attribute->names.count > px_attribute_rows(attribute);
}

/* Spreadsheets save percentages and prices as text. PX_NONE unless most names are such. */
size_t px_attribute_first_amount(const px_attribute *attribute);

/* Warns of those. */
void px_attribute_note_amounts(const px_attribute *attribute, const px_header *header,
                               const px_monitor *monitor);

/* Warns of two names that differ only in case, or are one number. */
void px_attribute_note_twins(const px_attribute *attribute, const px_header *header,
                             const px_monitor *monitor);

void px_attribute_free(px_attribute *attribute);

#endif
