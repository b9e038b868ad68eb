/*
 * Counter-based random streams. Work that is spread over threads gives each item a stream of
 * its own, so the result does not depend on who computes what.
 */
#ifndef PX_BASE_RANDOM_H
#define PX_BASE_RANDOM_H

#include "base/text.h"

/* Steele, Lea and Flood's SplitMix64: a counter, and a mixing function of it. */
typedef struct {
    uint64_t counter;
} px_random;

static inline uint64_t px_random_bits(px_random *random)
{
    uint64_t bits = random->counter += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Folds a word into a seed or a hash. Checkpoints hold such hashes, so these must not change. */
static inline uint64_t px_mix(uint64_t seed, uint64_t word)
{
    px_random inner = {seed};
    px_random outer = {px_random_bits(&inner) ^ word};
    return px_random_bits(&outer);
}

/* -0 counts as 0, as it does in a table. */
static inline uint64_t px_mix_number(uint64_t seed, double number)
{
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return px_mix(seed, bits);
}

static inline uint64_t px_mix_bytes(uint64_t seed, px_span span)
{
    seed = px_mix(seed, span.length);
    for (size_t at = 0; at < span.length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, span.bytes + at, px_min(sizeof word, span.length - at));
        seed = px_mix(seed, word);
    }
    return seed;
}

static inline px_random px_random_stream(uint64_t seed, uint64_t item)
{
    return (px_random){px_mix(seed, item)};
}

/* Uniform in [0, 1). */
static inline double px_random_unit(px_random *random)
{
    return (double)(int64_t)(px_random_bits(random) >> 11) * 0x1p-53;
}

/* Uniform in 0 .. count - 1. */
static inline size_t px_random_below(px_random *random, size_t count)
{
    return (size_t)(px_random_unit(random) * (double)count);
}

#endif
