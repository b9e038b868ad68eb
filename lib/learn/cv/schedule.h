/* Cuts a study into trials, and shares them among the ranks and their threads. */
#ifndef PX_LEARN_CV_SCHEDULE_H
#define PX_LEARN_CV_SCHEDULE_H

#include "learn/cv/study.h"

/* Fills in the study's marks and mishaps, for which it has room, on every rank. */
PX_MUST_USE bool px_run_trials(const px_study *study, px_error *error);

#endif
