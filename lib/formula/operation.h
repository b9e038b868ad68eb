/*
 * The operations of the problem language, and what each means for single numbers.
 *
 * To add a function, list it here, in operation.c and in pessimax-problem(5). If OpenCL has none of
 * that name, define op_NAME in kernels/formula.cl. Give it a range in proof/library.c and a
 * derivative in proof/derivative.c.
 */
#ifndef PX_FORMULA_OPERATION_H
#define PX_FORMULA_OPERATION_H

#include "base/base.h"

typedef enum {
    /* Leaves. An input is a column of the candidates, the scenarios, or a simulator's results. */
    PX_CONSTANT,
    PX_VARIABLE,
    PX_UNCERTAIN,
    PX_OUTPUT,

    PX_ADD,
    PX_SUBTRACT,
    PX_MULTIPLY,
    PX_DIVIDE,
    PX_NEGATE,
    /* Truth is 1 or 0, or NaN where it depends on a NaN. */
    PX_LESS,
    PX_LESS_EQUAL,
    PX_EQUAL,
    PX_AND,
    PX_OR,
    PX_NOT,

    /* From here on, users call them by name. */
    PX_IF,
    PX_MIN,
    PX_MAX,
    PX_ABS,
    PX_SQRT, /* the last that every device rounds alike */
    PX_POW,
    PX_EXP,
    PX_LOG,
    PX_SIN,
    PX_COS,
    PX_TANH,
    PX_SIGN,
    PX_FLOOR,
    PX_CEIL,
    PX_ROUND,
    PX_TRUNC,
    PX_CBRT,
    PX_EXP2,
    PX_EXPM1,
    PX_LOG2,
    PX_LOG10,
    PX_LOG1P,
    PX_TAN,
    PX_ASIN,
    PX_ACOS,
    PX_ATAN,
    PX_SINH,
    PX_COSH,
    PX_ASINH,
    PX_ACOSH,
    PX_ATANH,
    PX_ERF,
    PX_ERFC,
    PX_TGAMMA,
    PX_LGAMMA,
    PX_ATAN2,
    PX_HYPOT,
    PX_FMOD,
    PX_COPYSIGN,
    PX_OPERATION_COUNT
} px_operation;

enum { PX_MOST_OPERANDS = 3 };

typedef struct {
    const char *name; /* in OpenCL C, this with "op_" in front if `is_ours` */
    uint8_t operands;
    uint8_t cost; /* roughly, in additions */
    bool is_ours;
    double (*unary)(double); /* C's function, where it has the meaning */
    double (*binary)(double, double);
} px_operation_info;

extern const px_operation_info px_operations[PX_OPERATION_COUNT];

/* Operands beyond the operation's own are ignored. */
double px_apply(px_operation operation, double a, double b, double c);

#endif
