#include "learn/svm/cpu/violators.h"

#include <math.h>

/* Puts the newcomer in the place of the top, and returns the new top's urgency. */
static double displace(px_violators *heap, px_violator newcomer)
{
    px_violator *items = heap->items;
    size_t place = 0;
    for (size_t child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && items[child + 1].urgency < items[child].urgency;
        if (newcomer.urgency <= items[child].urgency)
            break;
        items[place] = items[child];
    }
    items[place] = newcomer;
    return items[0].urgency;
}

static void fill_with_nobody(px_violators *heap, size_t count)
{
    heap->count = count;
    for (size_t i = 0; i < count; i++)
        heap->items[i] = (px_violator){-INFINITY, 0};
}

void px_find_violations(const px_dual *dual, size_t first, size_t end, const uint16_t *seat_of,
                        size_t wanted, px_violations *found)
{
    const double *beta = dual->beta, *lower = dual->lower, *upper = dual->upper;
    px_slopes slopes = {INFINITY, -INFINITY}, bar = slopes;
    found->extremes[0] = found->extremes[1] = PX_NONE;
    fill_with_nobody(&found->risers, wanted);
    fill_with_nobody(&found->fallers, wanted);
    for (size_t i = first; i < end; i++) {
        const double gradient = dual->gradient[i];
        const bool can_rise = beta[i]<upper[i], can_fall = beta[i]> lower[i];
        const bool rises = can_rise & !(gradient >= bar.rise);
        const bool falls = can_fall & !(gradient <= bar.fall);
        if (__builtin_expect(!(rises | falls), true))
            continue;
        if (!isfinite(gradient)) {
            found->slopes = (px_slopes){NAN, NAN};
            return;
        }
        if (rises && gradient < slopes.rise) {
            slopes.rise = gradient;
            found->extremes[0] = i;
        }
        if (falls && gradient > slopes.fall) {
            slopes.fall = gradient;
            found->extremes[1] = i;
        }
        if (can_rise && can_fall && seat_of[i] != 0)
            continue;
        if (rises)
            bar.rise = -displace(&found->risers, (px_violator){-gradient, (uint32_t)i});
        if (falls)
            bar.fall = displace(&found->fallers, (px_violator){gradient, (uint32_t)i});
    }
    found->slopes = slopes;
}
