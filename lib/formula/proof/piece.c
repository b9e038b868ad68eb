#include "formula/proof/piece.h"

#include <float.h>

/* A side that ends at zero, and has shrunk to this share, is cut ever closer to it. */
static const double SMALL_SHARE = 0x1p-16;

/* How much of the factor's range or levels a side covers. */
static double share_of(const px_factor *factor, px_interval side)
{
    if (factor->levels == 0)
        return px_higher((side.high - side.low) / (factor->high - factor->low), DBL_MIN);
    return (double)(px_factor_level(factor, side.high) - px_factor_level(factor, side.low)) /
           (double)(factor->levels - 1);
}

/* Formulas tend to break at zero, and halving would take a thousand cuts to get there. */
static double real_centre(const px_factor *factor, px_interval side)
{
    if (side.low == 0 || side.high == 0) {
        const double share = share_of(factor, side), near = (side.low + side.high) * share;
        if (share < SMALL_SHARE && near != 0)
            return near;
    }
    const double middle = px_clamp(side.low / 2 + side.high / 2, side.low, side.high);
    return fabs(middle) < (side.high - side.low) / 4 ? 0 : middle;
}

/* Of several levels, never the last. */
static double centre_of(const px_factor *factor, px_interval side)
{
    if (px_is_point(side))
        return side.low;
    if (factor->levels == 0)
        return real_centre(factor, side);
    const size_t first = px_factor_level(factor, side.low),
                 last = px_factor_level(factor, side.high);
    return px_factor_level_value(factor, (first + last) / 2);
}

void px_piece_find_centre(px_piece *box)
{
    for (size_t i = 0; i < box->dimensions; i++)
        box->centre[i] = centre_of(&box->factors[i], box->sides[i]);
}

bool px_piece_has_sliver(const px_piece *box, size_t side)
{
    const px_interval ends = box->sides[side];
    if (box->factors[side].levels > 0 || px_is_point(ends))
        return false;
    const double centre = centre_of(&box->factors[side], ends);
    return centre == ends.low || centre == ends.high;
}

/* A jump does not shrink with the box, so it is weighed by the side, lest no other be cut. */
size_t px_piece_choose_cut(const px_piece *box, const px_enclosure *enclosure, size_t step,
                           px_factor_set rough, double negligible)
{
    const px_interval rest = enclosure->forms[step].rest;
    const double jump = px_is_bounded(rest) ? px_largest_size(rest) : 1;
    size_t best = PX_NONE;
    double best_score = -1, gain = 0;
    for (size_t i = 0; i < box->dimensions; i++) {
        const bool is_rough = rough & px_only_factor(i);
        const double smooth = px_largest_size(px_enclosure_slope(enclosure, step, i));
        if ((!is_rough && smooth == 0) || px_is_point(box->sides[i]) || px_piece_has_sliver(box, i))
            continue;
        const double score =
            smooth + (is_rough ? jump * share_of(&box->factors[i], box->sides[i]) : 0);
        gain += is_rough ? INFINITY : smooth;
        if (score > best_score) {
            best_score = score;
            best = i;
        }
    }
    return gain > negligible ? best : PX_NONE;
}

void px_piece_halve(const px_factor *factor, px_interval side, px_interval halves[2])
{
    const double centre = centre_of(factor, side);
    halves[0] = (px_interval){side.low, centre};
    halves[1] = (px_interval){centre, side.high};
    if (factor->levels > 0)
        halves[1].low = px_factor_level_value(factor, px_factor_level(factor, centre) + 1);
}
