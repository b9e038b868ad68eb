#include "compute/nearest/directions.h"

#include "base/random.h"

/* The sample: rows to fit the directions to, more to try them on, and queries for that trial. */
enum { FITTED = 512, RIVALS = 1024, PROBES = 32, SAMPLED = RIVALS + PROBES };
enum { FEWEST_DIRECTIONS = 16, MOST_DIRECTIONS = 128 };
enum { FEWEST_ROWS = 2048, FEWEST_QUERIES = 128, FEWEST_COLUMNS = 4, MOST_COLUMNS = 1 << 14 };

typedef struct {
    const px_space *space;
    size_t columns, count;
    float *sample, *directions;
    float *coordinates; /* of the sample, along the directions */
} study;

static float *sampled(const study *s, size_t i)
{
    return s->sample + i * s->columns;
}

static float *direction(const study *s, size_t i)
{
    return s->directions + i * s->columns;
}

static float dot(const study *s, const float *a, const float *b)
{
    return s->space->loops->dot(a, b, s->columns);
}

static void add(const study *s, float *sum, float factor, const float *term)
{
    s->space->loops->add_multiple(sum, factor, term, s->columns);
}

/* A row from each stretch of the data, in an order that spreads any few of them over all. */
static void draw_sample(const study *s, double *point, float *mean)
{
    enum { STEP = 653 }; /* a prime near the golden section */
    const px_space *space = s->space;
    const size_t stretch = space->rows.rows / SAMPLED;
    px_random random = {0};
    for (size_t i = 0; i < SAMPLED; i++) {
        const size_t first = i * STEP % SAMPLED * space->rows.rows / SAMPLED;
        px_space_place(space, &space->rows, first + px_random_below(&random, stretch), point);
        space->loops->centre(point, space->centre, space->gains, s->columns, sampled(s, i));
        add(s, mean, 1.0F / SAMPLED, sampled(s, i));
    }
    for (size_t i = 0; i < SAMPLED; i++)
        add(s, sampled(s, i), -1, mean);
}

/* One step of Gram and Schmidt's. A direction that is left no longer than `least` becomes 0. */
static void straighten(const study *s, size_t i, float least)
{
    float *own = direction(s, i);
    for (size_t earlier = 0; earlier < i; earlier++)
        add(s, own, -dot(s, own, direction(s, earlier)), direction(s, earlier));
    const float square = dot(s, own, own), length = sqrtf(square);
    for (size_t j = 0; j < s->columns; j++)
        own[j] = isnormal(square) && length > least ? own[j] / length : 0;
}

static void orthonormalise(const study *s)
{
    for (size_t i = 0; i < s->count; i++) {
        straighten(s, i, 0);
        straighten(s, i, 0.5F);
    }
}

static void project(const study *s, size_t rows)
{
#pragma omp parallel for
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < s->count; i++)
            s->coordinates[row * s->count + i] = dot(s, sampled(s, row), direction(s, i));
}

/* One step of the power method from some of the rows prunes nearly as well as many do. */
static void fit(const study *s)
{
    memcpy(s->directions, s->sample, s->count * s->columns * sizeof *s->sample);
    orthonormalise(s);
    project(s, FITTED);
    memset(s->directions, 0, s->count * s->columns * sizeof *s->directions);
#pragma omp parallel for
    for (size_t i = 0; i < s->count; i++)
        for (size_t row = 0; row < FITTED; row++)
            add(s, direction(s, i), s->coordinates[row * s->count + i], sampled(s, row));
    orthonormalise(s);
}

/* To the nearest rival. */
static float least_square(const study *s, size_t probe, float *gap)
{
    float least = INFINITY;
    for (size_t rival = 0; rival < RIVALS; rival++) {
        memcpy(gap, sampled(s, probe), s->columns * sizeof *gap);
        add(s, gap, -1, sampled(s, rival));
        least = fminf(least, dot(s, gap, gap));
    }
    return least;
}

/* Adds to each number of directions the rivals that it is the first to rule out. */
static void try_probe(const study *s, size_t probe, float least, size_t *ruled_out)
{
    const float *own = s->coordinates + probe * s->count;
    for (size_t rival = 0; rival < RIVALS; rival++) {
        const float *other = s->coordinates + rival * s->count;
        size_t used = 0;
        for (float sum = 0; used < s->count && sum <= least; used++) {
            sum += (own[used] - other[used]) * (own[used] - other[used]);
            ruled_out[used] += sum > least;
        }
    }
}

/* Costs are for one pair of rows, in multiplications of a tile. */
static size_t cheapest_count(const study *s, size_t queries, float *gap)
{
    enum { CLEAR = 32 }; /* times the blur, for a gap that projecting leaves distinct */
    const double blur = px_projection_blur(s->count, s->columns);
    size_t ruled_out[MOST_DIRECTIONS] = {0}, blurred = 0;
    project(s, SAMPLED);
    for (size_t probe = RIVALS; probe < SAMPLED; probe++) {
        const float nearest = least_square(s, probe, gap);
        const double radius = sqrtf(dot(s, sampled(s, probe), sampled(s, probe)));
        blurred += nearest > 0 && sqrtf(nearest) < CLEAR * blur * radius;
        try_probe(s, probe, nearest, ruled_out);
    }
    if (blurred > PROBES / 4)
        return 0;

    const double columns = (double)s->columns;
    const double measuring = 1500 + columns * (s->space->sums_bytes ? 12 : 30);
    const double projecting = columns / (double)queries + columns / (double)s->space->rows.rows;
    /* All the directions cost no more than the columns do, and make a better tree. */
    size_t best = s->count == s->columns ? s->count : 0, left = PROBES * (RIVALS - 1);
    double least = columns;
    for (size_t count = 1; count <= s->count; count++) {
        left -= px_min(left, ruled_out[count - 1]);
        const double cost =
            (double)count * (1 + projecting) + measuring * (double)left / (PROBES * RIVALS);
        if (count % FEWEST_DIRECTIONS == 0 && cost < least) {
            best = count;
            least = cost;
        }
    }
    return best;
}

/* By Gershgorin's theorem on their products, so that nothing rests on their being orthonormal. */
static double bound_stretch(const study *s, size_t count, double *wide)
{
    const px_nearest_loops *loops = s->space->loops;
    loops->widen((px_stored_row){s->directions, sizeof(float), count * s->columns}, wide);
    double most = 1;
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t j = 0; j < count; j++)
            sum += fabs(loops->exact_dot(wide + i * s->columns, wide + j * s->columns, s->columns));
        most = fmax(most, sum);
    }
    return sqrt(most);
}

bool px_find_directions(px_directions *found, const px_space *space, size_t queries,
                        px_arena *arena, px_error *error)
{
    const size_t columns = space->rows.columns, count = px_min(columns, MOST_DIRECTIONS);
    if (space->rows.rows < FEWEST_ROWS || queries < FEWEST_QUERIES || columns < FEWEST_COLUMNS ||
        columns > MOST_COLUMNS)
        return true;
    const study s = {.space = space,
                     .columns = columns,
                     .count = count,
                     .sample = PX_NEW(arena, float, (SAMPLED * columns)),
                     .directions = PX_NEW(arena, float, (count * columns)),
                     .coordinates = PX_NEW(arena, float, (SAMPLED * count))};
    double *wide = PX_NEW(arena, double, (count * columns));
    float *spare = PX_NEW(arena, float, columns);
    if (!px_arena_check(arena, error))
        return false;
    draw_sample(&s, wide, spare);
    fit(&s);
    const size_t kept = cheapest_count(&s, queries, spare);
    *found = (px_directions){kept, s.directions, bound_stretch(&s, kept, wide)};
    return true;
}
