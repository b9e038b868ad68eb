/* One side of a box: an interval whose ends are values that its factor can take. */
#ifndef PX_FORMULA_PROOF_SIDE_H
#define PX_FORMULA_PROOF_SIDE_H

#include "formula/factor.h"
#include "formula/proof/interval.h"

/*
 * A value of the factor near the middle; for one with levels, not the last of several. Zero is
 * preferred, as that is where formulas tend to break.
 */
static inline double px_side_centre(const px_factor *factor, px_interval side)
{
    if (px_is_point(side))
        return side.low;
    const double middle = px_clamp(side.low / 2 + side.high / 2, side.low, side.high);
    if (factor->levels == 0)
        return fabs(middle) < (side.high - side.low) / 4 ? 0 : middle;
    const size_t last = px_factor_level(factor, side.high);
    return px_factor_level_value(factor, px_min(px_factor_level(factor, middle), last - 1));
}

/* Whether it runs from one double to the next. The real numbers between cannot be parted. */
static inline bool px_side_is_sliver(const px_factor *factor, px_interval side, double centre)
{
    return factor->levels == 0 && !px_is_point(side) && (centre == side.low || centre == side.high);
}

/* For a side that is neither a point nor a sliver. */
static inline void px_side_cut(const px_factor *factor, px_interval side, px_interval halves[2])
{
    const double centre = px_side_centre(factor, side);
    halves[0] = (px_interval){side.low, centre};
    halves[1] = (px_interval){centre, side.high};
    if (factor->levels > 0)
        halves[1].low = px_factor_level_value(factor, px_factor_level(factor, centre) + 1);
}

/* How much of the factor's range it covers. */
static inline double px_side_share(const px_factor *factor, px_interval side)
{
    const double share = (side.high - side.low) / (factor->high - factor->low);
    return isnan(share) ? 1 : px_higher(share, 0x1p-1000);
}

#endif
