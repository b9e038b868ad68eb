/* forest-train: grows a random forest. */
#include "cli/trainer.h"
#include "learn/forest/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {.name = "forest-train",
                                .summary = "Grow a random forest on a table, and write the model.",
                                .example = "forest-train -y class iris.csv > iris.model",
                                .learner = &px_forest_learner};
    return px_trainer_main(&trainer, argc, argv);
}
