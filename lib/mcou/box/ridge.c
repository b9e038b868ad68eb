/*
 * Beyer and Sendhoff's matrix adaptation evolution strategy: CMA-ES without its decomposition. All
 * climbers use the same normal numbers, so one's path does not depend on who else is climbing.
 */
#include "base/random.h"
#include "mcou/box/terrain.h"

enum { SAMPLES = 16, PARENTS = SAMPLES / 2, AXES = PX_MOST_RIDGE_AXES };

static const double FIRST_SPREAD = 0.005;
static const double FLAT = 1e-11; /* in reliefs */

typedef struct {
    size_t axes;
    double weights[PARENTS], parents; /* the second is their effective number */
    double path_rate, line_rate, parent_rate;
    double normals[SAMPLES][AXES];
} rules;

typedef struct {
    double spread;
    double *mean, *path, *shape; /* the last is square */
    double *offsets;             /* of each sample: the shape times its normal numbers */
    bool done;
} strategy;

static void set_rules(rules *r, size_t axes)
{
    const double n = (double)axes;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < PARENTS; i++)
        sum += r->weights[i] = log(PARENTS + 0.5) - log((double)i + 1);
    for (size_t i = 0; i < PARENTS; i++) {
        r->weights[i] /= sum;
        squares += r->weights[i] * r->weights[i];
    }
    r->axes = axes;
    r->parents = 1 / squares;
    r->path_rate = (r->parents + 2) / (r->parents + n + 5);
    r->line_rate = 2 / ((n + 1.3) * (n + 1.3) + r->parents);
    r->parent_rate = 2 * (r->parents + squares - 2) / ((n + 2) * (n + 2) + r->parents);
}

static void draw_normals(rules *r, px_random *random)
{
    for (size_t i = 0; i < SAMPLES; i += 2) {
        for (size_t j = 0; j < r->axes; j++) {
            const double radius = sqrt(-2 * log(1 - px_random_unit(random)));
            const double angle = 2 * M_PI * px_random_unit(random);
            r->normals[i][j] = radius * cos(angle);
            r->normals[i + 1][j] = radius * sin(angle);
        }
    }
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += a[j] * b[j];
    return sum;
}

/* Mirrors at the faces, where clamping would make plateaus to get lost on. */
static double fold(double coordinate)
{
    coordinate = fabs(coordinate);
    return coordinate <= 1 ? coordinate : fabs(coordinate - 2 * round(coordinate / 2));
}

static void sample(const rules *r, const px_terrain *t, strategy *s, double *trial)
{
    double *offset = s->offsets;
    for (size_t i = 0; i < SAMPLES; i++) {
        for (size_t j = 0; j < r->axes; j++) {
            *offset = dot(s->shape + j * r->axes, r->normals[i], r->axes);
            *trial++ = px_snap(&t->axes.items[j], fold(s->mean[j] + s->spread * *offset++));
        }
    }
}

/* By counting among distinct keys, which vectorises: the gap to the top, and then the number. */
static void order_by_height(const double *heights, double relief, size_t order[SAMPLES])
{
    double top = heights[0];
    for (size_t i = 1; i < SAMPLES; i++)
        top = heights[i] > top ? heights[i] : top;
    const double scale = 1 / fmax(relief, DBL_MIN);
    int32_t keys[SAMPLES];
    for (int32_t i = 0; i < SAMPLES; i++) {
        const float gap = heights[i] < top ? (float)((top - heights[i]) * scale) : 0;
        memcpy(&keys[i], &gap, sizeof gap);
        keys[i] = (keys[i] & (INT32_MAX - (SAMPLES - 1))) | i;
    }
    for (size_t i = 0; i < SAMPLES; i++) {
        int32_t place = 0;
#pragma omp simd reduction(+ : place)
        for (size_t other = 0; other < SAMPLES; other++)
            place += keys[other] < keys[i];
        order[place] = i;
    }
}

static void learn(const rules *r, strategy *s, const size_t order[SAMPLES])
{
    const size_t axes = r->axes;
    const double push = sqrt(r->parents * r->path_rate * (2 - r->path_rate));
    for (size_t j = 0; j < axes; j++) {
        s->path[j] *= 1 - r->path_rate;
        for (size_t i = 0; i < PARENTS; i++) {
            s->mean[j] += s->spread * r->weights[i] * s->offsets[order[i] * axes + j];
            s->path[j] += push * r->weights[i] * r->normals[order[i]][j];
        }
    }
    for (size_t j = 0; j < axes; j++) {
        double *row = s->shape + j * axes;
        const double along = r->line_rate / 2 * dot(row, s->path, axes);
        for (size_t k = 0; k < axes; k++)
            row[k] = (1 - (r->line_rate + r->parent_rate) / 2) * row[k] + along * s->path[k];
        for (size_t i = 0; i < PARENTS; i++) {
            const double pull =
                r->parent_rate / 2 * r->weights[i] * s->offsets[order[i] * axes + j];
            for (size_t k = 0; k < axes; k++)
                row[k] += pull * r->normals[order[i]][k];
        }
    }
    s->spread *= exp(r->path_rate / 2 * (dot(s->path, s->path, axes) / (double)axes - 1));
}

static void judge_samples(const rules *r, const px_terrain *t, px_climber *c, strategy *s,
                          size_t first)
{
    const double *heights = t->heights.values + first;
    size_t order[SAMPLES];
    order_by_height(heights, c->relief, order);
    px_terrain_move(t, c, first + order[0], 1);
    learn(r, s, order);
    const double flat = FLAT * c->relief + px_rounding_noise(c->height);
    s->done = c->height >= DBL_MAX || !(heights[order[0]] - heights[order[PARENTS]] > flat) ||
              !(s->spread < 1 / DBL_EPSILON);
}

static void start_strategy(strategy *s, const px_climber *c, size_t axes, double *memory)
{
    *s = (strategy){.spread = FIRST_SPREAD, .mean = memory};
    s->path = mempcpy(memory, c->point, axes * sizeof *memory);
    s->shape = s->path + axes;
    s->offsets = s->shape + axes * axes;
    for (size_t j = 0; j < axes; j++)
        s->shape[j * axes + j] = 1;
}

bool px_follow_ridges(px_terrain *terrain, px_party *party, uint64_t seed, px_error *error)
{
    const size_t axes = terrain->axes.count, size = axes * (2 + axes + SAMPLES);
    PX_AUTO(px_arena) scratch = {0};
    strategy *strategies = PX_NEW(&scratch, strategy, party->count);
    double *memory = PX_NEW(&scratch, double, party->count *size);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < party->count; i++)
        start_strategy(&strategies[i], party->members[i], axes, memory + i * size);

    rules r;
    set_rules(&r, axes);
    px_random random = {seed};
    for (size_t rounds = 150 * axes + 10 * axes * axes; rounds > 0 && party->count > 0; rounds--) {
        draw_normals(&r, &random);
        if (!px_terrain_plan(terrain, party, SAMPLES, error))
            return false;
#pragma omp parallel for if (px_terrain_is_busy(terrain))
        for (size_t i = 0; i < party->count; i++)
            sample(&r, terrain, &strategies[i], px_row(&terrain->trials, i * SAMPLES));
        if (!px_terrain_survey(terrain, party, error))
            return false;
#pragma omp parallel for if (px_terrain_is_busy(terrain))
        for (size_t i = 0; i < party->count; i++)
            judge_samples(&r, terrain, party->members[i], &strategies[i], i * SAMPLES);

        size_t left = 0;
        for (size_t i = 0; i < party->count; i++) {
            strategies[left] = strategies[i];
            party->members[left] = party->members[i];
            left += !strategies[i].done;
        }
        party->count = left;
    }
    return true;
}
