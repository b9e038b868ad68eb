/* Reads the models that LIBSVM's svm-train writes. */
#include "learn/svm/store/store.h"

#include "learn/words.h"
#include "table/number.h"
#include "table/scan.h"
#include "table/sparse.h"

#include <limits.h>
#include <math.h>

/* The lines above the vectors, which may come in any order. */
enum {
    TYPE,
    KERNEL,
    DEGREE,
    GAMMA,
    COEF0,
    CLASSES,
    TOTAL,
    RHO,
    LABELS,
    SLOPES,
    INTERCEPTS,
    MARKS,
    SIZES,
    KEYS
};
static const char *const keys[KEYS] = {"svm_type", "kernel_type",        "degree", "gamma", "coef0",
                                       "nr_class", "total_sv",           "rho",    "label", "probA",
                                       "probB",    "prob_density_marks", "nr_sv"};

typedef struct {
    const char *file;
    px_span rest;
    size_t line;
    px_span lists[KEYS]; /* what follows each key */
    size_t lines[KEYS];  /* and where; 0 if it is not there */

    size_t vector_count, slots;
    double *coefficients; /* for each vector, one against each other class */
    px_arena arena;
} parser;

static void parser_free(parser *p)
{
    px_arena_free(&p->arena);
}

static bool refuse_cut(const parser *p, px_error *error)
{
    return px_fail(error, "%s: LIBSVM's model is cut short; copy the whole file, or train again",
                   p->file);
}

/* LIBSVM ends every line, so a last one without an end may have lost digits. */
static bool next_line(parser *p, px_span *line, px_error *error)
{
    const size_t left = p->rest.length;
    *line = px_span_take_line(&p->rest);
    p->line++;
    if (!px_check_upstream(*line, error))
        return px_fail_within(error, "%s:%zu: ", p->file, p->line);
    return line->length < left || refuse_cut(p, error);
}

static bool read_head(parser *p, px_error *error)
{
    for (px_span line, word; next_line(p, &line, error);) {
        if (!px_take_word(&line, &word))
            continue;
        if (px_span_is(word, "SV"))
            return true;
        size_t key = 0;
        while (key < KEYS && !px_span_is(word, keys[key]))
            key++;
        if (key == KEYS || p->lines[key] > 0)
            return px_fail(error, "%s:%zu: \"%s\" does not belong here in a model of LIBSVM's",
                           p->file, p->line, px_excerpt_of(word).text);
        p->lists[key] = px_span_trim(line);
        p->lines[key] = p->line;
    }
    return false;
}

static bool refuse_key(const parser *p, size_t key, px_error *error)
{
    if (p->lines[key] == 0)
        return px_fail(error, "%s: LIBSVM's model lacks its line %s", p->file, keys[key]);
    return px_fail(error, "%s:%zu: in this model, %s cannot be \"%s\"", p->file, p->lines[key],
                   keys[key], px_excerpt_of(p->lists[key]).text);
}

static bool get_choice(const parser *p, size_t key, const char *const *words, int *choice,
                       px_error *error)
{
    for (*choice = 0; words[*choice]; ++*choice)
        if (px_span_is(p->lists[key], words[*choice]))
            return true;
    return refuse_key(p, key, error);
}

static bool get_count(const parser *p, size_t key, size_t most, size_t *count, px_error *error)
{
    return px_word_count(p->lists[key], most, count) || refuse_key(p, key, error);
}

/* Exactly so many numbers, in the parser's arena; or NULL. */
static const double *get_numbers(parser *p, size_t key, size_t count, px_error *error)
{
    px_span list = p->lists[key], word;
    if (count > list.length) {
        refuse_key(p, key, error);
        return NULL;
    }
    double *numbers = PX_NEW(&p->arena, double, count);
    if (!px_arena_check(&p->arena, error))
        return NULL;
    size_t found = 0;
    while (found < count && px_take_word(&list, &word) && px_word_number(word, &numbers[found]))
        found++;
    return (found == count && list.length == 0) || refuse_key(p, key, error) ? numbers : NULL;
}

static bool get_number(const parser *p, size_t key, double *number, px_error *error)
{
    return (p->lines[key] > 0 && px_word_number(p->lists[key], number)) ||
           refuse_key(p, key, error);
}

static bool get_kernel(const parser *p, px_svm_kernel *kernel, px_error *error)
{
    int shape;
    size_t degree = 0;
    if (px_span_is(p->lists[KERNEL], "precomputed"))
        return px_fail(error,
                       "%s: a model with a precomputed kernel holds no features to compare rows "
                       "with; use svm-predict, or train with another kernel",
                       p->file);
    if (!get_choice(p, KERNEL, px_libsvm_kernel_words, &shape, error))
        return false;
    *kernel = (px_svm_kernel){.shape = (px_kernel_shape)shape, .gamma = 1};
    if ((px_kernel_has_gamma(kernel->shape) && !get_number(p, GAMMA, &kernel->gamma, error)) ||
        (px_kernel_has_coef0(kernel->shape) && !get_number(p, COEF0, &kernel->coef0, error)) ||
        (shape == PX_POLYNOMIAL && !get_count(p, DEGREE, PX_MOST_DEGREE, &degree, error)))
        return false;
    kernel->degree = (unsigned)degree;
    return kernel->gamma > 0 || refuse_key(p, GAMMA, error);
}

static bool is_integer(double number, double least)
{
    return number >= least && number <= INT_MAX && number == floor(number);
}

static bool get_classes(parser *p, px_svm *svm, px_names *classes, px_error *error)
{
    const double *labels = get_numbers(p, LABELS, svm->class_count, error);
    const double *sizes = labels ? get_numbers(p, SIZES, svm->class_count, error) : NULL;
    size_t total = 0;
    if (!sizes)
        return false;
    for (size_t i = 0, number; i < svm->class_count; total += svm->class_sizes[i++]) {
        if (!px_names_add(classes, px_span_of(px_numeral_of(labels[i]).text), &number, error))
            return false;
        if (number != i || !is_integer(labels[i], INT_MIN))
            return refuse_key(p, LABELS, error);
        if (!is_integer(sizes[i], 0))
            return refuse_key(p, SIZES, error);
        svm->class_sizes[i] = (size_t)sizes[i];
    }
    return total == p->vector_count || refuse_key(p, SIZES, error);
}

static bool get_shape(parser *p, px_svm *svm, px_encoding *encoding, px_error *error)
{
    int type;
    size_t classes, target;
    if (!get_choice(p, TYPE, px_svm_type_words, &type, error) ||
        !get_kernel(p, &svm->kernel, error) ||
        !get_count(p, CLASSES, px_max(2, p->lists[LABELS].length), &classes, error) ||
        !get_count(p, TOTAL, INT32_MAX, &p->vector_count, error) ||
        !px_names_add(&encoding->targets, px_span_of("label"), &target, error))
        return false;
    svm->type = (px_svm_type)type;
    encoding->task = px_svm_task(svm->type);
    if (classes == 1)
        return px_fail(error, "%s: this model was trained on one class only, so it tells nothing",
                       p->file);
    if (classes == 0 || (classes > 2 && encoding->task != PX_CLASSIFY))
        return refuse_key(p, CLASSES, error);
    p->slots = classes - 1;
    svm->class_count = encoding->task == PX_CLASSIFY ? classes : 1;
    svm->class_sizes = PX_NEW(&svm->arena, size_t, svm->class_count);
    if (!px_arena_check(&svm->arena, error))
        return false;
    svm->class_sizes[0] = p->vector_count;
    return encoding->task != PX_CLASSIFY || get_classes(p, svm, &encoding->classes, error);
}

static bool refuse_word(const parser *p, px_span word, const char *expected, px_error *error)
{
    return px_fail(error, "%s:%zu: \"%s\" is not %s", p->file, p->line, px_excerpt_of(word).text,
                   expected);
}

/* Keeps the indices as they are written. The arrays have room for all the line's entries. */
static bool read_vector(parser *p, px_span line, px_data *vectors, uint32_t *indices,
                        double *values, px_error *error)
{
    px_span word, index;
    size_t count = 0, least = 0;
    for (size_t slot = 0; slot < p->slots; slot++)
        if (!px_take_word(&line, &word) ||
            !px_word_number(word, &p->coefficients[vectors->rows * p->slots + slot]))
            return refuse_word(p, word, "a coefficient", error);
    for (size_t number; px_take_word(&line, &word); least = number + 1) {
        px_span value = word;
        if (!px_span_split(&value, ':', &index) || !value.bytes ||
            !px_word_count(index, PX_LARGEST_SPARSE_INDEX, &number) || number < least ||
            !px_word_number(value, &values[count]))
            return refuse_word(p, word, "INDEX:VALUE, with an index above the last and up to 1e8",
                               error);
        indices[count] = (uint32_t)number;
        count += values[count] != 0;
    }
    return px_data_append_entries(vectors, (px_entries){indices, values, count}, error);
}

static bool read_vectors(parser *p, px_data *vectors, px_error *error)
{
    if (p->vector_count > p->rest.length / 2 / p->slots)
        return refuse_cut(p, error);
    const size_t room = px_count_byte(p->rest, ':'); /* of which few pages are touched */
    uint32_t *indices = PX_NEW(&p->arena, uint32_t, room);
    double *values = PX_NEW(&p->arena, double, room);
    p->coefficients = PX_NEW(&p->arena, double, p->vector_count * p->slots);
    if (!px_arena_check(&p->arena, error))
        return false;
    vectors->storage = PX_SPARSE;
    for (px_span line; vectors->rows < p->vector_count;)
        if (!next_line(p, &line, error) || !read_vector(p, line, vectors, indices, values, error))
            return false;
    while (p->rest.length > 0)
        if (px_span_trim(px_span_take_line(&p->rest)).length > 0)
            return px_fail(error, "%s:%zu: LIBSVM's model goes on after its %zu support vectors",
                           p->file, p->line + 1, p->vector_count);
    return true;
}

/* Features count from 1, unless there is one with the index 0. */
static void number_features(px_data *vectors, px_encoding *encoding)
{
    const size_t count = px_value_count(vectors);
    for (size_t i = 0; i < count; i++)
        encoding->zero_based |= vectors->indices[i] == 0;
    for (size_t i = 0; !encoding->zero_based && i < count; i++)
        vectors->indices[i]--;
    vectors->columns = count > 0 ? vectors->columns - !encoding->zero_based : 1;
    encoding->feature_count = vectors->columns;
}

static bool gather_weights(parser *p, px_svm_body *body, px_error *error)
{
    const px_svm *svm = &body->svm;
    const size_t *starts = px_class_starts(svm, &p->arena);
    uint32_t *vectors = PX_NEW(&p->arena, uint32_t, p->vector_count);
    double *weights = PX_NEW(&p->arena, double, p->vector_count);
    if (!px_arena_check(&p->arena, error))
        return false;
    body->weights.storage = PX_SPARSE;
    px_class_pair pair = {0, 1};
    for (; body->weights.rows < px_machine_count(svm->class_count);
         pair = px_next_pair(pair, svm->class_count)) {
        const size_t owners[] = {pair.first, pair.second}, slots[] = {pair.second - 1, pair.first};
        size_t count = 0;
        for (size_t side = 0; side < px_min(2, svm->class_count); side++) {
            for (size_t row = starts[owners[side]]; row < starts[owners[side] + 1]; row++) {
                vectors[count] = (uint32_t)row;
                weights[count] = p->coefficients[row * p->slots + slots[side]];
                count += weights[count] != 0;
            }
        }
        if (!px_data_append_entries(&body->weights, (px_entries){vectors, weights, count}, error))
            return false;
    }
    return px_svm_point_machines(body, error);
}

/* In a regression, probA is the spread of the errors, which plays no part in a prediction. */
static bool get_probabilities(parser *p, px_svm_body *body, px_error *error)
{
    px_svm *svm = &body->svm;
    body->has_marks = svm->type == PX_ONE_CLASS && p->lines[MARKS] > 0;
    if (body->has_marks) {
        const double *marks = get_numbers(p, MARKS, PX_DENSITY_MARKS, error);
        return marks && memcpy(body->marks, marks, sizeof body->marks);
    }
    svm->has_probabilities =
        px_svm_classifies(svm->type) && p->lines[SLOPES] + p->lines[INTERCEPTS] > 0;
    if (!svm->has_probabilities)
        return true;
    const double *slopes = get_numbers(p, SLOPES, svm->machine_count, error);
    const double *intercepts =
        slopes ? get_numbers(p, INTERCEPTS, svm->machine_count, error) : NULL;
    for (size_t i = 0; intercepts && i < svm->machine_count; i++) {
        svm->machines[i].slope = slopes[i];
        svm->machines[i].intercept = intercepts[i];
    }
    return intercepts;
}

bool px_libsvm_read(px_model *model, const char *file, px_span text, px_error *error)
{
    px_svm_body *body = model->body;
    px_svm *svm = &body->svm;
    PX_AUTO(parser) p = {.file = file, .rest = text};
    model->is_foreign = true;
    if (!read_head(&p, error) || !get_shape(&p, svm, &model->encoding, error))
        return false;
    const double *rhos = get_numbers(&p, RHO, px_machine_count(svm->class_count), error);
    if (!rhos || !read_vectors(&p, &svm->vectors, error) || !gather_weights(&p, body, error))
        return false;
    number_features(&svm->vectors, &model->encoding);
    for (size_t i = 0; i < svm->machine_count; i++)
        svm->machines[i].rho = rhos[i];
    return get_probabilities(&p, body, error);
}
