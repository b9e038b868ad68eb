/*
 * mcou-evolve on the quadratic task as one would first write it: plain loops over the scenarios,
 * and dominance by comparing all pairs. Sampling, new candidates and thinning are libcore's, so
 * with -j 1 it does the same work on one core and finds the same front.
 */
#include "base/random.h"
#include "cli/app.h"
#include "mcou/evolution/brood.h"
#include "mcou/evolution/survival.h"
#include "mcou/sample.h"

enum { GENERATIONS = 10 };

typedef struct {
    px_matrix designs, scores, learned;
    uint32_t *dominators, *ranks, *queue;
    double *fitness;
    bool *survives;
    px_arena arena;
} population;

static void population_free(population *p)
{
    px_matrix_free(&p->designs);
    px_matrix_free(&p->scores);
    px_matrix_free(&p->learned);
    px_arena_free(&p->arena);
}

static void score(const double *x, const px_matrix *scenarios, double *scores)
{
    double least1 = INFINITY, least2 = INFINITY;
    for (size_t s = 0; s < scenarios->rows; s++) {
        const double *z = px_row(scenarios, s);
        const double f1 = x[0] * x[0] + x[1] * x[1] - x[0] * (z[0] * z[0] - z[1] * z[1]);
        const double f2 = x[0] * x[0] - x[1] * x[1] - x[0] * (z[0] * z[0] + z[1] * z[1]);
        least1 = f1 < least1 ? f1 : least1;
        least2 = f2 < least2 ? f2 : least2;
    }
    scores[0] = -least1;
    scores[1] = -least2;
    scores[2] = 0;
}

static bool dominates(const population *p, size_t first, size_t second)
{
    const double *a = px_row(&p->scores, first), *b = px_row(&p->scores, second);
    return (a[0] <= b[0]) & (a[1] <= b[1]) & ((a[0] < b[0]) | (a[1] < b[1]));
}

static void count_dominators(population *p)
{
    for (size_t i = 0; i < p->scores.rows; i++) {
        uint32_t count = 0;
        for (size_t j = 0; j < p->scores.rows; j++)
            count += dominates(p, j, i);
        p->dominators[i] = count;
    }
}

/* A row is ranked once its last dominator has been. */
static void rank(population *p)
{
    size_t queued = 0;
    count_dominators(p);
    for (uint32_t i = 0; i < p->scores.rows; i++) {
        p->ranks[i] = 1;
        if (p->dominators[i] == 0)
            p->queue[queued++] = i;
    }
    for (size_t next = 0; next < queued; next++) {
        const uint32_t i = p->queue[next];
        for (uint32_t j = 0; j < p->scores.rows; j++) {
            p->dominators[j] -= dominates(p, i, j);
            if (p->dominators[j] == 0 && dominates(p, i, j)) {
                p->ranks[j] = p->ranks[i] + 1;
                p->queue[queued++] = j;
            }
        }
    }
}

/* The first newcomers have no brood. */
static bool admit(population *p, px_matrix *newcomers, px_brood *brood, const px_matrix *scenarios,
                  px_error *error)
{
    const size_t size = newcomers->rows;
    PX_AUTO(px_matrix) scores = {0};
    if (!px_matrix_resize(&scores, size, 3, error))
        return false;
    for (size_t i = 0; i < size; i++)
        score(px_row(newcomers, i), scenarios, px_row(&scores, i));
    if (!px_matrix_append(newcomers, &p->designs, error) ||
        !px_matrix_append(&scores, &p->scores, error))
        return false;
    p->designs.rows = p->scores.rows = 0;
    if (!px_matrix_append(&p->designs, newcomers, error) ||
        !px_matrix_append(&p->scores, &scores, error))
        return false;
    rank(p);
    if (!px_survive(&p->scores, p->ranks, size, p->survives, error) ||
        (brood && !px_brood_learn(brood, &p->scores, p->survives, error)))
        return false;
    px_matrix_keep(&p->designs, p->survives);
    px_matrix_keep(&p->scores, p->survives);
    count_dominators(p);
    for (size_t i = 0; i < size; i++)
        p->fitness[i] = px_fitness(p->dominators[i], size, 1);
    return true;
}

static bool step(population *p, const px_factors *variables, const px_matrix *scenarios,
                 uint64_t seed, px_error *error)
{
    PX_AUTO(px_brood) brood = {0};
    const px_parents parents = {&p->designs, &p->scores, p->fitness};
    if (!px_brood_make(&brood, variables, &parents, &p->learned, p->designs.rows, seed, error) ||
        !admit(p, &brood.candidates, &brood, scenarios, error))
        return false;
    p->learned.rows = 0;
    return px_matrix_append(&p->learned, &brood.learned, error);
}

static bool write_front(px_app *app, population *p, px_error *error)
{
    for (size_t i = 0; i < p->scores.rows; i++) {
        p->survives[i] = p->dominators[i] == 0;
        px_row(&p->scores, i)[0] *= -1;
        px_row(&p->scores, i)[1] *= -1;
    }
    px_matrix_keep(&p->scores, p->survives);
    return px_writer_add(&app->writer, "max:f1", error) &&
           px_writer_add(&app->writer, "max:f2", error) &&
           px_app_write(app, NULL, &p->scores, error);
}

static bool run(px_app *app, const void *settings, px_error *error)
{
    const size_t size = *(const uint64_t *)settings;
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(px_sampler) sampler = {0};
    PX_AUTO(px_conditions) conditions = {0};
    PX_AUTO(px_matrix) newcomers = {0};
    PX_AUTO(population) p = {.designs.columns = 2, .scores.columns = 3};
    p.dominators = PX_NEW(&p.arena, uint32_t, 2 * size);
    p.ranks = PX_NEW(&p.arena, uint32_t, 2 * size);
    p.queue = PX_NEW(&p.arena, uint32_t, 2 * size);
    p.fitness = PX_NEW(&p.arena, double, size);
    p.survives = PX_NEW(&p.arena, bool, 2 * size);
    if (!px_arena_check(&p.arena, error) || !px_app_load_problem(app, &problem, error) ||
        !px_app_load_conditions(app, &problem, false, &conditions, error))
        return false;
    px_compute_begin(&app->compute);
    if (!px_sampler_start(&sampler, &problem.variables, PX_SOBOL, size, app->seed, error) ||
        !px_sampler_draw(&sampler, 0, size, &newcomers, error) ||
        !admit(&p, &newcomers, NULL, &conditions.scenarios, error))
        return false;
    for (size_t generation = 1; generation < GENERATIONS; generation++)
        if (!step(&p, &problem.variables, &conditions.scenarios, px_mix(app->seed, generation),
                  error))
            return false;
    px_compute_end(&app->compute);
    return write_front(app, &p, error);
}

int main(int argc, char **argv)
{
    uint64_t size = 100;
    const px_option options[] = {
        {'n', "population", "N", "keep N designs", .count = &size, .least = 1, .most = 1000000},
        {0}};
    const px_tool tool = {.name = "sequential",
                          .operands = "",
                          .summary = "Ten generations of the quadratic task, by plain loops.",
                          .example = "sequential -j 1 -p quadratic.mcou -z z.csv -n 1000",
                          .takes = PX_TAKES_PROBLEM | PX_TAKES_SCENARIOS | PX_TAKES_SEED,
                          .options = options,
                          .run = run,
                          .settings = &size};
    return px_tool_main(&tool, argc, argv);
}
