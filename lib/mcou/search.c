#include "mcou/search.h"

#include "base/clock.h"
#include "mcou/population.h"

#include <inttypes.h>

static bool score(void *minimax, const px_matrix *candidates, px_matrix *scores, px_error *error)
{
    return px_minimax_score(minimax, candidates, scores, error);
}

/* Writes a member's variables, criteria and violation, and returns the end. */
static double *describe_member(const px_search *s, size_t member, double *to)
{
    const px_evolution *e = &s->evolution;
    to = mempcpy(to, px_row(&e->population, member), e->population.columns * sizeof *to);
    return px_minimax_unscore(&s->minimax, px_row(&e->scores, member), to);
}

static bool declare_members(const px_minimax *minimax, px_writer *writer, px_error *error)
{
    return px_declare_factors(writer, &minimax->problem->variables, error) &&
           px_minimax_declare(minimax, writer, error);
}

static bool record_generation(px_search *s, px_error *error)
{
    const px_evolution *e = &s->evolution;
    PX_AUTO(px_matrix) rows = {0};
    if (!s->history)
        return true;
    if (!px_matrix_resize(&rows, e->population.rows, s->history->computed, error))
        return false;
    for (size_t member = 0; member < rows.rows; member++) {
        double *rest = describe_member(s, member, px_row(&rows, member));
        rest[0] = (double)e->generation;
        rest[1] = e->ranks[member];
    }
    px_compute_end(s->compute);
    const bool written = px_writer_write(s->history, NULL, &rows, error);
    px_compute_begin(s->compute);
    return written;
}

/* How many candidates the budget allows in all, time aside. */
static double affordable(const px_search *s, size_t first_population)
{
    const px_budget *budget = &s->budget;
    const uint64_t by_evaluations = budget->evaluations / s->scenarios->rows;
    const double by_generations =
        (double)first_population + (double)(budget->generations - 1) * (double)s->population;
    return fmin(budget->generations > 0 ? by_generations : INFINITY,
                budget->evaluations > 0 ? (double)by_evaluations : INFINITY);
}

static bool prepare(px_search *s, size_t first_population, double candidates, px_error *error)
{
    if (s->problem->criteria.count == 0)
        return px_fail(error, "%s: no criterion; add a minimize or a maximize", s->problem->file);
    if (candidates < (double)first_population)
        return px_fail_usage(error,
                             "the first generation alone takes %zu x %zu evaluations, more "
                             "than --evaluations %" PRIu64,
                             first_population, s->scenarios->rows, s->budget.evaluations);
    s->minimax = (px_minimax){.problem = s->problem, .scenarios = s->scenarios};
    s->evolution = (px_evolution){.objective = {&s->problem->variables, score, &s->minimax},
                                  .size = s->population,
                                  .seed = s->seed,
                                  .compute = s->compute};
    return px_minimax_start(&s->minimax, isinf(candidates) ? 0 : candidates, s->compute, error) &&
           (!s->history || (declare_members(&s->minimax, s->history, error) &&
                            px_writer_add(s->history, "generation", error) &&
                            px_writer_add(s->history, "rank", error)));
}

bool px_search_run(px_search *search, const px_matrix *initial, px_error *error)
{
    const size_t first_population = px_max(search->population, initial->rows);
    const double start = px_now(), candidates = affordable(search, first_population);
    px_evolution *e = &search->evolution;
    if (!prepare(search, first_population, candidates, error) ||
        !px_evolution_start(e, initial, error))
        return false;

    while (record_generation(search, error)) {
        const double of_time =
            search->budget.seconds > 0 ? (px_now() - start) / search->budget.seconds : 0;
        const double share = fmax(of_time, (double)e->judged / candidates);
        if (!px_progress(search->monitor, share, "generation %zu", e->generation) || share >= 1) {
            px_minimax_report(&search->minimax, search->monitor);
            return true;
        }
        if (!px_evolution_step(e, (size_t)fmin((double)e->size, candidates - (double)e->judged),
                               error))
            return false;
    }
    return false;
}

/* Judges the members once more, this time noting where their worst cases are. */
static bool witness_front(const px_search *s, const uint32_t *members, size_t count,
                          px_writer *writer, px_matrix *front, px_error *error)
{
    PX_AUTO(px_minimax) minimax = {
        .problem = s->problem, .scenarios = s->scenarios, .reduction = PX_WITNESSES};
    PX_AUTO(px_matrix) designs = {0}, results = {0};
    if (!px_minimax_start(&minimax, 0, s->compute, error) ||
        !declare_members(&minimax, writer, error) ||
        !px_matrix_gather(&designs, &s->evolution.population, members, count, error) ||
        !px_minimax_run(&minimax, &designs, &results, error) ||
        !px_matrix_resize(front, count, writer->computed, error))
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(mempcpy(px_row(front, i), px_row(&designs, i), designs.columns * sizeof(double)),
               px_row(&results, i), results.columns * sizeof(double));
    return true;
}

bool px_search_front(px_search *search, bool witnesses, px_writer *writer, px_matrix *front,
                     px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *members = PX_NEW(&scratch, uint32_t, search->population);
    size_t count;
    if (!px_arena_check(&scratch, error) ||
        !px_evolution_front(&search->evolution, members, &count, error))
        return false;
    if (witnesses)
        return witness_front(search, members, count, writer, front, error);
    if (!declare_members(&search->minimax, writer, error) ||
        !px_matrix_resize(front, count, writer->computed, error))
        return false;
    for (size_t i = 0; i < count; i++)
        describe_member(search, members[i], px_row(front, i));
    return true;
}

void px_search_free(px_search *search)
{
    px_evolution_free(&search->evolution);
    px_minimax_free(&search->minimax);
}
