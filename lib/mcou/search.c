#include "mcou/search.h"

#include "base/clock.h"
#include "mcou/population.h"

#include <inttypes.h>

/* Saves lie this many seconds apart at least, and take at most this share of the time. */
static const double SAVE_INTERVAL = 0.1, SAVE_SHARE = 0.05;

enum { PROBE_BUDGET_DIVISOR = 8 };

/* A simulator is down if so many generations, and so many cases, have all failed. */
enum { OUTAGE_GENERATIONS = 3, OUTAGE_CASES = 50 };

static bool score(void *context, const px_matrix *candidates, px_matrix *scores, px_error *error)
{
    px_search *s = context;
    return px_is_box(s->conditions) ? px_archive_score(&s->archive, candidates, scores, error)
                                    : px_minimax_score(&s->minimax, candidates, scores, error);
}

/* Writes a member's variables, criteria and violation, and returns the end. */
static double *describe_member(const px_search *s, size_t member, double *to)
{
    const px_evolution *e = &s->evolution;
    to = px_copy_row(to, &e->population, member);
    return px_agenda_unscore(&s->minimax.agenda, px_row(&e->scores, member), to);
}

static bool write_history(px_search *s, const px_matrix *rows, px_error *error)
{
    px_compute_end(s->compute);
    const bool written = !s->history || px_writer_write(s->history, NULL, rows, error);
    px_compute_begin(s->compute);
    return written;
}

/* A checkpoint that has a history keeps it whole, even through a run that does not want it. */
static bool record_generation(px_search *s, px_error *error)
{
    const px_evolution *e = &s->evolution;
    PX_AUTO(px_matrix) rows = {0};
    if (!s->history && s->past.rows == 0)
        return true;
    if (!px_matrix_resize(&rows, e->population.rows, px_history_width(s->problem), error))
        return false;
    for (size_t member = 0; member < rows.rows; member++) {
        double *rest = describe_member(s, member, px_row(&rows, member));
        rest[0] = (double)e->generation;
        rest[1] = e->ranks[member];
    }
    return write_history(s, &rows, error) &&
           (!s->checkpoint || px_matrix_append(&s->past, &rows, error));
}

static bool end_generation(px_search *s, px_error *error)
{
    return (!px_is_box(s->conditions) || px_archive_review(&s->archive, error)) &&
           record_generation(s, error);
}

static bool has_failed_for(const px_search *s, size_t generations)
{
    const size_t failures = s->minimax.finite.cases.failures_in_a_row;
    return failures > 0 && failures >= generations * s->population * s->conditions->scenarios.rows;
}

/* A simulator's work is too dear to lose any, but a generation that wholly failed is no work. */
static bool save(px_search *s, bool urgently, px_error *error)
{
    const double start = px_now();
    if (!s->checkpoint || has_failed_for(s, 1) ||
        (start < s->next_save && !urgently && !s->conditions->simulator))
        return true;
    px_compute_end(s->compute);
    const bool saved = px_search_save(s, error);
    px_compute_begin(s->compute);
    s->next_save = start + fmax(SAVE_INTERVAL, (px_now() - start) / SAVE_SHARE);
    return saved;
}

/* How many candidates the evaluations allow in all, where that is known beforehand. */
static double affordable(const px_search *s)
{
    if (s->budget.evaluations == 0 || px_is_box(s->conditions))
        return INFINITY;
    const uint64_t candidates = s->budget.evaluations / s->conditions->scenarios.rows;
    return (double)candidates;
}

static double share_spent(const px_search *s, double start)
{
    const px_budget *budget = &s->budget;
    double share = (double)s->evolution.judged / affordable(s);
    if (budget->evaluations > 0 && px_is_box(s->conditions))
        share = (double)px_box_evaluations(&s->minimax.box) / (double)budget->evaluations;
    if (budget->generations > 0)
        share = fmax(share, (double)s->evolution.generation / (double)budget->generations);
    return budget->seconds > 0 ? fmax(share, (px_now() - start) / budget->seconds) : share;
}

static bool check_criteria(const px_problem *problem, px_error *error)
{
    const px_goals *criteria = &problem->criteria;
    for (const px_goal *goal = criteria->items; goal < criteria->items + criteria->count; goal++)
        if (goal->measure.kind == PX_REGRET)
            return px_fail_usage(error,
                                 "%s: \"%s\" uses regret, which would change with every "
                                 "generation; search by another measure, and pipe the front "
                                 "through mcou-minimax --measure regret",
                                 goal->place, goal->name);
    return criteria->count > 0 ||
           px_fail(error, "%s: no criterion; add a minimize or a maximize", problem->file);
}

static bool prepare(px_search *s, px_error *error)
{
    const double by_generations = (double)s->budget.generations * (double)s->population;
    const double expected = fmin(affordable(s), by_generations > 0 ? by_generations : INFINITY);
    s->minimax = (px_minimax){.problem = s->problem,
                              .conditions = s->conditions,
                              .reduction = s->witnesses ? PX_WITNESSES : PX_EXTREMES,
                              .compute = s->compute,
                              .expected_candidates = isinf(expected) ? 0 : expected};
    s->archive = (px_archive){.box = &s->minimax.box, .evolution = &s->evolution};
    s->evolution = (px_evolution){.objective = {&s->problem->variables, score, s, NULL},
                                  .size = s->population,
                                  .seed = s->seed,
                                  .compute = s->compute};
    if (!check_criteria(s->problem, error) || !px_minimax_start(&s->minimax, error))
        return false;
    const uint64_t budget = px_divide_up(s->conditions->proof_budget, PROBE_BUDGET_DIVISOR);
    if (s->conditions->tolerance > 0 &&
        !px_certifier_start(&s->archive.prober, &s->minimax.box, s->conditions->tolerance, budget,
                            error))
        return false;
    return !s->history || (px_declare_factors(s->history, &s->problem->variables, error) &&
                           px_agenda_declare(&s->minimax.agenda, s->history, error) &&
                           px_writer_add(s->history, "generation", error) &&
                           px_writer_add(s->history, "rank", error));
}

static bool begin(px_search *s, const px_matrix *initial, px_error *error)
{
    bool resumed = false;
    if ((s->checkpoint && !px_search_restore(s, &resumed, error)) ||
        (px_is_box(s->conditions) && !px_archive_start(&s->archive, error)))
        return false;
    if (resumed && s->has_new_simulator &&
        !(score(s, &s->evolution.population, &s->evolution.scores, error) &&
          px_evolution_resume(&s->evolution, error)))
        return false;
    if (resumed && s->past.rows == 0 && s->history) {
        px_tell(s->compute->monitor, PX_NOTE, "%s was made without --history, which starts here",
                s->checkpoint);
        return record_generation(s, error);
    }
    if (resumed)
        return write_history(s, &s->past, error);

    const size_t first_population = px_max(s->population, initial->rows);
    if (affordable(s) < (double)first_population)
        return px_fail_usage(error,
                             "the first generation alone takes %zu x %zu evaluations, more "
                             "than --evaluations %" PRIu64,
                             first_population, s->conditions->scenarios.rows,
                             s->budget.evaluations);
    return px_evolution_start(&s->evolution, initial, error) && end_generation(s, error);
}

static bool was_stopped(const px_search *s)
{
    const px_simulator *simulator = s->minimax.finite.cases.simulator;
    return simulator && px_simulator_stopped(simulator);
}

bool px_search_run(px_search *search, const px_matrix *initial, px_error *error)
{
    const double start = px_now();
    px_evolution *e = &search->evolution;
    if (!prepare(search, error) || !begin(search, initial, error))
        return false;
    for (;;) {
        const double share = share_spent(search, start);
        const size_t offspring =
            (size_t)px_clamp(affordable(search) - (double)e->judged, 0, (double)e->size);
        search->has_outage = has_failed_for(search, OUTAGE_GENERATIONS) &&
                             search->minimax.finite.cases.failures_in_a_row >= OUTAGE_CASES;
        const bool over =
            search->has_outage ||
            !px_progress(search->compute->monitor, share, "generation %zu", e->generation) ||
            share >= 1;
        /* A short generation is the last, and is not saved: a longer run would not have it. */
        if (!save(search, over || offspring < e->size, error))
            return false;
        if (over)
            return true;
        if (!px_evolution_step(e, offspring, error))
            return was_stopped(search);
        if (!end_generation(search, error))
            return false;
        if (offspring < e->size)
            return true;
    }
}

bool px_search_serve(px_search *search, px_error *error)
{
    return prepare(search, error) && px_minimax_serve(&search->minimax, error);
}

void px_search_free(px_search *search)
{
    px_evolution_free(&search->evolution);
    px_archive_free(&search->archive);
    px_minimax_free(&search->minimax);
    px_matrix_free(&search->past);
}
