/* From mlp-train's options to the settings of a fit. Most defaults are the method's to choose. */
#include "learn/mlp/store/store.h"

#include "learn/words.h"

const char *const px_activation_words[] = {"relu", "tanh", "logistic", NULL};
const char *const px_mlp_method_words[] = {"gradient", "evolve", "hybrid", NULL};

enum { MOST_ROUNDS = 1000000, LEAST_MEMBERS = 2 };

const px_option *px_mlp_option_table(void *settings, px_arena *arena)
{
    px_mlp_options *o = settings;
    o->activation = o->method = PX_BY_DEFAULT;
    const px_option table[] = {
        {0, "hidden", "SIZES", "the units of each hidden layer, or none (default: 64x64)",
         .text = &o->hidden},
        {0, "activation", NULL, "of the hidden units (default: relu)", .choice = &o->activation,
         .choices = px_activation_words},
        {0, "epochs", "N", "passes over the rows", .count = &o->epochs, .least = 1,
         .most = MOST_ROUNDS},
        {0, "batch", "N", "rows for each step", .count = &o->batch, .least = 1, .most = INT32_MAX},
        {0, "rate", "R", "Adam's first rate, which falls to 0", .positive = &o->rate},
        {0, "decay", "D", "add D / 2 times the squared weights to the loss",
         .text = &o->decay_text},
        {0, "validation", "SHARE",
         "hold this share of the rows out, to judge by and stop early (default: 0)",
         .text = &o->validation_text},
        {0, "scenario", "COL", "each value of COL is a scenario", .text = &o->scenario},
        {0, "perturb", "FILE", "each row of FILE is a scenario of gains and offsets",
         .text = &o->perturb_path},
        {0, "criteria", "LIST",
         "of loss (default), error, miss:CLASS, false_alarm:CLASS, rmse[:TARGET], weights, "
         "mean_loss, mean_error",
         .text = &o->criteria},
        {0, "method", NULL, "default: gradient for one criterion, and hybrid for several",
         .choice = &o->method, .choices = px_mlp_method_words},
        {0, "population", "N", "networks that are bred, or trained side by side",
         .count = &o->population, .least = LEAST_MEMBERS, .most = PX_MOST_MEMBERS},
        {0, "generations", "N", "of evolve or hybrid", .count = &o->generations, .least = 1,
         .most = MOST_ROUNDS},
        {0, "front", "FILE", "also write each network's number and criteria",
         .text = &o->front_path},
        {0, "history", "FILE", "also write a row for each epoch or generation",
         .text = &o->history_path},
        {0}};
    return px_keep_options(table, arena);
}

static bool read_numbers(px_mlp_options *o, px_error *error)
{
    o->decay = NAN;
    if (!px_read_nonnegative("decay", o->decay_text, &o->decay, error))
        return false;
    return !o->validation_text ||
           (px_word_number(px_span_of(o->validation_text), &o->validation) && o->validation >= 0 &&
            o->validation < 1) ||
           px_fail_usage(error,
                         "--validation: \"%s\" is not a share from 0 to below 1, such as 0.2",
                         px_excerpt_of(px_span_of(o->validation_text)).text);
}

static px_span hidden_of(const px_mlp_options *o)
{
    return px_span_of(o->hidden ? o->hidden : "64x64");
}

static bool parse_hidden(px_span text, size_t *widths, size_t *count, px_error *error)
{
    *count = 0;
    if (px_span_is(text, "none") || px_span_is(text, "0"))
        return true;
    for (px_span rest = text, item; px_span_split(&rest, 'x', &item); ++*count) {
        if (*count + 1 == PX_MOST_LAYERS)
            return px_fail_usage(error, "more than %d hidden layers", PX_MOST_LAYERS - 1);
        if (!px_word_count(item, PX_MOST_UNITS, &widths[*count]) || widths[*count] == 0)
            return px_fail_usage(error,
                                 "\"%s\" is not sizes from 1 to %d; write them as in 32 or 64x64, "
                                 "or none",
                                 px_excerpt_of(text).text, PX_MOST_UNITS);
    }
    return true;
}

bool px_mlp_lay_out(px_mlp_body *body, px_span hidden, const px_encoding *encoding, px_error *error)
{
    px_topology *topology = &body->settings.topology;
    size_t *widths = body->widths, count;
    if (!parse_hidden(hidden, widths + 1, &count, error))
        return false;
    topology->classifies = encoding->task == PX_CLASSIFY;
    topology->layer_count = count + 1;
    topology->widths = widths;
    widths[0] = encoding->feature_count;
    widths[count + 1] = topology->classifies ? encoding->classes.count : encoding->targets.count;

    double size = 0;
    for (size_t i = 0; i <= count; i++)
        size += ((double)widths[i] + 1) * (double)widths[i + 1];
    return size <= PX_MOST_WEIGHTS ||
           px_fail_usage(error,
                         "with %zu feature%s that makes %.0f weights, and the limit is %d; take "
                         "smaller layers",
                         widths[0], px_plural(widths[0]), size, PX_MOST_WEIGHTS);
}

static bool check_hidden(const px_mlp_options *o, px_error *error)
{
    size_t widths[PX_MOST_LAYERS], count;
    return parse_hidden(hidden_of(o), widths, &count, error) || px_fail_within(error, "--hidden: ");
}

bool px_mlp_settle(void *settings, px_training *training, px_error *error)
{
    px_mlp_options *o = settings;
    px_aim aims[PX_MOST_AIMS];
    size_t aim_count;
    training->data.scenario = o->scenario;
    training->import_path = o->perturb_path;
    training->exports[0] = (px_export){o->front_path, px_mlp_write_front};
    training->exports[1] = (px_export){o->history_path, px_mlp_write_history};
    return read_numbers(o, error) && check_hidden(o, error) &&
           (!o->criteria || px_parse_aims(o->criteria, NULL, aims, &aim_count, error));
}

/* These get only a warning, so that one command line can compare the methods. */
static void drop_idle(const px_mlp_options *o, px_mlp_settings *s, const px_monitor *monitor)
{
    const bool descends = s->method == PX_BY_GRADIENT, evolves = s->method == PX_BY_EVOLUTION;
    const bool alone = descends && s->aim_count == 1;
    const char *blind = "with --method evolve, which takes no gradient steps";
    const struct {
        const char *option;
        bool idle;
        const char *when;
    } cases[] = {{"activation", s->topology.layer_count == 1 && o->activation != PX_BY_DEFAULT,
                  "without a hidden layer"},
                 {"population", alone && o->population > 0,
                  "on the gradient method with one criterion; give --method hybrid"},
                 {"generations", descends && o->generations > 0,
                  "on the gradient method; give --epochs, or --method hybrid"},
                 {"epochs", evolves && o->epochs > 0, blind},
                 {"batch", evolves && o->batch > 0, blind},
                 {"rate", evolves && o->rate > 0, blind},
                 {"decay", evolves && o->decay_text, blind}};
    for (size_t i = 0; i < PX_LENGTH(cases); i++)
        if (cases[i].idle)
            px_tell(monitor, PX_NOTE, "warning: --%s has no effect %s", cases[i].option,
                    cases[i].when);
    s->population = alone ? 0 : s->population;
    s->generations = descends ? 0 : s->generations;
}

bool px_mlp_choose(px_mlp_body *body, const px_mlp_options *o, const px_encoding *encoding,
                   const px_monitor *monitor, px_error *error)
{
    px_mlp_settings *s = &body->settings;
    *s = (px_mlp_settings){.aims = body->aims,
                           .epochs = o->epochs,
                           .batch = o->batch,
                           .population = o->population,
                           .generations = o->generations,
                           .rate = o->rate,
                           .decay = o->decay,
                           .validation = o->validation};
    if (!px_mlp_lay_out(body, hidden_of(o), encoding, error))
        return px_fail_within(error, "--hidden: ");
    if (!px_parse_aims(o->criteria ? o->criteria : "loss", encoding, body->aims, &s->aim_count,
                       error))
        return false;
    s->topology.activation =
        o->activation == PX_BY_DEFAULT ? PX_RELU : (px_activation)o->activation;
    s->method = o->method != PX_BY_DEFAULT ? (px_mlp_method)o->method
                : s->aim_count > 1         ? PX_BY_HYBRID
                                           : PX_BY_GRADIENT;
    drop_idle(o, s, monitor);
    px_warn_of_neglect(s->aims, s->aim_count, encoding, monitor);
    return true;
}
