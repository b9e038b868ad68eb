/* The flight of a flock. Nothing is fused, so every instruction set gives the same bits. */
#include "learn/umap/flock.h"

#define PX_REAL_BYTES 4
#include "compute/reals.h"

/* A tie pulls both its ends, and so twice for each round of pushes. */
enum { PULLS = 2, PUSHES = 5, VECTORS = PX_FLOCK / LANES };

typedef int32_t integers __attribute__((vector_size(PX_VECTOR_BYTES)));

PX_INLINE reals cubic(const float *terms, reals x)
{
    return ((terms[0] * x + terms[1]) * x + terms[2]) * x + terms[3];
}

/* To three digits, which is far finer than the noise of the descent. The result must be normal. */
PX_INLINE reals power(reals base, float exponent)
{
    static const float LOGARITHM[] = {0.15638611F, -0.57725065F, 1.42086454F, 0};
    static const float EXPONENTIAL[] = {0.07802452F, 0.22606716F, 0.69583356F, 0.99992522F};
    enum { BIAS = 127, ONE = BIAS << FRACTION_BITS, FRACTION = (1 << FRACTION_BITS) - 1 };
    const integers bits = (integers)base;
    const reals logarithm = __builtin_convertvector((bits >> FRACTION_BITS) - BIAS, reals) +
                            cubic(LOGARITHM, (reals)((bits & FRACTION) | ONE) - 1);
    const reals biased = logarithm * exponent + (float)BIAS;
    const integers whole = __builtin_convertvector(biased, integers);
    return (reals)(whole << FRACTION_BITS) *
           cubic(EXPONENTIAL, biased - __builtin_convertvector(whole, reals));
}

/* Moves each point towards, or away from, its counterpart among the others. */
PX_INLINE void nudge(reals *places, const reals *others, size_t axes, px_likeness curve,
                     const reals *strides, bool pulls)
{
    static const float NEAREST = 1e-12F, FARTHEST = 1e12F, SOFTENING = 1e-3F, LONGEST = 4;
    const float a = (float)curve.a, b = (float)curve.b;
    reals forces[VECTORS];
    for (size_t v = 0; v < VECTORS; v++) {
        reals square = splat(NEAREST);
        for (size_t at = v; at < axes * VECTORS; at += VECTORS)
            square += (places[at] - others[at]) * (places[at] - others[at]);
        forces[v] = lesser(square, splat(FARTHEST));
    }
    for (size_t v = 0; v < VECTORS; v++) {
        const reals square = forces[v], unlike = a * power(square, b);
        forces[v] = pulls ? -2 * b * unlike / (square * (1 + unlike))
                          : 2 * b / ((square + SOFTENING) * (1 + unlike));
    }
    for (size_t axis = 0; axis < axes; axis++, places += VECTORS, others += VECTORS) {
        for (size_t v = 0; v < VECTORS; v++) {
            const reals move = forces[v] * (places[v] - others[v]);
            places[v] += strides[v] * greater(lesser(move, splat(LONGEST)), splat(-LONGEST));
        }
    }
}

static void fetch_partners(const px_map *map, const uint32_t *partners, float *others)
{
    for (size_t axis = 0; axis < map->axes; axis++) {
        const float *values = px_map_axis(map, axis);
        for (size_t lane = 0; lane < PX_FLOCK; lane++)
            *others++ = values[partners[lane]];
    }
}

/* For points of the map, a run of others at a random remove: so none meets itself. */
static void fetch_strangers(px_flight *flight, float *others)
{
    const px_map *map = flight->map;
    const bool belongs = flight->first_point != PX_NONE;
    const size_t drawn = px_random_below(&flight->random, map->points - belongs);
    const size_t first = belongs ? (flight->first_point + 1 + drawn) % map->points : drawn;
    for (size_t axis = 0; axis < map->axes; axis++, others += PX_FLOCK) {
        const float *values = px_map_axis(map, axis) + first;
        for (size_t v = 0; v < VECTORS; v++) {
            reals run = splat(*values);
            if (belongs)
                memcpy(&run, values + v * LANES, sizeof run);
            ((reals *)others)[v] = run;
        }
    }
}

PX_INLINE void fly(const px_flock *flock, px_flight flight, size_t axes, reals *places)
{
    reals others[PX_MOST_AXES * VECTORS], strides[VECTORS];
    for (size_t move = flight.first_move; move < flight.end_move; move++) {
        const float rate = (float)(1 - (double)move / (double)flight.all_moves);
        for (size_t v = 0; v < VECTORS; v++)
            strides[v] = rate * ((const reals *)flock->strides)[v];
        for (size_t turn = move * PULLS; turn < (move + 1) * PULLS; turn++) {
            fetch_partners(flight.map, flock->partners[turn % PX_PARTNER_TURNS], (float *)others);
            nudge(places, others, axes, flight.curve, strides, true);
        }
        for (size_t i = 0; i < PUSHES; i++) {
            fetch_strangers(&flight, (float *)others);
            nudge(places, others, axes, flight.curve, strides, false);
        }
    }
}

void PX_SIMD_NAME(px_flock_fly)(const px_flock *flock, px_flight flight, float *places)
{
    if (flight.map->axes == 2)
        fly(flock, flight, 2, (reals *)places);
    else
        fly(flock, flight, flight.map->axes, (reals *)places);
}
