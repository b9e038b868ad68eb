#include "flow/network/decimal.h"

#include <float.h>
#include <math.h>

double px_shift(double value, int places)
{
    static const double powers[PX_MOST_PLACES + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return places < 0 ? value / powers[-places] : value * powers[places];
}

static px_decimal find_decimal(double amount, int fewest_places, double most, double tolerance)
{
    for (int places = fewest_places; places <= PX_MOST_PLACES; places++) {
        const double shifted = px_shift(amount, places), digits = rint(shifted);
        if (digits >= most && (places > fewest_places || shifted != digits))
            break;
        if (fabs(shifted - digits) <= tolerance * shifted)
            return (px_decimal){digits, places};
    }
    return (px_decimal){NAN, 0};
}

px_decimal px_decimal_of(double amount, int fewest_places)
{
    return find_decimal(amount, fewest_places, 1e13, 2 * DBL_EPSILON);
}

px_decimal px_decimal_near(double amount, int fewest_places)
{
    return find_decimal(amount, fewest_places, 1e9, 1e-12);
}

static double signed_as(double value, px_decimal decimal)
{
    return isnan(decimal.digits) ? value
                                 : copysign(px_shift(decimal.digits, -decimal.places), value);
}

double px_tidy(double value)
{
    return signed_as(value, px_decimal_of(fabs(value), 0));
}

double px_tidy_roughly(double value)
{
    return px_tidy(signed_as(value, px_decimal_near(fabs(value), 0)));
}
