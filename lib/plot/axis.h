/* An axis: the range that it spans, and round numbers to mark on it. */
#ifndef PX_PLOT_AXIS_H
#define PX_PLOT_AXIS_H

#include "base/names.h"

typedef struct {
    const char *label;
    bool logarithmic;
    const px_names *categories; /* the values are their numbers; or NULL */

    bool has_values, has_fractions;
    double least, most; /* of the values */
    double low, high;   /* of the axis, with its margins; logarithms on a logarithmic one */
} px_axis;

/* Whether the value has a place on such an axis at all. */
bool px_axis_admits(const px_axis *axis, double value);

/* Show the axis every value, then close it. `margin` is a share of the range, at either end. */
void px_axis_include(px_axis *axis, double value);
void px_axis_close(px_axis *axis, double margin);

/* From 0 at the low end to 1 at the high end. */
double px_axis_position(const px_axis *axis, double value);

enum { PX_MOST_TICKS = 40 };

typedef struct {
    size_t count;
    size_t widest; /* label, in columns */
    struct {
        double position;
        px_excerpt label;
    } items[PX_MOST_TICKS];
} px_ticks;

/* About `wanted` of them; or one for each category. */
void px_axis_ticks(const px_axis *axis, size_t wanted, px_ticks *ticks);

/* As many as have room side by side, on an axis as long as this many characters. */
void px_axis_ticks_across(const px_axis *axis, double characters, px_ticks *ticks);

#endif
