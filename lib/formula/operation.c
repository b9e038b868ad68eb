#include "formula/operation.h"

#include <math.h>

/* lgamma() writes a global, which threads would race for. */
static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

/* clang-format off */
#define OURS(name, operands, cost) {name, operands, cost, true, NULL, NULL}
#define UNARY(function, cost) {#function, 1, cost, false, function, NULL}
#define BINARY(function, cost) {#function, 2, cost, false, NULL, function}
#define WRAPPED(function, cost) {#function, 2, cost, true, NULL, function}
/* clang-format on */

const px_operation_info px_operations[PX_OPERATION_COUNT] = {
    [PX_ADD] = OURS("add", 2, 1),
    [PX_SUBTRACT] = OURS("subtract", 2, 1),
    [PX_MULTIPLY] = OURS("multiply", 2, 1),
    [PX_DIVIDE] = OURS("divide", 2, 4),
    [PX_NEGATE] = OURS("negate", 1, 1),
    [PX_LESS] = OURS("less", 2, 2),
    [PX_LESS_EQUAL] = OURS("less_equal", 2, 2),
    [PX_EQUAL] = OURS("equal", 2, 2),
    [PX_AND] = OURS("and", 2, 2),
    [PX_OR] = OURS("or", 2, 2),
    [PX_NOT] = OURS("not", 1, 2),
    [PX_IF] = OURS("if", 3, 2),
    [PX_MIN] = OURS("min", 2, 2),
    [PX_MAX] = OURS("max", 2, 2),
    [PX_ABS] = OURS("abs", 1, 1),
    [PX_SIGN] = OURS("sign", 1, 20),
    [PX_SQRT] = UNARY(sqrt, 8),
    [PX_POW] = WRAPPED(pow, 50),
    [PX_EXP] = UNARY(exp, 15),
    [PX_LOG] = UNARY(log, 15),
    [PX_SIN] = UNARY(sin, 15),
    [PX_COS] = UNARY(cos, 15),
    [PX_TANH] = UNARY(tanh, 30),
    [PX_FLOOR] = UNARY(floor, 20),
    [PX_CEIL] = UNARY(ceil, 20),
    [PX_ROUND] = UNARY(round, 30),
    [PX_TRUNC] = UNARY(trunc, 20),
    [PX_CBRT] = UNARY(cbrt, 150),
    [PX_EXP2] = UNARY(exp2, 60),
    [PX_EXPM1] = UNARY(expm1, 100),
    [PX_LOG2] = UNARY(log2, 60),
    [PX_LOG10] = UNARY(log10, 100),
    [PX_LOG1P] = UNARY(log1p, 100),
    [PX_TAN] = UNARY(tan, 150),
    [PX_ASIN] = UNARY(asin, 150),
    [PX_ACOS] = UNARY(acos, 150),
    [PX_ATAN] = UNARY(atan, 150),
    [PX_SINH] = UNARY(sinh, 150),
    [PX_COSH] = UNARY(cosh, 150),
    [PX_ASINH] = UNARY(asinh, 150),
    [PX_ACOSH] = UNARY(acosh, 150),
    [PX_ATANH] = UNARY(atanh, 150),
    [PX_ERF] = UNARY(erf, 150),
    [PX_ERFC] = UNARY(erfc, 150),
    [PX_TGAMMA] = UNARY(tgamma, 250),
    [PX_LGAMMA] = {"lgamma", 1, 250, false, log_gamma, NULL},
    [PX_ATAN2] = BINARY(atan2, 200),
    [PX_HYPOT] = BINARY(hypot, 100),
    [PX_FMOD] = WRAPPED(fmod, 150),
    [PX_COPYSIGN] = BINARY(copysign, 20),
};

static double unless_nan(double a, double b, double value)
{
    return isunordered(a, b) ? NAN : value;
}

double px_apply(px_operation operation, double a, double b, double c)
{
    const px_operation_info *info = &px_operations[operation];
    switch (operation) {
    case PX_ADD: return a + b;
    case PX_SUBTRACT: return a - b;
    case PX_MULTIPLY: return a * b;
    case PX_DIVIDE: return a / b;
    case PX_NEGATE: return -a;
    case PX_LESS: return unless_nan(a, b, a < b);
    case PX_LESS_EQUAL: return unless_nan(a, b, a <= b);
    case PX_EQUAL: return unless_nan(a, b, a == b);
    case PX_AND: return a == 0 || b == 0 ? 0 : unless_nan(a, b, 1);
    case PX_OR: return fabs(a) > 0 || fabs(b) > 0 ? 1 : unless_nan(a, b, 0);
    case PX_NOT: return unless_nan(a, a, a == 0);
    case PX_IF: return unless_nan(a, a, a == 0 ? c : b);
    case PX_MIN: return unless_nan(a, b, a < b ? a : b);
    case PX_MAX: return unless_nan(a, b, a > b ? a : b);
    case PX_ABS: return fabs(a);
    case PX_SIGN: return a > 0 ? 1 : a < 0 ? -1 : a;
    default: return info->unary ? info->unary(a) : info->binary(a, b);
    }
}
