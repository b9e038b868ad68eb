/* The criteria against an obvious twin, and what each method of training promises. */
#include "unit.h"

#include "learn/mlp/method/exam.h"
#include "learn/mlp/method/podium.h"
#include "learn/mlp/method/school.h"
#include "mcou/scores.h"

#include <omp.h>

enum { ROWS = 150, FEATURES = 3, OUTPUTS = 3, GROUPS = 4, MOST_PERTURBATIONS = 190 };
static const size_t WIDTHS[] = {FEATURES, 4, OUTPUTS};
enum { SIZE = (FEATURES + 1) * 4 + (4 + 1) * OUTPUTS };

static const px_aim OF_CLASSES[] = {{PX_AIM_MISS, 2},
                                    {PX_AIM_FALSE_ALARM, 0},
                                    {PX_AIM_LOSS, PX_NONE},
                                    {PX_AIM_ERROR, PX_NONE},
                                    {PX_AIM_WEIGHTS, PX_NONE},
                                    {PX_AIM_MEAN_LOSS, PX_NONE},
                                    {PX_AIM_MEAN_ERROR, PX_NONE}};
static const px_aim OF_TARGETS[] = {{PX_AIM_RMSE, 0},
                                    {PX_AIM_RMSE, 2},
                                    {PX_AIM_RMSE, PX_NONE},
                                    {PX_AIM_LOSS, PX_NONE},
                                    {PX_AIM_MEAN_LOSS, PX_NONE}};

typedef struct {
    double features[ROWS * FEATURES], outcomes[ROWS * OUTPUTS], weights[ROWS];
    double changes[MOST_PERTURBATIONS * 2];
    uint32_t labels[ROWS], groups[ROWS];
    size_t gain_of[FEATURES], offset_of[FEATURES];
    px_dataset dataset;
    px_perturbations perturbations;
    px_names group_names;
    px_mlp_settings settings;
    px_compute compute;
} world;

static void world_free(world *w)
{
    px_names_free(&w->dataset.encoding.classes);
    px_names_free(&w->dataset.encoding.targets);
    px_names_free(&w->group_names);
    px_compute_free(&w->compute);
}

static void add_names(px_names *names, size_t count)
{
    for (size_t i = 0, number; i < count; i++)
        MUST(px_names_add(names, (px_span){&"abcd"[i], 1}, &number, &failure));
}

/* Group 0 has only class 0, so that a miss of class 2 and a false alarm of 0 are undefined there.
 */
static void draw_rows(world *w, px_random *random)
{
    for (size_t row = 0; row < ROWS; row++) {
        w->groups[row] = (uint32_t)(row < GROUPS ? row : px_random_below(random, GROUPS));
        w->labels[row] = w->groups[row] == 0 ? 0 : (uint32_t)px_random_below(random, OUTPUTS);
        w->weights[row] = 0.5 + 3 * px_random_unit(random);
        for (size_t j = 0; j < FEATURES; j++) {
            const double value = 2 * px_random_unit(random) - 1 + (j == w->labels[row]);
            w->features[row * FEATURES + j] = value;
            w->outcomes[row * OUTPUTS + j] = 1e4 + pow(30, (double)j) * value * value;
        }
    }
}

static void create(world *w, bool classifies, size_t perturbations)
{
    px_random random = px_random_stream(5, perturbations);
    draw_rows(w, &random);
    for (size_t i = 0; i < 2 * perturbations; i++)
        w->changes[i] = 0.5 + px_random_unit(&random) - (double)(i % 2);
    for (size_t j = 0; j < FEATURES; j++) {
        w->gain_of[j] = j == 0 ? 0 : PX_NONE;
        w->offset_of[j] = j == 1 ? 1 : PX_NONE;
    }
    w->perturbations = (px_perturbations){.count = perturbations,
                                          .values = {w->changes, perturbations, 2, 0},
                                          .gain_of = w->gain_of,
                                          .offset_of = w->offset_of};
    w->dataset = (px_dataset){
        .data = {.rows = ROWS, .columns = FEATURES, .storage = PX_DOUBLES, .values = w->features},
        .labels = classifies ? w->labels : NULL,
        .outcomes = {w->outcomes, ROWS, OUTPUTS, 0},
        .weights = w->weights};
    add_names(classifies ? &w->dataset.encoding.classes : &w->dataset.encoding.targets, OUTPUTS);
    add_names(&w->group_names, GROUPS);
    w->settings =
        (px_mlp_settings){.topology = {2, WIDTHS, PX_TANH, classifies},
                          .aims = classifies ? OF_CLASSES : OF_TARGETS,
                          .aim_count = classifies ? PX_LENGTH(OF_CLASSES) : PX_LENGTH(OF_TARGETS),
                          .batch = 32,
                          .seed = 1,
                          .groups = w->groups,
                          .group_names = &w->group_names,
                          .perturbations = &w->perturbations};
    w->compute = (px_compute){.choice = PX_DEVICE_CPU, .simd = px_best_simd()};
}

static void start(px_course *course, world *w, size_t pupils)
{
    MUST(px_course_plan(course, &w->dataset, &w->settings, NULL, &failure));
    MUST(px_course_start(course, pupils, 1, &w->compute, &failure));
}

/* What a row adds to a criterion, from the network's outputs; NaN if it does not count. */
static double harm_of(const world *w, const px_scaling *targets, px_aim aim, size_t row,
                      const float *outputs)
{
    size_t guess = 0;
    double exponentials = 0, squares = 0, own_squares = 0;
    for (size_t k = 0; k < OUTPUTS; k++) {
        guess = outputs[k] > outputs[guess] ? k : guess;
        if (w->dataset.labels) {
            exponentials += aim.kind == PX_AIM_LOSS || aim.kind == PX_AIM_MEAN_LOSS
                                ? exp((double)outputs[k])
                                : 0;
            continue;
        }
        const double gap = targets->offsets[k] + targets->divisors[k] * outputs[k] -
                           w->outcomes[row * OUTPUTS + k];
        squares += gap * gap / targets->divisors[k] / targets->divisors[k];
        own_squares +=
            aim.subject == PX_NONE ? gap * gap / OUTPUTS : gap * gap * (k == aim.subject);
    }
    const size_t label = w->labels[row];
    switch (aim.kind) {
    case PX_AIM_MISS: return label == aim.subject ? (double)(guess != label) : NAN;
    case PX_AIM_FALSE_ALARM: return label != aim.subject ? (double)(guess == aim.subject) : NAN;
    case PX_AIM_ERROR:
    case PX_AIM_MEAN_ERROR: return guess != label;
    case PX_AIM_RMSE: return own_squares;
    default: return w->dataset.labels ? log(exponentials) - outputs[label] : squares / 2;
    }
}

/* `outputs` are those of the jury's rows, under one perturbation after another. */
static double obvious_criterion(const world *w, const px_course *c, const px_jury *jury, px_aim aim,
                                const float *outputs)
{
    double worst = 0, total = 0, scenarios = 0;
    for (size_t p = 0; p < w->perturbations.count; p++) {
        double sums[GROUPS] = {0}, masses[GROUPS] = {0};
        for (size_t i = 0; i < jury->count; i++, outputs += OUTPUTS) {
            const size_t row = jury->rows.items[i];
            const double harm = harm_of(w, &c->targets, aim, row, outputs);
            sums[w->groups[row]] += isnan(harm) ? 0 : w->weights[row] * harm;
            masses[w->groups[row]] += isnan(harm) ? 0 : w->weights[row];
        }
        for (size_t g = 0; g < GROUPS; g++) {
            if (masses[g] > 0) {
                worst = fmax(worst, sums[g] / masses[g]);
                total += sums[g] / masses[g];
                scenarios++;
            }
        }
    }
    return px_aim_is_mean(aim) ? total / scenarios : aim.kind == PX_AIM_RMSE ? sqrt(worst) : worst;
}

static double obvious_norm(const float *network)
{
    double sum = 0;
    for (size_t i = 0; i < SIZE - OUTPUTS; i++)
        sum += i / 4 == FEATURES ? 0 : network[i] * network[i];
    return sum;
}

static void check_criteria(const world *w, const px_course *c, const float *network,
                           const double *found)
{
    static float outputs[MOST_PERTURBATIONS * ROWS * OUTPUTS];
    const px_jury *jury = px_final_jury(c);
    uint32_t perturbations[ROWS];
    for (size_t p = 0; p < w->perturbations.count; p++) {
        for (size_t i = 0; i < ROWS; i++)
            perturbations[i] = (uint32_t)p;
        MUST(px_mlp_run(c->engine, network,
                        (px_examples){jury->count, jury->rows.items, perturbations},
                        outputs + p * jury->count * OUTPUTS, &failure));
    }
    for (size_t a = 0; a < w->settings.aim_count; a++) {
        const px_aim aim = w->settings.aims[a];
        const double expected = aim.kind == PX_AIM_WEIGHTS
                                    ? obvious_norm(network)
                                    : obvious_criterion(w, c, jury, aim, outputs);
        EXPECT(fabs(found[a] - expected) <= 1e-5 * expected, "aim %zu is %.9g, not %.9g", a,
               found[a], expected);
    }
}

/* So many networks and perturbations make several blocks, which end inside scenarios. */
START_TEST(the_criteria_are_those_of_an_obvious_tally)
{
    enum { NETWORKS = 40 };
    PX_AUTO(world) w = {0};
    PX_AUTO(px_course) course = {0};
    PX_AUTO(px_matrix) scores = {0};
    create(&w, _i % 2, _i < 2 ? MOST_PERTURBATIONS : 3);
    w.settings.validation = _i < 2 ? 0 : 0.3;
    start(&course, &w, 0);
    float networks[NETWORKS][SIZE];
    for (size_t n = 0; n < NETWORKS; n++)
        px_course_draw(&course, n, networks[n]);
    networks[1][SIZE - 1] = NAN;
    MUST(px_examine(&course, px_final_jury(&course), *networks, NETWORKS, &scores, &failure));
    check_criteria(&w, &course, networks[0], px_row(&scores, 0));
    check_criteria(&w, &course, networks[NETWORKS - 1], px_row(&scores, NETWORKS - 1));
    for (size_t a = 0; a < w.settings.aim_count; a++)
        ck_assert(isnan(px_row(&scores, 1)[a]) == (w.settings.aims[a].kind != PX_AIM_WEIGHTS));
}
END_TEST

START_TEST(each_class_of_each_group_is_held_out_alike)
{
    PX_AUTO(world) w = {0};
    PX_AUTO(px_course) course = {0};
    create(&w, true, 1);
    w.settings.validation = 0.3;
    start(&course, &w, 0);
    double owed[GROUPS][OUTPUTS] = {{0}};
    int seats[ROWS] = {0};
    for (size_t i = 0; i < course.trained.count; i++)
        seats[course.trained.rows.items[i]] += 1;
    for (size_t i = 0; i < course.held.count; i++)
        seats[course.held.rows.items[i]] += 2;
    for (size_t row = 0; row < ROWS; row++) {
        ck_assert(seats[row] == 1 || seats[row] == 2);
        owed[w.groups[row]][w.labels[row]] += 0.3 - (seats[row] == 2);
    }
    for (size_t i = 0; i < GROUPS * OUTPUTS; i++)
        ck_assert(fabs(owed[i / OUTPUTS][i % OUTPUTS]) <= 1);
}
END_TEST

START_TEST(perturbations_are_drawn_as_by_a_scan)
{
    px_random random = px_random_stream(6, 0);
    float sums[40];
    for (size_t count = 1; count <= PX_LENGTH(sums); count++) {
        sums[count - 1] = (count > 1 ? sums[count - 2] : 1) + (float)px_random_below(&random, 3);
        for (size_t trial = 0; trial < 64; trial++) {
            const double chance = (double)trial / 64;
            size_t expected = 0;
            while (sums[expected] <= chance * sums[count - 1])
                expected++;
            EXPECT(px_draw_perturbation(sums, count, chance) == expected, "of %zu", count);
        }
    }
}
END_TEST

/* A fresh adversary attends to all scenarios alike, whatever their rows weigh. */
START_TEST(the_first_lesson_weighs_the_groups_alike)
{
    PX_AUTO(world) w = {0};
    PX_AUTO(px_course) course = {0};
    PX_AUTO(px_school) school = {0};
    float network[SIZE];
    create(&w, true, 2);
    w.settings.aims = &(px_aim){PX_AIM_LOSS, PX_NONE};
    w.settings.aim_count = 1;
    start(&course, &w, 1);
    px_course_draw(&course, 0, network);
    MUST(px_mlp_set(course.engine, 0, network, &failure));
    MUST(px_school_open(&school, &course, 1, &failure));
    MUST(px_school_teach(&school, 1, 0.01, 0, &failure));
    double masses[GROUPS] = {0};
    for (size_t i = 0; i < ROWS; i++)
        masses[w.groups[school.order[i]]] += school.lessons->weights[i] / ROWS;
    for (size_t g = 0; g < GROUPS; g++)
        ck_assert_double_eq_tol(masses[g], 1.0 / GROUPS, 1e-3);
}
END_TEST

static void offer(px_podium *podium, float name, double first, double second)
{
    const float network[SIZE] = {name};
    double score[] = {first, second, 0};
    MUST(px_podium_offer(podium, network, &(px_matrix){score, 1, 3, 0}, &failure));
}

START_TEST(the_podium_keeps_distinct_unbeaten_networks_in_order)
{
    const px_course course = {.settings = &(px_mlp_settings){.population = 3},
                              .network_size = SIZE,
                              .host.choice = PX_DEVICE_CPU};
    PX_AUTO(px_podium) podium = {.course = &course};
    PX_AUTO(px_mlp_front) front = {0};
    offer(&podium, 1, NAN, 0);
    ck_assert(!px_podium_award(&podium, &front, &failure));
    offer(&podium, 2, 9, 0);
    offer(&podium, 3, 4, 4);
    offer(&podium, 4, 0, 9);
    offer(&podium, 5, 3, 3); /* beats 3 */
    ck_assert_uint_eq(podium.idle, 0);
    offer(&podium, 6, 3, 3); /* ties with 5 */
    offer(&podium, 7, 8, 2); /* finds no room */
    offer(&podium, 8, 5, 5);
    ck_assert_uint_eq(podium.idle, 3);
    MUST(px_podium_award(&podium, &front, &failure));
    ck_assert(front.count == 3 && front.favourite == 1);
    ck_assert(front.networks[0] == 4 && front.networks[SIZE] == 6 && front.networks[2 * SIZE] == 2);
}
END_TEST

static px_mlp_front fit(world *w, int threads)
{
    const int usual = omp_get_max_threads();
    px_mlp_front front = {0};
    omp_set_num_threads(threads);
    MUST(px_mlp_fit(&front, &w->dataset, &w->settings, &w->compute, &failure));
    omp_set_num_threads(usual);
    return front;
}

static bool same_matrices(const px_matrix *a, const px_matrix *b)
{
    return a->rows == b->rows && px_same_values(a->values, b->values, a->rows * a->columns);
}

/* For each method and task, with and without validation. */
START_TEST(a_front_has_its_true_criteria_for_any_threads)
{
    PX_AUTO(world) w = {0};
    create(&w, _i % 2, 3);
    w.settings.method = (px_mlp_method)(_i / 4);
    w.settings.validation = _i / 2 % 2 ? 0.3 : 0;
    w.settings.epochs = w.settings.generations = 3;
    w.settings.population = 8;
    PX_AUTO(px_mlp_front) front = fit(&w, 1), other = fit(&w, 3);
    ck_assert(same_matrices(&front.criteria, &other.criteria));
    ck_assert(same_matrices(&front.history, &other.history));
    ck_assert_mem_eq(front.networks, other.networks, front.count * SIZE * sizeof(float));
    ck_assert_uint_eq(front.judged_rows, front.judged_apart ? 45 : ROWS);

    PX_AUTO(px_course) course = {0};
    start(&course, &w, 0);
    for (size_t n = 0; n < front.count; n++)
        check_criteria(&w, &course, front.networks + n * SIZE, px_row(&front.criteria, n));
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, the_criteria_are_those_of_an_obvious_tally, 0, 4);
    tcase_add_test(plain, each_class_of_each_group_is_held_out_alike);
    tcase_add_test(plain, perturbations_are_drawn_as_by_a_scan);
    tcase_add_test(plain, the_first_lesson_weighs_the_groups_alike);
    tcase_add_test(plain, the_podium_keeps_distinct_unbeaten_networks_in_order);
    tcase_add_loop_test(plain, a_front_has_its_true_criteria_for_any_threads, 0, 12);
}
