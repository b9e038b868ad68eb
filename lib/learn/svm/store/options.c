/* From svm-smo's options to the solver's settings. The defaults are LIBSVM's, but for the cache. */
#include "learn/svm/store/store.h"

#include "learn/words.h"

#include <math.h>

static const double COST = 1, NU = 0.5, TUBE = 0.1, TOLERANCE = 0.001;
static const double CACHE = 1000; /* MiB */
enum { DEGREE = 3 };

const px_option *px_svm_option_table(void *settings, px_arena *arena)
{
    px_svm_options *o = settings;
    const px_option table[] = {
        {0, "kernel", NULL, "the kernel function (default: rbf)", .choice = &o->kernel,
         .choices = px_kernel_words},
        {'c', "cost", "C", "the price of an error (default: 1)", .positive = &o->cost},
        {'g', "gamma", "G", "the kernel's factor (default: 1 / features)", .positive = &o->gamma},
        {0, "degree", "N", "of the poly kernel (default: 3)", .count = &o->degree, .least = 1,
         .most = PX_MOST_DEGREE},
        {0, "coef0", "R", "the constant of the poly and sigmoid kernels (default: 0)",
         .text = &o->coef0_text},
        {0, "nu", "NU", "bound the share of errors and of support vectors by NU, in (0, 1]",
         .positive = &o->nu},
        {0, "one-class", NULL, "tell rows like these from outliers (default --nu: 0.5)",
         .flag = &o->one_class},
        {0, "tube", "E", "errors of a regression up to E cost nothing (default: 0.1)",
         .text = &o->tube_text},
        {0, "probability", NULL, "also fit the classes' probabilities", .flag = &o->probability},
        {0, "tolerance", "T", "stop when the gap is within T (default: 0.001)",
         .positive = &o->tolerance},
        {0, "iterations", "N", "or after N steps for each pair of classes", .count = &o->iterations,
         .least = 1, .most = INT64_MAX},
        {0, "cache", "MB", "the most memory for kernel rows, in MiB (default: 1000)",
         .positive = &o->cache},
        {0, "solver", NULL, "smo (default), or projected gradient descent to compare it with",
         .choice = &o->solver, .choices = px_solver_words},
        {0, "libsvm-model", "FILE", "also write the model for svm-predict; needs --scale none",
         .text = &o->libsvm_path},
        {0}};
    return px_keep_options(table, arena);
}

static bool read_numbers(px_svm_options *o, px_error *error)
{
    if (o->coef0_text && !px_word_number(px_span_of(o->coef0_text), &o->coef0))
        return px_fail_usage(error, "--coef0: \"%s\" is not a finite number",
                             px_excerpt_of(px_span_of(o->coef0_text)).text);
    if (!px_read_nonnegative("tube", o->tube_text, &o->tube, error))
        return false;
    return o->nu <= 1 || px_fail_usage(error, "--nu is a share, and cannot be above 1");
}

static bool check_kernel(const px_svm_options *o, px_error *error)
{
    const px_kernel_shape shape = (px_kernel_shape)o->kernel;
    return px_refuse_idle(o->gamma > 0 && !px_kernel_has_gamma(shape), "gamma",
                          "with --kernel linear; leave it out", error) &&
           px_refuse_idle(o->degree > 0 && shape != PX_POLYNOMIAL, "degree",
                          "without --kernel poly", error) &&
           px_refuse_idle(o->coef0_text && !px_kernel_has_coef0(shape), "coef0",
                          "without --kernel poly or sigmoid", error);
}

static bool check_one_class(const px_svm_options *o, const px_data_choice *data, px_error *error)
{
    const char *when = "with --one-class; leave it out";
    return px_refuse_idle(o->cost > 0, "cost", "with --one-class, which --nu steers", error) &&
           px_refuse_idle(o->tube_text, "tube", when, error) &&
           px_refuse_idle(o->probability, "probability", when, error) &&
           px_refuse_idle(data->task != PX_BY_DEFAULT, "task", when, error) &&
           px_refuse_idle(data->class_weights, "class-weight", when, error);
}

static bool check_task(const px_svm_options *o, int task, px_error *error)
{
    return px_refuse_idle(task == PX_CLASSIFY && o->tube_text, "tube",
                          "on classification; for a regression, give --task regress", error) &&
           px_refuse_idle(task == PX_CLASSIFY && o->nu > 0 && o->cost > 0, "cost",
                          "on classification with --nu; give one of them", error) &&
           px_refuse_idle(task == PX_REGRESS && o->probability, "probability",
                          "on regression; for classes, give --task classify", error);
}

static bool check_export(const px_svm_options *o, int scale, px_error *error)
{
    return !o->libsvm_path || scale == PX_SCALE_NONE || scale == PX_BY_DEFAULT ||
           px_fail_usage(error, "--libsvm-model: LIBSVM's models cannot hold a scaling; give "
                                "--scale none, and scale the data beforehand if it needs that");
}

bool px_svm_settle(void *settings, px_training *training, px_error *error)
{
    px_svm_options *o = settings;
    px_data_choice *data = &training->data;
    data->targets = o->one_class ? PX_UNUSED_TARGET : PX_ONE_TARGET;
    training->exports[0] = (px_export){o->libsvm_path, px_libsvm_write};
    return read_numbers(o, error) && check_kernel(o, error) &&
           (!o->one_class || check_one_class(o, data, error)) &&
           px_refuse_idle(o->tube_text && o->nu > 0, "tube", "with --nu, which finds the tube",
                          error) &&
           check_task(o, data->task, error) && check_export(o, data->scale, error);
}

static double given_or(double given, double otherwise)
{
    return given > 0 ? given : otherwise;
}

static px_svm_type choose_type(const px_svm_options *o, px_task task)
{
    if (o->one_class)
        return PX_ONE_CLASS;
    if (task == PX_CLASSIFY)
        return o->nu > 0 ? PX_NU_SVC : PX_C_SVC;
    return o->nu > 0 ? PX_NU_SVR : PX_EPSILON_SVR;
}

bool px_svm_choose(px_svm_settings *settings, const px_svm_options *o, const px_encoding *encoding,
                   px_error *error)
{
    const double cache = given_or(o->cache, CACHE) * (1 << 20);
    *settings = (px_svm_settings){
        .type = choose_type(o, encoding->task),
        .kernel = {.shape = (px_kernel_shape)o->kernel,
                   .gamma = given_or(o->gamma, 1 / (double)encoding->feature_count),
                   .coef0 = o->coef0,
                   .degree = o->degree > 0 ? (unsigned)o->degree : DEGREE},
        .solver = (px_svm_solver)o->solver,
        .cost = given_or(o->cost, COST),
        .nu = given_or(o->nu, NU),
        .tube = o->tube_text ? o->tube : TUBE,
        .tolerance = given_or(o->tolerance, TOLERANCE),
        .cache_bytes = (size_t)fmin(cache, (double)(SIZE_MAX / 2)),
        .step_limit = o->iterations,
        .probability = o->probability};
    return check_task(o, (int)encoding->task, error) &&
           check_export(o, (int)encoding->scaling.method, error);
}
