#include "formula/factor.h"

#include "base/memory.h"
#include "table/number.h"

#include <math.h>
#include <stdlib.h>

/* Doubles hold every whole number this far out, and the count of them too. */
static const double LARGEST_INTEGER = 1e15;

bool px_factor_set_range(px_factor *factor, double low, double high, bool integer, px_error *error)
{
    if (!isfinite(high - low))
        return px_fail(error, "a range must be finite");
    if (low > high)
        return px_fail(error, "the range runs backwards, from %s to %s; put the lower end first",
                       px_numeral_of(low).text, px_numeral_of(high).text);
    if (integer) {
        low = ceil(low);
        high = floor(high);
        if (low > high)
            return px_fail(error, "the range holds no whole number");
        if (fmax(-low, high) > LARGEST_INTEGER)
            return px_fail(error, "an integer range must lie within 1e15 of zero");
    }
    factor->domain = integer ? PX_INTEGER : PX_REAL;
    factor->low = low;
    factor->high = high;
    factor->levels = integer || low == high ? (size_t)(high - low) + 1 : 0;
    factor->nominal = integer ? px_factor_value(factor, 0.5) : low / 2 + high / 2;
    return true;
}

static int compare_values(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

bool px_factor_set_list(px_factor *factor, double *list, size_t count, px_error *error)
{
    qsort(list, count, sizeof *list, compare_values);
    if (!isfinite(list[0]) || !isfinite(list[count - 1]))
        return px_fail(error, "listed values must be finite");
    for (size_t i = 1; i < count; i++)
        if (list[i] == list[i - 1])
            return px_fail(error, "%s is listed twice", px_numeral_of(list[i]).text);
    factor->domain = PX_LISTED;
    factor->low = list[0];
    factor->high = list[count - 1];
    factor->list = list;
    factor->levels = count;
    factor->nominal = list[count / 2];
    return true;
}

double px_factor_level_value(const px_factor *factor, size_t level)
{
    return factor->domain == PX_LISTED ? factor->list[level] : factor->low + (double)level;
}

size_t px_factor_level(const px_factor *factor, double value)
{
    if (factor->domain != PX_LISTED)
        return (size_t)round(px_clamp(value, factor->low, factor->high) - factor->low);
    size_t low = 0, high = factor->levels - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (value - factor->list[middle] > factor->list[middle + 1] - value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double px_factor_share(const px_factor *factor, double value)
{
    if (factor->levels > 0)
        return ((double)px_factor_level(factor, value) + 0.5) / (double)factor->levels;
    return px_clamp((value - factor->low) / (factor->high - factor->low), 0, 1);
}

bool px_factor_check(const px_factor *factor, double value, px_error *error)
{
    if (isnan(value))
        return px_fail(error, "the value is missing");
    if (factor->domain == PX_UNBOUNDED)
        return true;
    if (value < factor->low || value > factor->high)
        return px_fail(error, "%s is outside the range [%s, %s] of %s", px_numeral_of(value).text,
                       px_numeral_of(factor->low).text, px_numeral_of(factor->high).text,
                       factor->place);
    return factor->levels == 0 ||
           value == px_factor_level_value(factor, px_factor_level(factor, value)) ||
           px_fail(error, "%s is not %s, as %s requires", px_numeral_of(value).text,
                   factor->domain == PX_LISTED ? "a listed value" : "a whole number",
                   factor->place);
}

bool px_factors_add(px_factors *factors, const px_factor *factor, px_error *error)
{
    if (!PX_RESERVE(factors->items, factors->capacity, factors->count + 1))
        return px_fail_memory(error);
    factors->items[factors->count++] = *factor;
    return true;
}

void px_factors_free(px_factors *factors)
{
    free(factors->items);
    *factors = (px_factors){0};
}
