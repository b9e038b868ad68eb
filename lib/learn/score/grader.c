#include "learn/score/grader.h"

#include <stdlib.h>

static bool reserve_groups(px_grader *g, size_t groups, px_error *error)
{
    if (!PX_RESERVE(g->residuals, g->capacity, groups))
        return px_fail_memory(error);
    while (g->residual_count < groups)
        g->residuals[g->residual_count++] = (px_residuals){0};
    return true;
}

static bool refuse_word(const px_grader *g, px_error cause, px_error *error)
{
    return px_fail(error, "%s%s", cause.message,
                   g->guessed ? "; if the numbers are classes too, give --task classify" : "");
}

static bool add_numbers(px_grader *g, const px_rows *rows, px_keys groups, px_error *error)
{
    const px_columns pair = {.items = g->confusion.key.items, .count = 2};
    if (!reserve_groups(g, groups.count, error))
        return false;
    if (!px_rows_numbers(rows, &pair, &g->block, error))
        return refuse_word(g, *error, error);
    for (size_t row = 0; row < rows->count; row++) {
        const double *values = px_row(&g->block, row);
        if (!isunordered(values[0], values[1]))
            px_residuals_add(&g->residuals[px_key(groups, row)], values[0], values[1]);
    }
    return true;
}

/* The rows that were counted as labels are numbers after all. */
static bool turn_to_numbers(px_grader *g, size_t groups, px_error *error)
{
    const px_confusion *c = &g->confusion;
    g->task = PX_REGRESS;
    g->guessed = true;
    if (c->glossary.words > 0)
        return refuse_word(g, c->first_word, error);
    if (!reserve_groups(g, groups, error))
        return false;
    for (const px_verdict *v = c->verdicts; v < c->verdicts + c->keys.count; v++) {
        const double truth = c->glossary.terms[v->truth].value;
        const double prediction = c->glossary.terms[v->prediction].value;
        for (size_t i = 0; i < v->rows && !isunordered(truth, prediction); i++)
            px_residuals_add(&g->residuals[v->group], truth, prediction);
    }
    px_odds_free(&g->odds);
    return true;
}

static bool predicts_a_heading(const px_grader *g)
{
    const px_glossary *glossary = &g->confusion.glossary;
    for (const px_gloss *t = glossary->terms; t < glossary->terms + glossary->labels.count; t++)
        if (t->occurs[PX_AS_HEADING] && t->occurs[PX_AS_PREDICTION])
            return true;
    return false;
}

static bool looks_measured(const px_glossary *glossary)
{
    const size_t truths = glossary->numbers[PX_AS_TRUTH],
                 predictions = glossary->numbers[PX_AS_PREDICTION];
    return truths + predictions > glossary->words &&
           (glossary->has_fractions || px_max(truths, predictions) > PX_MOST_NUMBERED_CLASSES);
}

static bool add_labels(px_grader *g, const px_rows *rows, px_keys groups, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *verdicts = PX_NEW(&scratch, uint32_t, rows->count);
    if (!px_arena_check(&scratch, error) ||
        !px_confusion_add(&g->confusion, rows, groups, verdicts, error) ||
        !px_odds_add(&g->odds, rows, &g->confusion, verdicts, error))
        return false;
    if (g->task == PX_NO_TASK && g->odds.column_count > 1 && predicts_a_heading(g))
        g->task = PX_CLASSIFY;
    return g->task == PX_CLASSIFY || !looks_measured(&g->confusion.glossary) ||
           turn_to_numbers(g, groups.count, error);
}

bool px_grader_add(px_grader *grader, const px_rows *rows, px_keys groups, px_error *error)
{
    grader->offered += rows->count;
    return (grader->task == PX_REGRESS ? add_numbers : add_labels)(grader, rows, groups, error);
}

/* Says what a score of 0 most likely means. */
static void check_overlap(const px_grader *g, const char *name, const px_monitor *monitor)
{
    const px_glossary *glossary = &g->confusion.glossary;
    size_t truth = PX_NONE, prediction = PX_NONE;
    for (const px_gloss *t = glossary->terms; t < glossary->terms + glossary->labels.count; t++) {
        if (t->class == PX_NONE)
            continue;
        const bool is_true = glossary->terms[glossary->spellings[t->class]].occurs[PX_AS_TRUTH];
        if (is_true && t->occurs[PX_AS_PREDICTION])
            return;
        if (is_true)
            truth = px_min(truth, t->class);
        else
            prediction = px_min(prediction, t->class);
    }
    if (truth != PX_NONE && prediction != PX_NONE)
        px_tell(monitor, PX_NOTE,
                "column \"%s\": no predicted label, such as \"%s\", is among the true ones, such "
                "as \"%s\"; are they spelt alike?",
                name, px_excerpt_of(px_glossary_class(glossary, prediction)).text,
                px_excerpt_of(px_glossary_class(glossary, truth)).text);
}

static bool grade_labels(px_grader *g, const char *name, size_t groups, const px_monitor *monitor,
                         px_error *error)
{
    bool has_odds;
    if (!px_glossary_settle(&g->confusion.glossary, name, monitor, error) ||
        !px_confusion_grade(&g->confusion, groups, g->grades, error) ||
        !px_odds_grade(&g->odds, &g->confusion, groups, g->grades, &has_odds, monitor, error))
        return false;
    check_overlap(g, name, monitor);
    g->first = PX_ACCURACY;
    g->last = has_odds ? PX_AUC : PX_F1;
    return true;
}

static void grade_numbers(px_grader *g, const char *name, const px_monitor *monitor)
{
    for (size_t group = 0; group < g->residual_count; group++)
        px_grade_residuals(&g->residuals[group], &g->grades[group]);
    g->first = PX_RMSE;
    g->last = PX_R2;
    if (g->guessed && !g->confusion.glossary.has_fractions)
        px_tell(monitor, PX_NOTE,
                "column \"%s\": more than %d different whole numbers are scored as a regression; "
                "if they are classes, give --task classify",
                name, PX_MOST_NUMBERED_CLASSES);
}

static bool report_gaps(const px_grader *g, const char *name, size_t groups,
                        const px_monitor *monitor, px_error *error)
{
    size_t rows = 0, undefined = 0;
    for (const px_grades *grades = g->grades; grades < g->grades + groups; grades++) {
        rows += grades->rows;
        undefined += grades->rows > 0 && isnan(grades->values[g->last]);
    }
    if (rows == 0)
        return px_fail(error, "column \"%s\": no row has both a true and a predicted value", name);
    if (rows < g->offered)
        px_tell(monitor, PX_NOTE,
                "column \"%s\": left out %zu of %zu rows, with the true or the predicted value "
                "missing",
                name, g->offered - rows, g->offered);
    if (undefined > 0)
        px_tell(monitor, PX_NOTE, "column \"%s\": %s is nan where the true values %s", name,
                px_bare_name(px_metric_names[g->last]),
                g->last == PX_R2 ? "have no finite spread" : "are all one class");
    return true;
}

bool px_grader_finish(px_grader *grader, size_t groups, const px_monitor *monitor, px_error *error)
{
    const px_excerpt name = px_excerpt_of(px_span_of(grader->name));
    grader->grades = px_allocate(groups * sizeof *grader->grades, error);
    if (!grader->grades)
        return false;
    if (grader->task == PX_REGRESS)
        grade_numbers(grader, name.text, monitor);
    else if (!grade_labels(grader, name.text, groups, monitor, error))
        return false;
    return report_gaps(grader, name.text, groups, monitor, error);
}

void px_grader_free(px_grader *grader)
{
    px_confusion_free(&grader->confusion);
    px_odds_free(&grader->odds);
    px_matrix_free(&grader->block);
    free(grader->residuals);
    free(grader->grades);
    *grader = (px_grader){0};
}
