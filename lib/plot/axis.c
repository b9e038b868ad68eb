#include "plot/axis.h"

#include <math.h>
#include <stdio.h>

/* Beyond these, ranges and steps would overflow or vanish. */
static const double LARGEST_VALUE = 1e300, SMALLEST_RANGE = 1e-300, FINEST_RANGE = 1e-14;

bool px_axis_admits(const px_axis *axis, double value)
{
    return fabs(value) <= LARGEST_VALUE && (!axis->logarithmic || value >= SMALLEST_RANGE);
}

void px_axis_include(px_axis *axis, double value)
{
    axis->least = axis->has_values && axis->least < value ? axis->least : value;
    axis->most = axis->has_values && axis->most > value ? axis->most : value;
    axis->has_fractions = axis->has_fractions || value != floor(value);
    axis->has_values = true;
}

static double transform(const px_axis *axis, double value)
{
    return axis->logarithmic ? log10(value) : value;
}

void px_axis_close(px_axis *axis, double margin)
{
    if (!axis->has_values)
        px_axis_include(axis, 1);
    const double low = transform(axis, axis->least), high = transform(axis, axis->most);
    const double size = fmax(fmax(fabs(low), fabs(high)), axis->logarithmic ? 1 : 0);
    double room = margin * (high - low);
    if (axis->categories)
        room = 0.5;
    else if (high - low <= fmax(FINEST_RANGE * size, SMALLEST_RANGE))
        room = axis->logarithmic || size < SMALLEST_RANGE ? 1 : size / 10;
    axis->low = low - room;
    axis->high = high + room;
}

double px_axis_position(const px_axis *axis, double value)
{
    return (transform(axis, value) - axis->low) / (axis->high - axis->low);
}

static void add_tick(const px_axis *axis, double value, px_span label, px_ticks *ticks)
{
    const double position = px_axis_position(axis, value), slack = 1e-9;
    if (!(position >= -slack && position <= 1 + slack) || ticks->count == PX_MOST_TICKS)
        return;
    ticks->items[ticks->count].position = px_clamp(position, 0, 1);
    ticks->items[ticks->count].label = px_excerpt_of(label);
    ticks->widest =
        px_max(ticks->widest, px_text_width(px_span_of(ticks->items[ticks->count++].label.text)));
}

/* Writes the digits down to 10^finest. `size` decides on exponents, for the whole axis alike. */
static void add_number(const px_axis *axis, double value, int finest, double size, px_ticks *ticks)
{
    char label[64];
    if (!isfinite(value))
        return;
    if (value == 0) {
        snprintf(label, sizeof label, "0");
    } else if (size >= 1e-3 && (size < 1e6 || (size < 1e15 && finest < 4))) {
        snprintf(label, sizeof label, "%.*f", finest < 0 ? -finest : 0, value);
    } else {
        const int exponent = (int)floor(log10(fabs(value)) + 1e-15);
        snprintf(label, sizeof label, "%.*ge%d", (int)px_clamp(exponent - finest + 1, 1, 16),
                 value / pow(10, exponent), exponent);
    }
    add_tick(axis, value, px_span_of(label), ticks);
}

static void add_even_ticks(const px_axis *axis, double low, double high, size_t wanted,
                           px_ticks *ticks)
{
    double rough = (high - low) / (double)wanted;
    if (!axis->has_fractions)
        rough = fmax(rough, 1);
    int finest = (int)floor(log10(rough));
    const double leading = rough / pow(10, finest);
    double multiple = leading < 1.5 ? 1 : leading < 3.5 ? 2 : 5;
    if (leading >= 7.5) {
        multiple = 1;
        finest++;
    }
    const double step = multiple * pow(10, finest), first = ceil(low / step - 1e-9);
    for (int i = 0; i < PX_MOST_TICKS; i++)
        add_number(axis, (first + i) * step, finest, fmax(fabs(low), fabs(high)), ticks);
}

static void add_logarithmic_ticks(const px_axis *axis, size_t wanted, px_ticks *ticks)
{
    static const double multiples[] = {1, 2, 5};
    const double decades = axis->high - axis->low;
    if (decades < 0.9) {
        add_even_ticks(axis, pow(10, axis->low), pow(10, axis->high), wanted, ticks);
        return;
    }
    const size_t per_decade = decades < 2 || 3 * decades <= (double)wanted + 2 ? 3 : 1;
    const int stride = (int)ceil(decades / ((double)wanted + 1));
    const bool plain = axis->low > -5 && axis->high < 6;
    for (int exponent = (int)floor(axis->low / stride) * stride; exponent <= axis->high;
         exponent += stride)
        for (size_t i = 0; i < per_decade; i++)
            add_number(axis, multiples[i] * pow(10, exponent), exponent, plain ? 1 : 0, ticks);
}

void px_axis_ticks(const px_axis *axis, size_t wanted, px_ticks *ticks)
{
    ticks->count = ticks->widest = 0;
    wanted = px_max(wanted, 2);
    if (axis->categories)
        for (size_t i = 0; i < axis->categories->count; i++)
            add_tick(axis, (double)i, px_names_get(axis->categories, i), ticks);
    else if (axis->logarithmic)
        add_logarithmic_ticks(axis, wanted, ticks);
    else
        add_even_ticks(axis, axis->low, axis->high, wanted, ticks);
}

void px_axis_ticks_across(const px_axis *axis, double characters, px_ticks *ticks)
{
    enum { USUAL_SPACING = 11, MOST_WANTED = 10, GAP = 2 };
    size_t wanted = px_min((size_t)(characters / USUAL_SPACING), MOST_WANTED);
    for (wanted = px_max(wanted, 4);; wanted--) {
        px_axis_ticks(axis, wanted, ticks);
        if (wanted == 2 || (double)(ticks->count * (ticks->widest + GAP)) <= characters)
            return;
    }
}
