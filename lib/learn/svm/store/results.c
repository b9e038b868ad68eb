/* The columns that a support vector machine adds to a table. */
#include "learn/svm/store/store.h"

#include "learn/svm/apply/predictor.h"

#include <math.h>
#include <stdlib.h>

static bool name_probabilities(const px_model *model, px_header *columns, px_error *error)
{
    const px_svm_body *body = model->body;
    const px_names *classes = &model->encoding.classes;
    if (body->has_marks)
        return px_name_result(columns, "prob_", "1", error) &&
               px_name_result(columns, "prob_", "-1", error);
    if (classes->count == 0)
        return px_fail_usage(error, "--probability: this model does not classify; --decision "
                                    "gives its decision values");
    if (!body->svm.has_probabilities)
        return px_fail_usage(error, "--probability: this model has no probabilities; train it "
                                    "with --probability, or svm-train's -b 1");
    for (size_t i = 0; i < classes->count; i++)
        if (!px_name_result(columns, "prob_", px_names_get(classes, i).bytes, error))
            return false;
    return true;
}

static bool name_decisions(const px_svm *svm, const px_names *classes, px_header *columns,
                           px_error *error)
{
    if (svm->machine_count == 1)
        return px_name_result(columns, "decision", "", error);
    PX_AUTO(px_text) name = {0};
    px_class_pair pair = {0, 1};
    for (size_t i = 0; i < svm->machine_count; i++, pair = px_next_pair(pair, classes->count)) {
        name.length = 0;
        px_text_format(&name, "decision_%s_vs_%s", px_names_get(classes, pair.first).bytes,
                       px_names_get(classes, pair.second).bytes);
        if (!px_text_check(&name, error) || !px_header_add(columns, px_text_span(&name), error))
            return px_fail_within(error, "--decision: ");
    }
    return true;
}

bool px_svm_name_results(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error)
{
    const px_svm_body *body = model->body;
    const px_encoding *encoding = &model->encoding;
    const char *target =
        encoding->targets.count > 0 ? px_names_get(&encoding->targets, 0).bytes : "inlier";
    return px_name_result(columns, "predicted_", target, error) &&
           (!wishes.probabilities || name_probabilities(model, columns, error)) &&
           (!wishes.decisions || name_decisions(&body->svm, &encoding->classes, columns, error));
}

typedef struct {
    px_svm svm; /* a view of the model's, as wide as its features have become */
    px_predictor *predictor;
    const double *marks; /* if the probabilities are to come from them */
    bool keeps_decisions;
    px_matrix decided;
} application;

void *px_svm_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    const px_svm_body *body = model->body;
    application *a = px_allocate(sizeof *a, error);
    if (!a)
        return NULL;
    a->svm = body->svm;
    a->svm.vectors.columns = model->encoding.feature_count;
    a->marks = wishes.probabilities && body->has_marks ? body->marks : NULL;
    a->keeps_decisions = wishes.decisions;
    const px_extras extras = {.probabilities = wishes.probabilities && !a->marks,
                              .decisions = wishes.decisions || a->marks};
    a->predictor =
        px_predictor_new(&a->svm, &model->encoding.scaling, extras, rows, compute, error);
    if (a->predictor)
        return a;
    free(a);
    return NULL;
}

/* As LIBSVM has it: a tenth for each mark that the decision reaches, but never a certainty. */
static double inlier_probability(const double *marks, double decision)
{
    size_t reached = 0;
    while (reached < PX_DENSITY_MARKS && decision >= marks[reached])
        reached++;
    return isnan(decision) ? NAN : px_clamp((double)reached / PX_DENSITY_MARKS, 0.001, 0.999);
}

bool px_svm_apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    application *a = started;
    if (!a->marks)
        return px_predictor_apply(a->predictor, data, results, error);
    if (!px_predictor_apply(a->predictor, data, &a->decided, error) ||
        !px_matrix_resize(results, data->rows, 3 + a->keeps_decisions, error))
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        const double *decided = px_row(&a->decided, row);
        const double inside = inlier_probability(a->marks, decided[1]);
        const double all[] = {decided[0], inside, 1 - inside, decided[1]};
        memcpy(px_row(results, row), all, results->columns * sizeof *all);
    }
    return true;
}

void px_svm_stop(void *started)
{
    application *a = started;
    px_predictor_free(a->predictor);
    px_matrix_free(&a->decided);
    free(a);
}
