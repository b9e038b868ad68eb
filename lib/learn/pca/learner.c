#include "learn/pca/learner.h"

#include "learn/data/centring.h"
#include "learn/model_reader.h"
#include "learn/pca/pca.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *components;
    bool whiten;
    px_pca_wish wish;
} pca_settings;

typedef struct {
    px_pca pca;
    bool whiten;
} pca_body;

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
    pca_body *body = memory;
    const px_pca *pca = &body->pca;
    px_pca_wish wish = s->wish;
    wish.seed = training->seed;
    body->whiten = s->whiten;
    if (!px_pca_fit(&body->pca, dataset, wish, compute, error))
        return false;
    if (pca->varying < pca->count && s->whiten)
        return px_fail(error, "--whiten: pc%zu has no variance to divide by; give --components %zu",
                       pca->varying + 1, pca->varying);
    if (pca->varying < pca->count)
        px_tell(compute->monitor, PX_NOTE,
                "warning: from pc%zu on, the components have no variance, and their directions are "
                "arbitrary",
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
    const px_pca *pca = &((const pca_body *)model->body)->pca;
    px_text_format(text, "%zu component%s with %.4g%% of the variance", pca->count,
                   px_plural(pca->count), 100 * explained(pca));
}

static void write_options(const px_model *model, px_model_writer *writer)
{
    px_put_text(writer, "option", "whiten", answers[((const pca_body *)model->body)->whiten]);
}

static void write_rows(const px_model *model, px_model_writer *writer)
{
    const px_pca *pca = &((const pca_body *)model->body)->pca;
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
    pca_body *body = model->body;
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
    if (wishes.probabilities || wishes.decisions)
        return px_fail_usage(error, "--%s: principal components do not classify; leave it out",
                             wishes.decisions ? "decision" : "probability");
    for (size_t c = 0; c < ((const pca_body *)model->body)->pca.count; c++)
        if (!px_name_result(columns, "", name_of(c).text, error))
            return false;
    return true;
}

typedef struct {
    const px_model *model;
    px_simd simd;
    px_opencl *opencl;
    px_data known;
    double factor[]; /* a column for each component */
} projection;

static void *start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    static const double PRODUCTS_PER_SECOND = 2e10;
    const pca_body *body = model->body;
    const px_pca *pca = &body->pca;
    const size_t size = pca->count * pca->columns;
    const px_job job = {.core_seconds = (double)rows * (double)size / PRODUCTS_PER_SECOND};
    projection *p = px_allocate(sizeof *p + size * sizeof *p->factor, error);
    (void)wishes;
    if (!p)
        return NULL;
    p->model = model;
    p->simd = compute->simd;
    p->opencl = px_compute_choose(compute, job);
    for (size_t c = 0; c < pca->count; c++)
        for (size_t j = 0; j < pca->columns; j++)
            p->factor[j * pca->count + c] =
                pca->components[c * pca->columns + j] / (body->whiten ? pca->deviations[c] : 1);
    return p;
}

static bool apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    projection *p = started;
    const px_pca *pca = &((const pca_body *)p->model->body)->pca;
    if (!px_matrix_resize(results, data->rows, pca->count, error) ||
        !(data = px_known_columns(data, pca->columns, &p->known, error)))
        return false;
    if (data->rows == 0)
        return true;
    const px_raw_rows raw = px_raw_rows_of(data, pca->means, p->model->encoding.scaling.divisors);
    PX_AUTO_POINTER(px_tableau) tableau =
        px_tableau_load(&raw, PX_IN_DOUBLE, p->simd, p->opencl, error);
    if (!tableau || !px_tableau_times(tableau, p->factor, pca->count, results->values, error))
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        double *scores = px_row(results, row);
        bool finite = true;
        for (size_t c = 0; c < pca->count; c++)
            finite &= isfinite(scores[c]) != 0;
        for (size_t c = 0; !finite && c < pca->count; c++)
            scores[c] = NAN;
    }
    return true;
}

static void stop(void *started)
{
    px_data_free(&((projection *)started)->known);
    free(started);
}

static void free_body(void *body)
{
    px_pca_free(&((pca_body *)body)->pca);
}

const px_learner px_pca_learner = {.kind = "pca",
                                   .usual_scale = PX_SCALE_NONE,
                                   .usual_targets = PX_NO_TARGET,
                                   .settings_size = sizeof(pca_settings),
                                   .body_size = sizeof(pca_body),
                                   .options = options,
                                   .settle = settle,
                                   .fit = fit,
                                   .describe = describe,
                                   .write_options = write_options,
                                   .write = write_rows,
                                   .read = read_rows,
                                   .name_results = name_results,
                                   .start = start,
                                   .apply = apply,
                                   .stop = stop,
                                   .free = free_body};
