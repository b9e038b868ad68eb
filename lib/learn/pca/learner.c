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
    if (!px_refuse_class_wishes(wishes, "principal components do not classify", error))
        return false;
    for (size_t c = 0; c < ((const pca_body *)model->body)->pca.count; c++)
        if (!px_name_result(columns, "", name_of(c).text, error))
            return false;
    return true;
}

typedef struct {
    const px_model *model;
    const px_compute *compute;
    px_opencl *opencl;
    double *factor; /* a column for each component, to multiply the scaled features */

    /*
     * Sparse rows are centred in the few columns whose means are far from 0, or digits would
     * cancel. The other means make a shift of the scores.
     */
    bool *is_far;
    uint32_t *far;
    size_t far_count;
    double *shifts;
    px_arena arena;
} projection;

static const px_pca *pca_of(const projection *p)
{
    return &((const pca_body *)p->model->body)->pca;
}

static double scaled(const projection *p, size_t column, double gap)
{
    const double *divisors = p->model->encoding.scaling.divisors;
    return divisors ? gap / divisors[column] : gap;
}

static void add_gap(const projection *p, size_t column, double gap, double *scores)
{
    const size_t count = pca_of(p)->count;
    const double value = scaled(p, column, gap);
    for (size_t c = 0; c < count; c++)
        scores[c] += value * p->factor[column * count + c];
}

static void stop(void *started)
{
    px_arena_free(&((projection *)started)->arena);
    free(started);
}

static void *start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    static const double PRODUCTS_PER_SECOND = 2e10;
    const pca_body *body = model->body;
    const px_pca *pca = &body->pca;
    const size_t size = pca->count * pca->columns;
    const px_job job = {.core_seconds = (double)rows * (double)size / PRODUCTS_PER_SECOND};
    projection *p = px_allocate(sizeof *p, error);
    (void)wishes;
    if (!p)
        return NULL;
    p->model = model;
    p->compute = compute;
    p->opencl = px_compute_choose(compute, job);
    p->factor = PX_NEW(&p->arena, double, size);
    p->is_far = PX_NEW(&p->arena, bool, pca->columns);
    p->far = PX_NEW(&p->arena, uint32_t, pca->columns);
    p->shifts = PX_NEW(&p->arena, double, pca->count);
    if (!px_arena_check(&p->arena, error)) {
        stop(p);
        return NULL;
    }
    for (uint32_t j = 0; j < pca->columns; j++) {
        for (size_t c = 0; c < pca->count; c++)
            p->factor[j * pca->count + c] =
                pca->components[c * pca->columns + j] / (body->whiten ? pca->deviations[c] : 1);
        p->is_far[j] = fabs(scaled(p, j, pca->means[j])) > pca->deviations[0];
        if (p->is_far[j])
            p->far[p->far_count++] = j;
        else
            add_gap(p, j, -pca->means[j], p->shifts);
    }
    return p;
}

/* A feature beyond the model's was always 0 in training, and has no loading. */
static void score_sparse(const projection *p, px_entries row, double *scores)
{
    const px_pca *pca = pca_of(p);
    memcpy(scores, p->shifts, pca->count * sizeof *scores);
    for (size_t i = 0; i < row.count && row.indices[i] < pca->columns; i++)
        if (!p->is_far[row.indices[i]])
            add_gap(p, row.indices[i], row.values[i], scores);
    for (size_t f = 0, i = 0; f < p->far_count; f++) {
        const uint32_t column = p->far[f];
        while (i < row.count && row.indices[i] < column)
            i++;
        const double value = i < row.count && row.indices[i] == column ? row.values[i] : 0;
        add_gap(p, column, value - pca->means[column], scores);
    }
}

static bool score_dense(const projection *p, const px_data *data, double *scores, px_error *error)
{
    const px_pca *pca = pca_of(p);
    const px_raw_rows raw = px_raw_rows_of(data, pca->means, p->model->encoding.scaling.divisors);
    PX_AUTO_POINTER(px_tableau) tableau =
        px_tableau_load(&raw, PX_IN_DOUBLE, p->compute->simd, p->opencl, error);
    return tableau && px_tableau_times(tableau, p->factor, pca->count, scores, error);
}

static bool apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    const projection *p = started;
    const px_pca *pca = pca_of(p);
    const bool is_sparse = data->storage == PX_SPARSE;
    if (!px_check_sparse_device(is_sparse, p->compute, error) ||
        !px_matrix_resize(results, data->rows, pca->count, error) ||
        (!is_sparse && data->rows > 0 && !score_dense(p, data, results->values, error)))
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        double *scores = px_row(results, row);
        if (is_sparse)
            score_sparse(p, px_data_entries(data, row), scores);
        bool finite = true;
        for (size_t c = 0; c < pca->count; c++)
            finite &= isfinite(scores[c]) != 0;
        for (size_t c = 0; !finite && c < pca->count; c++)
            scores[c] = NAN;
    }
    return true;
}

static void free_body(void *body)
{
    px_pca_free(&((pca_body *)body)->pca);
}

const px_learner px_pca_learner = {.kind = "pca",
                                   .usual_scale = PX_SCALE_NONE,
                                   .usual_targets = PX_NO_TARGET,
                                   .spreading = PX_SPREADS_ROWS,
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
