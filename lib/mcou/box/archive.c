#include "mcou/box/archive.h"

#include "base/sort.h"
#include "mcou/box/clearance.h"
#include "mcou/box/spread.h"
#include "mcou/judge/measure.h"

enum {
    ROOM = 512, /* scenarios, beside a few for each target */
    ROOM_PER_TARGET = 8,
    MOST_ADDED = 64, /* for one target at one time */
    LONGEST_REST = 16,
    PROBED = 4
};
enum { REST, DUE, SCHEDULE_WIDTH };

static const double NEGLIGIBLE_GAIN = 1e-9; /* of the value */

bool px_archive_start(px_archive *a, px_error *error)
{
    const size_t entries = a->box->agenda->count + 1;
    if (a->scenarios.rows > 0 && a->scenarios.columns == a->box->nominal.columns &&
        a->last_used.rows == a->scenarios.rows && a->last_used.columns == 1 &&
        a->schedule.rows == entries && a->schedule.columns == SCHEDULE_WIDTH)
        return true;
    a->scenarios.rows = 0;
    if (!px_matrix_append(&a->scenarios, &a->box->nominal, error) ||
        !px_matrix_resize(&a->last_used, 1, 1, error) ||
        !px_matrix_resize(&a->schedule, entries, SCHEDULE_WIDTH, error))
        return false;
    a->last_used.values[0] = 0;
    memset(a->schedule.values, 0, entries * SCHEDULE_WIDTH * sizeof(double));
    return true;
}

bool px_archive_scan(px_archive *a, const px_matrix *candidates, px_matrix *results,
                     px_error *error)
{
    const px_agenda *agenda = a->box->agenda;
    const px_formula_task task = {.graph = &agenda->problem->graph,
                                  .targets = agenda->targets,
                                  .target_count = agenda->count,
                                  .variable_count = candidates->columns,
                                  .scenarios = &a->scenarios,
                                  .reduction = PX_WITNESSES};
    if (!a->evaluator)
        a->evaluator = px_evaluator_new(&task, a->box->compute, error);
    return a->evaluator && px_evaluate(a->evaluator, candidates, results, error);
}

bool px_archive_judge(px_archive *a, const px_matrix *candidates, px_verdicts *verdicts,
                      px_error *error)
{
    const px_agenda *agenda = a->box->agenda;
    PX_AUTO(px_matrix) results = {0};
    if (!px_spread_scan(a, candidates, &results, error) ||
        !px_matrix_resize(&verdicts->values, candidates->rows, agenda->count, error) ||
        !px_matrix_resize(&verdicts->places, candidates->rows, agenda->count * a->scenarios.columns,
                          error))
        return false;
    for (size_t row = 0; row < candidates->rows; row++) {
        for (size_t t = 0; t < agenda->count; t++) {
            const size_t witness = (size_t)px_row(&results, row)[agenda->count + t];
            px_row(&verdicts->values, row)[t] = px_row(&results, row)[t];
            px_copy_row(px_place_of(verdicts, row, t), &a->scenarios, witness);
            a->last_used.values[witness] = (double)a->evolution->generation;
        }
    }
    a->box->evaluations += candidates->rows * a->scenarios.rows;
    return true;
}

static bool add_scenario(px_archive *a, double *scenario, px_error *error)
{
    for (size_t row = a->scenarios.rows; row-- > 0;)
        if (px_same_values(px_row(&a->scenarios, row), scenario, a->scenarios.columns))
            return true;
    px_evaluator_free(a->evaluator);
    a->evaluator = NULL;
    a->has_grown = true;
    double now = (double)a->evolution->generation;
    return px_matrix_append(&a->scenarios, &(px_matrix){scenario, 1, a->scenarios.columns, 0},
                            error) &&
           px_matrix_append(&a->last_used, &(px_matrix){&now, 1, 1, 0}, error);
}

static void wake(px_archive *a, size_t number)
{
    px_row(&a->schedule, number)[REST] = px_row(&a->schedule, number)[DUE] = 0;
}

/* Adds the scenarios that have worsened the target most, and reschedules it if there are any. */
static bool take_in(px_archive *a, size_t target, const px_matrix *before, const px_verdicts *after,
                    px_error *error)
{
    const double sign = px_agenda_sign(a->box->agenda, target);
    PX_AUTO(px_arena) scratch = {0};
    double *losses = PX_NEW(&scratch, double, before->rows); /* negative, to sort them */
    uint32_t *order = PX_NEW(&scratch, uint32_t, before->rows);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < before->rows; row++) {
        const double old = sign * px_row(before, row)[target];
        const double now = sign * px_row(&after->values, row)[target];
        if (px_is_worse(now, old) && !(now - old < NEGLIGIBLE_GAIN * fabs(now)))
            losses[row] = isnan(now) ? -INFINITY : old - now;
    }
    if (!px_sort_values(losses, before->rows, order, error))
        return false;
    for (size_t i = 0; i < px_min(before->rows, MOST_ADDED) && losses[order[i]] < 0; i++) {
        wake(a, target);
        if (!add_scenario(a, px_place_of(after, order[i], target), error))
            return false;
    }
    return true;
}

/* Searches, or proves if `due` is NULL, and takes in what that finds. */
static bool scrutinise(px_archive *a, const px_matrix *candidates, const bool *due,
                       px_verdicts *verdicts, px_error *error)
{
    PX_AUTO(px_matrix) before = {0};
    if (!px_archive_judge(a, candidates, verdicts, error) ||
        !px_matrix_append(&before, &verdicts->values, error) ||
        !px_spread_search(a->box, candidates, due, verdicts, error) ||
        (!due && !px_spread_proofs(&a->prober, candidates, verdicts, error)))
        return false;
    for (size_t t = 0; t < a->box->agenda->count; t++)
        if (a->box->hunts[t].scan && !take_in(a, t, &before, verdicts, error))
            return false;
    return true;
}

/* Lists the candidates that might survive, since scores can only get worse. */
static bool list_hopeful(const px_evolution *e, const px_matrix *scores, uint32_t *rows,
                         size_t *count, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) all = {0};
    uint32_t *ranks = PX_NEW(&scratch, uint32_t, scores->rows + e->scores.rows);
    if (!px_arena_check(&scratch, error) || !px_matrix_append(&all, scores, error) ||
        (e->scores.rows > 0 && !px_matrix_append(&all, &e->scores, error)) ||
        !px_rank(&all, ranks, error))
        return false;
    uint32_t last = e->scores.rows > 0 ? 0 : UINT32_MAX;
    for (size_t row = scores->rows; row < all.rows; row++)
        last = ranks[row] > last ? ranks[row] : last;
    *count = 0;
    for (uint32_t row = 0; row < scores->rows; row++)
        if (ranks[row] <= last)
            rows[(*count)++] = row;
    return true;
}

/* Whether an entry of the schedule is due. If so it will rest longer, unless it finds something. */
static bool takes_turn(px_archive *a, size_t number)
{
    const double now = (double)a->evolution->generation;
    double *entry = px_row(&a->schedule, number);
    if (entry[DUE] > now)
        return false;
    entry[REST] = px_clamp(2 * entry[REST], 1, LONGEST_REST);
    entry[DUE] = now + entry[REST];
    return true;
}

/* Flags the targets to search now, and says whether there are any. */
static bool call_up(px_archive *a, bool *due, bool *has_rested)
{
    bool any = false;
    for (size_t t = 0; t < a->box->agenda->count; t++) {
        const bool rests = px_row(&a->schedule, t)[REST] > 1;
        due[t] = a->box->hunts[t].scan && takes_turn(a, t);
        any |= due[t];
        *has_rested |= due[t] && rests;
    }
    return any;
}

bool px_archive_score(px_archive *a, const px_matrix *candidates, px_matrix *scores,
                      px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_verdicts) known = {0}, found = {0};
    PX_AUTO(px_matrix) subjects = {0};
    bool *due = PX_NEW(&scratch, bool, a->schedule.rows), has_rested = false;
    uint32_t *hopeful = PX_NEW(&scratch, uint32_t, candidates->rows);
    if (!px_arena_check(&scratch, error) || !px_archive_judge(a, candidates, &known, error) ||
        !px_score_with_clearance(a->box, candidates, &known, scores, error))
        return false;
    if (!call_up(a, due, &has_rested))
        return true;

    /* Those who were born during a rest have never been searched. */
    size_t count;
    if (!list_hopeful(a->evolution, scores, hopeful, &count, error) ||
        !px_matrix_gather(&subjects, candidates, hopeful, count, error) ||
        (has_rested && !px_matrix_append(&subjects, &a->evolution->population, error)) ||
        !scrutinise(a, &subjects, due, &found, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        px_copy_row(px_row(&known.values, hopeful[i]), &found.values, i);
        px_copy_row(px_row(&known.places, hopeful[i]), &found.places, i);
    }
    return px_score_with_clearance(a->box, candidates, &known, scores, error);
}

/* Proofs are slow, so a few members stand for all, and only now and then. */
static bool probe(px_archive *a, px_error *error)
{
    const px_evolution *e = a->evolution;
    const size_t own_entry = a->box->agenda->count;
    if (!a->prober.box || !takes_turn(a, own_entry))
        return true;
    uint32_t rows[PROBED];
    size_t count = 0;
    for (uint32_t row = 0; row < e->population.rows && count < PROBED; row++)
        if (e->ranks[row] == 1)
            rows[count++] = row;
    PX_AUTO(px_matrix) members = {0};
    PX_AUTO(px_verdicts) verdicts = {0};
    const size_t corrected = a->prober.corrected;
    if (!px_matrix_gather(&members, &e->population, rows, count, error) ||
        !scrutinise(a, &members, NULL, &verdicts, error))
        return false;
    if (a->prober.corrected > corrected)
        wake(a, own_entry);
    return true;
}

/* Makes room by dropping the scenarios that have gone longest without being anybody's worst. */
static bool forget(px_archive *a, px_error *error)
{
    const size_t count = a->scenarios.rows, room = ROOM + ROOM_PER_TARGET * a->schedule.rows;
    if (count <= room)
        return true;
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *order = PX_NEW(&scratch, uint32_t, count);
    bool *keep = PX_NEW(&scratch, bool, count);
    if (!px_arena_check(&scratch, error) ||
        !px_sort_values(a->last_used.values, count, order, error))
        return false;
    for (size_t i = 0; i < count; i++)
        keep[order[i]] = i >= count - room;
    px_matrix_keep(&a->scenarios, keep);
    px_matrix_keep(&a->last_used, keep);
    px_evaluator_free(a->evaluator);
    a->evaluator = NULL;
    return true;
}

bool px_archive_review(px_archive *a, px_error *error)
{
    px_evolution *e = a->evolution;
    PX_AUTO(px_verdicts) verdicts = {0};
    PX_AUTO(px_matrix) scores = {0};
    if (!probe(a, error))
        return false;
    if (!a->has_grown)
        return true;
    a->has_grown = false;
    if (!px_archive_judge(a, &e->population, &verdicts, error) ||
        !px_score_with_clearance(a->box, &e->population, &verdicts, &scores, error))
        return false;
    for (size_t i = 0; i < scores.rows * scores.columns; i++)
        if (px_is_worse(scores.values[i], e->scores.values[i]))
            e->scores.values[i] = scores.values[i];
    return forget(a, error) && px_evolution_resume(e, error);
}

void px_archive_free(px_archive *archive)
{
    px_evaluator_free(archive->evaluator);
    px_certifier_free(&archive->prober);
    px_matrix_free(&archive->scenarios);
    px_matrix_free(&archive->last_used);
    px_matrix_free(&archive->schedule);
}
