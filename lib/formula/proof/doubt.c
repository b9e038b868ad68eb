#include "formula/proof/doubt.h"

enum { MOST_FACTS = 8, DEEPEST_CONDITION = 8 };

/* That one step is less than another, or at most equal. */
typedef struct {
    uint32_t lesser, greater;
    bool strict;
} fact;

typedef struct {
    fact items[MOST_FACTS];
    size_t count;
} facts;

static px_range recompute(const px_tape_step *step, const px_range *ranges, px_range known)
{
    if (step->operation <= PX_OUTPUT)
        return known;
    const uint32_t *in = step->operands;
    const px_range range =
        px_range_apply(step->operation, &ranges[in[0]], &ranges[in[1]], &ranges[in[2]], PX_NEAREST);
    return (px_range){px_confined(range.values, known.values),
                      range.may_be_nan && known.may_be_nan};
}

/* What follows from a condition's being true, or false. It is not NaN, and so neither are they. */
static void infer(const px_tape *tape, uint32_t condition, bool holds, size_t depth, facts *found)
{
    const px_operation operation = tape->steps[condition].operation;
    const uint32_t *in = tape->steps[condition].operands;
    if (depth == DEEPEST_CONDITION || found->count == MOST_FACTS)
        return;
    if (operation == PX_LESS || operation == PX_LESS_EQUAL) {
        found->items[found->count++] =
            (fact){in[!holds], in[holds], (operation == PX_LESS) == holds};
    } else if (operation == PX_NOT) {
        infer(tape, in[0], !holds, depth + 1, found);
    } else if (operation == (holds ? PX_AND : PX_OR)) {
        infer(tape, in[0], holds, depth + 1, found);
        infer(tape, in[1], holds, depth + 1, found);
    }
}

/* The doubles that are above a limit, or else at least equal to it. */
static px_interval above(double limit, bool strict)
{
    return (px_interval){strict ? nextafter(limit, INFINITY) : limit, INFINITY};
}

/* What a fact says of a step: one of its two, or their difference. */
static px_interval implied(const px_tape *tape, const px_range *computed, fact f, size_t number)
{
    const px_tape_step *step = &tape->steps[number];
    const uint32_t *in = step->operands;
    if (number == f.greater)
        return above(computed[f.lesser].values.low, f.strict);
    if (number == f.lesser)
        return px_negated(above(-computed[f.greater].values.high, f.strict));
    if (step->operation == PX_SUBTRACT && in[0] == f.greater && in[1] == f.lesser)
        return above(0, f.strict);
    if (step->operation == PX_SUBTRACT && in[0] == f.lesser && in[1] == f.greater)
        return px_negated(above(0, f.strict));
    return PX_EVERYTHING;
}

/* A comparison cannot tell the two zeros apart. */
static px_interval with_both_zeros(px_interval a)
{
    return (px_interval){a.low == 0 ? -0.0 : a.low, a.high == 0 ? 0 : a.high};
}

static bool branch_may_be_nan(px_doubt *doubt, const px_tape *tape, const px_tape_step *choice,
                              bool holds)
{
    const px_range condition = doubt->computed[choice->operands[0]];
    const size_t branch = choice->operands[holds ? 1 : 2];
    if (!doubt->computed[branch].may_be_nan ||
        !(holds ? px_may_be_true(condition) : px_may_be_false(condition)))
        return false;

    facts given = {.count = 0};
    infer(tape, choice->operands[0], holds, 0, &given);
    for (size_t i = 0; i <= branch; i++) {
        px_range *range = &doubt->supposed[i];
        *range = recompute(&tape->steps[i], doubt->supposed, doubt->computed[i]);
        for (size_t k = 0; k < given.count; k++)
            range->values = px_confined(
                range->values, with_both_zeros(implied(tape, doubt->computed, given.items[k], i)));
    }
    return doubt->supposed[branch].may_be_nan;
}

bool px_doubt_review(px_doubt *doubt, const px_tape *tape, px_range known)
{
    const px_tape_step *step = &tape->steps[doubt->count];
    px_range range = recompute(step, doubt->computed, known);
    if (range.may_be_nan && step->operation == PX_IF &&
        !doubt->computed[step->operands[0]].may_be_nan)
        range.may_be_nan = branch_may_be_nan(doubt, tape, step, true) ||
                           branch_may_be_nan(doubt, tape, step, false);
    doubt->computed[doubt->count++] = range;
    return range.may_be_nan;
}
