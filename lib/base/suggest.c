#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>

enum { LONGEST_NAME = 63 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The insertions, deletions, changes and swaps of neighbours that turn one into the other. */
static size_t edit_distance(px_span a, px_span b)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                least = cost[i - 1][j - 1] + !same_letter(a.bytes[i - 1], b.bytes[j - 1]);
                least = px_min(least, px_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && same_letter(a.bytes[i - 1], b.bytes[j - 2]) &&
                same_letter(a.bytes[i - 2], b.bytes[j - 1]))
                least = px_min(least, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[a.length][b.length];
}

void px_suggest(px_suggestion *suggestion, const char *name)
{
    const px_span typed = suggestion->typed, known = px_span_of(name);
    if (known.length == 0 || px_max(typed.length, known.length) > LONGEST_NAME)
        return;
    const size_t distance = edit_distance(typed, known);
    const bool shortened = typed.length >= 3 && strncmp(name, typed.bytes, typed.length) == 0;
    if (!shortened && distance > px_max(typed.length, known.length) / 2)
        return;
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

const char *px_suggestion_or(px_suggestion *suggestion, const char *otherwise)
{
    if (!suggestion->nearest)
        return otherwise;
    snprintf(suggestion->hint, sizeof suggestion->hint, "did you mean \"%s\"?",
             px_excerpt_of(px_span_of(suggestion->nearest)).text);
    return suggestion->hint;
}
