/* Training, held to the conditions of optimality as an obvious kernel works them out. */
#include "learn/svm/cpu/gram.h"
#include "learn/svm/fit.h"
#include "unit.h"

#include <omp.h>
#include <stdlib.h>

enum { MOST_FEATURES = 200 };

typedef struct {
    size_t rows, features, classes; /* no classes for regression and for one class */
    double offset, gulf;            /* of all rows; and between two clusters */
    bool sparse, weighted;
    px_scale scale;
} recipe;

static void add_row(px_data *data, double *values)
{
    uint32_t indices[MOST_FEATURES];
    size_t count = 0;
    if (data->storage != PX_SPARSE) {
        MUST(px_data_append(data, &(px_matrix){values, 1, data->columns, 0}, &failure));
        return;
    }
    for (uint32_t k = 0; k < data->columns; k++)
        if (values[k] != 0) {
            indices[count] = k;
            values[count++] = values[k];
        }
    MUST(px_data_append_entries(data, (px_entries){indices, values, count}, &failure));
}

/* Overlapping classes on a coarse grid, so that rows repeat. */
static px_dataset invent(recipe r, uint64_t seed)
{
    px_random random = {seed};
    px_dataset set = {.data = {.columns = r.features, .storage = r.sparse ? PX_SPARSE : PX_BYTES},
                      .labels = calloc(r.rows, sizeof(uint32_t)),
                      .weights = r.weighted ? calloc(r.rows, sizeof(double)) : NULL};
    MUST(px_matrix_resize(&set.outcomes, r.rows, 1, &failure));
    for (size_t c = 0, number; c < r.classes; c++)
        MUST(px_names_add(&set.encoding.classes, (px_span){&"abcdef"[c], 1}, &number, &failure));
    for (size_t row = 0; row < r.rows; row++) {
        double values[MOST_FEATURES] = {0};
        const size_t label = row % px_max(r.classes, 1);
        for (size_t k = 0; k < r.features; k++)
            if (k < 2 || !r.sparse || px_random_below(&random, 20) == 0)
                values[k] = (double)px_random_below(&random, 16) / 16;
        set.outcomes.values[row] = sin(3 * values[0]) + px_random_unit(&random) / 2;
        set.labels[row] = (uint32_t)label;
        values[0] += r.offset + (double)label / 2;
        values[1] += r.gulf * (double)px_random_below(&random, 2);
        if (r.weighted)
            set.weights[row] = 0.5 + px_random_unit(&random);
        add_row(&set.data, values);
    }
    MUST(px_scaling_fit(&set.encoding.scaling, r.scale, &set.data, &failure));
    return set;
}

static long double obvious_kernel(const px_svm_kernel *kernel, const px_scaling *scaling,
                                  const double *x, const double *y, size_t features)
{
    long double dot = 0, distance = 0;
    for (size_t k = 0; k < features; k++) {
        const long double offset = scaling->offsets ? scaling->offsets[k] : 0;
        const long double divisor = scaling->divisors ? scaling->divisors[k] : 1;
        const long double a = (x[k] - offset) / divisor, b = (y[k] - offset) / divisor;
        dot += a * b;
        distance += (a - b) * (a - b);
    }
    switch (kernel->shape) {
    case PX_RBF: return exp((double)(-kernel->gamma * distance));
    case PX_LINEAR: return dot;
    case PX_POLYNOMIAL: return pow((double)(kernel->gamma * dot + kernel->coef0), kernel->degree);
    default: return tanh((double)(kernel->gamma * dot + kernel->coef0));
    }
}

static double obvious_decision(const px_svm *svm, const px_machine *machine, const px_dataset *set,
                               size_t row)
{
    double x[MOST_FEATURES], y[MOST_FEATURES];
    long double sum = -machine->rho;
    px_data_row(&set->data, row, x);
    for (size_t i = 0; i < machine->count; i++) {
        px_data_row(&svm->vectors, machine->vectors[i], y);
        sum += machine->coefficients[i] *
               obvious_kernel(&svm->kernel, &set->encoding.scaling, x, y, set->data.columns);
    }
    return (double)sum;
}

/* The primal objective is at least minus the dual's, and equal to it only at the optimum. */
static void check_duality(const px_svm *svm, const px_dataset *set, const px_svm_settings *s,
                          double objective)
{
    double primal = 0, slack = 0;
    const px_machine *machine = svm->machines;
    for (size_t a = 0; a < svm->class_count; a++)
        for (size_t b = a + (s->type == PX_C_SVC); b < svm->class_count; b++, machine++) {
            px_dataset vectors = {.data = svm->vectors, .encoding.scaling = set->encoding.scaling};
            for (size_t i = 0; i < machine->count; i++)
                primal +=
                    machine->coefficients[i] / 2 *
                    (obvious_decision(svm, machine, &vectors, machine->vectors[i]) + machine->rho);
            for (size_t row = 0; row < set->data.rows; row++) {
                if (set->labels[row] != a && set->labels[row] != b)
                    continue;
                const double f = obvious_decision(svm, machine, set, row);
                const double weight = set->weights ? set->weights[row] : 1;
                const double cost = s->type == PX_ONE_CLASS ? weight : s->cost * weight;
                slack += cost * s->tolerance;
                if (s->type == PX_C_SVC)
                    primal += cost * fmax(0, 1 - (set->labels[row] == a ? f : -f));
                else if (s->type == PX_EPSILON_SVR)
                    primal += cost * fmax(0, fabs(f - set->outcomes.values[row]) - s->tube);
                else
                    primal += cost * (fmax(0, -f) - s->nu * machine->rho);
            }
        }
    ck_assert_msg(primal + objective > -slack / 100 && primal + objective < slack / 4,
                  "primal %.9g, dual %.9g, slack %g", primal, objective, slack);
}

static px_svm_settings usual(px_svm_type type, px_kernel_shape shape)
{
    return (px_svm_settings){.type = type,
                             .kernel = {shape, 0.7, 1, 3},
                             .cost = 5,
                             .nu = 0.6,
                             .tube = 0.1,
                             .tolerance = 1e-3,
                             .cache_bytes = 1 << 24};
}

static px_svm fit(const px_dataset *set, const px_svm_settings *settings, px_compute *compute,
                  double *objective)
{
    px_svm svm = {0};
    px_svm_report report;
    MUST(px_svm_fit(&svm, set, settings, compute, &report, &failure));
    ck_assert_uint_eq(report.unconverged, 0);
    *objective = report.objective;
    return svm;
}

static void check_fit(recipe r, px_svm_settings settings, px_compute *compute)
{
    double objective;
    PX_AUTO(px_dataset) set = invent(r, r.rows);
    PX_AUTO(px_svm) svm = fit(&set, &settings, compute, &objective);
    check_duality(&svm, &set, &settings, objective);
}

START_TEST(closes_the_duality_gap)
{
    static const px_svm_type types[] = {PX_C_SVC, PX_EPSILON_SVR, PX_ONE_CLASS};
    PX_AUTO(px_compute) compute = open_test_device();
    for (size_t i = 0; i < 18; i++) {
        const px_svm_type type = types[i % 3];
        const recipe r = {.rows = 30 + 5 * i,
                          .features = i < 9 ? 5 : 60,
                          .classes = type == PX_C_SVC ? 2 + i % 4 : 0,
                          .sparse = i >= 9,
                          .weighted = i % 2,
                          .scale = i % 4 == 0 ? PX_SCALE_RANGE : PX_SCALE_NONE};
        check_fit(r, usual(type, (px_kernel_shape)(i / 3 % 3)), &compute);
    }
}
END_TEST

START_TEST(keeps_offsets_and_far_clusters)
{
    PX_AUTO(px_compute) compute = open_test_device();
    for (size_t i = 0; i < 8; i++) {
        const recipe r = {.rows = 80,
                          .features = i % 2 ? 60 : 5,
                          .classes = 2,
                          .offset = 1e9,
                          .gulf = pow(100, (double)(i >> 1) + 0.5),
                          .sparse = i % 2};
        check_fit(r, usual(PX_C_SVC, PX_RBF), &compute);
    }
}
END_TEST

/* More free vectors than a working set holds, and a tolerance beyond floats. */
START_TEST(solves_a_crowded_problem_finely)
{
    PX_AUTO(px_compute) compute = open_test_device();
    px_svm_settings settings = usual(PX_C_SVC, PX_RBF);
    settings.kernel.gamma = 6;
    settings.tolerance = 1e-9;
    check_fit((recipe){.rows = 700, .features = 8, .classes = 2}, settings, &compute);
}
END_TEST

/* A nu-machine is the C-machine whose cost is its largest coefficient. */
START_TEST(nu_classification_matches_its_cost)
{
    double objective;
    PX_AUTO(px_compute) compute = open_test_device();
    PX_AUTO(px_dataset) set = invent((recipe){.rows = 100, .features = 5, .classes = 2}, 3);
    px_svm_settings settings = usual(PX_NU_SVC, PX_RBF);
    PX_AUTO(px_svm) by_nu = fit(&set, &settings, &compute, &objective);
    double total = 0;
    settings.cost = 0;
    for (size_t i = 0; i < by_nu.machines->count; i++) {
        settings.cost = fmax(settings.cost, fabs(by_nu.machines->coefficients[i]));
        total += fabs(by_nu.machines->coefficients[i]);
    }
    ck_assert_double_eq_tol(total / settings.cost, settings.nu * 100, 1e-9);
    settings.type = PX_C_SVC;
    check_duality(&by_nu, &set, &settings, objective - total);
}
END_TEST

START_TEST(depends_on_neither_cache_nor_threads)
{
    static const px_svm_type types[] = {PX_C_SVC, PX_NU_SVR};
    PX_AUTO(px_compute) compute = {.choice = PX_DEVICE_CPU, .simd = px_best_simd()};
    PX_AUTO(px_dataset) set = invent((recipe){.rows = 1500, .features = 30, .classes = 4}, 5);
    px_svm_settings settings = usual(types[_i], PX_RBF);
    double first, objective;
    PX_AUTO(px_svm) reference = fit(&set, &settings, &compute, &first);
    for (int threads = 1; threads <= 5; threads += (int)full_or_quick(1, 3)) {
        omp_set_num_threads(threads);
        settings.cache_bytes = (size_t)1 << (4 + 4 * threads);
        PX_AUTO(px_svm) svm = fit(&set, &settings, &compute, &objective);
        ck_assert(objective == first && svm.machines->count == reference.machines->count);
        ck_assert_mem_eq(svm.machines->coefficients, reference.machines->coefficients,
                         svm.machines->count * sizeof(double));
    }
}
END_TEST

/* Returns the root mean square of the errors, over what px_quick_error() expects of them. */
static double check_rows(recipe r, px_svm_kernel kernel, px_precision precision, px_simd simd)
{
    PX_AUTO(px_dataset) set = invent(r, r.features);
    PX_AUTO(px_frame) frame = {0};
    PX_AUTO(px_points) points = {0};
    PX_AUTO(px_probes) probes = {0};
    PX_AUTO(px_arena) arena = {0};
    MUST(px_frame_fit(&frame, &kernel, &set.data, &set.encoding.scaling, &failure));
    MUST(px_points_make(&points, &frame, precision, &set.data, NULL, 0, r.rows, &failure));
    MUST(px_probes_start(&probes, &points, simd, &failure));
    uint32_t picks[PX_MOST_PROBES];
    void *rows[PX_MOST_PROBES];
    const size_t count = r.rows / 2;
    for (size_t i = 0; i < count; i++) {
        picks[i] = (uint32_t)(i * 7 % r.rows);
        rows[i] = PX_NEW(&arena, double, points.count);
    }
    px_probes_pick(&probes, picks, count);
    px_gram_rows(&probes, &points, 0, points.count, rows);

    double squares = 0, x[MOST_FEATURES], y[MOST_FEATURES];
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < r.rows; j++) {
            px_data_row(&set.data, picks[i], x);
            px_data_row(&set.data, j, y);
            const double right =
                (double)obvious_kernel(&kernel, &set.encoding.scaling, x, y, r.features);
            if (precision == PX_PRECISE) {
                const double found = ((double *)rows[i])[j];
                EXPECT(fabs(found - right) < 1e-12 * (1 + fabs(right)), "%.17g, not %.17g", found,
                       right);
                continue;
            }
            const double ratio = (((float *)rows[i])[j] / right - 1) /
                                 (px_quick_error(&points, picks[i]) + px_quick_error(&points, j));
            EXPECT(fabs(ratio) < 6, "%g times the typical error", ratio);
            squares += ratio * ratio;
        }
    return sqrt(squares / (double)(count * r.rows));
}

START_TEST(kernel_rows_are_right)
{
    for (px_simd simd = PX_SIMD_BASELINE; simd <= px_best_simd(); simd++)
        for (size_t i = 0; i < 24; i++) {
            const recipe r = {.rows = 2 + 3 * i,
                              .features = 2 + 8 * i,
                              .classes = 2,
                              .sparse = i / 4 % 2,
                              .scale = (px_scale)(i % 3)};
            const px_svm_kernel kernel = {(px_kernel_shape)(i % 4), 3 / (double)r.features, -0.5,
                                          i % 5};
            check_rows(r, kernel, PX_PRECISE, simd);
            if (kernel.shape == PX_RBF && !r.sparse)
                ck_assert_double_lt(check_rows(r, kernel, PX_QUICK, simd), 1.5);
        }
}
END_TEST

TESTS
{
    tcase_add_test(plain, kernel_rows_are_right);
    tcase_add_loop_test(plain, depends_on_neither_cache_nor_threads, 0, 2);
    tcase_add_test(on_device, closes_the_duality_gap);
    tcase_add_test(on_device, keeps_offsets_and_far_clusters);
    tcase_add_test(on_device, solves_a_crowded_problem_finely);
    tcase_add_test(on_device, nu_classification_matches_its_cost);
}
