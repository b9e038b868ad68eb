#include "mcou/evolution/evolve.h"
#include "unit.h"

enum { VARIABLES = 4, SIZE = 50, GENERATIONS = 120 };

typedef struct {
    px_factor items[VARIABLES];
    px_factors variables;
    size_t criteria;
    bool fails;
    size_t calls, last_batch;
    px_compute compute;
} world;

/* Squared distances from points on a diagonal, with a constraint and some missing outcomes. */
static bool score(void *context, const px_matrix *candidates, px_matrix *scores, px_error *error)
{
    world *w = context;
    w->calls++;
    w->last_batch = candidates->rows;
    if (w->fails)
        return px_fail(error, "the simulator is down");
    MUST(px_matrix_resize(scores, candidates->rows, w->criteria + 1, &failure));
    for (size_t row = 0; row < candidates->rows; row++) {
        const double *x = px_row(candidates, row);
        double *out = px_row(scores, row);
        for (size_t j = 0; j < VARIABLES; j++)
            EXPECT(px_factor_check(&w->items[j], x[j], error), "%s", error->message);
        for (size_t k = 0; k < w->criteria; k++) {
            out[k] = x[0] < -4 ? NAN : x[1] < -4 ? INFINITY : 0;
            for (size_t j = 0; j < VARIABLES; j++)
                out[k] += (x[j] - (double)k) * (x[j] - (double)k);
        }
        out[w->criteria] = fmax(0, 1 - x[0] - x[1]);
    }
    return true;
}

static px_evolution describe(world *w, size_t criteria)
{
    static double list[] = {-3, 0, 0.5, 4};
    *w = (world){.variables = {.items = w->items, .count = VARIABLES}, .criteria = criteria};
    w->compute = open_test_device();
    for (size_t j = 0; j < VARIABLES; j++) {
        w->items[j] = (px_factor){.name = &"abcd"[j], .place = "test"};
        MUST(j == 3 ? px_factor_set_list(&w->items[j], list, PX_LENGTH(list), &failure)
                    : px_factor_set_range(&w->items[j], -5, 5, j == 2, &failure));
    }
    return (px_evolution){{&w->variables, score, w, NULL}, SIZE, 1, .compute = &w->compute};
}

static px_evolution begin(world *w, size_t criteria)
{
    px_evolution e = describe(w, criteria);
    MUST(px_evolution_start(&e, &(px_matrix){.columns = VARIABLES}, &failure));
    return e;
}

static void advance(px_evolution *e, size_t generations)
{
    for (size_t i = 0; i < generations; i++)
        MUST(px_evolution_step(e, SIZE, &failure));
}

static px_evolution restore(const px_evolution *from)
{
    px_evolution e = {from->objective, from->size,       from->seed,
                      from->compute,   from->generation, .judged = from->judged};
    MUST(px_matrix_append(&e.population, &from->population, &failure) &&
         px_matrix_append(&e.scores, &from->scores, &failure) &&
         px_matrix_append(&e.learned, &from->learned, &failure) &&
         px_evolution_resume(&e, &failure));
    return e;
}

static bool same_matrix(const px_matrix *a, const px_matrix *b)
{
    bool same = a->rows == b->rows && a->columns == b->columns;
    for (size_t i = 0; i < a->rows * a->columns && same; i++)
        same = same_number(a->values[i], b->values[i]);
    return same;
}

static bool same_state(const px_evolution *a, const px_evolution *b)
{
    return a->generation == b->generation && a->judged == b->judged &&
           same_matrix(&a->population, &b->population) && same_matrix(&a->scores, &b->scores) &&
           same_matrix(&a->learned, &b->learned);
}

START_TEST(a_restored_or_failed_generation_changes_nothing)
{
    world w;
    PX_AUTO(px_evolution) unbroken = begin(&w, (size_t)_i);
    for (size_t generation = 0; generation < GENERATIONS; generation++) {
        PX_AUTO(px_evolution) restored = restore(&unbroken);
        w.fails = true;
        EXPECT(!px_evolution_step(&restored, SIZE, &failure), "the failure is lost");
        w.fails = false;
        advance(&restored, 1);
        advance(&unbroken, 1);
        EXPECT(same_state(&restored, &unbroken), "generation %zu", generation);
        for (size_t i = 0; i < unbroken.learned.rows * unbroken.learned.columns; i++)
            EXPECT(isfinite(unbroken.learned.values[i]), "generation %zu", generation);
    }
    px_compute_free(&w.compute);
}
END_TEST

START_TEST(each_generation_scores_its_offspring_in_one_call)
{
    world w;
    PX_AUTO(px_evolution) e = begin(&w, (size_t)_i);
    for (size_t offspring = 1; offspring < GENERATIONS; offspring++) {
        MUST(px_evolution_step(&e, offspring, &failure));
        EXPECT(w.calls == offspring + 1 && w.last_batch == offspring, "%zu offspring", offspring);
    }
    px_compute_free(&w.compute);
}
END_TEST

START_TEST(unsuitable_learning_starts_afresh)
{
    world w;
    PX_AUTO(px_evolution) e = begin(&w, (size_t)_i);
    advance(&e, 5);
    PX_AUTO(px_evolution) empty = restore(&e), shorter = restore(&e), spoilt = restore(&e);
    px_matrix_free(&empty.learned);
    shorter.learned.rows--;
    spoilt.learned.values[1] = NAN;
    advance(&e, 3);
    advance(&empty, 3);
    advance(&shorter, 3);
    advance(&spoilt, 3);
    ck_assert(same_state(&empty, &shorter) && same_state(&empty, &spoilt));
    ck_assert(!same_state(&empty, &e));

    /* Nonsense of the right shape still gives candidates that fit, as score() checks. */
    px_random random = {12};
    for (size_t round = 0; round < GENERATIONS; round++) {
        for (size_t i = 0; i < e.learned.rows; i++)
            e.learned.values[i] =
                ldexp(px_random_unit(&random) - 0.3, (int)px_random_below(&random, 1024));
        advance(&e, 2);
    }
    px_compute_free(&w.compute);
}
END_TEST

/* The optimum is 1/2, at (1/2, 1/2, 0, 0). */
START_TEST(the_search_recovers_when_its_scores_are_worsened)
{
    world w;
    PX_AUTO(px_evolution) e = begin(&w, 1);
    advance(&e, 30);
    for (size_t row = 0; row < e.scores.rows; row++)
        px_row(&e.scores, row)[0] += 100;
    MUST(px_evolution_resume(&e, &failure));
    advance(&e, GENERATIONS);
    uint32_t rows[SIZE];
    size_t count;
    MUST(px_evolution_front(&e, rows, &count, &failure));
    ck_assert_double_eq_tol(px_row(&e.scores, rows[0])[0], 0.5, 1e-10);
    px_compute_free(&w.compute);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, a_restored_or_failed_generation_changes_nothing, 1, 6);
    tcase_add_loop_test(plain, each_generation_scores_its_offspring_in_one_call, 1, 5);
    tcase_add_loop_test(plain, unsuitable_learning_starts_afresh, 1, 5);
    tcase_add_test(plain, the_search_recovers_when_its_scores_are_worsened);
}
