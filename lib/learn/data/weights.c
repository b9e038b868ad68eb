#include "learn/data/weights.h"

#include "base/suggest.h"
#include "cluster/collective.h"
#include "table/number.h"

#include <stdlib.h>

static bool add_class(px_class_weights *w, px_span name, px_span text, bool sparse, px_error *error)
{
    double weight, label;
    if (px_parse_number(text, &weight) != PX_NUMBER || weight < 0 || isinf(weight))
        return px_fail_usage(error, "--class-weight: \"%s\" is no weight; give a number from 0 up",
                             px_excerpt_of(text).text);
    px_numeral numeral;
    if (sparse && px_parse_number(name, &label) == PX_NUMBER) {
        numeral = px_numeral_of(label + 0.0);
        name = px_span_of(numeral.text);
    }
    const size_t count = w->names.count;
    size_t number;
    if (!PX_RESERVE(w->items, w->capacity, count + 1))
        return px_fail_memory(error);
    if (!px_names_add(&w->names, name, &number, error))
        return false;
    w->items[number] = (struct px_class_weight){.weight = weight};
    return number == count || px_fail_usage(error, "--class-weight: the class \"%s\" comes twice",
                                            px_excerpt_of(name).text);
}

/* A name may hold commas and equals signs, as in "<=50K" or "late, paid". */
bool px_class_weights_parse(px_class_weights *weights, const char *list, bool sparse,
                            px_error *error)
{
    weights->balanced = list && strcmp(list, "balanced") == 0;
    if (!list || weights->balanced)
        return true;
    const char *start = list;
    for (px_span rest = px_span_of(list), item; px_span_split(&rest, ',', &item);) {
        const char *end = item.bytes + item.length, *sign = memrchr(item.bytes, '=', item.length);
        if (!sign)
            continue;
        if (!add_class(weights, px_span_trim((px_span){start, (size_t)(sign - start)}),
                       (px_span){sign + 1, (size_t)(end - sign - 1)}, sparse, error))
            return false;
        if (*end == '\0')
            return true;
        start = end + 1;
    }
    return px_fail_usage(error, "--class-weight: \"%s\" is neither CLASS=WEIGHT nor balanced",
                         px_excerpt_of(px_span_of(start)).text);
}

void px_class_weights_sift(px_class_weights *weights, const px_rows *rows, size_t column,
                           bool *keep)
{
    for (size_t row = 0; weights->names.count > 0 && row < rows->count; row++) {
        const size_t number = px_names_find(&weights->names, px_rows_cell(rows, row, column));
        if (number == PX_NONE)
            continue;
        weights->items[number].seen = true;
        keep[row] &= weights->items[number].weight > 0;
    }
}

bool px_class_weights_admit(const px_class_weights *weights, px_span class)
{
    const size_t number = px_names_find(&weights->names, class);
    return number == PX_NONE || weights->items[number].weight > 0;
}

bool px_class_weights_check(const px_class_weights *weights, const px_encoding *encoding,
                            px_error *error)
{
    if (encoding->task == PX_REGRESS && (weights->balanced || weights->names.count > 0))
        return px_fail_usage(error, "--class-weight needs classes, but this is regression; drop "
                                    "it, or give --task classify");
    for (size_t i = 0; i < weights->names.count; i++) {
        if (weights->items[i].seen)
            continue;
        px_suggestion suggestion = {.typed = px_names_get(&weights->names, i)};
        for (size_t known = 0; known < encoding->classes.count; known++)
            px_suggest(&suggestion, px_names_get(&encoding->classes, known).bytes);
        return px_fail(error, "--class-weight: no row has the class \"%s\"; %s",
                       px_excerpt_of(suggestion.typed).text,
                       px_suggestion_or(&suggestion, "write it as the data does"));
    }
    return true;
}

bool px_class_weights_suit(const char *list, const px_dataset *dataset, px_error *error)
{
    PX_AUTO(px_class_weights) weights = {0};
    if (!px_class_weights_parse(&weights, list, dataset->data.storage == PX_SPARSE, error))
        return false;
    for (size_t i = 0; i < weights.names.count; i++)
        weights.items[i].seen =
            px_names_find(&dataset->encoding.classes, px_names_get(&weights.names, i)) != PX_NONE;
    return px_class_weights_check(&weights, &dataset->encoding, error);
}

/* Every class comes to weigh the same, and all of them what they did. */
static bool balance(const px_dataset *d, double *factors, px_error *error)
{
    const size_t count = d->encoding.classes.count;
    double total = 0;
    for (size_t row = 0; row < d->data.rows; row++) {
        factors[d->labels[row]] += d->weights[row];
        total += d->weights[row];
    }
    if (!px_cluster_add(d->data.cluster, factors, count, error) ||
        !px_cluster_add(d->data.cluster, &total, 1, error))
        return false;
    for (size_t i = 0; i < count; i++)
        factors[i] = total / ((double)count * factors[i]);
    return true;
}

static void look_up(const px_class_weights *w, const px_names *classes, double *factors)
{
    for (size_t i = 0; i < classes->count; i++) {
        const size_t number = px_names_find(&w->names, px_names_get(classes, i));
        factors[i] = number == PX_NONE ? 1 : w->items[number].weight;
    }
}

static bool weigh_equally(px_dataset *d, px_error *error)
{
    d->weights = px_allocate(px_max(d->data.rows, 1) * sizeof *d->weights, error);
    for (size_t row = 0; d->weights && row < d->data.rows; row++)
        d->weights[row] = 1;
    return d->weights;
}

bool px_class_weights_apply(const px_class_weights *weights, px_dataset *dataset, px_error *error)
{
    const px_names *classes = &dataset->encoding.classes;
    if (!weights->balanced && weights->names.count == 0)
        return true;
    PX_AUTO(px_arena) scratch = {0};
    double *factors = PX_NEW(&scratch, double, classes->count);
    if (!px_arena_check(&scratch, error) || (!dataset->weights && !weigh_equally(dataset, error)))
        return false;
    if (!weights->balanced)
        look_up(weights, classes, factors);
    else if (!balance(dataset, factors, error))
        return false;
    for (size_t row = 0; row < dataset->data.rows; row++) {
        dataset->weights[row] *= factors[dataset->labels[row]];
        if (!isfinite(dataset->weights[row]) || dataset->weights[row] == 0)
            return px_fail(error,
                           "the weights of the class \"%s\" and its rows multiply to more or less "
                           "than a number can hold; bring them nearer to 1",
                           px_excerpt_of(px_names_get(classes, dataset->labels[row])).text);
    }
    return true;
}

void px_class_weights_free(px_class_weights *weights)
{
    px_names_free(&weights->names);
    free(weights->items);
    *weights = (px_class_weights){0};
}
