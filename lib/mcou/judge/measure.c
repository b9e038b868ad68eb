#include "mcou/judge/measure.h"

#include "base/random.h"
#include "base/sum.h"

/* So that 95 scenarios of 100, or weights of 0.7 and 0.1, reach a share of 0.95 or 0.8. */
static const double SHARE_TOLERANCE = 1e-12;

static px_outcome worst_of(const px_outcome *outcomes, size_t count)
{
    const px_outcome *worst = outcomes;
    for (const px_outcome *o = outcomes + 1; o < outcomes + count; o++)
        if (px_is_worse(o->loss, worst->loss))
            worst = o;
    return *worst;
}

static px_sum weight_of(const px_outcome *outcomes, size_t count)
{
    px_sum weight = {0};
    for (size_t i = 0; i < count; i++)
        px_sum_add(&weight, outcomes[i].weight);
    return weight;
}

static double mean_of(const px_outcome *outcomes, size_t count)
{
    px_sum sum = {0}, weight = {0};
    for (const px_outcome *o = outcomes; o < outcomes + count; o++) {
        px_sum_add_weighted(&sum, o->loss, o->weight);
        px_sum_add(&weight, o->weight);
    }
    return px_sum_divide(sum, weight);
}

static size_t drop_weightless(px_outcome *outcomes, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (outcomes[i].weight > 0)
            outcomes[kept++] = outcomes[i];
    return kept;
}

/* Moves the losses below the limit to the front, without a branch, and returns their number. */
static size_t split_below(px_outcome *outcomes, size_t count, double limit, bool or_equal)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const px_outcome moved = outcomes[i];
        outcomes[i] = outcomes[below];
        outcomes[below] = moved;
        below += or_equal ? moved.loss <= limit : moved.loss < limit;
    }
    return below;
}

/* Outcomes with one loss, all the lesser losses lying before them and the greater behind. */
typedef struct {
    size_t first, end;
} tie;

/* Quickselect: the least loss at which the weight so far reaches `wanted`. */
static tie select_by_weight(px_outcome *outcomes, size_t count, double wanted)
{
    px_random random = {count};
    for (size_t low = 0, high = count;;) {
        const double pivot = outcomes[low + px_random_below(&random, high - low)].loss;
        const size_t first = low + split_below(outcomes + low, high - low, pivot, false);
        const px_sum below = weight_of(outcomes + low, first - low);
        if (first > low && px_sum_total(below) >= wanted) {
            high = first;
            continue;
        }
        const size_t end = first + split_below(outcomes + first, high - first, pivot, true);
        const px_sum level = weight_of(outcomes + first, end - first);
        wanted -= (below.rounded + level.rounded) + (below.lost + level.lost);
        if (wanted <= 0 || end == high)
            return (tie){first, end};
        low = end;
    }
}

static px_outcome first_of(const px_outcome *outcomes, tie t)
{
    px_outcome first = outcomes[t.first];
    for (size_t i = t.first + 1; i < t.end; i++)
        if (outcomes[i].scenario < first.scenario)
            first = outcomes[i];
    return first;
}

/* The quantile fills what the worse outcomes leave of the tail's weight. */
static double mean_of_tail(px_outcome *outcomes, size_t count, tie quantile, double tail)
{
    const px_sum beyond = weight_of(outcomes + quantile.end, count - quantile.end);
    const double left = tail - beyond.rounded - beyond.lost;
    px_outcome *start = outcomes + quantile.end - 1;
    if (quantile.end == count)
        return start->loss;
    start->weight = left > tail * SHARE_TOLERANCE ? left : 0;
    return mean_of(start, count - quantile.end + 1);
}

px_outcome px_measure_outcomes(px_measure measure, px_outcome *outcomes, size_t count)
{
    px_outcome result = worst_of(outcomes, count);
    if (isnan(result.loss) || measure.kind == PX_WORST || measure.kind == PX_REGRET)
        return result;
    if (measure.kind == PX_MEAN) {
        result.loss = mean_of(outcomes, count);
        return result;
    }

    count = drop_weightless(outcomes, count);
    const double total = px_sum_total(weight_of(outcomes, count));
    const double wanted =
        measure.level == 1 ? INFINITY : total * measure.level * (1 - SHARE_TOLERANCE);
    const tie quantile = select_by_weight(outcomes, count, wanted);
    if (measure.kind == PX_QUANTILE)
        return first_of(outcomes, quantile);
    result.loss = mean_of_tail(outcomes, count, quantile, total - total * measure.level);
    return result;
}
