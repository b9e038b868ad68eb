#include "learn/learner.h"

#include "learn/words.h"

const px_option *px_keep_options(const px_option *options, px_arena *arena)
{
    size_t count = 0;
    while (options[count].name)
        count++;
    px_option *copy = PX_NEW(arena, px_option, count + 1);
    return copy ? memcpy(copy, options, count * sizeof *options) : NULL;
}

bool px_read_nonnegative(const char *option, const char *text, double *number, px_error *error)
{
    return !text || (px_word_number(px_span_of(text), number) && *number >= 0) ||
           px_fail_usage(error, "--%s: \"%s\" is not a number of 0 or more", option,
                         px_excerpt_of(px_span_of(text)).text);
}

bool px_refuse_class_wishes(px_wishes wishes, const char *reason, px_error *error)
{
    return !(wishes.probabilities || wishes.decisions) ||
           px_fail_usage(error, "--%s: %s; leave it out",
                         wishes.decisions ? "decision" : "probability", reason);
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
    for (size_t i = 0; model->encoding.task != PX_NO_TASK && i < targets->count; i++)
        if (!px_name_result(columns, "predicted_", px_names_get(targets, i).bytes, error))
            return false;
    for (size_t i = 0; wishes.probabilities && i < classes->count; i++)
        if (!px_name_result(columns, "prob_", px_names_get(classes, i).bytes, error))
            return false;
    return true;
}
