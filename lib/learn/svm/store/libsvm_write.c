/* Writes a model as LIBSVM does, but with all the digits. */
#include "learn/svm/store/store.h"

#include "learn/words.h"
#include "table/number.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>

enum { BYTES_PER_WRITE = 1 << 20 };

static void put_number(px_text *text, char before, double number)
{
    char *to = px_text_room(text, 1 + PX_NUMBER_SIZE);
    if (!to)
        return;
    *to = before;
    text->length = (size_t)(px_format_number(to + 1, number) - text->bytes);
}

static void put_line(px_text *text, const char *key, double number)
{
    px_text_format(text, "%s %s\n", key, px_numeral_of(number).text);
}

/* Stops at the first class that is no integer, or is the same integer as another. */
static bool collect_labels(const px_names *classes, px_names *labels, px_error *error)
{
    for (size_t i = 0, number; i < classes->count && labels->count == i; i++) {
        double label;
        if (!px_word_number(px_names_get(classes, i), &label) || fabs(label) > INT_MAX ||
            label != floor(label))
            break;
        if (!px_names_add(labels, px_span_of(px_numeral_of(label).text), &number, error))
            return false;
    }
    return true;
}

static void tell_numbering(const px_names *classes, const px_monitor *monitor)
{
    enum { LISTED = 8 };
    PX_AUTO(px_text) list = {0};
    for (size_t i = 0; i < px_min(classes->count, LISTED); i++)
        px_text_format(&list, "%s%zu is \"%s\"", i > 0 ? ", " : "", i + 1,
                       px_excerpt_of(px_names_get(classes, i)).text);
    px_tell(monitor, PX_NOTE, "LIBSVM's labels are integers, so the classes are numbered: %.*s%s",
            (int)list.length, px_text_span(&list).bytes,
            classes->count > LISTED ? ", and so on as in the model's class rows" : "");
}

static bool put_classes(px_text *text, const px_svm *svm, const px_names *classes,
                        const px_monitor *monitor, px_error *error)
{
    PX_AUTO(px_names) labels = {0};
    if (!collect_labels(classes, &labels, error))
        return false;
    const bool numbered = labels.count < classes->count;
    if (numbered)
        tell_numbering(classes, monitor);
    px_text_put(text, "\nlabel");
    for (size_t i = 0; i < classes->count; i++)
        px_text_format(text, " %s",
                       numbered ? px_numeral_of((double)i + 1).text
                                : px_names_get(&labels, i).bytes);
    if (svm->has_probabilities) {
        px_text_put(text, "\nprobA");
        for (size_t i = 0; i < svm->machine_count; i++)
            put_number(text, ' ', svm->machines[i].slope);
        px_text_put(text, "\nprobB");
        for (size_t i = 0; i < svm->machine_count; i++)
            put_number(text, ' ', svm->machines[i].intercept);
    }
    px_text_put(text, "\nnr_sv");
    for (size_t i = 0; i < classes->count; i++)
        put_number(text, ' ', (double)svm->class_sizes[i]);
    return true;
}

static bool put_head(px_text *text, const px_svm *svm, const px_names *classes,
                     const px_monitor *monitor, px_error *error)
{
    const px_svm_kernel *kernel = &svm->kernel;
    px_text_format(text, "svm_type %s\nkernel_type %s\n", px_svm_type_words[svm->type],
                   px_libsvm_kernel_words[kernel->shape]);
    if (kernel->shape == PX_POLYNOMIAL)
        put_line(text, "degree", kernel->degree);
    if (px_kernel_has_gamma(kernel->shape))
        put_line(text, "gamma", kernel->gamma);
    if (px_kernel_has_coef0(kernel->shape))
        put_line(text, "coef0", kernel->coef0);
    put_line(text, "nr_class", (double)px_max(2, svm->class_count));
    put_line(text, "total_sv", (double)svm->vectors.rows);
    px_text_put(text, "rho");
    for (size_t i = 0; i < svm->machine_count; i++)
        put_number(text, ' ', svm->machines[i].rho);
    if (classes->count > 0 && !put_classes(text, svm, classes, monitor, error))
        return false;
    px_text_put(text, "\nSV\n");
    return true;
}

static void put_features(px_text *text, const px_data *vectors, size_t row, size_t first_index)
{
    const bool sparse = vectors->storage == PX_SPARSE;
    const size_t first = px_row_start(vectors, row), end = px_row_start(vectors, row + 1);
    for (size_t at = first; at < end; at++) {
        const double value = px_load(vectors->values, vectors->storage, at);
        if (value == 0)
            continue;
        put_number(text, ' ', (double)(first_index + (sparse ? vectors->indices[at] : at - first)));
        put_number(text, ':', value);
    }
}

/* The machine of a class and the one in this slot, where a class has no slot for itself. */
static size_t machine_in_slot(size_t owner, size_t slot, size_t classes)
{
    const size_t first = px_min(owner, slot), second = slot < owner ? owner : slot + 1;
    return first * (2 * classes - first - 1) / 2 + second - first - 1;
}

/*
 * A vector's coefficient against each other class. The vectors come in order, so `used` can count
 * off each machine's coefficients.
 */
static void put_coefficients(px_text *text, const px_svm *svm, size_t owner, size_t row,
                             size_t *used)
{
    for (size_t slot = 0; slot < px_max(1, svm->class_count - 1); slot++) {
        const size_t i = machine_in_slot(owner, slot, svm->class_count);
        const px_machine *machine = &svm->machines[i];
        const bool has_it = used[i] < machine->count && machine->vectors[used[i]] == row;
        const double coefficient = has_it ? machine->coefficients[used[i]++] : 0;
        if (slot == 0)
            px_text_put(text, px_numeral_of(coefficient).text);
        else
            put_number(text, ' ', coefficient);
    }
}

static bool flush(px_text *text, px_output *output, px_error *error)
{
    const px_span bytes = px_text_span(text);
    text->length = 0;
    return px_text_check(text, error) && px_output_write(output, bytes, error);
}

static void tell_encoding(const px_encoding *encoding, const px_monitor *monitor)
{
    for (size_t i = 0; i < encoding->input_names.count; i++) {
        if (encoding->inputs[i].categories.count == 0)
            continue;
        px_tell(monitor, PX_NOTE,
                "LIBSVM's model has no text columns: it takes \"%s\" as a feature of 0 or 1 for "
                "each of the model's category rows",
                px_excerpt_of(px_names_get(&encoding->input_names, i)).text);
        return;
    }
}

bool px_libsvm_check_names(const px_encoding *encoding, px_error *error)
{
    for (size_t i = 0, index = 1; i < encoding->input_names.count; i++) {
        const px_span name = px_names_get(&encoding->input_names, i);
        size_t number;
        if (tolower((unsigned char)*name.bytes) == 'f' &&
            px_word_count(px_span_after(name, 1), SIZE_MAX, &number) && number != index)
            return px_fail(
                error,
                "column \"%s\" would be feature %zu of LIBSVM's model; rename it, or put the "
                "columns in the order f1, f2, ...",
                name.bytes, index);
        index += px_input_width(&encoding->inputs[i]);
    }
    return true;
}

bool px_libsvm_write(const px_model *model, px_output *output, const px_monitor *monitor,
                     px_error *error)
{
    const px_svm *svm = &((const px_svm_body *)model->body)->svm;
    PX_AUTO(px_text) text = {0};
    PX_AUTO(px_arena) scratch = {0};
    size_t *used = PX_NEW(&scratch, size_t, svm->machine_count);
    const size_t *starts = px_class_starts(svm, &scratch);
    if (!px_arena_check(&scratch, error) ||
        !put_head(&text, svm, &model->encoding.classes, monitor, error))
        return false;
    tell_encoding(&model->encoding, monitor);
    for (size_t row = 0, owner = 0; row < svm->vectors.rows; row++) {
        while (row >= starts[owner + 1])
            owner++;
        put_coefficients(&text, svm, owner, row, used);
        put_features(&text, &svm->vectors, row, !model->encoding.zero_based);
        px_text_put(&text, "\n");
        if (text.length >= BYTES_PER_WRITE && !flush(&text, output, error))
            return false;
    }
    return flush(&text, output, error);
}
