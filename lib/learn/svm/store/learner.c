#include "learn/svm/store/store.h"

#include "table/number.h"

#include <inttypes.h>
#include <stdio.h>

const char *const px_kernel_words[] = {"rbf", "linear", "poly", "sigmoid", NULL};
const char *const px_libsvm_kernel_words[] = {"rbf", "linear", "polynomial", "sigmoid", NULL};
const char *const px_svm_type_words[] = {"c_svc",       "nu_svc", "one_class",
                                         "epsilon_svr", "nu_svr", NULL};
const char *const px_solver_words[] = {"smo", "gradient", NULL};

size_t *px_class_starts(const px_svm *svm, px_arena *arena)
{
    size_t *starts = PX_NEW(arena, size_t, svm->class_count + 1);
    for (size_t i = 0; starts && i < svm->class_count; i++)
        starts[i + 1] = starts[i] + svm->class_sizes[i];
    return starts;
}

bool px_svm_point_machines(px_svm_body *body, px_error *error)
{
    const px_data *weights = &body->weights;
    px_svm *svm = &body->svm;
    svm->machines = PX_NEW(&svm->arena, px_machine, weights->rows);
    if (!px_arena_check(&svm->arena, error))
        return false;
    svm->machine_count = weights->rows;
    for (size_t i = 0; i < weights->rows; i++) {
        const size_t start = weights->starts[i];
        svm->machines[i] = (px_machine){.count = weights->starts[i + 1] - start,
                                        .vectors = weights->indices + start,
                                        .coefficients = (double *)weights->values + start};
    }
    return true;
}

static void warn_unconverged(const px_svm_body *body, const char *setting,
                             const px_monitor *monitor)
{
    const px_svm_report *report = &body->report;
    char which[64] = "the fit";
    if (body->svm.machine_count > 1)
        snprintf(which, sizeof which, "%zu of %zu pairs of classes", report->unconverged,
                 body->svm.machine_count);
    px_tell(monitor, PX_NOTE,
            "%swarning: %s did not converge: after %" PRIu64 " iteration%s the gap is %.3g, above "
            "the tolerance %s; scale the data, %sor raise --iterations or --tolerance",
            setting, which, report->steps, px_plural(report->steps), report->gap,
            px_numeral_of(body->settings.tolerance).text,
            px_svm_has_cost(body->svm.type) ? "lower --cost, " : "");
}

static bool plan(px_svm_body *body, const px_svm_options *options, const px_training *training,
                 const px_dataset *dataset, px_error *error)
{
    body->rows = dataset->data.rows;
    if (!px_svm_choose(&body->settings, options, &dataset->encoding, error) ||
        (training->exports[0].path && !px_libsvm_check_names(&dataset->encoding, error)))
        return false;
    body->settings.seed = training->seed;
    body->settings.cache_bytes /= 1 + training->rivals;
    return true;
}

static bool fit(void *memory, const void *options, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    px_svm_body *body = memory;
    if (!plan(body, options, training, dataset, error) ||
        !px_svm_fit(&body->svm, dataset, &body->settings, compute, &body->report, error))
        return false;
    if (body->report.unconverged > 0)
        warn_unconverged(body, "", compute->monitor);
    return true;
}

static bool can_share(const void *left, const void *right)
{
    const px_svm_options *a = left, *b = right;
    return a->kernel == b->kernel && a->gamma == b->gamma && a->coef0 == b->coef0 &&
           a->degree == b->degree && (a->nu > 0) == (b->nu > 0) && a->one_class == b->one_class &&
           a->probability == b->probability && a->solver == b->solver && a->cache == b->cache;
}

static bool fit_several(px_attempt *attempts, size_t count, const px_training *training,
                        const px_dataset *dataset, px_compute *compute, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    px_svm_order *orders = PX_NEW(&scratch, px_svm_order, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        px_svm_body *body = attempts[i].body;
        orders[i] = (px_svm_order){&body->settings, &body->svm, &body->report};
        if (!plan(body, attempts[i].settings, training, dataset, error))
            return false;
    }
    if (!px_svm_fit_several(orders, count, dataset, compute, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const px_svm_settings *s = orders[i].settings;
        const bool has_cost = px_svm_has_cost(s->type);
        char setting[64];
        snprintf(setting, sizeof setting, "with %s %g: ", has_cost ? "cost" : "nu",
                 has_cost ? s->cost : s->nu);
        if (orders[i].report->unconverged > 0)
            warn_unconverged(attempts[i].body, setting, compute->monitor);
    }
    return true;
}

static void describe(const px_model *model, px_text *text)
{
    static const char *const types[] = {"C-SVC", "nu-SVC", "one-class SVM", "epsilon-SVR",
                                        "nu-SVR"};
    const px_svm *svm = &((const px_svm_body *)model->body)->svm;
    px_text_format(text, "%s, %s kernel, %zu support vector%s", types[svm->type],
                   px_kernel_words[svm->kernel.shape], svm->vectors.rows,
                   px_plural(svm->vectors.rows));
}

static size_t size(const px_model *model)
{
    const px_svm *svm = &((const px_svm_body *)model->body)->svm;
    size_t count = px_value_count(&svm->vectors);
    for (size_t i = 0; i < svm->machine_count; i++)
        count += svm->machines[i].count + (svm->has_probabilities ? 3 : 1);
    return count;
}

static void free_body(void *memory)
{
    px_svm_body *body = memory;
    px_svm_free(&body->svm);
    px_data_free(&body->weights);
}

const px_learner px_svm_learner = {.kind = "svm",
                                   .usual_scale = PX_SCALE_STANDARD,
                                   .settings_size = sizeof(px_svm_options),
                                   .body_size = sizeof(px_svm_body),
                                   .options = px_svm_option_table,
                                   .settle = px_svm_settle,
                                   .fit = fit,
                                   .fit_several = fit_several,
                                   .can_share = can_share,
                                   .size = size,
                                   .describe = describe,
                                   .write_options = px_svm_write_options,
                                   .write = px_svm_write,
                                   .read = px_svm_read,
                                   .name_results = px_svm_name_results,
                                   .start = px_svm_start,
                                   .apply = px_svm_apply,
                                   .stop = px_svm_stop,
                                   .free = free_body};
