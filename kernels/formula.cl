/* The operations of lib/formula/operation.c, on LANES candidates at once. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
/* Every value is rounded as it is written, as on the CPU. */
#pragma OPENCL FP_CONTRACT OFF

#define PASTE(name, number) name##number
#define WIDENED(name, number) PASTE(name, number)

#if LANES > 1
typedef WIDENED(double, LANES) real;
typedef WIDENED(long, LANES) mask;
#define load_lanes(array) WIDENED(vload, LANES)(0, array)
#define store_lanes(value, array) WIDENED(vstore, LANES)(value, 0, array)
#else
typedef double real;
typedef int mask;
#define load_lanes(array) (array)[0]
#define store_lanes(value, array) (array)[0] = (value)
#endif

#define ZERO ((real)0.0)
#define ONE ((real)1.0)
#define UNDEFINED ((real)(double)NAN)

/* Plain operators, which a compiler turns into one instruction where it may call a built-in. */
#define is_nan(a) ((a) != (a))
#define unless_nan(a, b, value) (is_nan(a) | is_nan(b) ? UNDEFINED : (value))

#define op_add(a, b) (a + b)
#define op_subtract(a, b) (a - b)
#define op_multiply(a, b) (a * b)
#define op_divide(a, b) (a / b)
#define op_negate(a) (-a)
#define op_less(a, b) unless_nan(a, b, a < b ? ONE : ZERO)
#define op_less_equal(a, b) unless_nan(a, b, a <= b ? ONE : ZERO)
#define op_equal(a, b) unless_nan(a, b, a == b ? ONE : ZERO)
#define op_and(a, b) ((a == ZERO) | (b == ZERO) ? ZERO : unless_nan(a, b, ONE))
#define op_or(a, b) ((fabs(a) > ZERO) | (fabs(b) > ZERO) ? ONE : unless_nan(a, b, ZERO))
#define op_not(a) unless_nan(a, a, a == ZERO ? ONE : ZERO)
#define op_if(a, b, c) unless_nan(a, a, a == ZERO ? c : b)
#define op_min(a, b) unless_nan(a, b, a < b ? a : b)
#define op_max(a, b) unless_nan(a, b, a > b ? a : b)
#define op_abs(a) fabs(a)
#define op_sign(a) (a > ZERO ? ONE : a < ZERO ? -ONE : a)

/* On AVX-512, PoCL 3.1's pow() of eight lanes errs beside special values, and its fmod() hangs. */
#if LANES == 16
#define by_fours(f, a, b) \
    (real)(f(a.s0123, b.s0123), f(a.s4567, b.s4567), f(a.s89ab, b.s89ab), f(a.scdef, b.scdef))
#elif LANES == 8
#define by_fours(f, a, b) (real)(f(a.lo, b.lo), f(a.hi, b.hi))
#else
#define by_fours(f, a, b) f(a, b)
#endif
#define op_pow(a, b) by_fours(pow, a, b)
#define op_fmod(a, b) by_fours(fmod, a, b)
