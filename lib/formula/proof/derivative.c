#include "formula/proof/derivative.h"

#include "formula/proof/gamma.h"
#include "formula/proof/library.h"

#define JUMP ((px_partials){PX_EVERYTHING, PX_EVERYTHING})

static px_interval plus(px_interval a, double constant)
{
    return px_interval_sum(a, px_point(constant), PX_OUTWARD);
}

static px_interval times(px_interval a, px_interval b)
{
    return px_interval_product(a, b, PX_OUTWARD);
}

static px_interval over(px_interval a, px_interval b)
{
    return px_holds_zero(b) ? PX_EVERYTHING : px_interval_quotient(a, b, PX_OUTWARD);
}

static px_interval inverse(px_interval a)
{
    return over(px_point(1), a);
}

static px_interval squared(px_interval a)
{
    return px_interval_square(a, PX_OUTWARD);
}

static px_interval one_less_square(px_interval a)
{
    return plus(px_negated(squared(a)), 1);
}

static px_interval inverse_root(px_interval a)
{
    return inverse(px_interval_root(a, PX_OUTWARD));
}

static px_interval function(px_operation operation, px_interval a)
{
    return px_library_range(operation, a, a).values;
}

static px_interval signs(px_interval a)
{
    return (px_interval){a.low >= 0 ? 1 : -1, a.low < 0 && a.high <= 0 ? -1 : 1};
}

static px_interval bell(px_interval a)
{
    return times(px_library_result(M_2_SQRTPI), function(PX_EXP, px_negated(squared(a))));
}

static px_interval derivative(px_operation operation, px_interval x, px_interval y)
{
    switch (operation) {
    case PX_ABS: return signs(x);
    case PX_SQRT: return over(px_point(0.5), y);
    case PX_CBRT: return inverse(times(px_point(3), squared(y)));
    case PX_EXP: return y;
    case PX_EXP2: return times(y, px_library_result(M_LN2));
    case PX_EXPM1: return plus(y, 1);
    case PX_LOG: return inverse(x);
    case PX_LOG2: return over(px_library_result(M_LOG2E), x);
    case PX_LOG10: return over(px_library_result(M_LOG10E), x);
    case PX_LOG1P: return inverse(plus(x, 1));
    case PX_SIN: return function(PX_COS, x);
    case PX_COS: return px_negated(function(PX_SIN, x));
    case PX_TAN: return plus(squared(y), 1);
    case PX_ASIN: return inverse_root(one_less_square(x));
    case PX_ACOS: return px_negated(inverse_root(one_less_square(x)));
    case PX_ATAN: return inverse(plus(squared(x), 1));
    case PX_SINH: return function(PX_COSH, x);
    case PX_COSH: return function(PX_SINH, x);
    case PX_TANH: return one_less_square(y);
    case PX_ASINH: return inverse_root(plus(squared(x), 1));
    case PX_ACOSH: return inverse_root(plus(squared(x), -1));
    case PX_ATANH: return inverse(one_less_square(x));
    case PX_ERF: return bell(x);
    case PX_ERFC: return px_negated(bell(x));
    case PX_TGAMMA: return times(y, px_digamma_values(x));
    case PX_LGAMMA: return px_digamma_values(x);
    default: return PX_EVERYTHING;
    }
}

static px_partials of_quotient(px_interval b, px_interval values)
{
    const px_interval by_a = inverse(b);
    return px_is_bounded(by_a) ? (px_partials){by_a, px_negated(times(values, by_a))} : JUMP;
}

static px_partials of_power(px_interval base, px_interval exponent, px_interval values)
{
    const px_range lesser = px_library_range(PX_POW, base, plus(exponent, -1));
    if (lesser.may_be_nan || (base.low <= 0 && !px_is_point(exponent)))
        return JUMP;
    return (px_partials){times(exponent, lesser.values),
                         px_is_point(exponent) ? px_point(0)
                                               : times(values, function(PX_LOG, base))};
}

static px_partials of_angle(px_interval y, px_interval x)
{
    if (px_crosses_cut(y, x))
        return JUMP;
    const px_interval square = px_interval_sum(squared(x), squared(y), PX_OUTWARD);
    return (px_partials){over(x, square), over(px_negated(y), square)};
}

static px_partials of_length(px_interval a, px_interval b, px_interval values)
{
    const px_interval cosines = {-1, 1};
    return (px_partials){px_confined(over(a, values), cosines),
                         px_confined(over(b, values), cosines)};
}

static px_partials of_remainder(px_interval a, px_interval b)
{
    const double whole = px_whole_quotient(a, b);
    if (isnan(whole))
        return JUMP;
    return (px_partials){px_point(1), px_point((a.low < 0) == (b.low < 0) ? -whole : whole)};
}

static px_partials of_copied_sign(px_interval a, px_interval b)
{
    if (px_has_both_signs(b))
        return JUMP;
    return (px_partials){signbit(b.low) ? px_negated(signs(a)) : signs(a), px_point(0)};
}

px_partials px_partials_of(px_operation operation, px_interval a, px_interval b, px_interval values)
{
    switch (operation) {
    case PX_ADD: return (px_partials){px_point(1), px_point(1)};
    case PX_SUBTRACT: return (px_partials){px_point(1), px_point(-1)};
    case PX_NEGATE: return (px_partials){px_point(-1), px_point(0)};
    case PX_MULTIPLY: return (px_partials){b, a};
    case PX_SQUARE: return (px_partials){{2 * a.low, 2 * a.high}, px_point(0)};
    case PX_DIVIDE: return of_quotient(b, values);
    case PX_POW: return of_power(a, b, values);
    case PX_ATAN2: return of_angle(a, b);
    case PX_HYPOT: return of_length(a, b, values);
    case PX_FMOD: return of_remainder(a, b);
    case PX_COPYSIGN: return of_copied_sign(a, b);
    case PX_LESS:
    case PX_LESS_EQUAL:
    case PX_EQUAL:
    case PX_AND:
    case PX_OR: return JUMP;
    default: return (px_partials){derivative(operation, a, values), px_point(0)};
    }
}
