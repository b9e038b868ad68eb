/* Linear models against the conditions for a minimum, worked out row by row with libm. */
#include "unit.h"

#include "learn/glm/glm.h"

#include <stdlib.h>

typedef struct {
    size_t rows, features, classes; /* no classes is a regression */
    double alpha;
} shape;

static const shape SHAPES[] = {
    {200, 7, 0, 0},     {200, 7, 0, 1},  {20, 40, 0, 0.5}, {20, 40, 0, 1},
    {12, 1100, 0, 0.5}, {200, 7, 2, 0},  {200, 7, 2, 1},   {203, 5, 4, 0},
    {203, 5, 4, 0.5},   {147, 2, 70, 0}, {60, 70, 12, 0}, /* preconditioned by class */
    {12, 1100, 3, 0}                                      /* and by the diagonal */
};

/* Correlated columns of many sizes, a constant one, and weights. */
static void make_dataset(px_dataset *set, shape s)
{
    px_random random = px_random_stream(1, s.rows);
    PX_AUTO(px_matrix) values = {0};
    MUST(px_matrix_resize(&values, s.rows, s.features, &failure));
    MUST(px_matrix_resize(&set->outcomes, s.rows, 1, &failure));
    set->weights = calloc(s.rows, sizeof *set->weights);
    set->labels = s.classes > 0 ? calloc(s.rows, sizeof *set->labels) : NULL;
    for (size_t i = 0; i < s.rows; i++) {
        const double hidden = (double)i / (double)s.rows;
        for (size_t j = 0; j < s.features; j++)
            px_row(&values, i)[j] =
                j == 1 ? 3 : (double)(1 + j % 5) * (hidden + px_random_unit(&random) / 2) + 10;
        set->outcomes.values[i] = 5 * hidden + px_random_unit(&random);
        set->weights[i] = 0.5 + px_random_unit(&random);
        if (set->labels)
            set->labels[i] = (uint32_t)(i * s.classes / s.rows);
    }
    for (size_t k = 0, number; k < s.classes; k++)
        MUST(px_names_add(&set->encoding.classes, (px_span){&(char){(char)('0' + k)}, 1}, &number,
                          &failure));
    set->data.columns = s.features;
    MUST(px_data_append(&set->data, &values, &failure));
    MUST(px_scaling_fit(&set->encoding.scaling, PX_SCALE_RANGE, &set->data, &failure));
}

/* Replaces the scores by the loss's slopes, and returns the loss. */
static double row_loss(const px_dataset *set, const px_glm *glm, size_t row, double *scores)
{
    if (!set->labels) {
        *scores -= set->outcomes.values[row];
        return *scores * *scores / 2;
    }
    double total = glm->width == 1, own = 0;
    for (size_t k = 0; k < glm->width; k++)
        total += exp(scores[k]);
    for (size_t k = 0; k < glm->width; k++) {
        const bool is_own = set->labels[row] == glm->positive + k;
        own += is_own * scores[k];
        scores[k] = exp(scores[k]) / total - is_own;
    }
    return log(total) - own;
}

/* The gradient is by the coefficients of the scaled features, and then the intercepts. */
static double mean_loss(const px_dataset *set, const px_glm *glm, double *gradient)
{
    const px_scaling *scaling = &set->encoding.scaling;
    PX_AUTO(px_arena) scratch = {0};
    double *x = PX_NEW(&scratch, double, glm->features);
    double *scores = PX_NEW(&scratch, double, glm->width), loss = 0, weight = 0;
    for (size_t i = 0; i < set->data.rows; i++)
        weight += set->weights[i];
    for (size_t i = 0; i < set->data.rows; i++) {
        px_data_row(&set->data, i, x);
        memcpy(scores, glm->intercepts, glm->width * sizeof *scores);
        for (size_t at = 0; at < glm->features * glm->width; at++)
            scores[at % glm->width] += x[at / glm->width] * glm->coefficients[at];
        loss += set->weights[i] / weight * row_loss(set, glm, i, scores);
        for (size_t j = 0; j <= glm->features; j++) {
            const double z =
                j < glm->features ? (x[j] - scaling->offsets[j]) / scaling->divisors[j] : 1;
            for (size_t k = 0; k < glm->width; k++)
                gradient[j * glm->width + k] += set->weights[i] / weight * z * scores[k];
        }
    }
    return loss;
}

static void expect_minimum(const px_dataset *set, const px_glm *glm, px_glm_settings s,
                           double stated)
{
    const size_t count = glm->features * glm->width;
    PX_AUTO(px_arena) scratch = {0};
    double *gradient = PX_NEW(&scratch, double, count + glm->width);
    double objective = mean_loss(set, glm, gradient);
    for (size_t at = 0; at < count + glm->width; at++) {
        const double lambda = at < count ? s.lambda : 0, l1 = lambda * s.alpha, l2 = lambda - l1;
        const double w =
            at < count ? glm->coefficients[at] * set->encoding.scaling.divisors[at / glm->width]
                       : 0;
        const double excess =
            w != 0 ? fabs(gradient[at] + l2 * w + copysign(l1, w)) : fabs(gradient[at]) - l1;
        EXPECT(excess < 2e-6, "slope %g at %zu with lambda %g", excess, at, s.lambda);
        objective += l1 * fabs(w) + l2 * w * w / 2;
    }
    ck_assert_double_eq_tol(stated, objective, 1e-11);
}

static void follow_path(shape s, px_compute *compute)
{
    static const double PATH[] = {0.1, 0.003};
    PX_AUTO(px_dataset) set = {0};
    make_dataset(&set, s);
    PX_AUTO_POINTER(px_glm_fitter) fitter = px_glm_fitter_new(&set, compute, &failure);
    MUST(fitter);
    for (size_t i = 0; i < PX_LENGTH(PATH); i++) {
        const px_glm_settings settings = {PATH[i], s.alpha, 1e-13, 5000};
        PX_AUTO(px_glm) glm = {0};
        px_glm_report report = {0};
        MUST(px_glm_fit(fitter, &settings, &glm, &report, &failure));
        ck_assert_int_eq(report.ending, PX_GLM_CONVERGED);
        expect_minimum(&set, &glm, settings, report.objective);
    }
}

START_TEST(every_solver_finds_the_minimum)
{
    px_compute compute = {.choice = PX_DEVICE_CPU, .simd = px_best_simd()};
    follow_path(SHAPES[_i], &compute);
}
END_TEST

START_TEST(every_device_finds_the_minimum)
{
    PX_AUTO(px_compute) compute = open_test_device();
    for (size_t classes = 0; classes <= 4; classes += 2)
        follow_path((shape){101, 5, classes, 0}, &compute);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, every_solver_finds_the_minimum, 0, PX_LENGTH(SHAPES));
    tcase_add_test(on_device, every_device_finds_the_minimum);
}
