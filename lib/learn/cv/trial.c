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

static bool fit(px_bench *bench, px_trial trial, px_error *error)
{
    const px_learner *learner = bench->study->learner;
    const px_setting *first = &bench->study->settings[trial.settings[0]];
    const px_dataset *dataset = &bench->fold.training;
    px_attempt *attempts = bench->attempts;
    px_training training = first->training;
    training.rivals = bench->rivals;
    if (!turn_to_fold(bench, trial.fold, &first->training.data, error))
        return false;
    for (size_t i = 0; i < trial.count; i++)
        if (!(attempts[i].body = px_allocate(learner->body_size, error)))
            return false;
    return trial.count > 1 ? learner->fit_several(attempts, trial.count, &training, dataset,
                                                  bench->compute, error)
                           : learner->fit(attempts->body, attempts->settings, &training, dataset,
                                          bench->compute, error);
}

void px_trial_run(px_bench *bench, px_trial trial)
{
    const px_study *study = bench->study;
    px_error error;
    for (size_t i = 0; i < trial.count; i++)
        bench->attempts[i] = (px_attempt){.settings = study->settings[trial.settings[i]].options};
    const bool fitted = fit(bench, trial, &error);

    for (size_t i = 0; i < trial.count; i++) {
        px_attempt *attempt = &bench->attempts[i];
        /* It borrows the fold's encoding. */
        const px_model model = {.learner = study->learner,
                                .encoding = bench->fold.training.encoding,
                                .body = attempt->body};
        if (attempt->error.status == PX_OK &&
            !(fitted && px_rubric_mark(study->rubric, &model, &bench->fold, bench->compute,
                                       px_marks_of(study, trial.settings[i], trial.fold), &error)))
            attempt->error = error;
        if (attempt->body)
            study->learner->free(attempt->body);
        free(attempt->body);
    }
}

void px_bench_free(px_bench *bench)
{
    px_fold_free(&bench->fold);
    bench->fold_choice = NULL;
}
