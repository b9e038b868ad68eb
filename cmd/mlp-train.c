/* mlp-train: trains a multilayer perceptron, or a front of them, for the worst case. */
#include "cli/trainer.h"
#include "learn/mlp/store/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {
        .name = "mlp-train",
        .summary = "Train a multilayer perceptron for its worst case, and write the model.",
        .example = "mlp-train -y class --hidden 16 --scenario class iris.csv > iris.model",
        .learner = &px_mlp_learner};
    return px_trainer_main(&trainer, argc, argv);
}
