#include "flow/core/patch.h"

enum { DIGIT_BITS = 7, MORE = 1 << DIGIT_BITS, MOST_DIGITS = 10 };

static void put_number(px_text *patch, uint64_t number)
{
    char *to = px_text_room(patch, MOST_DIGITS);
    if (!to)
        return;
    for (; number >= MORE; number /= MORE)
        *to++ = (char)(MORE + number % MORE);
    *to++ = (char)number;
    patch->length = (size_t)(to - patch->bytes);
}

static bool take_number(px_span *patch, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < px_min(patch->length, MOST_DIGITS); i++) {
        const unsigned char digit = (unsigned char)patch->bytes[i];
        *number |= (uint64_t)(digit % MORE) << (DIGIT_BITS * i);
        if (digit < MORE) {
            *patch = px_span_after(*patch, i + 1);
            return true;
        }
    }
    return false;
}

void px_patch_make(const px_digraph *digraph, double *stale, const double *fresh, px_text *patch)
{
    const size_t count = digraph->scenario_count * digraph->arc_count;
    for (size_t at = 0, next = 0; at < count; at++) {
        if (fresh[at] == (stale ? stale[at] : 0))
            continue;
        put_number(patch, at - next);
        put_number(patch, (uint64_t)fresh[at]);
        if (stale)
            stale[at] = fresh[at];
        next = at + 1;
    }
}

bool px_patch_apply(const px_digraph *digraph, px_span patch, double *flows, px_error *error)
{
    const size_t count = digraph->scenario_count * digraph->arc_count;
    for (size_t at = 0; patch.length > 0; at++) {
        uint64_t gap, amount;
        if (!take_number(&patch, &gap) || !take_number(&patch, &amount) || gap >= count - at)
            return px_fail(error, "the flows that have come are not those of this network");
        at += gap;
        flows[at] = (double)amount;
    }
    return true;
}
