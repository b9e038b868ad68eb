/* Writes a scorecard. */
#include "learn/score/scorecard.h"

#include "table/draft.h"

/* The result: columns of text, which say what a row is about, and then numbers. */
typedef struct {
    const px_scorecard *card;
    px_writer *writer;
    px_draft draft;
} report;

static void report_free(report *r)
{
    px_draft_free(&r->draft);
}

static bool check_name_is_free(const report *r, const char *name, px_error *error)
{
    return px_header_exact(&r->writer->header, name) == PX_NONE ||
           px_fail_usage(error, "the result would have two columns \"%s\"; rename one in the input",
                         px_excerpt_of(px_span_of(name)).text);
}

static bool declare_caption(report *r, size_t column, px_error *error)
{
    const char *name = px_header_name(r->card->header, column);
    return check_name_is_free(r, name, error) &&
           px_draft_declare(&r->draft, r->writer, name, error);
}

/* Its name is two parts with an underscore between them, or the first alone. */
static bool declare_number(report *r, const char *first, const char *second, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const char *name = second ? px_arena_format(&scratch, "%s_%s", first, second) : first;
    return px_arena_check(&scratch, error) && check_name_is_free(r, name, error) &&
           px_writer_add(r->writer, name, error);
}

/* A group's name is its cells, with a zero byte after each. */
static bool add_group_cells(report *r, size_t group, px_error *error)
{
    for (size_t i = 0, at = 0; i < r->card->by.count; i++) {
        const px_span cell = px_span_of(px_names_get(&r->card->groups, group).bytes + at);
        if (!px_draft_add(&r->draft, cell, error))
            return false;
        at += cell.length + 1;
    }
    return true;
}

static void fill_metrics(const px_scorecard *card, size_t group, double *row)
{
    double *next = row + 1;
    size_t rows = SIZE_MAX;
    for (const px_grader *g = card->graders; g < card->graders + card->grader_count; g++) {
        rows = px_min(rows, g->grades[group].rows);
        for (px_metric metric = g->first; metric <= g->last; metric++)
            *next++ = g->grades[group].values[metric];
    }
    row[0] = (double)rows;
}

static bool lay_out_metrics(report *r, px_error *error)
{
    const px_scorecard *card = r->card;
    const bool several = card->grader_count > 1;
    if (!declare_number(r, "rows", NULL, error))
        return false;
    for (const px_grader *g = card->graders; g < card->graders + card->grader_count; g++)
        for (px_metric metric = g->first; metric <= g->last; metric++)
            if (!declare_number(r, px_metric_names[metric], several ? g->name : NULL, error))
                return false;
    if (!px_matrix_resize(&r->draft.numbers, px_scorecard_groups(card), r->writer->computed, error))
        return false;
    for (size_t group = 0; group < r->draft.numbers.rows; group++) {
        fill_metrics(card, group, px_row(&r->draft.numbers, group));
        if (!add_group_cells(r, group, error))
            return false;
    }
    return true;
}

static bool lay_out_confusion(report *r, px_error *error)
{
    const px_confusion *confusion = &r->card->graders->confusion;
    const px_glossary *glossary = &confusion->glossary;
    const size_t groups = px_scorecard_groups(r->card);
    if (!declare_caption(r, confusion->key.items[PX_AS_TRUTH], error) ||
        !px_confusion_matrix(confusion, groups, &r->draft.numbers, error))
        return false;
    for (size_t c = 0; c < glossary->class_count; c++)
        if (!declare_number(r, "predicted", px_glossary_class(glossary, c).bytes, error))
            return false;
    for (size_t group = 0; group < groups; group++)
        for (size_t c = 0; c < glossary->class_count; c++)
            if (!add_group_cells(r, group, error) ||
                !px_draft_add(&r->draft, px_glossary_class(glossary, c), error))
                return false;
    return true;
}

bool px_scorecard_write(const px_scorecard *card, px_writer *writer, px_error *error)
{
    PX_AUTO(report) r = {.card = card, .writer = writer};
    for (size_t i = 0; i < card->by.count; i++)
        if (!declare_caption(&r, card->by.items[i], error))
            return false;
    if (!(card->wants_confusion ? lay_out_confusion : lay_out_metrics)(&r, error))
        return false;
    return px_draft_flush(&r.draft, writer, error);
}
