#include "cli/request.h"

#include "learn/encoding_rows.h"

static const char *target_help(px_targets targets)
{
    if (targets == PX_SEVERAL_TARGETS)
        return "the column to predict (default: the last), or several to regress";
    return px_predicts_target(targets)
               ? "the column to predict (default: the last)"
               : "a column of labels to set aside (default: the last, if it is text)";
}

/* Those of the common options that mean something to the learner. */
static const px_option *list_data_options(px_request *r)
{
    static const char *const tasks[] = {"auto", "classify", "regress", NULL};
    const px_learner *learner = r->learner;
    const bool predicts = px_predicts_target(learner->usual_targets);
    px_data_choice *data = &r->training.data;
    const struct {
        bool applies;
        px_option option;
    } all[] = {
        {true,
         {'y', "target", learner->usual_targets == PX_SEVERAL_TARGETS ? "COLS" : "COL",
          target_help(learner->usual_targets), .text = &data->target}},
        {true,
         {'x', "features", "COLS", "the columns to learn from (default: all others)",
          .text = &data->features}},
        {true, {0, "ignore", "COLS", "columns that are no features", .text = &data->ignore}},
        {predicts,
         {0, "task", NULL, "auto (default) classifies text, or up to 32 whole numbers",
          .choice = &r->task, .choices = tasks}},
        {true,
         {0, "scale", NULL,
          px_arena_format(&r->arena, "how to scale the features (default: %s%s)",
                          px_scale_words[learner->usual_scale],
                          learner->usual_scale == PX_SCALE_NONE ? "" : "; for sparse files none"),
          .choice = &data->scale, .choices = px_scale_words}},
        {true,
         {0, "missing", NULL, "what to do about missing values (default: error)",
          .choice = &r->missing, .choices = px_missing_words}},
        {!learner->is_unweighted,
         {0, "weight", "COL", "the column with each row's weight", .text = &data->weight}},
        {predicts && !learner->is_unweighted,
         {0, "class-weight", "LIST", "CLASS=W,... or balanced; a weight of 0 leaves rows out",
          .text = &data->class_weights}}};
    px_option *table = PX_NEW(&r->arena, px_option, PX_LENGTH(all) + 1);
    for (size_t i = 0, count = 0; table && i < PX_LENGTH(all); i++)
        if (all[i].applies)
            table[count++] = all[i].option;
    return table;
}

bool px_request_open(px_request *request, const px_learner *learner, px_error *error)
{
    request->learner = learner;
    request->training.data = (px_data_choice){.targets = learner->usual_targets,
                                              .usual_scale = learner->usual_scale,
                                              .scale = PX_BY_DEFAULT};
    request->settings = px_arena_take(&request->arena, 1, learner->settings_size);
    if (request->settings)
        request->options = learner->options(request->settings, &request->arena);
    request->data_options = list_data_options(request);
    return px_arena_check(&request->arena, error);
}

bool px_request_settle(const px_request *request, uint64_t seed, px_training *training,
                       px_error *error)
{
    px_data_choice *data = &training->data;
    *training = request->training;
    training->seed = seed;
    data->task = request->task == PX_NO_TASK ? PX_BY_DEFAULT : request->task;
    data->missing = (px_missing)request->missing;
    if (!request->learner->settle(request->settings, training, error))
        return false;
    const bool aimless = !px_predicts_target(data->targets);
    const char *when = "without a target; leave it out";
    return px_refuse_idle(aimless && data->task != PX_BY_DEFAULT, "task", when, error) &&
           px_refuse_idle(aimless && data->class_weights, "class-weight", when, error);
}

void px_request_free(px_request *request)
{
    px_arena_free(&request->arena);
}

void px_tell_fit(const px_monitor *monitor, const px_model *model, size_t rows)
{
    const px_encoding *encoding = &model->encoding;
    PX_AUTO(px_text) line = {0};
    if (encoding->task == PX_CLASSIFY)
        px_text_format(&line, "classification of \"%s\" into %zu classes",
                       px_excerpt_of(px_names_get(&encoding->targets, 0)).text,
                       encoding->classes.count);
    else if (encoding->task == PX_REGRESS && encoding->targets.count > 1)
        px_text_format(&line, "regression of %zu targets", encoding->targets.count);
    else if (encoding->task == PX_REGRESS)
        px_text_format(&line, "regression of \"%s\"",
                       px_excerpt_of(px_names_get(&encoding->targets, 0)).text);
    else
        px_text_put(&line, "a model");
    px_text_format(&line, " from %zu row%s of %zu feature%s: ", rows, px_plural(rows),
                   encoding->feature_count, px_plural(encoding->feature_count));
    model->learner->describe(model, &line);
    px_tell(monitor, PX_NOTE, "fitted %.*s", (int)line.length, px_text_span(&line).bytes);
}
