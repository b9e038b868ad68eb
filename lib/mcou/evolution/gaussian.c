/* Nothing here calls exp() or log(), whose last bit differs from one machine to the next. */
#include "mcou/evolution/gaussian.h"

#include "base/memory.h"

#include <math.h>

/* The width of the bend at each face of the cube. */
static const double BEND = 0.05;
static const double WIDEST = 0.5;

size_t px_gaussian_size(size_t axes)
{
    return 1 + 2 * axes + axes * axes;
}

px_gaussian px_gaussian_view(double *values, size_t axes)
{
    return (px_gaussian){axes, values, values + 1, values + 1 + axes, values + 1 + 2 * axes};
}

/* Mirrors at the faces with a parabola, which makes an optimum on a bound a smooth one. */
static double fold(double value)
{
    const double period = 2 + 4 * BEND;
    if (!isfinite(value))
        return 0.5;
    if (value < -BEND || value > 1 + BEND)
        value = fabs(remainder(value + BEND, period)) - BEND;
    if (value < BEND)
        return (value + BEND) * (value + BEND) / (4 * BEND);
    if (value > 1 - BEND)
        return 1 - (1 + BEND - value) * (1 + BEND - value) / (4 * BEND);
    return value;
}

static double unfold(double share)
{
    if (share < BEND)
        return sqrt(4 * BEND * share) - BEND;
    return share > 1 - BEND ? 1 + BEND - sqrt(4 * BEND * (1 - share)) : share;
}

void px_gaussian_reset(const px_gaussian *g, const double *centre, double step)
{
    *g->step = step;
    for (size_t i = 0; i < g->axes; i++) {
        g->mean[i] = unfold(centre[i]);
        g->path[i] = 0;
        for (size_t j = 0; j < g->axes; j++)
            g->shape[i * g->axes + j] = i == j;
    }
}

/* The sum of four uniform numbers is near enough to normal. */
static double draw_noise(px_random *random)
{
    const uint64_t bits = px_random_bits(random);
    const uint64_t sum =
        (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return ((double)(int64_t)sum - 2 * 0xffff) * (sqrt(3) / 0x10000);
}

static void add_multiple(double *restrict sum, double factor, const double *restrict values,
                         size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        sum[i] += factor * values[i];
}

static double squared_length(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}

/* A trace is the noise, and then the step that this makes of it. */
static void complete_trace(const px_gaussian *g, double *trace)
{
    memset(trace + g->axes, 0, g->axes * sizeof *trace);
    for (size_t i = 0; i < g->axes; i++)
        add_multiple(trace + g->axes, trace[i], g->shape + i * g->axes, g->axes);
}

bool px_gaussian_draw(const px_gaussian *g, px_random *random, const px_matrix *points,
                      px_matrix *traces, px_error *error)
{
    if (!px_matrix_resize(traces, points->rows, 2 * g->axes, error))
        return false;
    for (size_t row = 0; row < points->rows; row++) {
        double *trace = px_row(traces, row);
        if (row % 2 == 0) {
            for (size_t i = 0; i < g->axes; i++)
                trace[i] = draw_noise(random);
            complete_trace(g, trace);
        } else {
            for (size_t i = 0; i < 2 * g->axes; i++)
                trace[i] = -px_row(traces, row - 1)[i];
        }
        for (size_t i = 0; i < g->axes; i++)
            px_row(points, row)[i] = fold(g->mean[i] + *g->step * trace[g->axes + i]);
    }
    return true;
}

/*
 * Harmonic sums stand in for the usual logarithms. The better half's weights add up to 1, and the
 * others' to -1. Returns how many samples of equal weight the better half is worth.
 */
static double weigh(double *weights, size_t count)
{
    double positive = 0, negative = 0;
    weights[count - 1] = 0;
    for (size_t i = count - 1; i > 0; i--)
        weights[i - 1] = weights[i] + 1 / ((double)i + 0.5);
    const double middle = (weights[(count - 1) / 2] + weights[count / 2]) / 2;
    for (size_t i = 0; i < count; i++) {
        weights[i] -= middle;
        *(weights[i] > 0 ? &positive : &negative) += fabs(weights[i]);
    }
    for (size_t i = 0; i < count; i++)
        weights[i] /= weights[i] > 0 ? positive : negative;
    return 1 / squared_length(weights, count / 2);
}

/* Makes steps like the trace's more likely, or less for a negative rate. */
static void stretch(const px_gaussian *g, const double *trace, double rate)
{
    for (size_t i = 0; i < g->axes; i++)
        add_multiple(g->shape + i * g->axes, rate / 2 * trace[i], trace + g->axes, g->axes);
}

/* The rates are twice CMA-ES's usual ones, since a search has few generations. */
static void adapt_shape(const px_gaussian *g, const px_matrix *traces, const uint32_t *order,
                        const double *weights, double mass, const double *path)
{
    const double n = (double)g->axes;
    const double path_rate = 4 / ((n + 1.3) * (n + 1.3) + mass);
    const double gain =
        fmin(1 - path_rate, 4 * (mass - 1.75 + 1 / mass) / ((n + 2) * (n + 2) + mass));
    const double loss = fmin(gain, 0.4);
    for (size_t i = 0; i < g->axes * g->axes; i++)
        g->shape[i] *= 1 - (path_rate + gain - loss) / 2;
    stretch(g, path, path_rate);
    for (size_t i = 0; i < traces->rows; i++) {
        const double *trace = px_row(traces, order[i]);
        /* A long bad step must not count for more than a short one. */
        const double rate =
            weights[i] > 0 ? gain : loss * n / (squared_length(trace, g->axes) + 1e-9);
        stretch(g, trace, weights[i] * rate);
    }
}

bool px_gaussian_adapt(const px_gaussian *g, const px_matrix *traces, const uint32_t *order,
                       px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    double *weights = PX_NEW(&scratch, double, traces->rows);
    double *path = PX_NEW(&scratch, double, 2 * g->axes);
    if (!px_arena_check(&scratch, error))
        return false;
    const double n = (double)g->axes, mass = weigh(weights, traces->rows);
    const double fading = (mass + 2) / (n + mass + 5);

    add_multiple(path, 1 - fading, g->path, g->axes);
    for (size_t i = 0; i < traces->rows / 2; i++) {
        const double *trace = px_row(traces, order[i]);
        add_multiple(path, weights[i] * sqrt(mass * fading * (2 - fading)), trace, g->axes);
        add_multiple(g->mean, weights[i] * *g->step, trace + g->axes, g->axes);
    }
    memcpy(g->path, path, g->axes * sizeof *path);
    complete_trace(g, path);
    adapt_shape(g, traces, order, weights, mass, path);

    /* Moves that add up to more than a random walk's call for longer steps. */
    const double excess = sqrt(squared_length(path, g->axes) / (n - 0.5 + 1 / (8 * n))) - 1;
    const double damping = 1 + fading + 2 * fmax(0, sqrt((mass - 1) / (n + 1)) - 1);
    const double change = px_clamp(excess * fading / damping, -1, 1);
    *g->step *= (2 + change) / (2 - change);
    *g->step /= fmax(1, px_gaussian_width(g) / WIDEST);
    return true;
}

double px_gaussian_width(const px_gaussian *g)
{
    return *g->step * sqrt(squared_length(g->shape, g->axes * g->axes) / (double)g->axes);
}
