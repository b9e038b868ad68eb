/* The course of model-cv, from its options to its outputs. */
#ifndef PX_CLI_VALIDATION_H
#define PX_CLI_VALIDATION_H

#include "cli/app.h"

/* Texts may be NULL. */
typedef struct {
    char **command; /* the trainer and its options */
    px_strings axes;
    uint64_t folds;
    const char *group, *metrics, *measure, *model_path, *fold_path;
    bool keeps_going;
} px_validation;

PX_MUST_USE bool px_validate(px_app *app, const px_validation *options, px_error *error);

#endif
