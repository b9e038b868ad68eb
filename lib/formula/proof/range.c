#include "formula/proof/range.h"

#include "formula/proof/library.h"

static px_range truth(bool may_be_false, bool may_be_true, bool may_be_nan)
{
    return (px_range){{may_be_false || !may_be_true ? 0 : 1, may_be_true ? 1 : 0}, may_be_nan};
}

static px_range compare(px_operation operation, px_interval a, px_interval b)
{
    if (operation == PX_LESS)
        return truth(a.high >= b.low, a.low < b.high, false);
    if (operation == PX_LESS_EQUAL)
        return truth(a.high > b.low, a.low <= b.high, false);
    return truth(a.high > b.low || a.low < b.high, a.low <= b.high && b.low <= a.high, false);
}

static px_range opposite(px_range a)
{
    return truth(px_may_be_true(a), px_may_be_false(a), a.may_be_nan);
}

/* "False and NaN" is false. */
static px_range both(px_range a, px_range b)
{
    const bool a_allows = px_may_be_true(a) || a.may_be_nan;
    const bool b_allows = px_may_be_true(b) || b.may_be_nan;
    return truth(px_may_be_false(a) || px_may_be_false(b), px_may_be_true(a) && px_may_be_true(b),
                 (a.may_be_nan && b_allows) || (b.may_be_nan && a_allows));
}

static px_range choose(px_range condition, px_range if_true, px_range if_false)
{
    px_range chosen = px_may_be_true(condition) ? if_true : if_false;
    if (px_may_be_false(condition))
        chosen = (px_range){px_hull(chosen.values, if_false.values),
                            chosen.may_be_nan || if_false.may_be_nan};
    chosen.may_be_nan |= condition.may_be_nan;
    return chosen;
}

/* Of two zeros, max() gives the second. */
static px_interval greatest(px_interval a, px_interval b)
{
    const px_interval result = {px_higher(a.low, b.low), px_higher(a.high, b.high)};
    return result.low == 0 && signbit(b.low) && b.high >= 0 ? (px_interval){-0.0, result.high}
                                                            : result;
}

static px_range add(px_interval a, px_interval b, px_rounding rounding)
{
    const bool cancels =
        (a.high == INFINITY && b.low == -INFINITY) || (a.low == -INFINITY && b.high == INFINITY);
    return (px_range){px_interval_sum(a, b, rounding), cancels};
}

static px_range multiply(px_interval a, px_interval b, px_rounding rounding)
{
    const bool undefined =
        (!px_is_bounded(a) && px_holds_zero(b)) || (!px_is_bounded(b) && px_holds_zero(a));
    return (px_range){px_interval_product(a, b, rounding), undefined};
}

static px_range divide(px_interval a, px_interval b, px_rounding rounding)
{
    const bool undefined =
        (px_holds_zero(b) && px_holds_zero(a)) || (!px_is_bounded(a) && !px_is_bounded(b));
    return (px_range){px_interval_quotient(a, b, rounding), undefined};
}

static px_range defined(px_interval values)
{
    return (px_range){values, false};
}

/* For operands that are not NaN. */
static inline px_range apply_to_numbers(px_operation operation, px_interval a, px_interval b,
                                        px_rounding rounding)
{
    switch (operation) {
    case PX_ADD: return add(a, b, rounding);
    case PX_SUBTRACT: return add(a, px_negated(b), rounding);
    case PX_MULTIPLY: return multiply(a, b, rounding);
    case PX_DIVIDE: return divide(a, b, rounding);
    case PX_SQUARE: return defined(px_interval_square(a, rounding));
    case PX_SQRT: return (px_range){px_interval_root(a, rounding), a.low < 0};
    case PX_NEGATE: return defined(px_negated(a));
    case PX_ABS: return defined(px_sizes(a));
    case PX_MAX: return defined(greatest(a, b));
    case PX_MIN: return defined(px_negated(greatest(px_negated(a), px_negated(b))));
    case PX_LESS:
    case PX_LESS_EQUAL:
    case PX_EQUAL: return compare(operation, a, b);
    default: return px_library_range(operation, a, b);
    }
}

/* A few functions make a number of a NaN: pow(NaN, 0), pow(1, NaN), hypot(inf, NaN). */
static px_range admit_nan(px_operation operation, px_range result, px_range a, px_range b)
{
    if (operation == PX_POW)
        result.values = px_hull(result.values, px_point(1));
    if (operation == PX_HYPOT && !(px_is_bounded(a.values) && px_is_bounded(b.values)))
        result.values.high = INFINITY;
    if (operation == PX_COPYSIGN && b.may_be_nan)
        result.values = px_hull(result.values, px_negated(result.values));
    result.may_be_nan = operation != PX_COPYSIGN || a.may_be_nan;
    return result;
}

px_range px_range_apply(px_operation operation, const px_range *a, const px_range *b,
                        const px_range *c, px_rounding rounding)
{
    switch (operation) {
    case PX_NOT: return opposite(*a);
    case PX_AND: return both(*a, *b);
    case PX_OR: return opposite(both(opposite(*a), opposite(*b)));
    case PX_IF: return choose(*a, *b, *c);
    default: break;
    }
    const px_range result = apply_to_numbers(operation, a->values, b->values, rounding);
    if (a->may_be_nan ||
        (b->may_be_nan && operation != PX_SQUARE && px_operations[operation].operands == 2))
        return admit_nan(operation, result, *a, *b);
    return result;
}
