#include "learn/model.h"

#include "learn/encoding_rows.h"

#include <stdlib.h>

bool px_model_start(px_model *model, const px_learner *learner, px_error *error)
{
    model->learner = learner;
    model->body = px_allocate(learner->body_size, error);
    return model->body;
}

bool px_model_fit(px_model *model, const px_learner *learner, const void *settings,
                  const px_training *training, px_dataset *dataset, px_compute *compute,
                  px_error *error)
{
    if (!px_model_start(model, learner, error) ||
        !px_dataset_prepare(dataset, &training->data, error) ||
        !learner->fit(model->body, settings, training, dataset, compute, error))
        return false;
    model->encoding = dataset->encoding;
    dataset->encoding = (px_encoding){0};
    return true;
}

bool px_model_write(const px_model *model, px_output *output, px_error *error)
{
    PX_AUTO(px_model_writer) writer = {.output = output};
    px_model_begin(&writer, model->learner->kind);
    model->learner->write_options(model, &writer);
    px_put_encoding(&writer, &model->encoding);
    model->learner->write(model, &writer);
    return px_model_end(&writer, error);
}

void px_model_free(px_model *model)
{
    if (model->body)
        model->learner->free(model->body);
    free(model->body);
    px_encoding_free(&model->encoding);
    *model = (px_model){0};
}
