/* The decimals that people mean by doubles: 0.3 by 0.30000000000000004. */
#ifndef PX_FLOW_NETWORK_DECIMAL_H
#define PX_FLOW_NETWORK_DECIMAL_H

#include "base/base.h"

/* Powers of ten are exact up to here. */
enum { PX_MOST_PLACES = 22 };

/* Moves the decimal point to the right. */
double px_shift(double value, int places);

typedef struct {
    double digits; /* a whole number; NaN if no short decimal is meant */
    int places;
} px_decimal;

/* The decimal of up to 13 digits, or the whole number, that an amount is but for its last bit. */
px_decimal px_decimal_of(double amount, int fewest_places);

/* The same for up to 9 digits and the larger errors that subtraction leaves. */
px_decimal px_decimal_near(double amount, int fewest_places);

/* That first decimal's value if there is one, for results. */
double px_tidy(double value);

/* The same, but the second if there is one, for results of amounts that were rounded. */
double px_tidy_roughly(double value);

#endif
