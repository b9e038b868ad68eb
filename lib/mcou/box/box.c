#include "mcou/box/box.h"

#include "mcou/judge/conditions.h"
#include "mcou/judge/measure.h"

static bool is_hunted(const px_agenda *agenda, size_t target)
{
    const px_goal *constraints = agenda->problem->constraints.items;
    return !px_agenda_is_excess(agenda, target) ||
           !constraints[target - px_agenda_excess(agenda, 0)].margin.follows_slack;
}

bool px_box_start(px_box *box, px_error *error)
{
    const px_agenda *agenda = box->agenda;
    const px_problem *problem = agenda->problem;
    box->nets = PX_NEW(&box->arena, px_net, PX_MOST_AXES + 1);
    box->hunts = PX_NEW(&box->arena, px_hunt, agenda->count);
    if (!px_arena_check(&box->arena, error) || !px_nominal_scenario(problem, &box->nominal, error))
        return false;
    for (size_t t = 0; t < agenda->count; t++)
        if (is_hunted(agenda, t) && !px_hunt_start(&box->hunts[t], problem, agenda->targets[t],
                                                   box->nets, box->seed, box->compute, error))
            return false;
    const px_point_layout layout = {problem->variables.count, problem->uncertain.count, 0};
    box->targets = px_pointwise_new(&problem->graph, agenda->targets, agenda->count, layout,
                                    box->compute, error);
    return box->targets;
}

bool px_box_evaluate(px_box *box, const px_matrix *candidates, const px_matrix *places,
                     px_matrix *outcomes, px_error *error)
{
    if (!px_matrix_resize(&box->points, candidates->rows, candidates->columns + places->columns,
                          error))
        return false;
    for (size_t row = 0; row < candidates->rows; row++)
        px_copy_row(px_copy_row(px_row(&box->points, row), candidates, row), places,
                    row % places->rows);
    box->evaluations += candidates->rows;
    return px_pointwise_run(box->targets, &box->points, outcomes, error);
}

bool px_box_begin(px_box *box, const px_matrix *candidates, px_verdicts *verdicts, px_error *error)
{
    const size_t targets = box->agenda->count;
    if (!px_box_evaluate(box, candidates, &box->nominal, &verdicts->values, error) ||
        !px_matrix_resize(&verdicts->places, candidates->rows, targets * box->nominal.columns,
                          error))
        return false;
    for (size_t row = 0; row < candidates->rows; row++)
        for (size_t t = 0; t < targets; t++)
            px_copy_row(px_place_of(verdicts, row, t), &box->nominal, 0);
    return true;
}

/* Some of the candidates, each with a scenario. */
typedef struct {
    uint32_t *rows;
    px_matrix candidates, places;
    px_arena arena;
} selection;

static void selection_free(selection *s)
{
    px_matrix_free(&s->candidates);
    px_matrix_free(&s->places);
    px_arena_free(&s->arena);
}

/* An excess matters only where its slack has shown that the constraint fails. */
static bool select_places(const px_box *box, const px_matrix *candidates, size_t target,
                          const px_verdicts *verdicts, selection *s, px_error *error)
{
    const size_t factors = box->nominal.columns;
    s->rows = PX_NEW(&s->arena, uint32_t, candidates->rows);
    if (!px_arena_check(&s->arena, error))
        return false;
    size_t count = 0;
    for (uint32_t row = 0; row < candidates->rows; row++)
        if (!px_agenda_is_excess(box->agenda, target) ||
            !(px_row(&verdicts->values, row)[target] <= 0))
            s->rows[count++] = row;
    return px_matrix_gather(&s->candidates, candidates, s->rows, count, error) &&
           px_matrix_cut(&s->places, &verdicts->places, s->rows, count, target * factors, factors,
                         error);
}

static bool worsen(px_box *box, const selection *s, px_verdicts *verdicts, px_error *error)
{
    if (!px_box_evaluate(box, &s->candidates, &s->places, &box->outcomes, error))
        return false;
    for (size_t i = 0; i < s->candidates.rows; i++) {
        double *values = px_row(&verdicts->values, s->rows[i]);
        for (size_t t = 0; t < box->agenda->count; t++) {
            const double sign = px_agenda_sign(box->agenda, t),
                         found = px_row(&box->outcomes, i)[t];
            if (px_is_worse(sign * found, sign * values[t])) {
                values[t] = found;
                px_copy_row(px_place_of(verdicts, s->rows[i], t), &s->places, i);
            }
        }
    }
    return true;
}

bool px_box_try(px_box *box, const px_matrix *candidate, const double *scenario,
                px_verdicts *verdict, px_error *error)
{
    const selection s = {.rows = (uint32_t[]){0},
                         .candidates = *candidate,
                         .places = {(double *)scenario, 1, box->nominal.columns, 0}};
    return worsen(box, &s, verdict, error);
}

bool px_box_search(px_box *box, const px_matrix *candidates, const bool *chosen,
                   px_verdicts *verdicts, px_error *error)
{
    /* Backwards, so that edges lead the way, and slacks come before excesses. */
    for (size_t t = box->agenda->count; t-- > 0;) {
        PX_AUTO(selection) s = {0};
        if ((chosen && !chosen[t]) || !box->hunts[t].scan)
            continue;
        if (!select_places(box, candidates, t, verdicts, &s, error) ||
            !px_hunt_run(&box->hunts[t], &s.candidates, &s.places, error) ||
            !worsen(box, &s, verdicts, error))
            return false;
    }
    return true;
}

uint64_t px_box_evaluations(const px_box *box)
{
    uint64_t evaluations = box->evaluations;
    for (size_t t = 0; t < box->agenda->count; t++)
        evaluations += box->hunts[t].terrain.evaluations;
    return evaluations;
}

void px_box_free(px_box *box)
{
    for (size_t t = 0; box->hunts && t < box->agenda->count; t++)
        px_hunt_free(&box->hunts[t]);
    for (size_t axes = 0; box->nets && axes <= PX_MOST_AXES; axes++)
        px_net_free(&box->nets[axes]);
    px_pointwise_free(box->targets);
    px_matrix_free(&box->nominal);
    px_matrix_free(&box->points);
    px_matrix_free(&box->outcomes);
    px_arena_free(&box->arena);
}

void px_verdicts_free(px_verdicts *verdicts)
{
    px_matrix_free(&verdicts->values);
    px_matrix_free(&verdicts->places);
    px_matrix_free(&verdicts->bounds);
}
