/* Counts a table's rows by their group, true label and predicted label. */
#ifndef PX_LEARN_SCORE_CONFUSION_H
#define PX_LEARN_SCORE_CONFUSION_H

#include "learn/score/buckets.h"
#include "learn/score/glossary.h"
#include "learn/score/metrics.h"
#include "table/rows.h"

/* The rows that agree in all three. */
typedef struct {
    uint32_t group, truth, prediction; /* the last two in the glossary */
    size_t rows;
} px_verdict;

/* Set `key` in a zeroed one. */
typedef struct {
    px_columns key; /* the true column, the predicted one, and those that make groups */
    px_glossary glossary;
    px_error first_word; /* why the labels are not all numbers, if the glossary says so */
    px_names keys;
    px_verdict *verdicts; /* for each key */
    size_t capacity;
} px_confusion;

/* Makes `verdicts` the number of each row's verdict. */
PX_MUST_USE bool px_confusion_add(px_confusion *confusion, const px_rows *rows, px_keys groups,
                                  uint32_t *verdicts, px_error *error);

/* The classes in a verdict, once the glossary is settled. False if either is missing. */
static inline bool px_verdict_classes(const px_confusion *confusion, size_t verdict, size_t *truth,
                                      size_t *prediction)
{
    *truth = confusion->glossary.terms[confusion->verdicts[verdict].truth].class;
    *prediction = confusion->glossary.terms[confusion->verdicts[verdict].prediction].class;
    return *truth != PX_NONE && *prediction != PX_NONE;
}

/* px_grade_classes() for each group. */
PX_MUST_USE bool px_confusion_grade(const px_confusion *confusion, size_t groups, px_grades *grades,
                                    px_error *error);

/* Makes `matrix` a row for each group and true class, and a column for each predicted class. */
PX_MUST_USE bool px_confusion_matrix(const px_confusion *confusion, size_t groups,
                                     px_matrix *matrix, px_error *error);

void px_confusion_free(px_confusion *confusion);

#endif
