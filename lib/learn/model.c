#include "learn/model.h"

#include "learn/encoding_rows.h"

#include <stdlib.h>

const px_option *px_keep_options(const px_option *options, px_arena *arena)
{
    size_t count = 0;
    while (options[count].name)
        count++;
    px_option *copy = PX_NEW(arena, px_option, count + 1);
    return copy ? memcpy(copy, options, count * sizeof *options) : NULL;
}

bool px_name_result(px_header *columns, const char *prefix, const char *name, px_error *error)
{
    PX_AUTO(px_text) joined = {0};
    px_text_put(&joined, prefix);
    px_text_put(&joined, name);
    return px_text_check(&joined, error) && px_header_add(columns, px_text_span(&joined), error);
}

bool px_name_predictions(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error)
{
    const px_names *targets = &model->encoding.targets, *classes = &model->encoding.classes;
    if (wishes.decisions)
        return px_fail_usage(error, "--decision: only a support vector machine has decision "
                                    "values; for a classifier, give --probability");
    if (wishes.probabilities && classes->count == 0)
        return px_fail_usage(error, "--probability: this model does not classify; leave it out");
    for (size_t i = 0; i < targets->count; i++)
        if (!px_name_result(columns, "predicted_", px_names_get(targets, i).bytes, error))
            return false;
    for (size_t i = 0; wishes.probabilities && i < classes->count; i++)
        if (!px_name_result(columns, "prob_", px_names_get(classes, i).bytes, error))
            return false;
    return true;
}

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
