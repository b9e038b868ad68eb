/* From glm-train's options to the solvers' settings. */
#include "learn/glm/store/store.h"

static const double TOLERANCE = 1e-10;
enum { ITERATIONS = 1000 };

const px_option *px_glm_option_table(void *settings, px_arena *arena)
{
    px_glm_options *o = settings;
    const px_option table[] = {
        {0, "lambda", "L", "the size of the penalty (default: 0 to regress, 1 / rows to classify)",
         .text = &o->lambda_text},
        {0, "alpha", "A", "the share of L1 in it: 0 is ridge (default), and 1 the lasso",
         .nonnegative = &o->given.alpha},
        {0, "tolerance", "T", "stop when a step gains less than this share (default: 1e-10)",
         .positive = &o->given.tolerance},
        {0, "iterations", "N", "or after N iterations (default: 1000)",
         .count = &o->given.iterations, .least = 1, .most = INT64_MAX},
        {0}};
    return px_keep_options(table, arena);
}

bool px_glm_settle(void *settings, px_training *training, px_error *error)
{
    (void)training;
    px_glm_options *o = settings;
    if (!px_read_nonnegative("lambda", o->lambda_text, &o->given.lambda, error))
        return false;
    return o->given.alpha <= 1 || px_fail_usage(error, "--alpha is a share, and cannot be above 1");
}

bool px_glm_choose(px_glm_settings *settings, const px_glm_options *o, const px_dataset *dataset,
                   px_error *error)
{
    const bool classifies = dataset->encoding.task == PX_CLASSIFY;
    *settings = o->given;
    if (!o->lambda_text && classifies)
        settings->lambda = 1 / (double)px_total_rows(&dataset->data);
    if (settings->tolerance == 0)
        settings->tolerance = TOLERANCE;
    if (settings->iterations == 0)
        settings->iterations = ITERATIONS;
    /* An explicit 0 may be one value of a grid. */
    return px_refuse_idle(settings->alpha > 0 && !o->lambda_text && !classifies, "alpha",
                          "on a regression without --lambda", error);
}
