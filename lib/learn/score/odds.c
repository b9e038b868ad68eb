#include "learn/score/odds.h"

#include "base/threads.h"

#include <stdlib.h>

enum { CELLS_PER_THREAD = 8192 };

static const char prefix[] = "prob_";

typedef struct px_odds_column {
    size_t column;
    uint32_t label;
    px_error fault; /* its first cell that is no probability; it matters if the column is used */
} odds_column;

bool px_odds_find(px_odds *odds, const px_header *header, px_confusion *confusion, px_error *error)
{
    for (size_t column = 0; column < header->count; column++) {
        const px_span name = px_span_of(px_header_name(header, column));
        if (!px_span_starts(name, prefix) || px_columns_have(&confusion->key, column))
            continue;
        if (!PX_RESERVE(odds->columns, odds->column_capacity, odds->column_count + 1))
            return px_fail_memory(error);
        odds_column *own = &odds->columns[odds->column_count++];
        *own = (odds_column){.column = column};
        if (!px_glossary_add(&confusion->glossary, px_span_after(name, strlen(prefix)),
                             PX_AS_HEADING, &own->label, error))
            return false;
    }
    return true;
}

static bool lacks_label(const px_confusion *confusion, size_t verdict)
{
    const px_verdict *v = &confusion->verdicts[verdict];
    const px_gloss *terms = confusion->glossary.terms;
    return terms[v->truth].reading == PX_MISSING || terms[v->prediction].reading == PX_MISSING;
}

/* Says whether all are probabilities. */
static bool read_values(const px_odds *odds, const px_rows *rows, const px_matrix *block)
{
    bool sound = true;
    const bool large = px_part_count(rows->count * block->columns, CELLS_PER_THREAD) > 1;
#pragma omp parallel for schedule(static) reduction(&& : sound) if (large)
    for (size_t row = 0; row < rows->count; row++) {
        double *values = px_row(block, row);
        for (size_t j = 0; j < block->columns; j++) {
            px_parse_number(px_rows_cell(rows, row, odds->columns[j].column), &values[j]);
            sound = sound && px_is_probability(values[j]);
        }
    }
    return sound;
}

static void note_faults(px_odds *odds, const px_rows *rows, size_t row, const double *values)
{
    for (size_t j = 0; j < odds->column_count; j++) {
        odds_column *own = &odds->columns[j];
        if (px_is_probability(values[j]) || own->fault.status != PX_OK)
            continue;
        px_error_set(&own->fault, PX_FAILED, "\"%s\" is no probability; give a number from 0 to 1",
                     px_excerpt_of(px_rows_cell(rows, row, own->column)).text);
        px_rows_blame(rows, row, own->column, &own->fault);
    }
}

bool px_odds_add(px_odds *odds, const px_rows *rows, const px_confusion *confusion,
                 const uint32_t *verdicts, px_error *error)
{
    const size_t first = odds->values.rows;
    if (odds->column_count == 0)
        return true;
    if (rows->count > INT32_MAX - first)
        return px_fail(error, "%s: more than %d rows with probabilities", rows->file, INT32_MAX);
    if (!PX_RESERVE(odds->verdicts, odds->verdict_capacity, first + rows->count))
        return px_fail_memory(error);
    if (!px_matrix_resize(&odds->values, first + rows->count, odds->column_count, error))
        return false;
    memcpy(odds->verdicts + first, verdicts, rows->count * sizeof *verdicts);

    const px_matrix block = px_matrix_view(&odds->values, first, rows->count);
    if (read_values(odds, rows, &block))
        return true;
    for (size_t row = 0; row < rows->count; row++)
        if (!lacks_label(confusion, verdicts[row]))
            note_faults(odds, rows, row, px_row(&block, row));
    return true;
}

/* Gives each class its column, or PX_NONE, and says whether any has one. */
static bool match_columns(const px_odds *odds, const px_glossary *glossary, size_t *columns)
{
    bool matched = false;
    for (size_t c = 0; c < glossary->class_count; c++)
        columns[c] = PX_NONE;
    for (size_t j = 0; j < odds->column_count; j++) {
        const size_t class = glossary->terms[odds->columns[j].label].class;
        if (class != PX_NONE) {
            columns[class] = j;
            matched = true;
        }
    }
    return matched;
}

/* A class that occurs in this way but has no column, or PX_NONE. */
static size_t find_uncovered(const px_glossary *glossary, const size_t *columns,
                             px_label_usage usage)
{
    for (const px_gloss *t = glossary->terms; t < glossary->terms + glossary->labels.count; t++)
        if (t->occurs[usage] && t->class != PX_NONE && columns[t->class] == PX_NONE)
            return t->class;
    return PX_NONE;
}

/* A model has a column for each class that it knows, and it knows at least two. */
static bool are_usable(const px_odds *odds, const px_glossary *glossary, const size_t *columns,
                       const px_monitor *monitor)
{
    const size_t predicted = find_uncovered(glossary, columns, PX_AS_PREDICTION);
    const size_t actual = find_uncovered(glossary, columns, PX_AS_TRUTH);
    const bool usable = predicted == PX_NONE && odds->column_count > 1;
    const size_t class = predicted != PX_NONE ? predicted : actual;
    if (class != PX_NONE)
        px_tell(monitor, PX_NOTE, "there is no column \"%s%s\", so %s", prefix,
                px_excerpt_of(px_glossary_class(glossary, class)).text,
                usable ? "that class has the probability 0" : "probabilities are not scored");
    return usable;
}

static bool check_faults(const px_odds *odds, const px_glossary *glossary, px_error *error)
{
    for (const odds_column *c = odds->columns; c < odds->columns + odds->column_count; c++) {
        if (c->fault.status != PX_OK && glossary->terms[c->label].class != PX_NONE) {
            *error = c->fault;
            return false;
        }
    }
    return true;
}

static bool grade_groups(const px_odds *odds, const px_confusion *confusion, const size_t *columns,
                         size_t groups, px_grades *grades, px_error *error)
{
    const size_t count = odds->values.rows;
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *group_of = PX_NEW(&scratch, uint32_t, count);
    uint32_t *truths = PX_NEW(&scratch, uint32_t, count);
    px_buckets rows;
    size_t truth, prediction;
    if (!px_arena_check(&scratch, error))
        return false;
    /* Rows with a label missing go to a further group. */
    for (size_t row = 0; row < count; row++)
        group_of[row] = px_verdict_classes(confusion, odds->verdicts[row], &truth, &prediction)
                            ? confusion->verdicts[odds->verdicts[row]].group
                            : (uint32_t)groups;
    if (!px_buckets_fill(&rows, (px_keys){group_of, groups + 1}, count, &scratch, error))
        return false;

    for (size_t group = 0; group < groups; group++) {
        const px_forecasts forecasts = {.probabilities = &odds->values,
                                        .columns = columns,
                                        .classes = confusion->glossary.class_count,
                                        .rows = px_bucket(&rows, group),
                                        .truths = truths,
                                        .count = px_bucket_size(&rows, group)};
        for (size_t i = 0; i < forecasts.count; i++) {
            px_verdict_classes(confusion, odds->verdicts[forecasts.rows[i]], &truth, &prediction);
            truths[i] = (uint32_t)truth;
        }
        if (!px_grade_forecasts(&forecasts, &grades[group], error))
            return false;
    }
    return true;
}

bool px_odds_grade(const px_odds *odds, const px_confusion *confusion, size_t groups,
                   px_grades *grades, bool *graded, const px_monitor *monitor, px_error *error)
{
    const px_glossary *glossary = &confusion->glossary;
    PX_AUTO(px_arena) scratch = {0};
    size_t *columns = PX_NEW(&scratch, size_t, glossary->class_count);
    if (!px_arena_check(&scratch, error))
        return false;
    *graded =
        match_columns(odds, glossary, columns) && are_usable(odds, glossary, columns, monitor);
    return !*graded || (check_faults(odds, glossary, error) &&
                        grade_groups(odds, confusion, columns, groups, grades, error));
}

void px_odds_free(px_odds *odds)
{
    free(odds->columns);
    free(odds->verdicts);
    px_matrix_free(&odds->values);
    *odds = (px_odds){0};
}
