/* umap-train: lays rows out in a map of few dimensions. */
#include "cli/trainer.h"
#include "learn/umap/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {
        .name = "umap-train",
        .summary = "Lay a table's rows out in a map of few dimensions, and write the model.",
        .example = "umap-train iris.csv | model-apply - iris.csv > map.csv",
        .learner = &px_umap_learner};
    return px_trainer_main(&trainer, argc, argv);
}
