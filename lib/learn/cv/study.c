#include "learn/cv/study.h"

#include "learn/cv/schedule.h"
#include "learn/model.h"
#include "mcou/judge/measure.h"

bool px_study_run(px_study *study, px_error *error)
{
    const size_t count = study->setting_count;
    study->mishaps = PX_NEW(&study->arena, px_mishap, count);
    if (!px_arena_check(&study->arena, error) ||
        !px_matrix_resize(&study->marks, count * study->folds->count, study->rubric->columns.count,
                          error))
        return false;
    for (size_t i = 0; i < count; i++)
        study->mishaps[i].fold = PX_NONE;
    if (!px_run_trials(study, error))
        return false;
    const px_mishap *earliest = study->mishaps;
    size_t failures = 0;
    for (size_t i = 0; i < count; i++)
        if (px_has_failed(study, i)) {
            px_mishap *mishap = &study->mishaps[i];
            px_error_prefix(&mishap->error, "%sfold %zu: ", study->settings[i].name,
                            mishap->fold + 1);
            earliest = mishap->fold < earliest->fold ? mishap : earliest;
            failures++;
        }
    if (failures == 0 || (study->keeps_going && failures < count))
        return true;
    *error = earliest->error;
    if (count == 1)
        return false;
    if (study->keeps_going)
        return px_fail_within(error, "every setting fails; ");
    px_error_set(error, earliest->error.status, "%s (--keep-going leaves such settings out)",
                 earliest->error.message);
    return false;
}

/* Turns marks of the first column so that more is worse, and back. */
static double sign_of(const px_study *study)
{
    return px_span_starts(px_names_get(&study->rubric->columns.names, 0), "max:") ? -1 : 1;
}

static double loss_of(const px_study *study, size_t setting, size_t fold)
{
    return sign_of(study) * px_marks_of(study, setting, fold)[0];
}

static void find_least_losses(const px_study *study, double *least)
{
    for (size_t fold = 0; fold < study->folds->count; fold++) {
        least[fold] = NAN;
        for (size_t i = 0; i < study->setting_count; i++)
            if (!px_has_failed(study, i))
                least[fold] = fmin(least[fold], loss_of(study, i, fold));
    }
}

bool px_study_choose(const px_study *study, px_measure measure, size_t *best, double *value,
                     px_error *error)
{
    const size_t folds = study->folds->count;
    const bool regrets = measure.kind == PX_REGRET;
    PX_AUTO(px_arena) scratch = {0};
    px_outcome *outcomes = PX_NEW(&scratch, px_outcome, folds);
    double *least = PX_NEW(&scratch, double, folds);
    if (!px_arena_check(&scratch, error))
        return false;
    find_least_losses(study, least);

    double best_loss = NAN;
    for (size_t i = 0; i < study->setting_count; i++) {
        if (px_has_failed(study, i))
            continue;
        for (uint32_t fold = 0; fold < folds; fold++) {
            const double loss = loss_of(study, i, fold);
            outcomes[fold] = (px_outcome){regrets ? px_regret(loss, least[fold]) : loss, 1, fold};
        }
        const double loss = px_measure_outcomes(measure, outcomes, folds).loss;
        if (px_is_worse(best_loss, loss)) {
            best_loss = loss;
            *best = i;
        }
    }
    *value = regrets ? best_loss : sign_of(study) * best_loss;
    return !isnan(best_loss) ||
           px_fail(error,
                   "--refit: %s is undefined in some fold, so no setting is the best; put another "
                   "metric first, or take fewer folds",
                   px_header_name(&study->rubric->columns, 0));
}

static bool fit_to_all(const px_study *study, size_t setting, px_model *model, size_t *rows,
                       px_error *error)
{
    const px_setting *s = &study->settings[setting];
    PX_AUTO(px_fold) all = {0};
    if (!px_fold_open(&all, study->folds, PX_NONE, &s->training.data, error) ||
        !px_model_start(model, study->learner, error) ||
        !study->learner->fit(model->body, s->options, &s->training, &all.training, study->compute,
                             error))
        return px_fail_within(error, "--refit: %s", s->name);
    *rows = all.training.data.rows;
    model->encoding = all.training.encoding;
    all.training.encoding = (px_encoding){0};
    return true;
}

/* Every rank has all the rows, which is of no use to a learner that wants them shared out. */
bool px_study_refit(const px_study *study, size_t setting, px_model *model, size_t *rows,
                    px_error *error)
{
    px_cluster *cluster = study->compute->cluster;
    if (study->learner->spreading == PX_SPREADS_WORK)
        return fit_to_all(study, setting, model, rows, error);
    study->compute->cluster = NULL;
    const bool ok = !px_is_first_rank(cluster) || fit_to_all(study, setting, model, rows, error);
    study->compute->cluster = cluster;
    return ok;
}

void px_study_free(px_study *study)
{
    px_matrix_free(&study->marks);
    px_arena_free(&study->arena);
}
