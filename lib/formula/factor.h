/* The quantities that a problem varies: its variables and its uncertain factors. */
#ifndef PX_FORMULA_FACTOR_H
#define PX_FORMULA_FACTOR_H

#include "base/error.h"

typedef enum {
    PX_REAL,
    PX_INTEGER,
    PX_LISTED,
    PX_UNBOUNDED /* its values come from a table */
} px_domain;

typedef struct {
    const char *name;
    const char *place; /* "file:line" */
    px_domain domain;
    double low, high;
    const double *list; /* ascending */
    size_t levels;      /* how many values it has; 0 for a continuum */
    double nominal;     /* NaN if it has none */
} px_factor;

typedef struct {
    px_factor *items;
    size_t count, capacity;
} px_factors;

/* Each sets all but the name and the place. The list is sorted in place, and borrowed. */
PX_MUST_USE bool px_factor_set_range(px_factor *factor, double low, double high, bool integer,
                                     px_error *error);
PX_MUST_USE bool px_factor_set_list(px_factor *factor, double *list, size_t count, px_error *error);

/* For a factor with levels: the value of one, and the one that is nearest to a value. */
double px_factor_level_value(const px_factor *factor, size_t level);
size_t px_factor_level(const px_factor *factor, double value);

/* The value that lies a share in [0, 1] of the way through; each level has an equal part. */
static inline double px_factor_value(const px_factor *factor, double share)
{
    if (factor->levels > 0)
        return px_factor_level_value(
            factor, px_min((size_t)(share * (double)factor->levels), factor->levels - 1));
    const double value = factor->low + share * (factor->high - factor->low);
    return share >= 1 || value > factor->high ? factor->high : value;
}

/* The reverse. A level's share is the middle of its part. */
double px_factor_share(const px_factor *factor, double value);

/* Fails, saying what is allowed, if the factor cannot have the value. */
PX_MUST_USE bool px_factor_check(const px_factor *factor, double value, px_error *error);

PX_MUST_USE bool px_factors_add(px_factors *factors, const px_factor *factor, px_error *error);
void px_factors_free(px_factors *factors);

#endif
