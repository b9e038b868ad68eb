#include "learn/glm/store/store.h"

static px_glm_body *body_of(const px_attempt *attempt)
{
    return attempt->body;
}

/* The greatest penalty that is left: its minimum is the nearest to the one before, or to 0. */
static px_attempt *next_on_path(px_attempt *attempts, size_t count)
{
    px_attempt *next = NULL;
    for (px_attempt *a = attempts; a < attempts + count; a++)
        if (a->error.status == PX_OK && body_of(a)->rows == 0 &&
            (!next || body_of(a)->settings.lambda > body_of(next)->settings.lambda))
            next = a;
    return next;
}

static bool fit_several(px_attempt *attempts, size_t count, const px_training *training,
                        const px_dataset *dataset, px_compute *compute, px_error *error)
{
    (void)training;
    for (px_attempt *a = attempts; a < attempts + count; a++)
        if (!px_glm_choose(&body_of(a)->settings, a->settings, dataset, &a->error))
            continue;
    PX_AUTO_POINTER(px_glm_fitter) fitter = px_glm_fitter_new(dataset, compute, error);
    for (px_attempt *a; fitter && (a = next_on_path(attempts, count));) {
        px_glm_body *body = a->body;
        body->rows = px_total_rows(&dataset->data);
        if (px_glm_fit(fitter, &body->settings, &body->glm, &body->report, &a->error))
            px_glm_warn(body, &dataset->encoding, count > 1, compute->monitor);
    }
    return fitter;
}

static bool fit(void *body, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    px_attempt only = {.settings = settings, .body = body};
    if (!fit_several(&only, 1, training, dataset, compute, error))
        return false;
    if (only.error.status != PX_OK)
        *error = only.error;
    return only.error.status == PX_OK;
}

static size_t count_coefficients(const px_glm *glm)
{
    size_t count = 0;
    for (size_t i = 0; i < glm->features * glm->width; i++)
        count += glm->coefficients[i] != 0;
    return count;
}

static size_t size(const px_model *model)
{
    const px_glm *glm = &((const px_glm_body *)model->body)->glm;
    return count_coefficients(glm) + glm->width;
}

static void describe(const px_model *model, px_text *text)
{
    const px_glm_body *body = model->body;
    const px_glm_settings *s = &body->settings;
    const size_t count = count_coefficients(&body->glm);
    px_text_format(text, "%s, %s penalty, %zu coefficient%s",
                   model->encoding.task == PX_CLASSIFY ? "logistic" : "linear",
                   s->lambda == 0  ? "no"
                   : s->alpha == 0 ? "ridge"
                   : s->alpha == 1 ? "lasso"
                                   : "elastic-net",
                   count, px_plural(count));
}

static void free_body(void *body)
{
    px_glm_free(&((px_glm_body *)body)->glm);
}

const px_learner px_glm_learner = {.kind = "glm",
                                   .usual_scale = PX_SCALE_STANDARD,
                                   .spreading = PX_SPREADS_ROWS,
                                   .settings_size = sizeof(px_glm_options),
                                   .body_size = sizeof(px_glm_body),
                                   .options = px_glm_option_table,
                                   .settle = px_glm_settle,
                                   .fit = fit,
                                   .fit_several = fit_several,
                                   .size = size,
                                   .describe = describe,
                                   .write_options = px_glm_write_options,
                                   .write = px_glm_write,
                                   .read = px_glm_read,
                                   .name_results = px_name_predictions,
                                   .start = px_glm_start,
                                   .apply = px_glm_apply,
                                   .stop = px_glm_stop,
                                   .free = free_body};
