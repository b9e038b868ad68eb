#include "formula/proof/library.h"

#include "formula/proof/gamma.h"

#include <float.h>

/* Less than pi: so short an interval holds at most one turning point of a sine, or one pole. */
static const double SHORT_ARC = 3;

px_interval px_library_result(double value)
{
    const double size = fabs(value);
    if (size < 2 * DBL_MIN) /* some libraries lose the sign of an underflow */
        return signbit(value) ? (px_interval){-4 * DBL_MIN, 0} : (px_interval){0, 4 * DBL_MIN};
    const px_interval sizes = {px_lower(size, DBL_MAX) * (1 - PX_LIBRARY_ERROR),
                               size * (1 + PX_LIBRARY_ERROR)};
    return signbit(value) ? px_negated(sizes) : sizes;
}

/* A function that only rises or only falls. Every library is exact at its anchor. */
typedef struct {
    px_interval domain, image;
    double anchor, at_anchor;
    bool falls;
} monotonic;

/* clang-format off */
#define ALL {-INFINITY, INFINITY}
#define FROM(low) {low, INFINITY}
static const monotonic monotonics[PX_OPERATION_COUNT] = {
    [PX_EXP]   = {ALL,      FROM(0),  0, 1, false},
    [PX_EXP2]  = {ALL,      FROM(0),  0, 1, false},
    [PX_EXPM1] = {ALL,      FROM(-1), 0, 0, false},
    [PX_LOG]   = {FROM(0),  ALL,      1, 0, false},
    [PX_LOG2]  = {FROM(0),  ALL,      1, 0, false},
    [PX_LOG10] = {FROM(0),  ALL,      1, 0, false},
    [PX_LOG1P] = {FROM(-1), ALL,      0, 0, false},
    [PX_CBRT]  = {ALL,      ALL,      0, 0, false},
    [PX_TAN]   = {ALL,      ALL,      0, 0, false}, /* between two poles */
    [PX_ASIN]  = {{-1, 1},  ALL,      0, 0, false},
    [PX_ACOS]  = {{-1, 1},  FROM(0),  1, 0, true},
    [PX_ATAN]  = {ALL,      ALL,      0, 0, false},
    [PX_SINH]  = {ALL,      ALL,      0, 0, false},
    [PX_COSH]  = {FROM(0),  FROM(1),  0, 1, false}, /* of |x| */
    [PX_TANH]  = {ALL,      {-1, 1},  0, 0, false},
    [PX_ASINH] = {ALL,      ALL,      0, 0, false},
    [PX_ACOSH] = {FROM(1),  FROM(0),  1, 0, false},
    [PX_ATANH] = {{-1, 1},  ALL,      0, 0, false},
    [PX_ERF]   = {ALL,      {-1, 1},  0, 0, false},
    [PX_ERFC]  = {ALL,      {0, 2},   0, 1, true},
};
/* clang-format on */

static px_interval monotonic_at(px_operation operation, double x)
{
    const monotonic *f = &monotonics[operation];
    const double y = px_operations[operation].unary(x);
    if (x == f->anchor)
        return px_point(y);
    px_interval limits = f->image;
    if (f->at_anchor != 0) /* the sign is kept anyway */
        *((x > f->anchor) != f->falls ? &limits.low : &limits.high) = f->at_anchor;
    return px_confined(px_library_result(y), limits);
}

static px_range monotonic_range(px_operation operation, px_interval a)
{
    const px_interval domain = monotonics[operation].domain, x = px_confined(a, domain);
    return (px_range){px_hull(monotonic_at(operation, x.low), monotonic_at(operation, x.high)),
                      a.low < domain.low || a.high > domain.high};
}

static px_interval wave_at(px_operation operation, double x, double *slope)
{
    const double sine = sin(x), cosine = cos(x), y = operation == PX_SIN ? sine : cosine;
    *slope = operation == PX_SIN ? cosine : -sine;
    return x == 0 ? px_point(y) : px_confined(px_library_result(y), (px_interval){-1, 1});
}

/* The slopes at the ends tell of a turning point, however far out they are. */
static px_interval wave(px_operation operation, px_interval a)
{
    const double width = a.high - a.low, middle = a.low + width / 2;
    if (width <= SHORT_ARC) {
        double first, last;
        const px_interval ends =
            px_hull(wave_at(operation, a.low, &first), wave_at(operation, a.high, &last));
        return (px_interval){first < 0 && last > 0 ? -1 : ends.low,
                             first > 0 && last < 0 ? 1 : ends.high};
    }
    if (width < 2 * M_PI && a.low < middle && middle < a.high)
        return px_hull(wave(operation, (px_interval){a.low, middle}),
                       wave(operation, (px_interval){middle, a.high}));
    return (px_interval){-1, 1};
}

static px_range tangent(px_interval a)
{
    if (a.high - a.low <= SHORT_ARC && (cos(a.low) > 0) == (cos(a.high) > 0))
        return monotonic_range(PX_TAN, a);
    return (px_range){PX_EVERYTHING, !px_is_bounded(a)};
}

/* For a function that is monotonic in each operand, whatever the other is. */
static px_interval over_corners(px_interval (*at)(double, double), px_interval a, px_interval b)
{
    const px_interval hull = px_hull(at(a.low, b.low), at(a.high, b.high));
    if (px_is_point(b) && !px_has_both_signs(b))
        return hull;
    return px_hull(hull, px_hull(at(a.low, b.high), at(a.high, b.low)));
}

static px_interval power_at(double base, double exponent)
{
    const double power = pow(base, exponent);
    if (base == 0 || base == 1 || exponent == 0)
        return px_point(power);
    const bool grows = (base > 1) == (exponent > 0);
    return px_confined(px_library_result(power),
                       grows ? (px_interval){1, INFINITY} : (px_interval){0, 1});
}

static px_range power(px_interval base, px_interval exponent)
{
    if (!signbit(base.low))
        return (px_range){over_corners(power_at, base, exponent), false};

    const px_interval negative = {base.low, px_lower(base.high, -0.0)};
    const bool is_whole = px_is_point(exponent) && floor(exponent.low) == exponent.low;
    px_interval values = over_corners(power_at, px_negated(negative), exponent);
    if (is_whole && fabs(fmod(exponent.low, 2)) == 1)
        values = px_negated(values);
    else if (!is_whole && floor(exponent.high) >= exponent.low)
        values = px_hull(values, px_negated(values));
    if (!signbit(base.high))
        values = px_hull(values, over_corners(power_at, (px_interval){0, base.high}, exponent));
    return (px_range){values, base.low < 0 && !is_whole};
}

static px_interval angle_at(double y, double x)
{
    const double angle = atan2(y, x);
    return y == 0 && angle == 0 ? px_point(angle) : px_library_result(angle);
}

static px_interval angle(px_interval y, px_interval x)
{
    const double half_turn = px_library_result(M_PI).high;
    return px_crosses_cut(y, x) ? (px_interval){-half_turn, half_turn}
                                : over_corners(angle_at, y, x);
}

static px_interval length_at(double a, double b)
{
    const double longer = px_higher(a, b);
    if (a == 0 || b == 0)
        return px_point(longer);
    return px_confined(px_library_result(hypot(a, b)), (px_interval){longer, INFINITY});
}

static px_interval length(px_interval a, px_interval b)
{
    a = px_sizes(a);
    b = px_sizes(b);
    return (px_interval){length_at(a.low, b.low).low, length_at(a.high, b.high).high};
}

static px_interval with_sign(px_interval sizes, px_interval sign)
{
    if (px_has_both_signs(sign))
        return (px_interval){-sizes.high, sizes.high};
    return signbit(sign.low) ? px_negated(sizes) : sizes;
}

double px_whole_quotient(px_interval a, px_interval b)
{
    if (!px_is_bounded(a) || px_holds_zero(b))
        return NAN;
    const px_interval times = px_interval_quotient(px_sizes(a), px_sizes(b), PX_OUTWARD);
    return floor(times.low) == floor(times.high) ? floor(times.low) : NAN;
}

/* fmod() is always exact. */
static px_range remainder_of(px_interval a, px_interval b)
{
    const bool undefined = !px_is_bounded(a) || px_holds_zero(b);
    const px_interval dividend = px_sizes(a), divisor = px_sizes(b);
    const double times = px_whole_quotient(a, b);
    px_interval sizes = {0, px_lower(dividend.high, divisor.high)};
    if (!undefined && px_is_point(a) && px_is_point(b)) {
        sizes = px_point(fmod(dividend.low, divisor.low));
    } else if (!isnan(times)) {
        const px_interval taken = px_interval_product(px_point(-times), divisor, PX_OUTWARD);
        sizes = px_confined(px_interval_sum(dividend, taken, PX_OUTWARD), sizes);
    }
    return (px_range){with_sign(sizes, a), undefined};
}

static px_interval staircase(px_operation operation, px_interval a)
{
    return (px_interval){px_apply(operation, a.low, 0, 0), px_apply(operation, a.high, 0, 0)};
}

px_range px_library_range(px_operation operation, px_interval a, px_interval b)
{
    switch (operation) {
    case PX_SIGN:
    case PX_FLOOR:
    case PX_CEIL:
    case PX_ROUND:
    case PX_TRUNC: return (px_range){staircase(operation, a), false};
    case PX_SIN:
    case PX_COS: return (px_range){wave(operation, a), !px_is_bounded(a)};
    case PX_TAN: return tangent(a);
    case PX_COSH: return monotonic_range(operation, px_sizes(a));
    case PX_TGAMMA: return px_gamma_range(a);
    case PX_LGAMMA: return (px_range){px_log_gamma_values(a), false};
    case PX_POW: return power(a, b);
    case PX_ATAN2: return (px_range){angle(a, b), false};
    case PX_HYPOT: return (px_range){length(a, b), false};
    case PX_FMOD: return remainder_of(a, b);
    case PX_COPYSIGN: return (px_range){with_sign(px_sizes(a), b), false};
    default: return monotonic_range(operation, a);
    }
}
