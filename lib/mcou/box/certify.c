#include "mcou/box/certify.h"

#include "mcou/judge/measure.h"
#include "mcou/scores.h"

bool px_certifier_start(px_certifier *certifier, px_box *box, double tolerance, uint64_t budget,
                        px_error *error)
{
    const px_agenda *agenda = box->agenda;
    const px_problem *problem = agenda->problem;
    px_target *targets = PX_NEW(&certifier->arena, px_target, agenda->count);
    if (!px_arena_check(&certifier->arena, error))
        return false;
    memcpy(targets, agenda->targets, agenda->count * sizeof *targets);
    for (size_t i = 0; i < problem->constraints.count; i++)
        targets[px_agenda_excess(agenda, i)].node = problem->constraints.items[i].margin.lack;
    certifier->box = box;
    certifier->claim = (px_claim){&problem->graph,     targets,   px_agenda_first_edge(agenda),
                                  &problem->uncertain, tolerance, budget};
    return true;
}

static void scale_excesses(const px_agenda *agenda, px_matrix *matrix, double factor)
{
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t i = 0; i < agenda->problem->constraints.count; i++) {
            double *excess = &px_row(matrix, row)[px_agenda_excess(agenda, i)];
            *excess = *excess < 0 ? 0 : *excess * factor;
        }
    }
}

/* A slack and its excess are proved apart, and either may show that the constraint holds. */
static void reconcile(const px_agenda *agenda, const double *values, double *bounds)
{
    for (size_t i = 0; i < agenda->problem->constraints.count; i++) {
        double *excess = &bounds[px_agenda_excess(agenda, i)];
        double *slack = &bounds[px_agenda_slack(agenda, i)];
        if (*slack > 0)
            *excess = 0;
        else if (*excess == 0 && *slack < 0)
            *slack = 0;
    }
    for (size_t t = 0; t < px_agenda_first_edge(agenda); t++) {
        const double sign = px_agenda_sign(agenda, t);
        if (px_is_worse(sign * values[t], sign * bounds[t]))
            bounds[t] = values[t];
    }
}

static void note_gaps(px_certifier *c, const double *values, const double *bounds)
{
    const px_agenda *agenda = c->box->agenda;
    bool unfinished = false;
    for (size_t t = 0; t < px_agenda_first_edge(agenda); t++) {
        const double gap = fabs(bounds[t] - values[t]);
        if (px_agenda_is_excess(agenda, t) ||
            !(gap > c->claim.tolerance * fmax(1, fabs(values[t]))))
            continue;
        unfinished = true;
        if (gap > c->widest) {
            c->widest = gap;
            c->widest_target = t;
        }
    }
    c->rows++;
    c->unfinished += unfinished;
}

/* The prover only comes within its tolerance of a point that it finds, so the search goes on. */
static bool follow_up(px_box *box, const px_matrix *candidates, size_t row, const double *found,
                      px_verdicts *verdicts, px_error *error)
{
    const px_matrix candidate = px_matrix_view(candidates, row, 1);
    px_verdicts own = {.values = px_matrix_view(&verdicts->values, row, 1),
                       .places = px_matrix_view(&verdicts->places, row, 1)};
    for (size_t t = 0; t < px_agenda_first_edge(box->agenda); t++)
        if (!px_box_try(box, &candidate, found + t * box->nominal.columns, &own, error))
            return false;
    return px_box_search(box, &candidate, NULL, &own, error);
}

static bool is_corrected(const px_certifier *c, const double *before, const double *after)
{
    const px_agenda *agenda = c->box->agenda;
    bool corrected = false;
    for (size_t t = 0; t < c->claim.target_count; t++)
        corrected |= !px_agenda_is_excess(agenda, t) && !isnan(before[t]) &&
                     !(fabs(after[t] - before[t]) <= c->claim.tolerance * fmax(1, fabs(before[t])));
    return corrected;
}

bool px_certify(px_certifier *certifier, const px_matrix *candidates, px_verdicts *verdicts,
                px_error *error)
{
    const px_agenda *agenda = certifier->box->agenda;
    PX_AUTO(px_matrix) values = {0}, places = {0};
    const size_t targets = certifier->claim.target_count;
    const size_t rows = verdicts->values.rows, factors = certifier->box->nominal.columns;
    if (!px_matrix_cut(&values, &verdicts->values, NULL, rows, 0, targets, error) ||
        !px_matrix_cut(&places, &verdicts->places, NULL, rows, 0, targets * factors, error))
        return false;
    scale_excesses(agenda, &values, PX_LACK_SCALE);
    if (!px_prove(&certifier->claim, candidates, &values, &places, &verdicts->bounds, error))
        return false;
    scale_excesses(agenda, &verdicts->bounds, 1 / PX_LACK_SCALE);

    for (size_t row = 0; row < candidates->rows; row++) {
        const double *found = px_row(&places, row);
        certifier->corrected +=
            is_corrected(certifier, px_row(&verdicts->values, row), px_row(&values, row));
        if (!px_same_values(found, px_row(&verdicts->places, row), places.columns) &&
            !follow_up(certifier->box, candidates, row, found, verdicts, error))
            return false;
        reconcile(agenda, px_row(&verdicts->values, row), px_row(&verdicts->bounds, row));
    }
    return true;
}

void px_note_gaps(px_certifier *certifier, const px_verdicts *verdicts)
{
    for (size_t row = 0; row < verdicts->values.rows; row++)
        note_gaps(certifier, px_row(&verdicts->values, row), px_row(&verdicts->bounds, row));
}

void px_certifier_report(const px_certifier *certifier, const px_monitor *monitor)
{
    if (certifier->unfinished == 0)
        return;
    PX_AUTO(px_arena) scratch = {0};
    const char *column =
        px_agenda_detail(certifier->box->agenda, certifier->widest_target, "bound", &scratch);
    px_tell(monitor, PX_NOTE,
            "for %zu of %zu candidate%s the proof did not reach its tolerance; the bounds hold, "
            "but are up to %.3g wide, in %s; a larger --certify-budget may narrow them",
            certifier->unfinished, certifier->rows, px_plural(certifier->rows), certifier->widest,
            column ? column : "one column");
}

void px_certifier_free(px_certifier *certifier)
{
    px_arena_free(&certifier->arena);
}
