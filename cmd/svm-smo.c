/* svm-smo: trains a support vector machine. */
#include "cli/trainer.h"
#include "learn/svm/store/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {
        .name = "svm-smo",
        .summary = "Train a support vector machine on a table, and write the model.",
        .example = "svm-smo -y class -c 10 iris.csv > iris.model",
        .learner = &px_svm_learner};
    return px_trainer_main(&trainer, argc, argv);
}
