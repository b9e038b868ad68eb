/* The loops of lanes.h, compiled once for each instruction set. */
#define PX_REAL_BYTES 4
#include "compute/reals.h"
#include "learn/svm/apply/lanes.h"

enum {
    DOUBLES = PX_VECTOR_WIDTH,
    FLOATS = LANES,
    PANEL = PX_PANEL / DOUBLES, /* vectors of doubles */
    REGISTERS = 8,
    FLOAT_STRIP = REGISTERS * FLOATS < PX_TILE ? REGISTERS * FLOATS : PX_TILE, /* lanes */
    DOUBLE_STRIP = REGISTERS * DOUBLES
};

/*
 * A machine's run of terms is short, so it is summed in floats before it is widened. Fusing changes
 * no result, since quick sums only settle what is beyond doubt.
 */
PX_INLINE void add_floats(const px_term *term, const px_term *end, const float *values,
                          px_sums sums, size_t first, size_t lanes)
{
    while (term < end) {
        const uint32_t machine = term->machine;
        reals run[REGISTERS] = {0};
        do {
            const reals *row = (const reals *)(values + (size_t)term->probe * PX_TILE + first);
            const reals coefficient = splat(term->coefficient.quick);
            UNROLL (v, lanes / FLOATS)
                run[v] = multiply_add(coefficient, row[v], run[v]);
        } while (++term < end && term->machine == machine);

        float narrow[FLOAT_STRIP] __attribute__((aligned(PX_VECTOR_BYTES)));
        UNROLL (v, lanes / FLOATS)
            ((reals *)narrow)[v] = run[v];
        double *sum = px_sums_of(sums, machine) + first;
#pragma omp simd
        for (size_t lane = 0; lane < lanes; lane++)
            sum[lane] += narrow[lane];
    }
}

PX_INLINE void add_doubles(const px_term *term, const px_term *end, const double *values,
                           px_sums sums, size_t first, size_t lanes)
{
    while (term < end) {
        const uint32_t machine = term->machine;
        px_vector *sum = (px_vector *)(px_sums_of(sums, machine) + first), run[REGISTERS];
        UNROLL (v, lanes / DOUBLES)
            run[v] = sum[v];
        do {
            const double *row = values + (size_t)term->probe * PX_TILE + first;
            UNROLL (v, lanes / DOUBLES)
                run[v] += term->coefficient.precise * ((const px_vector *)row)[v];
        } while (++term < end && term->machine == machine);
        UNROLL (v, lanes / DOUBLES)
            sum[v] = run[v];
    }
}

static void add_quick(const px_term *terms, size_t count, const void *values, px_sums sums)
{
    size_t first = 0;
    for (; first + FLOAT_STRIP <= sums.lanes; first += FLOAT_STRIP)
        add_floats(terms, terms + count, values, sums, first, FLOAT_STRIP);
    for (; first < sums.lanes; first += PX_PANEL)
        add_floats(terms, terms + count, values, sums, first, PX_PANEL);
}

static void add_precise(const px_term *terms, size_t count, const void *values, px_sums sums)
{
    size_t first = 0;
    for (; first + DOUBLE_STRIP <= sums.lanes; first += DOUBLE_STRIP)
        add_doubles(terms, terms + count, values, sums, first, DOUBLE_STRIP);
    for (; first < sums.lanes; first += PX_PANEL)
        add_doubles(terms, terms + count, values, sums, first, PX_PANEL);
}

static double distance(const double *a, const double *b, const double *divisors, size_t count)
{
    double sum = 0;
    if (divisors) {
#pragma omp simd reduction(+ : sum)
        for (size_t k = 0; k < count; k++)
            sum += (a[k] - b[k]) / divisors[k] * ((a[k] - b[k]) / divisors[k]);
    } else {
#pragma omp simd reduction(+ : sum)
        for (size_t k = 0; k < count; k++)
            sum += (a[k] - b[k]) * (a[k] - b[k]);
    }
    return sum;
}

PX_INLINE px_vector one_where(px_mask mask)
{
    return (px_vector)(mask & (px_mask)px_splat(1));
}

/* Counts the contests that each class wins and loses beyond doubt. */
static void count_votes(const px_poll *poll, px_sums sums, const px_vector *errors)
{
    px_vector *wins = (px_vector *)poll->wins, *losses = (px_vector *)poll->losses;
    for (size_t i = 0; i < poll->classes * PANEL; i++)
        wins[i] = losses[i] = px_splat(0);
    for (size_t a = 0, m = 0; a < poll->classes; a++)
        for (size_t b = a + 1; b < poll->classes; b++, m++) {
            const px_vector *sum = (const px_vector *)px_sums_of(sums, m);
            const px_leeway leeway = poll->leeways[m];
            const double bias = poll->biases[m];
            UNROLL (v, PANEL) {
                const px_vector decision = sum[v] + bias;
                const px_vector doubt = leeway.fixed + leeway.factor * errors[v];
                const px_vector for_a = one_where((px_mask)(decision > doubt));
                const px_vector for_b = one_where((px_mask)(decision < -doubt));
                wins[a * PANEL + v] += for_a;
                losses[b * PANEL + v] += for_a;
                wins[b * PANEL + v] += for_b;
                losses[a * PANEL + v] += for_b;
            }
        }
}

static void take_poll(const px_poll *poll, px_sums sums, const double *errors, double *winners)
{
    count_votes(poll, sums, (const px_vector *)errors);
    const px_vector *wins = (px_vector *)poll->wins, *losses = (px_vector *)poll->losses;
    for (size_t v = 0; v < PANEL; v++) {
        px_vector leader = px_splat(0), lead = wins[v];
        for (size_t c = 1; c < poll->classes; c++) {
            leader = px_select((px_mask)(wins[c * PANEL + v] > lead), px_splat((double)c), leader);
            lead = px_greater(wins[c * PANEL + v], lead);
        }
        px_mask open = {0};
        for (size_t c = 0; c < poll->classes; c++) {
            const px_vector most = (double)(poll->classes - 1) - losses[c * PANEL + v];
            open |= (px_mask)((most >= lead) & (leader > (double)c));
            open |= (px_mask)((most > lead) & (leader < (double)c));
        }
        ((px_vector *)winners)[v] = px_nan_where(open, leader);
    }
}

const px_lane_loops PX_SIMD_NAME(px_lane_loops) = {
    .add_terms = {[PX_QUICK] = add_quick, [PX_PRECISE] = add_precise},
    .distance = distance,
    .poll = take_poll};
