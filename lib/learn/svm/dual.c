#include "learn/svm/dual.h"

#include <math.h>

px_slopes px_dual_slopes(const px_dual *dual, size_t first, size_t end)
{
    px_slopes slopes = {INFINITY, -INFINITY};
    for (size_t i = first; i < end; i++) {
        const double gradient = dual->gradient[i];
        if (!isfinite(gradient))
            return (px_slopes){NAN, NAN};
        if (gradient < slopes.rise && dual->beta[i] < dual->upper[i])
            slopes.rise = gradient;
        if (gradient > slopes.fall && dual->beta[i] > dual->lower[i])
            slopes.fall = gradient;
    }
    return slopes;
}

static double gap_of(const px_dual *dual, size_t first, size_t end)
{
    const px_slopes slopes = px_dual_slopes(dual, first, end);
    return slopes.fall - slopes.rise;
}

double px_dual_gap(const px_dual *dual)
{
    const size_t size = px_dual_size(dual), split = px_dual_split(dual);
    const double first = gap_of(dual, 0, split), second = gap_of(dual, split, size);
    return isnan(first) || first > second ? first : second;
}
