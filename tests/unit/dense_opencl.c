/* The OpenCL products of a dense layer, ours and CLBlast's, against sums in double. */
#include "unit.h"

#include "base/memory.h"
#include "compute/dense/dense.h"

#include <float.h>
#include <stdlib.h>

typedef struct {
    size_t examples, fan_in, units;
    px_curve curve;
} shape;

/* On either side of the edges of vectors, strips and tiles. */
static const shape SHAPES[] = {{1, 1, 1, PX_CURVE_NONE},
                               {7, 15, 17, PX_CURVE_RELU},
                               {33, 16, 32, PX_CURVE_TANH},
                               {48, 32, 3, PX_CURVE_LOGISTIC},
                               {31, 47, 65, PX_CURVE_NONE}};
static const shape LARGE = {515, 513, 514, PX_CURVE_RELU};

enum { START = 5 };
static const px_adam PACE = {.rate = 0.25F, .epsilon = 0.5F, .decay = 0.125F};

typedef struct {
    shape shape;
    px_compute compute;
    px_random random;
    px_dense *dense;
    px_mirror weights, means, squares;
    px_sheet inputs, outputs, deltas, earlier;
    const float *x, *d, *w; /* the inputs, the deltas, and the layer as it was at first */
    px_arena arena;
} fixture;

static float *draw(fixture *f, size_t count, double low, double high)
{
    float *values = PX_NEW(&f->arena, float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(low + (high - low) * px_random_unit(&f->random));
    return values;
}

static px_mirror mirror_of(fixture *f, const void *values, size_t count)
{
    px_mirror mirror = {.host = PX_NEW(&f->arena, float, count), .count = count};
    memcpy(mirror.host, values, count * sizeof(float));
    MUST(f->dense->table->push(f->dense, &mirror, true, &failure));
    return mirror;
}

static px_sheet sheet_of(fixture *f, const float *values, size_t units)
{
    const px_dense_table *table = f->dense->table;
    const size_t examples = f->shape.examples;
    px_sheet sheet = {.units = units, .examples = examples, .networks = 1};
    MUST(table->spread(f->dense, &sheet, &failure));
    if (!values)
        return sheet;
    uint32_t *numbers = PX_NEW(&f->arena, uint32_t, examples);
    for (size_t i = 0; i < examples; i++)
        numbers[i] = i;
    px_mirror rows = mirror_of(f, numbers, examples);
    const px_supply supply = {
        .rows = examples, .columns = units, .values = values, .value_size = sizeof(float)};
    MUST(table->load(f->dense, &supply, &failure));
    table->gather(f->dense, (px_picks){.rows = &rows}, &sheet, (px_stretch){0, examples});
    table->drop_mirror(f->dense, &rows);
    return sheet;
}

static const float *values_of(fixture *f, const px_sheet *sheet)
{
    const size_t count = sheet->examples * sheet->units;
    px_mirror values = mirror_of(f, PX_NEW(&f->arena, float, count), count);
    f->dense->table->emit(f->dense, sheet, &values, 0, (px_stretch){0, sheet->examples});
    MUST(f->dense->table->pull(f->dense, &values, &failure));
    f->dense->table->drop_mirror(f->dense, &values);
    return values.host;
}

static void set_up(fixture *f, shape s)
{
    /* A device points back at the px_compute that opened it, so open it anew in place. */
    f->compute = open_test_device();
    px_compute_free(&f->compute);
    MUST(px_compute_start(&f->compute, &failure));
    f->shape = s;
    f->random = px_random_stream(1, s.examples);
    f->dense = px_opencl_dense(f->compute.opencl, &failure);
    MUST(f->dense);

    const size_t size = START + (s.fan_in + 1) * s.units + START;
    f->weights = mirror_of(f, draw(f, size, -0.3, 0.3), size);
    f->means = mirror_of(f, PX_NEW(&f->arena, float, size), size);
    f->squares = mirror_of(f, PX_NEW(&f->arena, float, size), size);
    f->w = (const float *)f->weights.host + START;
    float *x = draw(f, s.examples * s.fan_in, 0, 1);
    for (size_t i = 3; i < s.examples * s.fan_in; i += 7)
        x[i] = 0;
    f->x = x;
    f->d = draw(f, s.examples * s.units, -1, 1);
    f->inputs = sheet_of(f, f->x, s.fan_in);
    f->deltas = sheet_of(f, f->d, s.units);
    f->outputs = sheet_of(f, NULL, s.units);
    f->earlier = sheet_of(f, NULL, s.fan_in);
}

static void fixture_free(fixture *f)
{
    if (f->dense) {
        px_mirror *mirrors[] = {&f->weights, &f->means, &f->squares};
        px_sheet *sheets[] = {&f->inputs, &f->outputs, &f->deltas, &f->earlier};
        for (size_t i = 0; i < PX_LENGTH(mirrors); i++)
            f->dense->table->drop_mirror(f->dense, mirrors[i]);
        for (size_t i = 0; i < PX_LENGTH(sheets); i++)
            f->dense->table->drop_sheet(f->dense, sheets[i]);
        f->dense->table->free(f->dense);
    }
    px_arena_free(&f->arena);
    px_compute_free(&f->compute);
}

static px_wiring layer_of(const fixture *f)
{
    return (px_wiring){.weights = &f->weights, .start = START, .networks = 1};
}

static double dot(const float *a, size_t a_step, const float *b, size_t b_step, size_t count)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += (double)a[k * a_step] * b[k * b_step];
    return sum;
}

static void expect_near(const char *what, size_t at, double found, double expected)
{
    EXPECT(isfinite(expected) ? fabs(found - expected) <= 1e-4 * (1 + fabs(expected))
                              : same_number(found, expected),
           "%s %zu is %g, not %g", what, at, found, expected);
}

static void check_forward(fixture *f)
{
    const shape s = f->shape;
    f->dense->table->forward(f->dense, layer_of(f), s.curve, &f->inputs, &f->outputs,
                             (px_stretch){0, s.examples});
    const float *found = values_of(f, &f->outputs);
    for (size_t at = 0; at < s.examples * s.units; at++) {
        const float *w = f->w + at % s.units;
        const double sum =
            dot(f->x + at / s.units * s.fan_in, 1, w, s.units, s.fan_in) + w[s.fan_in * s.units];
        const double curves[] = {sum, sum < 0 ? 0 : sum, tanh(sum), 1 / (1 + exp(-sum))};
        expect_near("output", at, found[at], curves[s.curve]);
    }
}

static void check_backward(fixture *f)
{
    const shape s = f->shape;
    f->dense->table->backward(f->dense, layer_of(f), s.curve, &f->inputs, &f->deltas, &f->earlier,
                              (px_stretch){0, s.examples});
    const float *found = values_of(f, &f->earlier);
    for (size_t at = 0; at < s.examples * s.fan_in; at++) {
        const double x = f->x[at], slopes[] = {1, x > 0, 1 - x * x, x * (1 - x)};
        const double sum =
            dot(f->d + at / s.fan_in * s.units, 1, f->w + at % s.fan_in * s.units, 1, s.units);
        expect_near("delta", at, found[at], sum * slopes[s.curve]);
    }
}

static double obvious_derivative(const fixture *f, size_t at)
{
    static const float one = 1;
    const shape s = f->shape;
    const float *deltas = f->d + at % s.units;
    if (at / s.units == s.fan_in)
        return dot(&one, 0, deltas, s.units, s.examples);
    return dot(f->x + at / s.units, s.fan_in, deltas, s.units, s.examples) + PACE.decay * f->w[at];
}

/* The weights on either side of the layer must stay. */
static void check_descent(fixture *f)
{
    px_adam adam = PACE;
    adam.means = &f->means;
    adam.squares = &f->squares;
    adam.examples = f->shape.examples;
    f->dense->table->descend(f->dense, layer_of(f), &adam, &f->inputs, &f->deltas,
                             (px_stretch){0, f->shape.fan_in + 1});
    px_mirror after = f->weights;
    after.host = PX_NEW(&f->arena, float, after.count);
    MUST(f->dense->table->pull(f->dense, &after, &failure));

    const float *before = f->weights.host, *found = after.host;
    for (size_t at = 0; at < after.count; at++) {
        const bool is_inside = at >= START && at < after.count - START;
        const double g = is_inside ? obvious_derivative(f, at - START) : 0;
        const double mean = (1 - PX_ADAM_MEAN) * g, square = (1 - PX_ADAM_SQUARE) * g * g;
        expect_near("weight", at, found[at],
                    before[at] - PACE.rate * mean / (sqrt(square) + PACE.epsilon));
    }
}

START_TEST(products_match_plain_sums)
{
    for (size_t i = 0; i < PX_LENGTH(SHAPES); i++) {
        PX_AUTO(fixture) f = {0};
        set_up(&f, SHAPES[i]);
        check_forward(&f);
        check_backward(&f);
        check_descent(&f);
    }
}
END_TEST

/* Some wide functions of PoCL's go wrong in one lane for what is in another. */
START_TEST(no_unit_is_upset_by_its_neighbours)
{
    static const float ODD[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 100, -100, 1e-40F};
    for (px_curve curve = PX_CURVE_NONE; curve <= PX_CURVE_LOGISTIC; curve++) {
        const shape s = {3, 1, 16 * PX_LENGTH(ODD), curve};
        PX_AUTO(fixture) f = {0};
        set_up(&f, s);
        float *biases = (float *)f.weights.host + START + s.units;
        for (size_t i = 0; i < PX_LENGTH(ODD); i++)
            biases[17 * i] = ODD[i];
        MUST(f.dense->table->push(f.dense, &f.weights, true, &failure));
        check_forward(&f);
    }
}
END_TEST

static void note_clblast(void *context, px_verbosity verbosity, const char *message)
{
    (void)verbosity;
    *(bool *)context |= strcmp(message, "large products go to CLBlast") == 0;
}

START_TEST(large_products_go_to_clblast_in_the_layout_for_gpus)
{
    bool used = false;
    const px_monitor monitor = {.tell = note_clblast, .context = &used};
    PX_AUTO(fixture) f = {0};
    set_up(&f, LARGE);
    f.compute.monitor = &monitor;
    check_backward(&f);
    check_descent(&f);
#ifdef PX_HAVE_CLBLAST
    ck_assert(used == (f.compute.layout == PX_LAYOUT_TILED));
#endif
}
END_TEST

TESTS
{
    const char *device = getenv("PESSIMAX_DEVICE");
    if (!device || strcmp(device, "opencl") != 0)
        return;
    tcase_add_test(on_device, products_match_plain_sums);
    tcase_add_test(on_device, no_unit_is_upset_by_its_neighbours);
    /* PoCL takes half a minute to compile CLBlast. */
    if (getenv("PESSIMAX_SLOW_TESTS"))
        tcase_add_test(on_device, large_products_go_to_clblast_in_the_layout_for_gpus);
}
