/* pca-train: finds the principal components of a table. */
#include "cli/trainer.h"
#include "learn/pca/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {
        .name = "pca-train",
        .summary = "Find the principal components of a table, and write the model.",
        .example = "pca-train -k 2 --ignore class iris.csv > iris.model",
        .learner = &px_pca_learner};
    return px_trainer_main(&trainer, argc, argv);
}
