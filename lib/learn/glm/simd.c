/*
 * The log loss, with a row in each lane. The odds of the other classes are summed without the row's
 * own, so that a loss near 0 keeps all its digits.
 */
#define PX_REAL_BYTES 8
#include "compute/exponential.h"
#include "learn/glm/link.h"

/* Far from the subnormals, which are slow, even after a few products. */
static const double LEAST_EXPONENT = -200;

/* For x up to 0. */
PX_INLINE reals exponential(reals x)
{
    return bare_exponential(greater(splat(LEAST_EXPONENT), x));
}

/* log(1 + x) for x from 0 up: whole * ln 2 + 2 atanh((m - 1) / (m + 1)), with m near 1. */
PX_INLINE reals logarithm_above_one(reals x)
{
    static const double TERMS[] = {2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11,
                                   2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3,  2};
    const words exponent = ((words)(x + 1) - (words)splat(M_SQRT1_2)) >> FRACTION_BITS;
    const reals unit = (reals)((words)splat(1) - (exponent << FRACTION_BITS));
    const reals whole = (reals)(exponent + (words)splat(ROUNDER)) - ROUNDER;
    const reals excess = multiply_add(x, unit, unit - 1), ratio = excess / (excess + 2);
    return multiply_add(whole, splat(M_LN2),
                        ratio * polynomial(TERMS, PX_LENGTH(TERMS), ratio * ratio));
}

/* Lanes past the last row repeat it, with no share. */
typedef struct {
    double *scores;
    size_t count, width;
    reals labels, shares;
} strip;

PX_INLINE reals gather(const strip *s, size_t k)
{
    reals column;
    UNROLL (lane, LANES)
        column[lane] = s->scores[px_min(lane, s->count - 1) * s->width + k];
    return column;
}

PX_INLINE void scatter(const strip *s, size_t k, reals column)
{
    UNROLL (lane, LANES)
        if (lane < s->count)
            s->scores[lane * s->width + k] = column[lane];
}

PX_INLINE reals if_class(const strip *s, size_t k, reals yes, reals no)
{
    return px_select((px_mask)(s->labels == (double)(int64_t)k), yes, no);
}

PX_INLINE reals link_two(const px_glm_block *b, const strip *s)
{
    const reals sign = if_class(s, b->positive, splat(-1), splat(1));
    const reals lag = sign * (gather(s, 0) + *b->intercepts), odds = exponential(-px_absolute(lag));
    scatter(s, 0, sign * s->shares * px_select((px_mask)(lag > 0), splat(1), odds) / (1 + odds));
    return greater(splat(0), lag) + logarithm_above_one(odds);
}

PX_INLINE reals link_many(const px_glm_block *b, const strip *s)
{
    enum { KEPT = 64 }; /* classes; any further ones are gathered again */
    reals kept[KEPT], top = splat(-INFINITY), own = {0}, others = {0};
    for (size_t k = 0; k < s->width; k++) {
        const reals score = gather(s, k) + b->intercepts[k];
        top = greater(top, score);
        own = if_class(s, k, score, own);
        if (k < KEPT)
            kept[k] = score;
    }
    for (size_t k = 0; k < s->width; k++) {
        const reals odds = k < KEPT ? (kept[k] = exponential(kept[k] - top))
                                    : exponential(gather(s, k) + b->intercepts[k] - top);
        others += if_class(s, k, splat(0), odds);
    }
    const reals excess = others + (exponential(own - top) - 1), unit = s->shares / (1 + excess);
    for (size_t k = 0; k < s->width; k++) {
        const reals odds = k < KEPT ? kept[k] : exponential(gather(s, k) + b->intercepts[k] - top);
        scatter(s, k, unit * if_class(s, k, -others, odds));
    }
    return top - own + logarithm_above_one(excess);
}

PX_INLINE reals link_strip(const px_glm_block *b, double *scores, size_t first, size_t count)
{
    reals labels = {0}, shares = {0};
    UNROLL (lane, LANES) {
        labels[lane] = b->labels[first + px_min(lane, count - 1)];
        shares[lane] = lane < count ? b->shares[first + lane] : 0;
    }
    double *own = scores + first * b->width;
    const strip s = {own, count, b->width, labels, shares};
    return shares * (b->width == 1 ? link_two(b, &s) : link_many(b, &s));
}

double PX_SIMD_NAME(px_glm_link)(const px_glm_block *block, double *scores)
{
    reals losses = {0};
    size_t first = 0;
    for (; first + LANES <= block->count; first += LANES)
        losses += link_strip(block, scores, first, LANES);
    if (first < block->count)
        losses += link_strip(block, scores, first, block->count - first);
    double loss = 0;
    UNROLL (lane, LANES)
        loss += losses[lane];
    return loss;
}
