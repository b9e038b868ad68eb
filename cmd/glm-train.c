/* glm-train: fits a linear or a logistic regression. */
#include "cli/trainer.h"
#include "learn/glm/store/learner.h"

int main(int argc, char **argv)
{
    const px_trainer trainer = {
        .name = "glm-train",
        .summary = "Fit a linear or logistic regression, with a penalty, and write the model.",
        .example = "glm-train -y class --lambda 0.01 --alpha 1 iris.csv > iris.model",
        .learner = &px_glm_learner};
    return px_trainer_main(&trainer, argc, argv);
}
