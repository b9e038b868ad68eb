/* knn-train: keeps rows as a model, for search, voting and regression by the nearest of them. */
#include "cli/trainer.h"
#include "learn/knn/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {
        .name = "knn-train",
        .summary = "Make a model that finds the nearest rows, and predicts by them.",
        .example = "knn-train -y class -k 7 --scale standard iris.csv > iris.model",
        .learner = &px_knn_learner};
    return px_trainer_main(&trainer, argc, argv);
}
