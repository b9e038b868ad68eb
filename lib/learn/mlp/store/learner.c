#include "learn/mlp/store/store.h"

#include "learn/mlp/method/aims.h"

static bool name_aims(px_mlp_body *body, const px_encoding *encoding, px_error *error)
{
    PX_AUTO(px_text) name = {0};
    for (size_t i = 0; i < body->settings.aim_count; i++) {
        name.length = 0;
        px_name_aim(&name, body->aims[i], encoding);
        if (!px_text_check(&name, error) ||
            !px_header_add(&body->aim_columns, px_text_span(&name), error))
            return px_fail_within(error, "--criteria: ");
    }
    return true;
}

static void warn_of_rote(const px_mlp_body *body, const px_monitor *monitor)
{
    if (px_front_is_rote(&body->front))
        px_tell(monitor, PX_NOTE,
                "warning: one network is faultless on the training rows, so it is the whole front; "
                "for trade-offs give --validation, a smaller --hidden or more --decay");
}

static void warn_of_blindness(const px_mlp_body *body, const px_monitor *monitor)
{
    if (body->front.is_blind)
        px_tell(monitor, PX_NOTE,
                "warning: the network ignores the features, and gives every row the same answer; "
                "if they do tell something, try a larger --hidden, less --decay or another --seed");
}

/* With a column of scenarios, the method has said which of them is thin. */
static void warn_of_few_judges(const px_mlp_body *body, const px_monitor *monitor)
{
    enum { FEW_ROWS = 10 };
    const size_t rows = body->front.judged_rows;
    if (body->front.judged_apart && rows < FEW_ROWS && !body->options->scenario)
        px_tell(monitor, PX_NOTE,
                "warning: --validation holds out only %zu row%s, so what is kept may be chance; "
                "give a greater share, or none",
                rows, px_plural(rows));
}

static bool fit(void *memory, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    px_mlp_body *body = memory;
    const px_mlp_options *options = body->options = settings;
    const px_encoding *encoding = &dataset->encoding;
    PX_AUTO(px_perturbations) perturbations = {0};
    if (!px_mlp_choose(body, options, encoding, compute->monitor, error) ||
        !name_aims(body, encoding, error))
        return false;
    px_compute_end(compute);
    const bool loaded = !options->perturb_path ||
                        px_perturbations_load(&perturbations, options->perturb_path, encoding,
                                              compute->cluster, compute->monitor, error);
    px_compute_begin(compute);
    const px_perturbations *set = options->perturb_path ? &perturbations : NULL;
    if (!loaded || !px_mlp_check_reach(dataset, set, compute->monitor, error))
        return false;

    px_mlp_settings *s = &body->settings;
    s->seed = training->seed;
    s->groups = dataset->groups;
    s->group_names = dataset->groups ? &dataset->group_names : NULL;
    s->perturbations = set;
    const bool fitted = px_mlp_fit(&body->front, dataset, s, compute, error);
    s->groups = NULL;
    s->group_names = NULL;
    s->perturbations = NULL;
    body->rows =
        px_total_rows(&dataset->data) - (body->front.judged_apart ? body->front.judged_rows : 0);
    body->scenarios = px_max(1, dataset->group_names.count) * px_max(1, perturbations.count);
    if (!fitted)
        return false;
    warn_of_rote(body, compute->monitor);
    warn_of_blindness(body, compute->monitor);
    warn_of_few_judges(body, compute->monitor);
    return true;
}

static bool has_worst_case(const px_mlp_settings *s)
{
    for (size_t a = 0; a < s->aim_count; a++)
        if (!px_aim_is_mean(s->aims[a]) && s->aims[a].kind != PX_AIM_WEIGHTS)
            return true;
    return false;
}

static void describe_networks(const px_mlp_body *body, px_text *text)
{
    enum { LISTED = 8 };
    const px_topology *topology = &body->settings.topology;
    if (body->settings.aim_count > 1)
        px_text_format(text, "a front of %zu network%s, ", body->front.count,
                       px_plural(body->front.count));
    for (size_t i = 0; i < px_min(topology->layer_count, LISTED); i++)
        px_text_format(text, "%zu-", topology->widths[i]);
    px_text_format(text, "%s%zu", topology->layer_count > LISTED ? "...-" : "",
                   px_output_count(topology));
    if (topology->layer_count > 1)
        px_text_format(text, " %s", px_activation_words[topology->activation]);
    px_text_format(text, ", by %s", px_mlp_method_words[body->settings.method]);
    if (body->scenarios > 1)
        px_text_format(text, ", for the %s of %zu scenarios",
                       has_worst_case(&body->settings) ? "worst" : "mean", body->scenarios);
}

static void describe(const px_model *model, px_text *text)
{
    enum { LISTED = 6 };
    const px_mlp_body *body = model->body;
    const px_mlp_front *front = &body->front;
    const px_header *columns = &body->aim_columns;
    describe_networks(body, text);
    px_text_put(text, "; ");
    if (front->count > 1)
        px_text_format(text, "member %zu, the best compromise, has ", front->favourite + 1);
    for (size_t j = 0; j < px_min(columns->count, LISTED); j++)
        px_text_format(text, "%s%s %.4g", j > 0 ? ", " : "",
                       px_excerpt_of(px_span_of(px_bare_name(px_header_name(columns, j)))).text,
                       px_row(&front->criteria, front->favourite)[j]);
    px_text_format(text, "%s on %zu %s row%s", columns->count > LISTED ? ", ..." : "",
                   front->judged_rows, front->judged_apart ? "validation" : "training",
                   px_plural(front->judged_rows));
}

static void free_body(void *memory)
{
    px_mlp_body *body = memory;
    px_mlp_front_free(&body->front);
    px_header_free(&body->aim_columns);
}

static size_t count_weights(const px_model *model)
{
    return px_network_size(&((const px_mlp_body *)model->body)->settings.topology);
}

const px_learner px_mlp_learner = {.kind = "mlp",
                                   .usual_scale = PX_SCALE_STANDARD,
                                   .usual_targets = PX_SEVERAL_TARGETS,
                                   .can_stop_early = true,
                                   .spreading = PX_SPREADS_ROWS,
                                   .settings_size = sizeof(px_mlp_options),
                                   .body_size = sizeof(px_mlp_body),
                                   .options = px_mlp_option_table,
                                   .settle = px_mlp_settle,
                                   .fit = fit,
                                   .size = count_weights,
                                   .describe = describe,
                                   .write_options = px_mlp_write_options,
                                   .write = px_mlp_write,
                                   .read = px_mlp_read,
                                   .name_results = px_name_predictions,
                                   .start = px_mlp_start,
                                   .apply = px_mlp_apply,
                                   .stop = px_mlp_stop,
                                   .free = free_body};
