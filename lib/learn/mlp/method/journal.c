#include "learn/mlp/method/journal.h"

#include "cluster/collective.h"
#include "mcou/scores.h"

/* Much is gained only as the rate falls, so the wait is a good part of the whole. */
enum { LEAST_PATIENCE = 10, PATIENCES_IN_A_RUN = 4 };

static bool has_worst_loss(const px_course *c)
{
    const px_aim first = c->settings->aims[0];
    return c->groups * c->perturbations > 1 &&
           (first.kind == PX_AIM_LOSS || first.kind == PX_AIM_MEAN_LOSS);
}

static bool name_aims(const px_course *c, const char *prefix, px_header *columns, px_error *error)
{
    for (size_t a = 0; a < c->settings->aim_count; a++) {
        PX_AUTO(px_text) name = {0};
        px_text_put(&name, prefix);
        px_name_bare_aim(&name, c->settings->aims[a], &c->dataset->encoding);
        if (!px_text_check(&name, error) || !px_header_add(columns, px_text_span(&name), error))
            return false;
    }
    return true;
}

static bool name_training(const px_course *c, px_header *columns, px_error *error)
{
    if (c->settings->method != PX_BY_GRADIENT)
        return px_header_add(columns, px_span_of("generation"), error) &&
               name_aims(c, "", columns, error);
    return px_header_add(columns, px_span_of("epoch"), error) &&
           px_header_add(columns, px_span_of("loss"), error) &&
           (!has_worst_loss(c) || px_header_add(columns, px_span_of("worst_loss"), error));
}

bool px_journal_open(px_journal *journal, const px_podium *podium, px_mlp_front *front,
                     px_error *error)
{
    const px_course *c = podium->course;
    const px_mlp_settings *s = c->settings;
    *journal = (px_journal){.podium = podium,
                            .front = front,
                            .rounds = s->method == PX_BY_GRADIENT ? s->epochs : s->generations};
    front->history_columns.file = "--history";
    return name_training(c, &front->history_columns, error) &&
           (c->held.count == 0 || name_aims(c, "validation_", &front->history_columns, error));
}

/* Adds a numbered row, and returns its next cell; or NULL. */
static double *begin_entry(px_journal *j, px_error *error)
{
    px_matrix *history = &j->front->history;
    if (!px_matrix_resize(history, history->rows + 1, j->front->history_columns.count, error))
        return NULL;
    double *cell = px_row(history, history->rows - 1);
    *cell = (double)history->rows;
    return cell + 1;
}

static double *put_bests(double *cell, const px_matrix *scores)
{
    for (size_t a = 0; a < px_criterion_count(scores); a++, cell++) {
        *cell = NAN;
        for (size_t row = 0; row < scores->rows; row++)
            *cell = fmin(*cell, px_row(scores, row)[a]);
    }
    return cell;
}

/* A signal may reach only some of the ranks. */
static bool end_entry(px_journal *j, double *cell, const px_matrix *held, px_error *error)
{
    const px_course *c = j->podium->course;
    const px_header *columns = &j->front->history_columns;
    const size_t round = j->front->history.rows;
    const double *entry = px_row(&j->front->history, round - 1);
    const char *unit = px_header_name(columns, 0);
    if (c->held.count > 0)
        put_bests(cell, held);
    const size_t shown = c->held.count > 0 ? (size_t)(cell - entry) : 1;
    const bool wanted =
        px_progress(c->monitor, (double)round / (double)j->rounds, "%s %zu of %zu, %s %.4g", unit,
                    round, j->rounds, px_column_excerpt(columns, shown).text, entry[shown]);
    const size_t patience = px_max(LEAST_PATIENCE, j->rounds / PATIENCES_IN_A_RUN);
    const bool stale = j->podium->idle >= patience && round < j->rounds;
    if (stale)
        px_tell(c->monitor, PX_DETAIL, "stopped early: no gain on the held-out rows since %s %zu",
                unit, round - patience);
    j->finished = round == j->rounds || stale || !wanted;
    return px_cluster_any(c->cluster, &j->finished, error);
}

bool px_note_epoch(px_journal *journal, const px_school *school, const px_matrix *held,
                   px_error *error)
{
    double *cell = begin_entry(journal, error);
    if (!cell)
        return false;
    *cell++ = school->loss;
    if (has_worst_loss(school->course))
        *cell++ = school->worst;
    return end_entry(journal, cell, held, error);
}

bool px_note_generation(px_journal *journal, const px_matrix *scores, const px_matrix *held,
                        px_error *error)
{
    double *cell = begin_entry(journal, error);
    return cell && end_entry(journal, put_bests(cell, scores), held, error);
}
