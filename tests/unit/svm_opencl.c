/* The OpenCL engine and decider, against kernels that are worked out from the rows themselves. */
#include "unit.h"

#include "learn/svm/engine.h"
#include "learn/svm/opencl/decider.h"

#include <stdlib.h>

typedef struct {
    px_svm_kernel kernel;
    px_precision precision;
    bool sparse;
    size_t features;
    double apart; /* every other row is moved so far along the first feature */
} setting;

static const setting SETTINGS[] = {
    {{PX_RBF, 0.5, 0, 0}, PX_QUICK, false, 5, 0},
    {{PX_RBF, 0.02, 0, 0}, PX_QUICK, false, 131, 0},
    {{PX_RBF, 0.5, 0, 0}, PX_PRECISE, false, 4, 1e7},
    {{PX_LINEAR, 0, 0, 0}, PX_PRECISE, false, 3, 0},
    {{PX_POLYNOMIAL, 0.3, 1, 3}, PX_PRECISE, false, 6, 0},
    {{PX_SIGMOID, 1, -0.5, 0}, PX_PRECISE, false, 4, 0},
    {{PX_RBF, 0.3, 0, 0}, PX_PRECISE, true, 3000, 1e7},
    {{PX_POLYNOMIAL, 0.1, 1, 2}, PX_PRECISE, true, 3000, 0},
};

typedef struct {
    setting setting;
    px_compute compute;
    px_random random;
    px_data data;
    px_frame frame;
    px_points points;
    px_arena arena;
} fixture;

/* Sparse rows have features that many share and that few do. One is long, and one is empty. */
static void add_row(fixture *f, px_data *data)
{
    const size_t features = f->setting.features, row = data->rows;
    uint32_t *indices = PX_NEW(&f->arena, uint32_t, features);
    double *values = PX_NEW(&f->arena, double, features);
    size_t count = 0;
    for (size_t i = 0; i < features; i++) {
        const double chance = row == 3 ? 0.05 : row == 4 ? 0 : 1.0 / (double)(i + 2);
        const double moved = i == 0 && row % 2 ? f->setting.apart : 0;
        if (!f->setting.sparse || moved > 0 || px_random_unit(&f->random) < chance) {
            indices[count] = i;
            values[count++] = moved + 2 * px_random_unit(&f->random) - 0.5;
        }
    }
    if (f->setting.sparse)
        MUST(px_data_append_entries(data, (px_entries){indices, values, count}, &failure));
    else
        MUST(px_data_append(data, &(px_matrix){.rows = 1, .columns = features, .values = values},
                            &failure));
}

static px_data draw_rows(fixture *f, size_t rows)
{
    px_data data = {.columns = f->setting.features,
                    .storage = f->setting.sparse ? PX_SPARSE : PX_BYTES};
    while (data.rows < rows)
        add_row(f, &data);
    return data;
}

static void make_points(fixture *f)
{
    static const px_scaling unscaled;
    f->compute = open_test_device();
    MUST(px_frame_fit(&f->frame, &f->setting.kernel, &f->data, &unscaled, &failure));
    ck_assert(f->frame.sparse == f->setting.sparse);
    MUST(px_points_make(&f->points, &f->frame, f->setting.precision, &f->data, NULL, 0,
                        f->data.rows, &failure));
}

static void set_up(fixture *f, size_t number, size_t rows)
{
    f->setting = SETTINGS[number];
    f->random = px_random_stream(1, number);
    f->data = draw_rows(f, rows);
    make_points(f);
}

static void fixture_free(fixture *f)
{
    px_points_free(&f->points);
    px_frame_free(&f->frame);
    px_data_free(&f->data);
    px_arena_free(&f->arena);
    px_compute_free(&f->compute);
}

static px_engine *open_engine(fixture *f, size_t cache_bytes)
{
    const px_workload workload = {&f->points, 1, 2 * f->points.count, cache_bytes, NULL};
    px_engine *engine = px_opencl_engine(&workload, f->compute.opencl, &failure);
    MUST(engine);
    return engine;
}

static double obvious_kernel(const fixture *f, const px_data *a, size_t i, const px_data *b,
                             size_t j)
{
    double product = 0, distance = 0;
    if (f->setting.sparse) {
        const px_entries x = px_data_entries(a, i), y = px_data_entries(b, j);
        for (size_t m = 0, n = 0; m < x.count || n < y.count;) {
            const uint32_t in_x = m < x.count ? x.indices[m] : UINT32_MAX;
            const uint32_t in_y = n < y.count ? y.indices[n] : UINT32_MAX;
            const double u = in_x <= in_y ? x.values[m++] : 0, v = in_y <= in_x ? y.values[n++] : 0;
            product += u * v;
            distance += (u - v) * (u - v);
        }
    } else {
        const double *x = (const double *)a->values + i * a->columns;
        const double *y = (const double *)b->values + j * a->columns;
        for (size_t k = 0; k < a->columns; k++) {
            product += x[k] * y[k];
            distance += (x[k] - y[k]) * (x[k] - y[k]);
        }
    }
    const px_svm_kernel *k = &f->setting.kernel;
    return k->shape == PX_RBF          ? exp(-k->gamma * distance)
           : k->shape == PX_LINEAR     ? product
           : k->shape == PX_POLYNOMIAL ? pow(k->gamma * product + k->coef0, k->degree)
                                       : tanh(k->gamma * product + k->coef0);
}

/* Centring rows that are far apart moves each by an ulp of the distance. */
static double allowance(const fixture *f)
{
    return f->setting.precision == PX_QUICK ? 3e-6 : 1e-12 + 1e-15 * f->setting.apart;
}

static void expect_product(const fixture *f, const px_dual *dual, const double *vector,
                           const double *start, const double *sum)
{
    for (size_t i = 0; i < px_dual_size(dual); i++) {
        double expected = start[i], scale = 1;
        for (size_t j = 0; j < px_dual_size(dual); j++) {
            if (vector[j] == 0)
                continue;
            const double k = obvious_kernel(f, &f->data, px_dual_point(dual, i), &f->data,
                                            px_dual_point(dual, j));
            expected += vector[j] * k;
            scale += fabs(vector[j]) * (fabs(k) + 0.01);
        }
        EXPECT(fabs(sum[i] - expected) <= allowance(f) * scale, "variable %zu: %.17g for %.17g", i,
               sum[i], expected);
    }
}

static double *copy_of(fixture *f, const double *values, size_t count)
{
    return memcpy(PX_NEW(&f->arena, double, count), values, count * sizeof *values);
}

START_TEST(the_device_multiplies_by_the_kernel_matrix_with_any_cache)
{
    static const struct {
        px_side sides[2];
        double filled;
    } cases[] = {{{{2096, 48}, {16, 2064}}, 0.02},
                 {{{32, 272}, {32, 272}}, 0.99},
                 {{{32, 272}, {0, 0}}, 0.3}};
    PX_AUTO(fixture) f = {0};
    set_up(&f, _i, 2144);
    PX_AUTO_POINTER(px_engine) roomy = open_engine(&f, 1 << 26);
    PX_AUTO_POINTER(px_engine) cramped = open_engine(&f, 0);
    for (size_t c = 0; c < PX_LENGTH(cases); c++) {
        const px_dual dual = {.sides = {cases[c].sides[0], cases[c].sides[1]}};
        const size_t size = px_dual_size(&dual);
        double *vector = PX_NEW(&f.arena, double, size), *start = PX_NEW(&f.arena, double, size);
        for (size_t i = 0; i < size; i++) {
            start[i] = px_random_unit(&f.random);
            if (px_random_unit(&f.random) < cases[c].filled)
                vector[i] = px_random_unit(&f.random) - 0.5;
        }
        double *sum = copy_of(&f, start, size), *again = copy_of(&f, start, size);
        MUST(roomy->multiply(roomy, 0, &dual, px_dual_vector(&dual, vector), sum, &failure));
        MUST(cramped->multiply(cramped, 0, &dual, px_dual_vector(&dual, vector), again, &failure));
        expect_product(&f, &dual, vector, start, sum);
        ck_assert(memcmp(sum, again, size * sizeof *sum) == 0);
    }
}
END_TEST

static px_dual new_dual(fixture *f, px_side first, px_side second, bool separate)
{
    px_dual dual = {.sides = {first, second}, .separate = separate};
    double **const arrays[] = {&dual.lower, &dual.upper, &dual.linear, &dual.beta, &dual.gradient};
    for (size_t i = 0; i < PX_LENGTH(arrays); i++)
        *arrays[i] = PX_NEW(&f->arena, double, px_dual_size(&dual));
    return dual;
}

/* With uneven bounds, rows held out, and a start that has variables of every kind. */
static px_dual draw_dual(fixture *f, px_engine *engine, const px_side sides[2], bool separate)
{
    px_random random = {7};
    px_dual dual = new_dual(f, sides[0], sides[1], separate);
    for (size_t i = 0; i < px_dual_size(&dual); i++) {
        const double sign = i < sides[0].count ? 1 : -1;
        const double bound = i % 7 == 0 ? 0 : sign * (0.1 + px_random_unit(&random));
        *(sign > 0 ? &dual.upper[i] : &dual.lower[i]) = bound;
        dual.beta[i] = i % 5 == 0 ? bound : i % 5 == 1 ? bound / 3 : 0;
        dual.gradient[i] = dual.linear[i] = px_random_unit(&random) - 0.5 - 0.3 * sign;
    }
    MUST(engine->multiply(engine, 0, &dual, px_dual_vector(&dual, dual.beta), dual.gradient,
                          &failure));
    return dual;
}

static double total(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static void expect_optimum(const fixture *f, const px_dual *dual, const double *start,
                           double tolerance)
{
    const size_t size = px_dual_size(dual), kept = dual->separate ? dual->sides[0].count : size;
    ck_assert_double_le(px_dual_gap(dual), tolerance);
    ck_assert_double_eq_tol(total(dual->beta, size), total(start, size), 1e-10);
    ck_assert_double_eq_tol(total(dual->beta, kept), total(start, kept), 1e-10);
    for (size_t i = 0; i < size; i++)
        EXPECT(dual->lower[i] <= dual->beta[i] && dual->beta[i] <= dual->upper[i],
               "variable %zu is out of bounds", i);
    expect_product(f, dual, dual->beta, dual->linear, dual->gradient);
}

START_TEST(the_device_descends_to_the_same_optimum_with_any_cache)
{
    static const px_side cases[][2] = {
        {{336, 304}, {16, 320}}, {{0, 112}, {0, 112}}, {{48, 32}, {0, 0}}, {{16, 16}, {0, 0}}};
    PX_AUTO(fixture) f = {0};
    set_up(&f, _i, 640);
    PX_AUTO_POINTER(px_engine) roomy = open_engine(&f, 1 << 26);
    PX_AUTO_POINTER(px_engine) cramped = open_engine(&f, 1 << 19);
    for (size_t c = 0; c < PX_LENGTH(cases); c++) {
        const bool separate = cases[c][1].count > 0 && (c + _i) % 2;
        px_dual dual = draw_dual(&f, roomy, cases[c], separate);
        px_dual again = draw_dual(&f, cramped, cases[c], separate);
        const size_t size = px_dual_size(&dual);
        const double *start = copy_of(&f, dual.beta, size);
        MUST(roomy->descend(roomy, 0, &dual, 1e-2, UINT64_MAX, &failure));
        MUST(cramped->descend(cramped, 0, &again, 1e-2, UINT64_MAX, &failure));
        expect_optimum(&f, &dual, start, 1e-2);
        ck_assert(memcmp(dual.beta, again.beta, size * sizeof(double)) == 0);
        ck_assert(memcmp(dual.gradient, again.gradient, size * sizeof(double)) == 0);
    }
}
END_TEST

/* Nearly every variable ends up free, and a working set has 512. */
START_TEST(more_free_variables_than_seats_take_turns)
{
    PX_AUTO(fixture) f = {0};
    set_up(&f, 1, 720);
    PX_AUTO_POINTER(px_engine) engine = open_engine(&f, 1 << 26);
    px_dual dual = new_dual(&f, (px_side){0, 720}, (px_side){0}, false);
    for (size_t i = 0; i < 720; i++) {
        dual.lower[i] = -(dual.upper[i] = 1000);
        dual.gradient[i] = dual.linear[i] = px_random_unit(&f.random);
    }
    const double *start = copy_of(&f, dual.beta, 720);
    MUST(engine->descend(engine, 0, &dual, 1e-3, 100, &failure));
    ck_assert_uint_eq(dual.steps, 100);
    MUST(engine->descend(engine, 0, &dual, 1e-3, UINT64_MAX, &failure));
    expect_optimum(&f, &dual, start, 1e-3);
}
END_TEST

/* Points on a line, whose classes alternate. */
static px_dual solve_line(fixture *f, px_svm_kernel kernel, double *places, size_t count,
                          double cost, uint64_t until)
{
    f->setting = (setting){.kernel = kernel, .precision = PX_PRECISE, .features = 1};
    f->data.columns = 1;
    MUST(px_data_append(&f->data, &(px_matrix){.rows = count, .columns = 1, .values = places},
                        &failure));
    make_points(f);
    px_dual dual = new_dual(f, (px_side){0, PX_PANEL}, (px_side){0}, false);
    for (size_t i = 0; i < count; i++) {
        *(i % 2 ? &dual.lower[i] : &dual.upper[i]) = i % 2 ? -cost : cost;
        dual.gradient[i] = dual.linear[i] = i % 2 ? 1 : -1;
    }
    PX_AUTO_POINTER(px_engine) engine = open_engine(f, 1 << 20);
    MUST(engine->descend(engine, 0, &dual, 1e-3, until, &failure));
    return dual;
}

START_TEST(a_pair_without_curvature_goes_to_its_bounds)
{
    PX_AUTO(fixture) f = {0};
    const px_dual dual =
        solve_line(&f, (px_svm_kernel){PX_RBF, 1, 0, 0}, (double[]){1, 1}, 2, 0.3, 9);
    ck_assert(dual.beta[0] == 0.3 && dual.beta[1] == -0.3 && dual.steps == 1);
}
END_TEST

START_TEST(overflow_ends_as_a_gradient_that_is_not_finite)
{
    PX_AUTO(fixture) f = {0};
    const px_dual dual = solve_line(&f, (px_svm_kernel){PX_POLYNOMIAL, 1, 0, 200},
                                    (double[]){_i ? 1e-3 : 10, 20}, 2, 1, UINT64_MAX);
    ck_assert(isnan(px_dual_gap(&dual)));
}
END_TEST

START_TEST(a_hard_problem_stops_at_its_limit)
{
    PX_AUTO(fixture) f = {0};
    const px_dual dual = solve_line(&f, (px_svm_kernel){PX_LINEAR, 0, 0, 0}, (double[]){0, 1, 2, 3},
                                    4, 1e10, 200000);
    ck_assert_uint_eq(dual.steps, 200000);
    ck_assert_double_gt(px_dual_gap(&dual), 1e-3);
}
END_TEST

static void expect_decisions(fixture *f, px_decider *decider, const px_svm *svm, size_t rows)
{
    PX_AUTO(px_data) data = draw_rows(f, rows);
    PX_AUTO(px_points) points = {0};
    MUST(px_points_make(&points, &f->frame, f->setting.precision, &data, NULL, 0, rows, &failure));
    double *sums = PX_NEW(&f->arena, double, svm->machine_count *points.count);
    memset(sums, 0xff, svm->machine_count * points.count * sizeof *sums);
    MUST(px_decider_sum(decider, &points, sums, &failure));
    for (size_t m = 0; m < svm->machine_count; m++)
        for (size_t row = 0; row < rows; row++) {
            const px_machine *machine = &svm->machines[m];
            double expected = 0, scale = 1;
            for (size_t i = 0; i < machine->count; i++) {
                const double k = obvious_kernel(f, &f->data, machine->vectors[i], &data, row);
                expected += machine->coefficients[i] * k;
                scale += fabs(machine->coefficients[i] * k);
            }
            const double sum = sums[m * points.count + row];
            EXPECT(fabs(sum - expected) <= allowance(f) * scale,
                   "machine %zu, row %zu: %.17g for %.17g", m, row, sum, expected);
        }
}

/* On a CPU, the longer batch takes several stretches. The first machine has no vectors. */
START_TEST(the_decider_sums_each_machines_vectors)
{
    enum { VECTORS = 1001, MACHINES = 4 };
    PX_AUTO(fixture) f = {0};
    set_up(&f, _i, VECTORS);
    px_machine machines[MACHINES] = {0};
    for (size_t m = 1; m < MACHINES; m++) {
        machines[m].vectors = PX_NEW(&f.arena, uint32_t, VECTORS);
        machines[m].coefficients = PX_NEW(&f.arena, double, VECTORS);
        for (size_t i = m - 1; i < VECTORS; i += 10 * m) {
            machines[m].vectors[machines[m].count] = i;
            machines[m].coefficients[machines[m].count++] = px_random_unit(&f.random) - 0.5;
        }
    }
    const px_svm svm = {.vectors = f.data, .machines = machines, .machine_count = MACHINES};
    px_decider *decider = px_decider_new(f.compute.opencl, &svm, &f.points, &failure);
    MUST(decider);
    expect_decisions(&f, decider, &svm, 1);
    expect_decisions(&f, decider, &svm, 2200);
    px_decider_free(decider);
}
END_TEST

TESTS
{
    const char *device = getenv("PESSIMAX_DEVICE");
    if (!device || strcmp(device, "opencl") != 0)
        return;
    const int settings = PX_LENGTH(SETTINGS);
    tcase_add_loop_test(on_device, the_device_multiplies_by_the_kernel_matrix_with_any_cache, 0,
                        settings);
    tcase_add_loop_test(on_device, the_device_descends_to_the_same_optimum_with_any_cache, 0,
                        settings);
    tcase_add_test(on_device, more_free_variables_than_seats_take_turns);
    tcase_add_test(on_device, a_pair_without_curvature_goes_to_its_bounds);
    tcase_add_loop_test(on_device, overflow_ends_as_a_gradient_that_is_not_finite, 0, 2);
    tcase_add_test(on_device, a_hard_problem_stops_at_its_limit);
    tcase_add_loop_test(on_device, the_decider_sums_each_machines_vectors, 0, settings);
}
