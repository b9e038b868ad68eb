/* The rows of a model that are a support vector machine's own. */
#include "learn/svm/store/store.h"

#include "learn/encoding_rows.h"

#include <math.h>

void px_svm_write_options(const px_model *model, px_model_writer *writer)
{
    const px_svm_settings *s = &((const px_svm_body *)model->body)->settings;
    px_put_text(writer, "option", "type", px_svm_type_words[s->type]);
    px_put_text(writer, "option", "kernel", px_kernel_words[s->kernel.shape]);
    if (px_kernel_has_gamma(s->kernel.shape))
        px_put_number(writer, "option", "gamma", s->kernel.gamma);
    if (s->kernel.shape == PX_POLYNOMIAL)
        px_put_number(writer, "option", "degree", s->kernel.degree);
    if (px_kernel_has_coef0(s->kernel.shape))
        px_put_number(writer, "option", "coef0", s->kernel.coef0);
    if (px_svm_has_cost(s->type))
        px_put_number(writer, "option", "cost", s->cost);
    if (s->type == PX_EPSILON_SVR)
        px_put_number(writer, "option", "tube", s->tube);
    else if (s->type != PX_C_SVC)
        px_put_number(writer, "option", "nu", s->nu);
    px_put_number(writer, "option", "tolerance", s->tolerance);
    px_put_text(writer, "option", "solver", px_solver_words[s->solver]);
}

static void put_fit(px_model_writer *writer, const px_svm_body *body)
{
    px_put_number(writer, "fit", "rows", (double)body->rows);
    px_put_number(writer, "fit", "objective", body->report.objective);
    px_put_number(writer, "fit", "support_vectors", (double)body->svm.vectors.rows);
    px_put_number(writer, "fit", "iterations", (double)body->report.steps);
    px_put_number(writer, "fit", "converged", body->report.unconverged == 0);
    px_put_number(writer, "fit", "gap", fmax(body->report.gap, 0));
}

/* Measured from `origin`, a large offset in dense data costs no digits. */
static void sum_vectors(const px_svm *svm, double *sums, double *origin, double *row)
{
    const px_machine *machine = svm->machines;
    const px_data *vectors = &svm->vectors;
    for (size_t i = 0; i < machine->count; i++) {
        if (vectors->storage == PX_SPARSE) {
            const px_entries entries = px_data_entries(vectors, machine->vectors[i]);
            for (size_t j = 0; j < entries.count; j++)
                sums[entries.indices[j]] += machine->coefficients[i] * entries.values[j];
        } else if (i == 0) {
            px_data_row(vectors, machine->vectors[i], origin);
        } else {
            px_data_row(vectors, machine->vectors[i], row);
            for (size_t j = 0; j < vectors->columns; j++)
                sums[j] += machine->coefficients[i] * (row[j] - origin[j]);
        }
    }
}

/* A linear machine is a plane. In the features' own units that may overflow, and is left out. */
static void put_plane(px_model_writer *writer, const px_svm *svm, const px_encoding *encoding)
{
    const px_scaling *scaling = &encoding->scaling;
    const size_t count = encoding->feature_count;
    PX_AUTO(px_arena) scratch = {0};
    double *slopes = PX_NEW(&scratch, double, count), *origin = PX_NEW(&scratch, double, count);
    double *row = PX_NEW(&scratch, double, count), total = 0, intercept = -svm->machines->rho;
    if (!px_arena_check(&scratch, &writer->error))
        return;
    sum_vectors(svm, slopes, origin, row);
    for (size_t i = 0; svm->type == PX_ONE_CLASS && i < svm->machines->count; i++)
        total += svm->machines->coefficients[i];
    for (size_t j = 0; j < count; j++) {
        const double offset = scaling->offsets ? scaling->offsets[j] : 0;
        const double divisor = scaling->divisors ? scaling->divisors[j] : 1;
        slopes[j] = (slopes[j] + total * (origin[j] - offset)) / divisor / divisor;
        intercept -= slopes[j] * offset;
    }
    if (!isfinite(intercept))
        return;
    px_put_coefficients(writer, encoding, slopes, 1);
    px_put_number(writer, "intercept", "", intercept + 0.0);
}

static void put_constants(px_model_writer *writer, const px_svm *svm, const px_names *classes,
                          bool sigmoids)
{
    PX_AUTO(px_text) name = {0};
    px_class_pair pair = {0, 1};
    for (size_t i = 0; i < svm->machine_count; i++, pair = px_next_pair(pair, classes->count)) {
        const px_machine *machine = &svm->machines[i];
        name.length = 0;
        if (classes->count > 0)
            px_text_format(&name, "%s vs %s", px_names_get(classes, pair.first).bytes,
                           px_names_get(classes, pair.second).bytes);
        if (!px_text_check(&name, &writer->error))
            return;
        if (sigmoids)
            px_put_numbers(writer, "sigmoid", px_text_span(&name).bytes,
                           (double[]){machine->slope, machine->intercept}, 2);
        else
            px_put_number(writer, "rho", px_text_span(&name).bytes, machine->rho);
    }
}

/* The machines are sparse data, with a row for each and a column for each vector. */
static void put_machines(px_model_writer *writer, const px_svm *svm)
{
    PX_AUTO(px_data) weights = {.columns = svm->vectors.rows, .storage = PX_SPARSE};
    for (const px_machine *m = svm->machines; m < svm->machines + svm->machine_count; m++)
        if (!px_data_append_entries(&weights, (px_entries){m->vectors, m->coefficients, m->count},
                                    &writer->error))
            return;
    px_put_data(writer, "machine", &weights);
}

void px_svm_write(const px_model *model, px_model_writer *writer)
{
    const px_svm_body *body = model->body;
    const px_svm *svm = &body->svm;
    const px_names *classes = &model->encoding.classes;
    put_fit(writer, body);
    if (svm->kernel.shape == PX_LINEAR && svm->machine_count == 1)
        put_plane(writer, svm, &model->encoding);
    put_constants(writer, svm, classes, false);
    if (svm->has_probabilities)
        put_constants(writer, svm, classes, true);
    for (size_t i = 0; i < classes->count; i++)
        px_put_number(writer, "support", px_names_get(classes, i).bytes,
                      (double)svm->class_sizes[i]);
    put_machines(writer, svm);
    px_put_data(writer, "vector", &svm->vectors);
}

static bool get_options(const px_model_file *file, px_task task, px_svm *svm, px_error *error)
{
    const px_section options = px_model_section(file, "option");
    px_svm_kernel *kernel = &svm->kernel;
    int type, shape;
    size_t degree = 0;
    if (!px_get_choice(&options, "type", px_svm_type_words, &type, error) ||
        !px_get_choice(&options, "kernel", px_kernel_words, &shape, error))
        return false;
    svm->type = (px_svm_type)type;
    *kernel = (px_svm_kernel){.shape = (px_kernel_shape)shape, .gamma = 1};
    if ((px_kernel_has_gamma(kernel->shape) &&
         !px_get_number(&options, "gamma", &kernel->gamma, error)) ||
        (px_kernel_has_coef0(kernel->shape) &&
         !px_get_number(&options, "coef0", &kernel->coef0, error)) ||
        (shape == PX_POLYNOMIAL &&
         !px_get_count(&options, "degree", PX_MOST_DEGREE, &degree, error)))
        return false;
    kernel->degree = (unsigned)degree;
    if (kernel->gamma <= 0)
        return px_malformed(&options, error, "gamma is not above 0");
    return px_svm_task(svm->type) == task ||
           px_malformed(&options, error, "the type does not go with the task");
}

static bool get_vectors(const px_model_file *file, const px_encoding *encoding, px_svm *svm,
                        px_error *error)
{
    px_section support = px_model_section(file, "support");
    svm->class_count = px_max(1, encoding->classes.count);
    svm->class_sizes = PX_NEW(&svm->arena, size_t, svm->class_count);
    if (!px_arena_check(&svm->arena, error) || !px_get_data(file, "vector", &svm->vectors, error))
        return false;
    if (svm->vectors.columns != encoding->feature_count)
        return px_malformed(&(px_section){.file = file->name, .part = "vector"}, error,
                            "their columns are not the features");
    size_t left = svm->vectors.rows;
    if (!px_svm_classifies(svm->type)) {
        svm->class_sizes[0] = left;
        return true;
    }
    for (size_t i = 0; i < svm->class_count; left -= svm->class_sizes[i++])
        if (!px_take_count(&support, left, &svm->class_sizes[i], error))
            return false;
    return left == 0 || px_malformed(&support, error, "they do not add up to the vectors");
}

static bool keeps_to_pair(const px_machine *machine, const size_t *starts, px_class_pair pair)
{
    for (size_t i = 0; i < machine->count; i++) {
        const size_t vector = machine->vectors[i];
        const size_t owner = vector < starts[pair.second] ? pair.first : pair.second;
        if (vector < starts[owner] || vector >= starts[owner + 1])
            return false;
    }
    return true;
}

static bool check_pairs(const px_section *section, const px_svm *svm, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const size_t *starts = px_class_starts(svm, &scratch);
    if (!px_arena_check(&scratch, error))
        return false;
    px_class_pair pair = {0, 1};
    for (size_t i = 0; i < svm->machine_count; i++, pair = px_next_pair(pair, svm->class_count))
        if (!keeps_to_pair(&svm->machines[i], starts, pair))
            return px_malformed(section, error, "number %zu has a vector of another class", i + 1);
    return true;
}

static bool get_machines(const px_model_file *file, px_svm_body *body, px_error *error)
{
    const px_section section = px_model_section(file, "machine");
    px_svm *svm = &body->svm;
    px_data *weights = &body->weights;
    if (!px_get_data(file, "machine", weights, error))
        return false;
    if (weights->storage != PX_SPARSE || weights->rows != px_machine_count(svm->class_count) ||
        weights->columns != svm->vectors.rows)
        return px_malformed(&section, error, "they do not go with the classes and the vectors");
    return px_svm_point_machines(body, error) &&
           (svm->class_count == 1 || check_pairs(&section, svm, error));
}

static bool get_constants(const px_model_file *file, px_svm *svm, px_error *error)
{
    px_section rhos = px_model_section(file, "rho"), sigmoids = px_model_section(file, "sigmoid");
    svm->has_probabilities = px_svm_classifies(svm->type) && sigmoids.count > 0;
    for (px_machine *m = svm->machines; m < svm->machines + svm->machine_count; m++) {
        double sigmoid[2] = {0};
        if (!px_take_numbers(&rhos, &m->rho, 1, error) ||
            (svm->has_probabilities && !px_take_numbers(&sigmoids, sigmoid, 2, error)))
            return false;
        m->slope = sigmoid[0];
        m->intercept = sigmoid[1];
    }
    return true;
}

bool px_svm_read(px_model *model, const px_model_file *file, px_error *error)
{
    px_svm_body *body = model->body;
    return get_options(file, model->encoding.task, &body->svm, error) &&
           get_vectors(file, &model->encoding, &body->svm, error) &&
           get_machines(file, body, error) && get_constants(file, &body->svm, error);
}
