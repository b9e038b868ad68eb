/* The one driver of all trainers. */
#ifndef PX_CLI_TRAINER_H
#define PX_CLI_TRAINER_H

#include "learn/learner.h"

typedef struct {
    const char *name, *summary, *example;
    const px_learner *learner;
} px_trainer;

/* All of main(). */
int px_trainer_main(const px_trainer *trainer, int argc, char **argv);

#endif
