/* The end of a search: its front is judged once more where that is needed, and described. */
#include "base/threads.h"
#include "mcou/box/spread.h"
#include "mcou/population.h"
#include "mcou/search.h"

/* A design that turns out worse by this share had fooled the search. */
static const double SURPRISE = 1e-4;

/* The population's verdicts over the box, and its front. */
typedef struct {
    px_search *search;
    px_verdicts verdicts;
    bool *proved;
    uint32_t *members;
    size_t count;
    px_matrix designs; /* of the members */
    px_arena arena;
} finalists;

static void finalists_free(finalists *f)
{
    px_verdicts_free(&f->verdicts);
    px_matrix_free(&f->designs);
    px_arena_free(&f->arena);
}

static bool search_population(finalists *f, px_error *error)
{
    px_search *s = f->search;
    const px_matrix *population = &s->evolution.population;
    const size_t batch = px_minimax_batch(&s->minimax);
    PX_AUTO(px_verdicts) found = {0};
    for (size_t first = 0; first < population->rows; first += batch) {
        const px_matrix some =
            px_matrix_view(population, first, px_min(batch, population->rows - first));
        px_progress(s->compute->monitor, (double)first / (double)population->rows,
                    "searching the front");
        if (!px_archive_judge(&s->archive, &some, &found, error) ||
            !px_spread_search(&s->minimax.box, &some, NULL, &found, error) ||
            !px_matrix_append(&f->verdicts.values, &found.values, error) ||
            !px_matrix_append(&f->verdicts.places, &found.places, error))
            return false;
    }
    return true;
}

static bool rank_again(finalists *f, px_error *error)
{
    px_search *s = f->search;
    return px_agenda_score(&s->minimax.agenda, &f->verdicts.values, &s->evolution.scores, error) &&
           px_evolution_resume(&s->evolution, error);
}

static bool gather(finalists *f, const uint32_t *rows, size_t count, px_verdicts *theirs,
                   px_error *error)
{
    return px_matrix_gather(&f->designs, &f->search->evolution.population, rows, count, error) &&
           px_matrix_gather(&theirs->values, &f->verdicts.values, rows, count, error) &&
           px_matrix_gather(&theirs->places, &f->verdicts.places, rows, count, error);
}

static bool prove(finalists *f, const uint32_t *rows, size_t count, px_error *error)
{
    PX_AUTO(px_verdicts) theirs = {0};
    if (!gather(f, rows, count, &theirs, error) ||
        !px_spread_proofs(&f->search->minimax.certifier, &f->designs, &theirs, error) ||
        !px_matrix_resize(&f->verdicts.bounds, f->verdicts.values.rows, theirs.bounds.columns,
                          error))
        return false;
    for (size_t i = 0; i < count; i++) {
        px_copy_row(px_row(&f->verdicts.values, rows[i]), &theirs.values, i);
        px_copy_row(px_row(&f->verdicts.places, rows[i]), &theirs.places, i);
        px_copy_row(px_row(&f->verdicts.bounds, rows[i]), &theirs.bounds, i);
        f->proved[rows[i]] = true;
    }
    return true;
}

/* Only the front is proved; but a proof may put a design off it, and so bring others on. */
static bool prove_front(finalists *f, px_error *error)
{
    px_search *s = f->search;
    const size_t batch = 2 * px_thread_count() * px_rank_count(s->compute->cluster);
    for (size_t unproved = 1; unproved > 0;) {
        if (!rank_again(f, error) ||
            !px_evolution_front(&s->evolution, f->members, &f->count, error))
            return false;
        unproved = 0;
        for (size_t i = 0; i < f->count; i++)
            if (!f->proved[f->members[i]])
                f->members[unproved++] = f->members[i];
        for (size_t first = 0; first < unproved; first += batch) {
            if (!px_progress(s->compute->monitor, (double)first / (double)unproved,
                             "proving the front")) {
                s->minimax.certifies = false;
                return true;
            }
            if (!prove(f, f->members + first, px_min(batch, unproved - first), error))
                return false;
        }
    }
    return true;
}

static void report_surprises(const px_search *s, const px_matrix *before, const uint32_t *front,
                             size_t count)
{
    const size_t criteria = px_criterion_count(before);
    size_t surprises = 0;
    for (size_t i = 0; i < count; i++) {
        const double *old = px_row(before, front[i]), *now = px_row(&s->evolution.scores, front[i]);
        bool worse = now[criteria] > 0;
        for (size_t j = 0; j < criteria; j++)
            worse |= isnan(now[j]) || now[j] - old[j] > SURPRISE * fmax(fabs(now[j]), fabs(old[j]));
        surprises += worse;
    }
    if (2 * surprises > count)
        px_tell(s->compute->monitor, PX_NOTE,
                "the last look at the front found worse cases for %zu of its %zu design%s, which "
                "had misled the search; better designs may exist, so run more generations",
                surprises, count, px_plural(count));
}

static bool examine(finalists *f, px_error *error)
{
    px_search *s = f->search;
    const px_evolution *e = &s->evolution;
    PX_AUTO(px_matrix) before = {0};
    uint32_t *front = PX_NEW(&f->arena, uint32_t, s->population);
    f->proved = PX_NEW(&f->arena, bool, s->population);
    if (!px_arena_check(&f->arena, error) || !px_matrix_append(&before, &e->scores, error))
        return false;
    size_t count = 0;
    for (uint32_t row = 0; row < before.rows; row++)
        if (e->ranks[row] == 1 && px_standing_of(&before, row) == PX_IS_FEASIBLE)
            front[count++] = row;

    const bool ok = search_population(f, error) &&
                    (!s->minimax.certifies || prove_front(f, error)) && rank_again(f, error);
    report_surprises(s, &before, front, count);
    return ok;
}

/* Makes `results` the columns of the members that follow their variables. */
static bool describe(finalists *f, px_matrix *results, px_error *error)
{
    px_minimax *minimax = &f->search->minimax;
    const px_evolution *e = &f->search->evolution;
    if (px_is_box(minimax->conditions))
        return gather(f, f->members, f->count, &minimax->verdicts, error) &&
               (!minimax->certifies ||
                px_matrix_gather(&minimax->verdicts.bounds, &f->verdicts.bounds, f->members,
                                 f->count, error)) &&
               px_minimax_describe(minimax, results, error);
    if (!px_matrix_gather(&f->designs, &e->population, f->members, f->count, error))
        return false;
    if (minimax->reduction == PX_WITNESSES)
        return px_minimax_run(minimax, &f->designs, results, error);
    if (!px_matrix_resize(results, f->count, px_minimax_width(minimax), error))
        return false;
    for (size_t i = 0; i < f->count; i++)
        px_agenda_unscore(&minimax->agenda, px_row(&e->scores, f->members[i]), px_row(results, i));
    return true;
}

bool px_search_front(px_search *search, px_writer *writer, px_matrix *front, px_error *error)
{
    PX_AUTO(finalists) f = {.search = search};
    PX_AUTO(px_matrix) results = {0};
    f.members = PX_NEW(&f.arena, uint32_t, search->population);
    /* Witnesses might take more runs of a simulator that is down, or has been told to stop. */
    if (search->conditions->simulator &&
        (search->has_outage || !px_progress(search->compute->monitor, 1, "the front")))
        search->minimax.reduction = PX_EXTREMES;
    const bool described = px_arena_check(&f.arena, error) &&
                           (!px_is_box(search->conditions) || examine(&f, error)) &&
                           px_evolution_front(&search->evolution, f.members, &f.count, error) &&
                           describe(&f, &results, error);
    px_minimax_report(&search->minimax);
    if (!described || !px_matrix_resize(front, f.count, f.designs.columns + results.columns, error))
        return false;
    for (size_t row = 0; row < front->rows; row++)
        px_copy_row(px_copy_row(px_row(front, row), &f.designs, row), &results, row);
    return px_declare_factors(writer, &search->problem->variables, error) &&
           px_minimax_declare(&search->minimax, writer, error);
}
