#include "learn/score/glossary.h"

#include "table/rows.h"

#include <math.h>
#include <stdlib.h>

bool px_glossary_add(px_glossary *glossary, px_span label, px_label_usage usage, uint32_t *number,
                     px_error *error)
{
    const size_t known = glossary->labels.count;
    size_t found;
    if (!PX_RESERVE(glossary->terms, glossary->capacity, known + 1))
        return px_fail_memory(error);
    if (!px_names_add(&glossary->labels, label, &found, error))
        return false;
    *number = (uint32_t)found;
    px_gloss *term = &glossary->terms[found];
    if (found == known) {
        *term = (px_gloss){.class = PX_NONE};
        term->reading = px_parse_number(label, &term->value);
    }
    if (usage != PX_AS_HEADING && !term->occurs[usage]) {
        const bool is_number = term->reading == PX_NUMBER;
        glossary->numbers[usage] += is_number;
        glossary->has_fractions |= is_number && fmod(term->value, 1) != 0;
        glossary->words += term->reading > PX_MISSING;
    }
    term->occurs[usage] = true;
    return true;
}

/* The spellings of true come together, and so do those of false. */
static const char *sort_key(px_span label)
{
    if (!px_is_truth_value(label))
        return label.bytes;
    return label.length == strlen("true") ? "TRUE" : "FALSE";
}

static int compare_labels(const void *left, const void *right, void *context)
{
    const px_glossary *g = context;
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const double x = g->terms[a].value, y = g->terms[b].value;
    if (!isnan(x) != !isnan(y))
        return isnan(x) ? 1 : -1;
    if (x < y || x > y)
        return x < y ? -1 : 1;
    const px_span first = px_names_get(&g->labels, a), second = px_names_get(&g->labels, b);
    const int order = strcmp(sort_key(first), sort_key(second));
    return order != 0 ? order : strcmp(first.bytes, second.bytes);
}

/* Long serial numbers may differ though their doubles do not. */
static bool have_one_value(const px_glossary *g, size_t a, size_t b)
{
    const double value = g->terms[a].value;
    const char *key = sort_key(px_names_get(&g->labels, a));
    return (value == g->terms[b].value && fabs(value) < 0x1p53) ||
           strcmp(key, sort_key(px_names_get(&g->labels, b))) == 0;
}

static bool is_only_true(const px_gloss *term)
{
    return !term->occurs[PX_AS_PREDICTION] && !term->occurs[PX_AS_HEADING];
}

static bool is_respelling(const px_gloss *truth, const px_gloss *other)
{
    return is_only_true(truth) && !other->occurs[PX_AS_TRUTH];
}

/* Among words, NA or null may be a class. */
static bool names_class(const px_glossary *g, size_t label)
{
    const px_gloss *term = &g->terms[label];
    if (term->reading == PX_MISSING && (g->words == 0 || !*px_names_get(&g->labels, label).bytes))
        return false;
    return term->occurs[PX_AS_TRUTH] || term->occurs[PX_AS_PREDICTION];
}

static void open_class(px_glossary *g, size_t label)
{
    g->spellings[g->class_count] = label;
    g->terms[label].class = g->class_count++;
}

/* Gives classes to the spellings of one value, or to one word. Says whether it joined them. */
static bool settle_spellings(px_glossary *g, const size_t *labels, size_t count)
{
    for (size_t i = 0; count == 2 && i < count; i++) {
        px_gloss *truth = &g->terms[labels[i]], *other = &g->terms[labels[1 - i]];
        if (is_respelling(truth, other)) {
            open_class(g, labels[i]);
            other->class = truth->class;
            return true;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (names_class(g, labels[i]))
            open_class(g, labels[i]);
    return false;
}

bool px_glossary_settle(px_glossary *glossary, const char *target, const px_monitor *monitor,
                        px_error *error)
{
    const size_t count = glossary->labels.count;
    PX_AUTO(px_arena) scratch = {0};
    size_t *order = PX_NEW(&scratch, size_t, count);
    glossary->spellings = px_allocate((count + 1) * sizeof *glossary->spellings, error);
    if (!glossary->spellings || !px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_labels, glossary);

    bool told[2] = {false, false};
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && have_one_value(glossary, order[start], order[end]);)
            end++;
        const bool joined = settle_spellings(glossary, order + start, end - start);
        if (end - start == 1 || told[joined])
            continue;
        told[joined] = true;
        px_tell(monitor, PX_NOTE, "column \"%s\": labels such as \"%s\" and \"%s\" count as %s",
                target, px_excerpt_of(px_names_get(&glossary->labels, order[start])).text,
                px_excerpt_of(px_names_get(&glossary->labels, order[start + 1])).text,
                joined ? "one class" : "different classes");
    }
    return true;
}

void px_glossary_free(px_glossary *glossary)
{
    px_names_free(&glossary->labels);
    free(glossary->terms);
    free(glossary->spellings);
    *glossary = (px_glossary){0};
}
