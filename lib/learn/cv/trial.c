#include "learn/cv/trial.h"

#include <stdlib.h>

bool px_prepare_alike(const px_data_choice *a, const px_data_choice *b)
{
    return a->scale == b->scale && strcmp(a->class_weights ? a->class_weights : "",
                                          b->class_weights ? b->class_weights : "") == 0;
}

static bool turn_to_fold(px_bench *bench, size_t number, const px_data_choice *choice,
                         px_error *error)
{
    if (bench->fold_choice && bench->fold_number == number &&
        px_prepare_alike(bench->fold_choice, choice))
        return true;
    px_bench_free(bench);
    if (!px_fold_open(&bench->fold, bench->study->folds, number, choice, error))
        return false;
    bench->fold_number = number;
    bench->fold_choice = choice;
    return true;
}

static void discard(const px_learner *learner, px_attempt *attempt)
{
    if (attempt->body)
        learner->free(attempt->body);
    free(attempt->body);
    attempt->body = NULL;
}

static bool fit_together(px_bench *bench, size_t count, const px_training *training)
{
    const px_learner *learner = bench->study->learner;
    px_error error;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = (bench->attempts[i].body = px_allocate(learner->body_size, &error)) != NULL;
    if (ok && learner->fit_several(bench->attempts, count, training, &bench->fold.training,
                                   bench->compute, &error))
        return true;
    /* One by one, they will show which is to blame. */
    for (size_t i = 0; i < count; i++) {
        discard(learner, &bench->attempts[i]);
        bench->attempts[i].error.status = PX_OK;
    }
    return false;
}

static bool fit_alone(px_bench *bench, px_attempt *attempt, const px_training *training,
                      px_error *error)
{
    const px_learner *learner = bench->study->learner;
    attempt->body = px_allocate(learner->body_size, error);
    return attempt->body && learner->fit(attempt->body, attempt->settings, training,
                                         &bench->fold.training, bench->compute, error);
}

static bool mark(const px_bench *bench, void *body, size_t setting, px_error *error)
{
    const px_study *study = bench->study;
    const px_model borrower = {
        .learner = study->learner, .encoding = bench->fold.training.encoding, .body = body};
    return px_rubric_mark(study->rubric, &borrower, &bench->fold, bench->compute,
                          px_marks_of(study, setting, bench->fold_number), error);
}

void px_trial_run(px_bench *bench, px_trial trial)
{
    const px_setting *settings = bench->study->settings, *first = &settings[trial.settings[0]];
    px_training training = first->training;
    training.rivals = bench->rivals;
    px_error error;
    for (size_t i = 0; i < trial.count; i++)
        bench->attempts[i] = (px_attempt){.settings = settings[trial.settings[i]].options};
    const bool has_fold = turn_to_fold(bench, trial.fold, &first->training.data, &error);
    const bool fitted = has_fold && trial.count > 1 && fit_together(bench, trial.count, &training);

    for (size_t i = 0; i < trial.count; i++) {
        px_attempt *attempt = &bench->attempts[i];
        if (attempt->error.status == PX_OK &&
            !(has_fold && (fitted || fit_alone(bench, attempt, &training, &error)) &&
              mark(bench, attempt->body, trial.settings[i], &error)))
            attempt->error = error;
        discard(bench->study->learner, attempt);
    }
}

void px_bench_free(px_bench *bench)
{
    px_fold_free(&bench->fold);
    bench->fold_choice = NULL;
}
