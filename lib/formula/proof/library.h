/*
 * Ranges of the functions of C's maths library. They hold the exact values, and those of any
 * library that errs by at most 16 ulp (OpenCL's worst; glibc's scalar and vector functions do
 * better) and keeps to the obvious: the right sign, |sin| <= 1, exp(x) <= 1 for x <= 0, and so on.
 */
#ifndef PX_FORMULA_PROOF_LIBRARY_H
#define PX_FORMULA_PROOF_LIBRARY_H

#include "formula/proof/range.h"

/* Relative. It covers the error in the value at an end, and then that of another library. */
#define PX_LIBRARY_ERROR 0x1p-47

/* For PX_POW and the operations after it, with operands that are not NaN. */
px_range px_library_range(px_operation operation, px_interval a, px_interval b);

/* Holds the exact value that a library rounded to this one, and what others would make of it. */
px_interval px_library_result(double value);

/* Whether atan2(y, x) jumps from pi to -pi. */
static inline bool px_crosses_cut(px_interval y, px_interval x)
{
    return px_has_both_signs(y) && signbit(x.low);
}

/* How many whole times |b| goes into |a|, or NaN if that varies. */
double px_whole_quotient(px_interval a, px_interval b);

#endif
