#include "learn/pca/learner.h"

#include "learn/model_reader.h"

#include <stdio.h>

typedef struct {
    const char *components;
    bool whiten;
    px_pca_wish wish;
} pca_settings;

static const char *const answers[] = {"no", "yes", NULL};

typedef struct {
    char text[24];
} component_name;

static component_name name_of(size_t component)
{
    component_name name;
    snprintf(name.text, sizeof name.text, "pc%zu", component + 1);
    return name;
}

static const px_option *options(void *memory, px_arena *arena)
{
    pca_settings *s = memory;
    const px_option table[] = {
        {'k', "components", "N|SHARE", "keep so many, or enough for this share of the variance",
         .text = &s->components},
        {0, "whiten", NULL, "give every component the variance 1", .flag = &s->whiten},
        {0}};
    return px_keep_options(table, arena);
}

static bool settle(void *memory, px_training *training, px_error *error)
{
    pca_settings *s = memory;
    double number = 0;
    (void)training;
    if (s->components && (!px_word_number(px_span_of(s->components), &number) || number <= 0 ||
                          number > UINT32_MAX || (number > 1 && number != floor(number))))
        return px_fail_usage(error,
                             "--components: \"%s\" is neither a count, such as 2, nor a share "
                             "of the variance, such as 0.95",
                             px_excerpt_of(px_span_of(s->components)).text);
    s->wish = (px_pca_wish){.count = (size_t)number, .share = number < 1 ? number : 0};
    return true;
}

static bool fit(void *memory, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    const pca_settings *s = settings;
    px_pca_body *body = memory;
    const px_pca *pca = &body->pca;
    px_pca_wish wish = s->wish;
    wish.seed = training->seed;
    body->whiten = s->whiten;
    if (!px_pca_fit(&body->pca, dataset, wish, compute, error))
        return false;
    if (pca->varying < pca->count && s->whiten)
        return px_fail(
            error, "--whiten: pc%zu has no variance that shows beside pc1's; give --components %zu",
            pca->varying + 1, pca->varying);
    if (pca->varying < pca->count)
        px_tell(compute->monitor, PX_NOTE,
                "warning: from pc%zu on, the components have no variance that shows beside pc1's, "
                "and their directions are "
                "arbitrary; if the units differ, give --scale standard",
                pca->varying + 1);
    return true;
}

static double explained(const px_pca *pca)
{
    double share = 0;
    for (size_t c = 0; c < pca->count; c++)
        share += pca->ratios[c];
    return fmin(share, 1);
}

static void describe(const px_model *model, px_text *text)
{
    const px_pca *pca = &((const px_pca_body *)model->body)->pca;
    px_text_format(text, "%zu component%s with %.4g%% of the variance", pca->count,
                   px_plural(pca->count), 100 * explained(pca));
}

static void write_options(const px_model *model, px_model_writer *writer)
{
    px_put_text(writer, "option", "whiten", answers[((const px_pca_body *)model->body)->whiten]);
}

static void write_rows(const px_model *model, px_model_writer *writer)
{
    const px_pca *pca = &((const px_pca_body *)model->body)->pca;
    px_put_number(writer, "fit", "components", (double)pca->count);
    px_put_number(writer, "fit", "explained", explained(pca));
    px_put_text(writer, "fit", "method",
                pca->method == PX_PCA_COVARIANCE ? "covariance" : "randomised");
    for (size_t c = 0; c < pca->count; c++)
        px_put_number(writer, "variance_ratio", name_of(c).text, pca->ratios[c]);
    for (size_t c = 0; c < pca->count; c++)
        px_put_number(writer, "deviation", name_of(c).text, pca->deviations[c]);
    px_put_numbers(writer, "mean", "", pca->means, pca->columns);
    for (size_t c = 0; c < pca->count; c++)
        px_put_numbers(writer, "component", name_of(c).text, pca->components + c * pca->columns,
                       pca->columns);
}

static bool read_rows(px_model *model, const px_model_file *file, px_error *error)
{
    px_pca_body *body = model->body;
    px_pca *pca = &body->pca;
    const px_section chosen = px_model_section(file, "option"),
                     fitted = px_model_section(file, "fit");
    px_section means = px_model_section(file, "mean"),
               deviations = px_model_section(file, "deviation");
    px_section components = px_model_section(file, "component");
    int whiten;
    pca->columns = model->encoding.feature_count;
    if (!px_get_choice(&chosen, "whiten", answers, &whiten, error) ||
        !px_get_count(&fitted, "components", pca->columns, &pca->count, error))
        return false;
    body->whiten = whiten;
    if (pca->count == 0 || pca->count > px_section_room(&components) / pca->columns)
        return px_malformed(&components, error, "there are too few loadings");
    if (!px_pca_allocate(pca, error) || !px_take_numbers(&means, pca->means, pca->columns, error))
        return false;
    for (size_t c = 0; c < pca->count; c++) {
        if (!px_expect_row(&components, name_of(c).text, error) ||
            !px_take_numbers(&components, pca->components + c * pca->columns, pca->columns,
                             error) ||
            !px_expect_row(&deviations, name_of(c).text, error) ||
            !px_take_numbers(&deviations, &pca->deviations[c], 1, error))
            return false;
        if (whiten && pca->deviations[c] <= 0)
            return px_malformed(&deviations, error, "that of pc%zu is not positive", c + 1);
    }
    return components.count == 0 || px_malformed(&components, error, "there are too many loadings");
}

static bool name_results(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error)
{
    if (!px_refuse_class_wishes(wishes, "principal components do not classify", error))
        return false;
    for (size_t c = 0; c < ((const px_pca_body *)model->body)->pca.count; c++)
        if (!px_name_result(columns, "", name_of(c).text, error))
            return false;
    return true;
}

static void free_body(void *body)
{
    px_pca_free(&((px_pca_body *)body)->pca);
}

const px_learner px_pca_learner = {.kind = "pca",
                                   .usual_scale = PX_SCALE_NONE,
                                   .usual_targets = PX_NO_TARGET,
                                   .spreading = PX_SPREADS_ROWS,
                                   .settings_size = sizeof(pca_settings),
                                   .body_size = sizeof(px_pca_body),
                                   .options = options,
                                   .settle = settle,
                                   .fit = fit,
                                   .describe = describe,
                                   .write_options = write_options,
                                   .write = write_rows,
                                   .read = read_rows,
                                   .name_results = name_results,
                                   .start = px_pca_start,
                                   .apply = px_pca_apply,
                                   .stop = px_pca_stop,
                                   .free = free_body};
