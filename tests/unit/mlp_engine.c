/* The perceptron's engine, on every device, against a plain perceptron in double. */
#include "unit.h"

#include "base/memory.h"
#include "learn/mlp/engine/engine.h"

#include <omp.h>
#include <stdlib.h>

enum { ROWS = 50, MOST_UNITS = 300, SCENARIOS = 3 };

typedef struct {
    size_t layer_count, widths[4];
    px_activation activation;
    bool classifies;
    px_storage storage;
    size_t examples, scenarios;
} design;

/* On either side of the edges of vectors, panels, tiles, slabs and chunks. */
static const design DESIGNS[] = {
    {1, {1, 1}, PX_RELU, false, PX_DOUBLES, 1, 0},
    {2, {3, 9, 2}, PX_RELU, true, PX_BYTES, 33, SCENARIOS},
    {3, {5, 17, 7, 3}, PX_RELU, false, PX_FLOATS, 16, 0},
    {3, {4, 6, 33, 4}, PX_TANH, true, PX_SPARSE, 7, SCENARIOS},
    {2, {17, 5, 2}, PX_TANH, false, PX_BYTES, 65, 0},
    {2, {2, 13, 19}, PX_LOGISTIC, true, PX_FLOATS, 31, SCENARIOS},
    {3, {6, 4, 8, 1}, PX_LOGISTIC, false, PX_DOUBLES, 32, SCENARIOS},
    {2, {261, 3, 2}, PX_RELU, true, PX_SPARSE, 9, 2000}, /* too many to be expanded at once */
    {2, {259, 35, 3}, PX_TANH, true, PX_BYTES, 40, SCENARIOS}};
static const design LARGE = {3, {130, 70, 33, 5}, PX_RELU, true, PX_BYTES, 700, SCENARIOS};

typedef struct {
    px_topology topology;
    size_t size, outputs, loss_count;
    px_data data;
    px_scaling scaling;
    px_perturbations perturbations;
    px_material material;
    px_epoch epoch; /* of one batch */
    px_compute compute;
    px_mlp_engine *engine;
    px_random random;
    px_arena arena;
} fixture;

enum { PUPILS = 3 };

static double between(fixture *f, double low, double high)
{
    return low + (high - low) * px_random_unit(&f->random);
}

static float *draw_floats(fixture *f, size_t count, double low, double high)
{
    float *values = PX_NEW(&f->arena, float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)between(f, low, high);
    return values;
}

static double *draw_doubles(fixture *f, size_t count, double low, double high)
{
    double *values = PX_NEW(&f->arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = between(f, low, high);
    return values;
}

static uint32_t *draw_numbers(fixture *f, size_t count, size_t end)
{
    uint32_t *numbers = PX_NEW(&f->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = px_random_below(&f->random, end);
    return numbers;
}

static float *draw_networks(fixture *f, size_t count)
{
    float *networks = draw_floats(f, count * f->size, -0.1, 0.1);
    float *usual = PX_NEW(&f->arena, float, f->size);
    px_draw_network(&f->topology, f->random, usual);
    for (size_t i = 0; i < count * f->size; i++)
        networks[i] += 2 * usual[i % f->size];
    return networks;
}

static void draw_data(fixture *f, size_t columns, px_storage storage)
{
    f->data = (px_data){.columns = columns, .storage = storage};
    if (storage != PX_SPARSE) {
        MUST(px_data_resize(&f->data, ROWS, &failure));
        for (size_t i = 0; i < ROWS * columns; i++)
            px_store(f->data.values, storage, i, between(f, 0, 256));
    }
    while (f->data.rows < ROWS) {
        uint32_t indices[MOST_UNITS];
        px_entries row = {indices, draw_doubles(f, columns, 0, 256), 0};
        for (size_t j = 0; j < columns; j++)
            if (between(f, 0, 1) < 0.5)
                indices[row.count++] = j;
        MUST(px_data_append_entries(&f->data, row, &failure));
    }
    f->scaling = (px_scaling){PX_SCALE_STANDARD, draw_doubles(f, columns, 100, 150),
                              draw_doubles(f, columns, 50, 100)};
}

static void draw_perturbations(fixture *f, size_t count)
{
    const size_t features = f->data.columns, columns = 4;
    px_perturbations *p = &f->perturbations;
    *p = (px_perturbations){.count = count,
                            .features = features,
                            .values = {.rows = count,
                                       .columns = columns,
                                       .values = draw_doubles(f, count * columns, 0, 2)},
                            .gain_of = PX_NEW(&f->arena, size_t, features),
                            .offset_of = PX_NEW(&f->arena, size_t, features)};
    for (size_t j = 0; j < features; j++) {
        p->gain_of[j] = j % 3 == 2 ? PX_NONE : j % columns;
        p->offset_of[j] = j % 2 == 1 ? PX_NONE : (j + 1) % columns;
    }
    f->material.perturbations = p;
    f->epoch.examples.perturbations = draw_numbers(f, f->epoch.examples.count, count);
}

static void start_engine(fixture *f, px_opencl *opencl)
{
    px_mlp_engine_free(f->engine);
    f->engine = px_mlp_engine_new(&f->topology, PUPILS, opencl, f->compute.simd, &failure);
    MUST(f->engine && px_mlp_load(f->engine, &f->material, &failure));
}

static void set_up(fixture *f, const design *d)
{
    f->topology = (px_topology){d->layer_count, d->widths, d->activation, d->classifies};
    f->size = px_network_size(&f->topology);
    f->outputs = px_output_count(&f->topology);
    f->loss_count = d->classifies ? 1 : f->outputs;
    f->random = px_random_stream(1, f->size);
    draw_data(f, d->widths[0], d->storage);
    f->material = (px_material){.data = &f->data, .scaling = &f->scaling};
    f->epoch = (px_epoch){.examples = {d->examples, .rows = draw_numbers(f, d->examples, ROWS)},
                          .weights = draw_floats(f, d->examples, 0.5, 2),
                          .batch = d->examples,
                          .losses = PX_NEW(&f->arena, float, d->examples * f->loss_count)};
    if (d->classifies) {
        f->material.labels = draw_numbers(f, ROWS, f->outputs);
    } else {
        f->material.targets = draw_floats(f, ROWS * f->outputs, -1, 1);
        f->epoch.emphases = draw_floats(f, f->outputs, 0.5, 2);
    }
    if (d->scenarios > 0)
        draw_perturbations(f, d->scenarios);
    f->compute = open_test_device();
    start_engine(f, f->compute.opencl);
}

static void fixture_free(fixture *f)
{
    px_mlp_engine_free(f->engine);
    px_compute_free(&f->compute);
    px_data_free(&f->data);
    px_arena_free(&f->arena);
}

static double *widen(fixture *f, const float *network)
{
    double *wide = PX_NEW(&f->arena, double, f->size);
    for (size_t i = 0; i < f->size; i++)
        wide[i] = network[i];
    return wide;
}

static double activate(px_activation activation, double sum)
{
    return activation == PX_RELU   ? fmax(sum, 0)
           : activation == PX_TANH ? tanh(sum)
                                   : 1 / (1 + exp(-sum));
}

static void obvious_outputs(const fixture *f, const double *network, size_t example, double *values)
{
    const px_topology *t = &f->topology;
    const px_examples *examples = &f->epoch.examples;
    px_data_row(&f->data, examples->rows[example], values);
    for (size_t j = 0; j < f->data.columns; j++) {
        if (examples->perturbations)
            values[j] =
                values[j] * px_gain(&f->perturbations, examples->perturbations[example], j) +
                px_offset(&f->perturbations, examples->perturbations[example], j);
        values[j] = (values[j] - f->scaling.offsets[j]) / f->scaling.divisors[j];
    }
    for (size_t layer = 0; layer < t->layer_count; layer++) {
        const size_t inputs = t->widths[layer], units = t->widths[layer + 1];
        double sums[MOST_UNITS];
        for (size_t u = 0; u < units; u++) {
            sums[u] = network[inputs * units + u];
            for (size_t i = 0; i < inputs; i++)
                sums[u] += values[i] * network[i * units + u];
        }
        for (size_t u = 0; u < units; u++)
            values[u] = layer + 1 < t->layer_count ? activate(t->activation, sums[u]) : sums[u];
        network += (inputs + 1) * units;
    }
}

static double obvious_loss(const fixture *f, const double *outputs, size_t example, size_t target)
{
    const size_t row = f->epoch.examples.rows[example];
    if (!f->topology.classifies)
        return pow(outputs[target] - f->material.targets[row * f->outputs + target], 2);
    double total = 0;
    for (size_t u = 0; u < f->outputs; u++)
        total += exp(outputs[u]);
    return log(total) - outputs[f->material.labels[row]];
}

/* Of the batch that starts with an example. */
static double objective(const fixture *f, const double *network, size_t first)
{
    const px_epoch *e = &f->epoch;
    const size_t count = px_min(e->batch, e->examples.count - first);
    double sum = 0, outputs[MOST_UNITS];
    for (size_t i = first; i < first + count; i++) {
        obvious_outputs(f, network, i, outputs);
        for (size_t t = 0; t < f->loss_count; t++)
            sum += e->weights[i] * (e->emphases ? e->emphases[t] / 2 : 1) *
                   obvious_loss(f, outputs, i, t) / (double)count;
    }
    for (size_t layer = 0; e->decay > 0 && layer < f->topology.layer_count; layer++) {
        const double *weights = network + px_layer_start(&f->topology, layer);
        for (size_t i = 0; i < f->topology.widths[layer] * f->topology.widths[layer + 1]; i++)
            sum += e->decay / 2 * weights[i] * weights[i];
    }
    return sum;
}

static double finite_difference(const fixture *f, double *network, size_t at, size_t first)
{
    const double weight = network[at], step = 1e-6;
    network[at] = weight + step;
    const double above = objective(f, network, first);
    network[at] = weight - step;
    const double below = objective(f, network, first);
    network[at] = weight;
    return (above - below) / (2 * step);
}

static void expect_near(const char *what, size_t at, double found, double expected, double margin)
{
    EXPECT(fabs(found - expected) <= margin * (1 + fabs(expected)), "%s %zu is %.9g, not %.9g",
           what, at, found, expected);
}

static float *trained(fixture *f, const float *network, size_t epochs)
{
    float *result = PX_NEW(&f->arena, float, f->size);
    MUST(px_mlp_set(f->engine, 0, network, &failure));
    for (size_t i = 0; i < epochs; i++)
        MUST(px_mlp_train(f->engine, &f->epoch, 1, &failure));
    MUST(px_mlp_get(f->engine, 0, result, &failure));
    return result;
}

static px_mlp_verdicts judged(fixture *f, const float *networks, size_t count)
{
    const size_t total = count * f->epoch.examples.count;
    const px_mlp_verdicts verdicts = {PX_NEW(&f->arena, float, total * f->loss_count),
                                      PX_NEW(&f->arena, uint32_t, total)};
    MUST(px_mlp_judge(f->engine, networks, count, f->epoch.examples, verdicts, &failure));
    return verdicts;
}

static float *outputs_of(fixture *f, const float *network, px_examples examples)
{
    float *outputs = PX_NEW(&f->arena, float, examples.count * f->outputs);
    MUST(px_mlp_run(f->engine, network, examples, outputs, &failure));
    return outputs;
}

static void check_verdicts(fixture *f, const float *network, const float *losses,
                           const uint32_t *guesses)
{
    const double *wide = widen(f, network);
    const float *found = outputs_of(f, network, f->epoch.examples);
    for (size_t i = 0; i < f->epoch.examples.count; i++, found += f->outputs) {
        double expected[MOST_UNITS];
        size_t guess = 0;
        obvious_outputs(f, wide, i, expected);
        for (size_t u = 0; u < f->outputs; u++) {
            expect_near("output", i, found[u], expected[u], 1e-5);
            guess = found[u] > found[guess] ? u : guess;
        }
        for (size_t t = 0; t < f->loss_count; t++)
            expect_near("loss", i, *losses++, obvious_loss(f, expected, i, t), 1e-5);
        EXPECT(!guesses || !f->topology.classifies || guesses[i] == guess, "guess %zu", i);
    }
}

START_TEST(outputs_and_losses_match_a_plain_perceptron)
{
    enum { NETWORKS = 5 };
    for (size_t d = 0; d < PX_LENGTH(DESIGNS); d++) {
        PX_AUTO(fixture) f = {0};
        set_up(&f, &DESIGNS[d]);
        const float *networks = draw_networks(&f, NETWORKS);
        const px_mlp_verdicts verdicts = judged(&f, networks, NETWORKS);
        for (size_t n = 0, at = 0; n < NETWORKS; n++, at += DESIGNS[d].examples)
            check_verdicts(&f, networks + n * f.size, verdicts.losses + at * f.loss_count,
                           verdicts.guesses + at);
        trained(&f, networks, 1);
        check_verdicts(&f, networks, f.epoch.losses, NULL);
    }
}
END_TEST

/*
 * Adam's first step is rate * g / (|g| + 1e-8), which shows little but the derivative's sign. With
 * an objective so small that 1e-8 prevails, and a rate as large, the step is the derivative.
 */
START_TEST(derivatives_match_finite_differences)
{
    static const double SHRINK = 0x1p-50, EPSILON = 1e-8;
    enum { MOST_IN_FULL = 600, SAMPLES = 40 };
    for (size_t d = 0; d < PX_LENGTH(DESIGNS); d++) {
        PX_AUTO(fixture) f = {0};
        set_up(&f, &DESIGNS[d]);
        float *weights = (float *)f.epoch.weights;
        for (size_t i = 0; i < f.epoch.examples.count; i++)
            weights[i] *= (float)SHRINK;
        f.epoch.decay = 0.1 * SHRINK;
        f.epoch.first_rate = EPSILON / SHRINK;

        const float *before = draw_networks(&f, 1), *after = trained(&f, before, 1);
        double *wide = widen(&f, before);
        const size_t stride = f.size > MOST_IN_FULL ? f.size / SAMPLES : 1;
        for (size_t i = 0; i < f.size; i += stride) {
            const size_t at = f.size - 1 - i;
            expect_near("derivative", at, wide[at] - after[at],
                        finite_difference(&f, wide, at, 0) / SHRINK, 1e-5);
        }
    }
}
END_TEST

/* As Kingma and Ba give it. The last batch of each epoch is short. */
START_TEST(epochs_follow_adam)
{
    enum { EPOCHS = 2, BATCHES = 4 };
    PX_AUTO(fixture) f = {0};
    set_up(&f, &DESIGNS[4]);
    f.epoch.batch = 20;
    f.epoch.first_rate = 0.02;
    f.epoch.last_rate = 0.004;
    f.epoch.decay = 0.01;
    const float *start = draw_networks(&f, 1);
    trained(&f, start, 1); /* whose moments must be forgotten */
    const float *found = trained(&f, start, EPOCHS);

    double *w = widen(&f, start), *g = PX_NEW(&f.arena, double, f.size);
    double *m = PX_NEW(&f.arena, double, f.size), *v = PX_NEW(&f.arena, double, f.size);
    for (int step = 1; step <= EPOCHS * BATCHES; step++) {
        const size_t batch = (step - 1) % BATCHES;
        const double rate = 0.02 - 0.004 * (double)batch;
        for (size_t i = 0; i < f.size; i++)
            g[i] = finite_difference(&f, w, i, batch * f.epoch.batch);
        for (size_t i = 0; i < f.size; i++) {
            m[i] = 0.9 * m[i] + 0.1 * g[i];
            v[i] = 0.999 * v[i] + 0.001 * g[i] * g[i];
            w[i] -=
                rate * m[i] / (1 - pow(0.9, step)) / (sqrt(v[i] / (1 - pow(0.999, step))) + 1e-8);
        }
    }
    for (size_t i = 0; i < f.size; i++)
        expect_near("weight", i, found[i], w[i], 2e-6);
}
END_TEST

/* The network is one hidden unit, so its output is the curve of its feature. */
START_TEST(curves_are_accurate_at_every_size)
{
    static const float NETWORK[] = {1, 0, 1, 0};
    for (px_activation curve = PX_RELU; curve <= PX_LOGISTIC; curve++) {
        const design d = {2, {1, 1, 1}, curve, false, PX_FLOATS, 1000, 0};
        PX_AUTO(fixture) f = {0};
        set_up(&f, &d);
        MUST(px_data_resize(&f.data, d.examples, &failure));
        float *x = f.data.values;
        uint32_t *rows = (uint32_t *)f.epoch.examples.rows;
        for (size_t i = 0; i < d.examples; i++) {
            rows[i] = i;
            x[i] = (float)((i % 2 ? -1 : 1) * exp(between(&f, -4, 4) * (i % 3 ? 1 : 20)));
        }
        f.scaling = (px_scaling){0};
        f.material.targets = NULL;
        MUST(px_mlp_load(f.engine, &f.material, &failure));
        const float *found = outputs_of(&f, NETWORK, f.epoch.examples);
        for (size_t i = 0; i < d.examples; i++) {
            const double expected = activate(curve, x[i]);
            EXPECT(fabs(found[i] - expected) <= 5e-7 * fabs(expected) + 1e-37,
                   "curve %d of %.9g is %.9g, not %.9g", curve, x[i], found[i], expected);
        }
    }
}
END_TEST

START_TEST(divisors_need_no_reciprocal)
{
    static const float NETWORK[] = {1, 0};
    PX_AUTO(fixture) f = {0};
    set_up(&f, &DESIGNS[0]);
    px_store(f.data.values, PX_DOUBLES, f.epoch.examples.rows[0], 0x3p-1060);
    f.scaling.offsets[0] = 0;
    f.scaling.divisors[0] = 0x1p-1060;
    MUST(px_mlp_load(f.engine, &f.material, &failure));
    ck_assert_float_eq(*outputs_of(&f, NETWORK, f.epoch.examples), 3);
}
END_TEST

START_TEST(the_caller_keeps_its_denormal_numbers)
{
    PX_AUTO(fixture) f = {0};
    set_up(&f, &DESIGNS[1]);
    trained(&f, draw_networks(&f, 1), 1);
    const volatile double tiny = 0x1p-1060;
    ck_assert(tiny * 0x1p1000 == 0x1p-60);
}
END_TEST

START_TEST(a_nan_in_any_layer_reaches_the_losses_and_the_weights)
{
    for (size_t d = 1; d < PX_LENGTH(DESIGNS) - 2; d++) {
        PX_AUTO(fixture) f = {0};
        set_up(&f, &DESIGNS[d]);
        f.epoch.first_rate = 0.01;
        for (size_t layer = 1; layer <= f.topology.layer_count; layer++) {
            float *network = draw_networks(&f, 1);
            network[px_layer_start(&f.topology, layer) - 1] = NAN;
            const float *losses = judged(&f, network, 1).losses;
            for (size_t i = 1; i <= f.epoch.examples.count; i++)
                EXPECT(isnan(losses[i * f.loss_count - 1]), "design %zu, layer %zu", d, layer);
            EXPECT(isnan(trained(&f, network, 1)[0]), "design %zu, layer %zu", d, layer);
        }
    }
}
END_TEST

START_TEST(the_first_of_equal_outputs_is_the_guess)
{
    PX_AUTO(fixture) f = {0};
    set_up(&f, &DESIGNS[5]);
    float *network = PX_NEW(&f.arena, float, f.size), *biases = network + f.size - f.outputs;
    biases[3] = biases[17] = 1000;
    const px_mlp_verdicts verdicts = judged(&f, network, 1);
    for (size_t i = 0; i < f.epoch.examples.count; i++) {
        const uint32_t label = f.material.labels[f.epoch.examples.rows[i]];
        EXPECT(verdicts.guesses[i] == 3, "guess %zu is %u", i, verdicts.guesses[i]);
        expect_near("loss", i, verdicts.losses[i], log(2) + 1000 - biases[label], 1e-6);
    }
}
END_TEST

START_TEST(outputs_depend_on_no_other_example)
{
    PX_AUTO(fixture) f = {0};
    set_up(&f, &LARGE);
    const float *network = draw_networks(&f, 1);
    const px_examples all = f.epoch.examples;
    const float *together = outputs_of(&f, network, all);
    for (size_t i = 0; i < all.count; i += 99) {
        const float *alone =
            outputs_of(&f, network, (px_examples){1, all.rows + i, all.perturbations + i});
        ck_assert_mem_eq(alone, together + i * f.outputs, f.outputs * sizeof(float));
    }
}
END_TEST

/* Returns the pupils' weights after an epoch together, and then their losses. */
static const float *school(fixture *f, const float *networks, size_t pupils, int threads)
{
    const size_t examples = f->epoch.examples.count;
    float *results = PX_NEW(&f->arena, float, pupils *(f->size + examples));
    px_epoch epochs[PUPILS];
    omp_set_num_threads(threads);
    start_engine(f, f->compute.opencl);
    for (size_t p = 0; p < pupils; p++) {
        epochs[p] = f->epoch;
        epochs[p].losses = PX_NEW(&f->arena, float, examples);
        MUST(px_mlp_set(f->engine, p, networks + p * f->size, &failure));
    }
    MUST(px_mlp_train(f->engine, epochs, pupils, &failure));
    for (size_t p = 0; p < pupils; p++)
        MUST(px_mlp_get(f->engine, p, results + p * f->size, &failure));
    memcpy(results + pupils * f->size, judged(f, results, pupils).losses,
           pupils * examples * sizeof(float));
    return results;
}

START_TEST(no_result_depends_on_threads_or_on_other_pupils)
{
    static const int THREADS[] = {2, 3, 7};
    PX_AUTO(fixture) f = {0};
    set_up(&f, &LARGE);
    f.epoch.batch = 150;
    f.epoch.first_rate = 0.01;
    const float *networks = draw_networks(&f, PUPILS), *expected = school(&f, networks, PUPILS, 1);
    const size_t size = PUPILS * (f.size + LARGE.examples) * sizeof(float);
    for (size_t i = 0; i < PX_LENGTH(THREADS); i++) {
        const int threads = THREADS[i];
        ck_assert_mem_eq(school(&f, networks, PUPILS, threads), expected, size);
        ck_assert_mem_eq(school(&f, networks + f.size, 1, threads), expected + f.size,
                         f.size * sizeof(float));
    }
}
END_TEST

START_TEST(every_device_trains_as_another_does)
{
    design d = LARGE;
    d.activation = PX_TANH; /* a rounding can put a ReLU on the other side of its corner */
    PX_AUTO(fixture) f = {0};
    set_up(&f, &d);
    f.epoch.batch = 150;
    f.epoch.first_rate = 0.003;
    const float *start = draw_networks(&f, 1), *found = trained(&f, start, 2);
    f.compute.simd = f.compute.simd == PX_SIMD_BASELINE ? px_best_simd() : PX_SIMD_BASELINE;
    start_engine(&f, NULL);
    const float *expected = trained(&f, start, 2);
    for (size_t i = 0; i < f.size; i++)
        expect_near("weight", i, found[i], expected[i], 1e-4);
}
END_TEST

TESTS
{
    tcase_add_test(on_device, outputs_and_losses_match_a_plain_perceptron);
    tcase_add_test(on_device, derivatives_match_finite_differences);
    tcase_add_test(on_device, epochs_follow_adam);
    tcase_add_test(on_device, curves_are_accurate_at_every_size);
    tcase_add_test(on_device, divisors_need_no_reciprocal);
    tcase_add_test(on_device, the_caller_keeps_its_denormal_numbers);
    tcase_add_test(on_device, a_nan_in_any_layer_reaches_the_losses_and_the_weights);
    tcase_add_test(on_device, the_first_of_equal_outputs_is_the_guess);
    tcase_add_test(on_device, outputs_depend_on_no_other_example);
    tcase_add_test(on_device, no_result_depends_on_threads_or_on_other_pupils);
    tcase_add_test(on_device, every_device_trains_as_another_does);
}
