/* The labels in a target's true and predicted columns, and the classes that they stand for. */
#ifndef PX_LEARN_SCORE_GLOSSARY_H
#define PX_LEARN_SCORE_GLOSSARY_H

#include "base/memory.h"
#include "base/monitor.h"
#include "base/names.h"
#include "table/number.h"

/* Where a label occurs: in one of the two columns, or in the name of a prob_ column. */
typedef enum { PX_AS_TRUTH, PX_AS_PREDICTION, PX_AS_HEADING, PX_USAGE_COUNT } px_label_usage;

typedef struct {
    px_reading reading;
    double value;
    bool occurs[PX_USAGE_COUNT];
    size_t class; /* once settled; PX_NONE for a missing value, or a heading alone */
} px_gloss;

/* Start with a zeroed one. */
typedef struct {
    px_names labels;
    px_gloss *terms; /* for each label */
    size_t capacity;

    /* What the two columns hold. */
    size_t numbers[PX_USAGE_COUNT]; /* different ones, in each */
    size_t words;                   /* likewise, but summed */
    bool has_fractions;

    size_t class_count, *spellings; /* once settled: a label of each class */
} px_glossary;

PX_MUST_USE bool px_glossary_add(px_glossary *glossary, px_span label, px_label_usage usage,
                                 uint32_t *number, px_error *error);

/*
 * Numbers the classes: numbers by value, then words. Labels are text, except that a value which
 * the truth spells in one way and the model in one other, as 1.0 and 1 or TRUE and True, is one
 * class.
 */
PX_MUST_USE bool px_glossary_settle(px_glossary *glossary, const char *target,
                                    const px_monitor *monitor, px_error *error);

static inline px_span px_glossary_class(const px_glossary *glossary, size_t class)
{
    return px_names_get(&glossary->labels, glossary->spellings[class]);
}

void px_glossary_free(px_glossary *glossary);

#endif
