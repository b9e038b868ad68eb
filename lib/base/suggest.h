/* Finds the known name nearest to a mistyped one. */
#ifndef PX_BASE_SUGGEST_H
#define PX_BASE_SUGGEST_H

#include "base/text.h"

typedef struct {
    px_span typed;
    const char *nearest; /* NULL while no name is near enough */
    size_t distance;
    char hint[128];
} px_suggestion;

/* Offers a known name, which must outlive the suggestion. */
void px_suggest(px_suggestion *suggestion, const char *name);

/* The end of a message: `did you mean "NAME"?`, or `otherwise` if no name is near. */
const char *px_suggestion_or(px_suggestion *suggestion, const char *otherwise);

#endif
