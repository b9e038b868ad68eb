/* kmeans-train: finds clusters of rows by k-means. */
#include "cli/trainer.h"
#include "learn/kmeans/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {.name = "kmeans-train",
                                .summary = "Find clusters of rows by k-means, and write the model.",
                                .example = "kmeans-train -k 3 --ignore class iris.csv > iris.model",
                                .learner = &px_kmeans_learner};
    return px_trainer_main(&trainer, argc, argv);
}
