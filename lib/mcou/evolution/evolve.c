#include "mcou/evolution/evolve.h"

#include "base/random.h"
#include "base/sort.h"
#include "mcou/evolution/brood.h"
#include "mcou/evolution/survival.h"
#include "mcou/sample.h"

#include <stdlib.h>

static void swap_matrices(px_matrix *a, px_matrix *b)
{
    const px_matrix swapped = *a;
    *a = *b;
    *b = swapped;
}

/*
 * Newcomers go first and so win ties, which lets the search drift across a plateau. Their brood,
 * if they have one, learns how they fared.
 */
static bool admit(px_evolution *e, px_matrix *newcomers, px_brood *brood, px_error *error)
{
    const size_t count = newcomers->rows, total = count + e->population.rows;
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) scores = {0};
    bool *survives = PX_NEW(&scratch, bool, total);
    if (scratch.failed || !PX_RESERVE(e->ranks, e->rank_capacity, total))
        return px_fail_memory(error);
    if (!e->objective.score(e->objective.context, newcomers, &scores, error) ||
        (e->generation > 0 && !(px_matrix_append(newcomers, &e->population, error) &&
                                px_matrix_append(&scores, &e->scores, error))) ||
        !px_rank(&scores, e->ranks, error) ||
        !px_survive(&scores, e->ranks, e->size, survives, error) ||
        (brood && !px_brood_learn(brood, &scores, survives, error)))
        return false;

    if (brood)
        swap_matrices(&e->learned, &brood->learned);
    swap_matrices(&e->population, newcomers);
    swap_matrices(&e->scores, &scores);
    px_matrix_keep(&e->population, survives);
    px_matrix_keep(&e->scores, survives);
    /* All that dominated a survivor has survived too, so its rank stands. */
    for (size_t row = 0, kept = 0; row < total; row++)
        if (survives[row])
            e->ranks[kept++] = e->ranks[row];
    e->judged += count;
    e->generation++;
    return true;
}

bool px_evolution_start(px_evolution *evolution, const px_matrix *initial, px_error *error)
{
    const size_t lacking = evolution->size - px_min(initial->rows, evolution->size);
    PX_AUTO(px_sampler) sampler = {0};
    PX_AUTO(px_matrix) first = {0}, drawn = {0};
    return px_matrix_append(&first, initial, error) &&
           px_sampler_start(&sampler, evolution->objective.variables, PX_SOBOL, lacking,
                            evolution->seed, error) &&
           px_sampler_draw(&sampler, 0, lacking, &drawn, error) &&
           px_matrix_append(&first, &drawn, error) && admit(evolution, &first, NULL, error);
}

bool px_evolution_resume(px_evolution *evolution, px_error *error)
{
    if (!PX_RESERVE(evolution->ranks, evolution->rank_capacity, evolution->scores.rows))
        return px_fail_memory(error);
    return px_rank(&evolution->scores, evolution->ranks, error);
}

static bool improve(const px_objective *objective, const px_brood *brood, px_error *error)
{
    const px_matrix bred = px_matrix_view(&brood->candidates, 0, brood->bred);
    return !objective->improve ||
           objective->improve(objective->context, &bred, brood->origins, error);
}

bool px_evolution_step(px_evolution *evolution, size_t offspring, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_brood) brood = {0};
    double *fitness = PX_NEW(&scratch, double, evolution->population.rows);
    const px_parents parents = {&evolution->population, &evolution->scores, fitness};
    /* The generation is mixed in, or a population that stays the same would breed the same. */
    return px_arena_check(&scratch, error) &&
           px_assess_fitness(&evolution->scores, evolution->compute, fitness, error) &&
           px_brood_make(&brood, evolution->objective.variables, &parents, &evolution->learned,
                         offspring, px_mix(evolution->seed, evolution->generation), error) &&
           improve(&evolution->objective, &brood, error) &&
           admit(evolution, &brood.candidates, &brood, error);
}

static bool refuse_infeasible(const px_evolution *e, px_error *error)
{
    double least = INFINITY;
    for (size_t row = 0; row < e->scores.rows; row++)
        if (px_standing_of(&e->scores, row) == PX_IS_INFEASIBLE)
            least = fmin(least, px_row(&e->scores, row)[px_criterion_count(&e->scores)]);
    if (isinf(least))
        return px_fail_infeasible(error, "no feasible design: every one has an outcome that is NaN "
                                         "or infinite; look at some with mcou-minimax --outcomes");
    return px_fail_infeasible(error,
                              "no feasible design in %zu generation%s; the least violation "
                              "is %.3g; search longer, or relax a constraint",
                              e->generation, px_plural(e->generation), least);
}

static bool are_near(const px_factors *variables, const double *a, const double *b)
{
    static const double NEAR = 1e-6; /* of a range */
    for (size_t j = 0; j < variables->count; j++) {
        const px_factor *v = &variables->items[j];
        if (fabs(a[j] - b[j]) > (v->levels > 0 ? 0 : NEAR * (v->high - v->low)))
            return false;
    }
    return true;
}

/* Round an optimum, many designs tie only because the difference between them is rounded away. */
static size_t drop_near_copies(const px_evolution *e, uint32_t *rows, size_t count)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        const uint32_t last = rows[kept - 1];
        if (!px_same_values(px_row(&e->scores, rows[i]), px_row(&e->scores, last),
                            e->scores.columns) ||
            !are_near(e->objective.variables, px_row(&e->population, rows[i]),
                      px_row(&e->population, last)))
            rows[kept++] = rows[i];
    }
    return kept;
}

bool px_evolution_front(const px_evolution *evolution, uint32_t *rows, size_t *count,
                        px_error *error)
{
    const px_matrix *designs = &evolution->population, *scores = &evolution->scores;
    size_t found = 0;
    for (uint32_t row = 0; row < designs->rows; row++)
        if (evolution->ranks[row] == 1 && px_standing_of(scores, row) == PX_IS_FEASIBLE)
            rows[found++] = row;
    if (found == 0)
        return refuse_infeasible(evolution, error);
    if (!px_sort_rows(designs, 0, designs->columns, rows, found, error))
        return false;

    *count = 1;
    for (size_t i = 1; i < found; i++)
        if (!px_same_values(px_row(designs, rows[i]), px_row(designs, rows[*count - 1]),
                            designs->columns))
            rows[(*count)++] = rows[i];
    if (!px_sort_rows(scores, 0, px_criterion_count(scores), rows, *count, error))
        return false;
    *count = drop_near_copies(evolution, rows, *count);
    return true;
}

void px_evolution_free(px_evolution *evolution)
{
    px_matrix_free(&evolution->population);
    px_matrix_free(&evolution->scores);
    px_matrix_free(&evolution->learned);
    free(evolution->ranks);
}
