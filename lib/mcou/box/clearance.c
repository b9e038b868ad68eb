#include "mcou/box/clearance.h"

static const double NUDGE = 1e-10; /* of a variable's value or range, whichever is less */

/* In a direction that is in no way special. A level or a bound is exact, and stays. */
static bool nudge(const px_factors *variables, const px_matrix *candidates, double sense,
                  px_matrix *nudged, px_error *error)
{
    if (!px_matrix_resize(nudged, candidates->rows, candidates->columns, error))
        return false;
    for (size_t j = 0; j < variables->count; j++) {
        const px_factor *v = &variables->items[j];
        const double share = sense * NUDGE * (2 * fmod((double)(j + 1) * M_SQRT1_2, 1) - 1);
        for (size_t row = 0; row < candidates->rows; row++) {
            const double x = px_row(candidates, row)[j];
            const bool is_free = v->levels == 0 && x > v->low && x < v->high;
            px_row(nudged, row)[j] = is_free ? x + share * fmin(fabs(x), v->high - v->low) : x;
        }
    }
    return true;
}

static void penalise(const px_agenda *agenda, size_t target, const px_matrix *values,
                     const px_matrix *nudged_values, const px_matrix *scores)
{
    const double sign = px_agenda_sign(agenda, target);
    for (size_t row = 0; row < values->rows; row++) {
        const double slack = -sign * px_row(values, row)[target];
        const double nudged = -sign * px_row(nudged_values, row)[target];
        if (slack >= 0 && nudged < 0 && isfinite(slack - nudged))
            px_row(scores, row)[scores->columns - 1] += DBL_MIN * (1 - nudged / (slack - nudged));
    }
}

bool px_score_with_clearance(px_box *box, const px_matrix *candidates, const px_verdicts *verdicts,
                             px_matrix *scores, px_error *error)
{
    const px_agenda *agenda = box->agenda;
    const size_t factors = box->nominal.columns;
    PX_AUTO(px_matrix) nudged = {0}, places = {0}, values = {0};
    if (!px_agenda_score(agenda, &verdicts->values, scores, error))
        return false;
    for (int sense = -1; sense <= 1; sense += 2) {
        if (!nudge(&agenda->problem->variables, candidates, sense, &nudged, error))
            return false;
        for (size_t t = px_agenda_slack(agenda, 0); t < agenda->count; t++) {
            if (!px_matrix_cut(&places, &verdicts->places, NULL, nudged.rows, t * factors, factors,
                               error) ||
                !px_box_evaluate(box, &nudged, &places, &values, error))
                return false;
            penalise(agenda, t, &verdicts->values, &values, scores);
        }
    }
    return true;
}
