/* The unit of a study's work: some settings that prepare their rows alike, on one fold. */
#ifndef PX_LEARN_CV_TRIAL_H
#define PX_LEARN_CV_TRIAL_H

#include "learn/cv/study.h"

/* Their models exist at the same time. */
enum { PX_MOST_TRIED = 64 };

typedef struct {
    const size_t *settings;
    size_t count, fold;
} px_trial;

/* Where trials run, one after another. Set the first three in a zeroed one. */
typedef struct {
    const px_study *study;
    px_compute *compute;
    size_t rivals;

    px_fold fold; /* is kept for the next trial that it suits */
    size_t fold_number;
    const px_data_choice *fold_choice; /* NULL without a fold */
    px_attempt attempts[PX_MOST_TRIED];
} px_bench;

bool px_prepare_alike(const px_data_choice *a, const px_data_choice *b);

/* Fills in the trial's marks in the study, and the error of each of the bench's attempts. */
void px_trial_run(px_bench *bench, px_trial trial);

void px_bench_free(px_bench *bench);

#endif
