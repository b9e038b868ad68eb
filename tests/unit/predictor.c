/* The predictor, against the definition of a decision in long double. */
#include "learn/svm/apply/predictor.h"
#include "unit.h"

#include <omp.h>

enum { MOST_FEATURES = 200 };

typedef struct {
    px_svm_type type;
    px_kernel_shape shape;
    size_t classes, vectors, features;
    bool sparse_vectors, sparse_rows, scaled;
    double share;  /* of the values that are not 0 */
    double offset; /* of those values */
} recipe;

typedef struct {
    px_svm svm;
    px_scaling scaling;
    px_data rows;
    px_matrix results;
    px_random random;
} trial;

static void trial_free(trial *t)
{
    px_svm_free(&t->svm);
    px_data_free(&t->rows);
    px_matrix_free(&t->results);
}

static void append(px_data *data, const double *values, size_t count)
{
    if (data->storage != PX_SPARSE) {
        const px_matrix row = {.values = (double *)values, .rows = 1, .columns = count};
        EXPECT(px_data_append(data, &row, &failure), "%s", failure.message);
        return;
    }
    uint32_t indices[MOST_FEATURES];
    double entries[MOST_FEATURES];
    size_t used = 0;
    for (uint32_t k = 0; k < count; k++)
        if (values[k] != 0) {
            indices[used] = k;
            entries[used++] = values[k];
        }
    EXPECT(px_data_append_entries(data, (px_entries){indices, entries, used}, &failure), "%s",
           failure.message);
}

static px_data draw_data(trial *t, const recipe *r, size_t rows, size_t columns, bool sparse)
{
    px_data data = {.columns = columns, .storage = sparse ? PX_SPARSE : PX_BYTES};
    double values[MOST_FEATURES];
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < columns; k++)
            values[k] = px_random_unit(&t->random) < r->share
                            ? r->offset + 2 * px_random_unit(&t->random) - 1
                            : 0;
        append(&data, values, columns);
    }
    return data;
}

static long double scaled(const trial *t, const double *row, size_t k)
{
    const bool plain = !t->scaling.divisors || k >= t->svm.vectors.columns;
    return plain ? row[k] : ((long double)row[k] - t->scaling.offsets[k]) / t->scaling.divisors[k];
}

static long double kernel_of(const trial *t, size_t vector, const double *row)
{
    const px_svm_kernel *kernel = &t->svm.kernel;
    double own[MOST_FEATURES] = {0};
    px_data_row(&t->svm.vectors, vector, own);
    long double dot = 0, distance = 0;
    for (size_t k = 0; k < px_max(t->rows.columns, t->svm.vectors.columns); k++) {
        const long double x = scaled(t, own, k), y = scaled(t, row, k);
        dot += x * y;
        distance += (x - y) * (x - y);
    }
    switch (kernel->shape) {
    case PX_RBF: return expl(-kernel->gamma * distance);
    case PX_LINEAR: return dot;
    case PX_POLYNOMIAL: return powl(kernel->gamma * dot + kernel->coef0, kernel->degree);
    default: return tanhl(kernel->gamma * dot + kernel->coef0);
    }
}

static long double sum_of(const trial *t, const px_machine *machine, size_t row)
{
    double values[MOST_FEATURES] = {0};
    px_data_row(&t->rows, row, values);
    long double sum = 0;
    for (size_t i = 0; i < machine->count; i++)
        sum += machine->coefficients[i] * kernel_of(t, machine->vectors[i], values);
    return sum;
}

/* It takes most of the vectors of two classes. Its coefficients are eighths, so they sum exactly.
 */
static void draw_machine(trial *t, px_machine *machine, size_t a, size_t b)
{
    px_svm *svm = &t->svm;
    const size_t each = svm->vectors.rows / svm->class_count;
    machine->vectors = PX_NEW(&svm->arena, uint32_t, 2 * each);
    machine->coefficients = PX_NEW(&svm->arena, double, 2 * each);
    EXPECT(!svm->arena.failed, "no memory");
    double sum = 0;
    for (size_t i = 0; i < (a == b ? each : 2 * each); i++)
        if (px_random_below(&t->random, 4) > 0) {
            const double size = (double)(1 + px_random_below(&t->random, 16)) / 8;
            const bool positive = svm->type == PX_ONE_CLASS || sum <= 0;
            machine->vectors[machine->count] = (uint32_t)((i < each ? a : b) * each + i % each);
            sum += machine->coefficients[machine->count++] = positive ? size : -size;
        }
    if (svm->type != PX_ONE_CLASS && machine->count > 0)
        machine->count -= (machine->coefficients[machine->count - 1] -= sum) == 0;
    /* The boundary passes close by a row: too close for floats to tell the side. */
    const size_t near = px_random_below(&t->random, t->rows.rows);
    machine->rho = (double)sum_of(t, machine, near) + 1e-8 * (px_random_unit(&t->random) - 0.5);
}

static void draw_trial(trial *t, const recipe *r, size_t rows)
{
    px_svm *svm = &t->svm;
    *svm = (px_svm){.type = r->type,
                    .kernel = {r->shape, 1 / (r->share * (double)r->features), 0.5, 3},
                    .vectors = draw_data(t, r, r->vectors, r->features, r->sparse_vectors),
                    .class_count = r->classes,
                    .machine_count = px_max(1, r->classes * (r->classes - 1) / 2)};
    t->rows = draw_data(t, r, rows, r->features + (r->sparse_rows ? 2 : 0), r->sparse_rows);
    svm->class_sizes = PX_NEW(&svm->arena, size_t, r->classes);
    svm->machines = PX_NEW(&svm->arena, px_machine, svm->machine_count);
    double *offsets = PX_NEW(&svm->arena, double, r->features);
    double *divisors = PX_NEW(&svm->arena, double, r->features);
    MUST(px_arena_check(&svm->arena, &failure));
    for (size_t k = 0; k < r->features; k++) {
        offsets[k] = r->offset + px_random_unit(&t->random) / 4;
        divisors[k] = 1 + px_random_unit(&t->random);
    }
    if (r->scaled)
        t->scaling = (px_scaling){PX_SCALE_STANDARD, offsets, divisors};
    if (r->classes == 1)
        draw_machine(t, svm->machines, 0, 0);
    for (size_t a = 0, m = 0; a < r->classes; a++) {
        svm->class_sizes[a] = r->vectors / r->classes;
        for (size_t b = a + 1; b < r->classes; b++)
            draw_machine(t, &svm->machines[m++], a, b);
    }
}

static void predict(trial *t, bool decisions)
{
    PX_AUTO(px_compute) compute = open_test_device();
    PX_AUTO_POINTER(px_predictor) predictor =
        px_predictor_new(&t->svm, &t->scaling, (px_extras){.decisions = decisions}, t->rows.rows,
                         &compute, &failure);
    MUST(predictor && px_predictor_apply(predictor, &t->rows, &t->results, &failure));
    ck_assert_uint_eq(t->results.rows, t->rows.rows);
    ck_assert_uint_eq(t->results.columns, 1 + (decisions ? t->svm.machine_count : 0));
}

static double prediction_from(const px_svm *svm, const double *decisions)
{
    if (!px_svm_classifies(svm->type))
        return svm->type != PX_ONE_CLASS ? *decisions : *decisions > 0 ? 1 : -1;
    size_t votes[1000] = {0}, best = 0;
    for (size_t a = 0; a < svm->class_count; a++)
        for (size_t b = a + 1; b < svm->class_count; b++)
            votes[*decisions++ > 0 ? a : b]++;
    for (size_t c = 0; c < svm->class_count; c++)
        best = votes[c] > votes[best] ? c : best;
    return (double)best;
}

/* The decisions are the twin's, and the predictions follow from them, with or without them. */
static void check_trial(trial *t, double tolerance)
{
    predict(t, true);
    PX_AUTO(px_matrix) full = t->results;
    t->results = (px_matrix){0};
    predict(t, false);
    for (size_t i = 0; i < t->rows.rows; i++) {
        const double *result = px_row(&full, i);
        for (size_t m = 0; m < t->svm.machine_count; m++) {
            const px_machine *machine = &t->svm.machines[m];
            const double expected = (double)(sum_of(t, machine, i) - machine->rho);
            EXPECT(fabs(result[1 + m] - expected) <= tolerance * (1 + fabs(expected)),
                   "row %zu, machine %zu: %.17g, not %.17g", i, m, result[1 + m], expected);
        }
        EXPECT(*result == prediction_from(&t->svm, result + 1), "row %zu: %g", i, *result);
        EXPECT(*px_row(&t->results, i) == *result, "row %zu: %g alone, but %g with the decisions",
               i, *px_row(&t->results, i), *result);
    }
}

static const recipe recipes[] = {
    {PX_C_SVC, PX_RBF, 2, 210, 7, .share = 1},
    {PX_C_SVC, PX_RBF, 9, 200, 3, .share = 1, .scaled = true},
    {PX_NU_SVC, PX_RBF, 4, 100, 40, .share = 1, .offset = 1e9},
    {PX_C_SVC, PX_RBF, 3, 99, 12, .share = 0.7, .sparse_vectors = true, .sparse_rows = true},
    {PX_C_SVC, PX_RBF, 3, 120, 150, .share = 0.05, .sparse_vectors = true, .sparse_rows = true},
    {PX_C_SVC, PX_RBF, 3, 30, 150, .share = 0.05, .sparse_vectors = true, .scaled = true},
    {PX_C_SVC, PX_RBF, 3, 30, 20, .share = 0.3, .sparse_rows = true, .scaled = true},
    {PX_ONE_CLASS, PX_RBF, 1, 130, 5, .share = 1},
    {PX_EPSILON_SVR, PX_RBF, 1, 130, 5, .share = 1, .scaled = true, .offset = 1e9},
    {PX_EPSILON_SVR, PX_RBF, 1, 0, 5, .share = 1},
    {PX_C_SVC, PX_RBF, 3, 0, 5, .share = 1},
    {PX_C_SVC, PX_LINEAR, 2, 0, 5, .share = 1, .sparse_vectors = true, .sparse_rows = true},
    {PX_C_SVC, PX_LINEAR, 4, 120, 9, .share = 1, .scaled = true},
    {PX_ONE_CLASS, PX_LINEAR, 1, 50, 9, .share = 1, .offset = 3},
    {PX_NU_SVR, PX_LINEAR, 1, 50, 150, .share = 0.05, .sparse_vectors = true, .sparse_rows = true},
    {PX_C_SVC, PX_POLYNOMIAL, 3, 100, 6, .share = 1, .offset = 1},
    {PX_C_SVC, PX_POLYNOMIAL, 2, 40, 150, .share = 0.05, .sparse_vectors = true, .scaled = true},
    {PX_NU_SVR, PX_SIGMOID, 1, 100, 6, .share = 1, .scaled = true},
};

START_TEST(predictions_follow_the_definition)
{
    PX_AUTO(trial) t = {.random = px_random_stream(1, (uint64_t)_i)};
    draw_trial(&t, &recipes[_i], 1 + px_random_below(&t.random, 200));
    check_trial(&t, 1e-10);
}
END_TEST

/* Rows closer together than floats can tell lie on both sides of the boundary. */
START_TEST(floats_never_change_a_winner)
{
    const recipe r = {PX_C_SVC, PX_RBF, 2 + (size_t)_i, 240, 30, .share = 1};
    PX_AUTO(trial) t = {.random = px_random_stream(2, (uint64_t)_i)};
    draw_trial(&t, &r, 1);
    double values[MOST_FEATURES];
    for (size_t i = 0; i < 150; i++) {
        px_data_row(&t.rows, 0, values);
        for (size_t k = 0; k < r.features; k++)
            values[k] += pow(10, -(double)(i % 5 + 4)) * (px_random_unit(&t.random) - 0.5);
        append(&t.rows, values, r.features);
    }
    check_trial(&t, 1e-10);
    size_t others = 0;
    for (size_t i = 0; i < t.rows.rows; i++)
        others += t.results.values[i] != t.results.values[0];
    ck_assert_uint_gt(others, 10);
}
END_TEST

/* Moving the vectors and rows of a linear machine changes only its rho. */
START_TEST(a_linear_machine_survives_an_offset)
{
    PX_AUTO(trial) t = {.svm = {.type = PX_EPSILON_SVR, .kernel.shape = PX_LINEAR}};
    px_machine machine = {3, (uint32_t[]){0, 1, 2}, (double[]){0.1, 0.2, -0.3}, .rho = -0.4e9};
    t.svm.class_count = t.svm.machine_count = t.svm.vectors.columns = t.rows.columns = 1;
    t.svm.class_sizes = &machine.count;
    t.svm.machines = &machine;
    for (size_t i = 0; i < 3; i++) {
        append(&t.svm.vectors, &(double){1e9 + (double)i}, 1);
        append(&t.rows, &(double){1e9 + 10 * (double)i}, 1);
    }
    predict(&t, false);
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq_tol(t.results.values[i], -4 * (double)i, 1e-6);
}
END_TEST

START_TEST(far_rows_get_the_bias_or_no_number)
{
    const recipe r = {PX_C_SVC, _i ? PX_POLYNOMIAL : PX_RBF, 3, 60, 4, .share = 1};
    PX_AUTO(trial) t = {.random = px_random_stream(3, 0)};
    draw_trial(&t, &r, 20);
    for (int power = 3; power <= 300; power += 9)
        append(&t.rows, (double[]){pow(10, power), 0, -pow(10, power), 1}, r.features);
    if (r.shape == PX_RBF) {
        check_trial(&t, 1e-10);
        return;
    }
    predict(&t, true);
    for (size_t j = 0; j < t.results.columns; j++)
        ck_assert(isfinite(px_row(&t.results, 20)[j]) &&
                  isnan(px_row(&t.results, t.rows.rows - 1)[j]));
}
END_TEST

/* So many machines narrow the tiles, and are too many for their linear weights to be kept. */
START_TEST(hundreds_of_classes)
{
    const recipe r = {PX_C_SVC, _i ? PX_LINEAR : PX_RBF, 220, 220, _i ? 180 : 4, .share = 1};
    PX_AUTO(trial) t = {.random = px_random_stream(4, 0)};
    draw_trial(&t, &r, _i ? 2 : 35);
    check_trial(&t, 1e-10);
}
END_TEST

START_TEST(threads_change_no_bit)
{
    const recipe r = {PX_C_SVC, PX_RBF, 3, 300, 20, .share = 1};
    PX_AUTO(trial) t = {.random = px_random_stream(5, 0)};
    draw_trial(&t, &r, 700);
    omp_set_num_threads(1);
    predict(&t, true);
    PX_AUTO(px_matrix) alone = t.results;
    t.results = (px_matrix){0};
    omp_set_num_threads(7);
    predict(&t, true);
    ck_assert_mem_eq(alone.values, t.results.values, alone.rows * alone.columns * sizeof(double));
}
END_TEST

TESTS
{
    tcase_add_loop_test(on_device, predictions_follow_the_definition, 0, PX_LENGTH(recipes));
    tcase_add_loop_test(on_device, floats_never_change_a_winner, 0, 3);
    tcase_add_test(on_device, a_linear_machine_survives_an_offset);
    tcase_add_loop_test(on_device, far_rows_get_the_bias_or_no_number, 0, 2);
    tcase_add_loop_test(on_device, hundreds_of_classes, 0, 2);
    tcase_add_test(on_device, threads_change_no_bit);
}
