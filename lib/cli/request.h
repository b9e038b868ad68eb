/* A trainer's options, and where they store their values. It needs no px_app. */
#ifndef PX_CLI_REQUEST_H
#define PX_CLI_REQUEST_H

#include "learn/learner.h"

/* Its tables point into it, so it must not move. */
typedef struct {
    const px_learner *learner;
    void *settings;
    const px_option *options, *data_options;
    px_training training;
    int task, missing;
    px_arena arena;
} px_request;

/* Fills in a zeroed one with the defaults. */
PX_MUST_USE bool px_request_open(px_request *request, const px_learner *learner, px_error *error);

/* Once the options are parsed: checks them, and says what is to be done. */
PX_MUST_USE bool px_request_settle(const px_request *request, uint64_t seed, px_training *training,
                                   px_error *error);

void px_request_free(px_request *request);

/* The line that says what was fitted. */
void px_tell_fit(const px_monitor *monitor, const px_model *model, size_t rows);

#endif
