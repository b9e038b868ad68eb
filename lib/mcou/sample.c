#include "mcou/sample.h"

#include "base/random.h"
#include "base/threads.h"

#include <math.h>

enum { VALUES_PER_THREAD = 8192 };

const char *const px_sampling_names[] = {"sobol", "lhs", "random", "grid", "corners", NULL};

/* Gives each factor `most` ticks, or all its levels if they are fewer. Returns the rows. */
static double set_ticks(px_sampler *s, size_t most)
{
    double rows = 1;
    for (size_t j = 0; j < s->factors->count; j++) {
        const size_t levels = s->factors->items[j].levels;
        s->ticks[j] = levels > 0 ? px_min(levels, most) : most;
        rows *= (double)s->ticks[j];
    }
    return rows;
}

static bool lay_grid(px_sampler *s, px_error *error)
{
    const double corners = set_ticks(s, 2);
    if (corners > PX_LARGEST_SAMPLE)
        return px_fail_usage(error,
                             "these %zu ranges have more than %u corners; use --method sobol",
                             s->factors->count, PX_LARGEST_SAMPLE);
    if (s->count > 0 && corners > (double)s->count)
        return px_fail_usage(error, "the corners alone are %.0f rows, more than -n %zu", corners,
                             s->count);
    size_t fits = 2;
    for (size_t beyond = s->count + 1; s->method == PX_GRID && fits + 1 < beyond;) {
        const size_t middle = (fits + beyond) / 2;
        if (set_ticks(s, middle) <= (double)s->count)
            fits = middle;
        else
            beyond = middle;
    }
    s->count = (size_t)set_ticks(s, fits);
    return true;
}

bool px_sampler_start(px_sampler *sampler, const px_factors *factors, px_sampling method,
                      size_t count, uint64_t seed, px_error *error)
{
    *sampler = (px_sampler){.factors = factors, .method = method, .count = count, .seed = seed};
    sampler->sobols = PX_NEW(&sampler->arena, px_sobol, factors->count);
    sampler->ticks = PX_NEW(&sampler->arena, size_t, factors->count);
    if (!px_arena_check(&sampler->arena, error))
        return false;
    for (const px_factor *f = factors->items; f < factors->items + factors->count; f++) {
        if (f->domain == PX_UNBOUNDED)
            return px_fail(error, "%s: \"%s\" has no range to sample; add one, as in: in [0, 1]",
                           f->place, f->name);
        sampler->seed = px_mix_bytes(sampler->seed, px_span_of(f->name));
    }
    for (size_t j = 0; j < factors->count; j++)
        px_sobol_init(&sampler->sobols[j], j, sampler->seed);
    return (method != PX_GRID && method != PX_CORNERS) || lay_grid(sampler, error);
}

/* A random permutation of 0 .. count - 1 that needs no memory: a Feistel cipher, cycle-walked. */
static uint64_t permute(uint64_t index, uint64_t count, uint64_t key)
{
    enum { ROUNDS = 4 };
    const int half = (65 - __builtin_clzll(count | 2)) / 2;
    const uint64_t mask = (UINT64_C(1) << half) - 1;
    do {
        for (uint64_t round = 0; round < ROUNDS; round++) {
            px_random random = {key ^ (round << 32 | (index & mask))};
            index = (index & mask) << half | ((index >> half ^ px_random_bits(&random)) & mask);
        }
    } while (index >= count);
    return index;
}

static void draw_scattered(const px_sampler *s, size_t row, double *point)
{
    px_random random = px_random_stream(~s->seed, row);
    for (size_t j = 0; j < s->factors->count; j++) {
        double share = px_random_unit(&random);
        if (s->method == PX_SOBOL)
            share = (px_sobol_at(&s->sobols[j], (uint32_t)row) + share) * 0x1p-32;
        else if (s->method == PX_LATIN)
            share = ((double)permute(row, s->count, px_mix(s->seed, j)) + share) / (double)s->count;
        point[j] = px_factor_value(&s->factors->items[j], share);
    }
}

static double tick_value(const px_factor *factor, size_t tick, size_t ticks)
{
    if (tick == 0 || tick + 1 == ticks)
        return tick == 0 ? factor->low : factor->high;
    const double steps = (double)(ticks - 1), done = (double)tick;
    if (factor->levels > 0)
        return px_factor_level_value(factor,
                                     (size_t)round(done / steps * (double)(factor->levels - 1)));
    /* Dividing last gives 0.3, not 0.30000000000000004, wherever the sum is exact. */
    const double value = (factor->low * (steps - done) + factor->high * done) / steps;
    return isfinite(value) ? px_clamp(value, factor->low, factor->high)
                           : px_factor_value(factor, done / steps);
}

/* The last factor changes fastest. */
static void draw_on_grid(const px_sampler *s, size_t row, double *point)
{
    for (size_t j = s->factors->count; j-- > 0; row /= s->ticks[j])
        point[j] = tick_value(&s->factors->items[j], row % s->ticks[j], s->ticks[j]);
}

bool px_sampler_draw(const px_sampler *sampler, size_t first, size_t count, px_matrix *points,
                     px_error *error)
{
    if (!px_matrix_resize(points, count, sampler->factors->count, error))
        return false;
    const bool on_grid = sampler->method == PX_GRID || sampler->method == PX_CORNERS;
#pragma omp parallel for if (px_part_count(count * points->columns, VALUES_PER_THREAD) > 1)
    for (size_t i = 0; i < count; i++)
        (on_grid ? draw_on_grid : draw_scattered)(sampler, first + i, px_row(points, i));
    return true;
}

void px_sampler_free(px_sampler *sampler)
{
    px_arena_free(&sampler->arena);
}
