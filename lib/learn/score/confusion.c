#include "learn/score/confusion.h"

#include <stdlib.h>

static bool add_label(px_confusion *c, const px_rows *rows, size_t row, px_label_usage usage,
                      uint32_t *label, px_error *error)
{
    const size_t column = c->key.items[usage];
    const px_span cell = px_rows_cell(rows, row, column);
    const bool had_words = c->glossary.words > 0;
    if (!px_glossary_add(&c->glossary, cell, usage, label, error))
        return false;
    if (c->glossary.words > 0 && !had_words) {
        px_error_set(&c->first_word, PX_FAILED, "\"%s\" %s", px_excerpt_of(cell).text,
                     px_number_complaint(cell));
        px_rows_blame(rows, row, column, &c->first_word);
    }
    return true;
}

/* One look-up a row finds its verdict, so a label is read only where its verdict is new. */
bool px_confusion_add(px_confusion *confusion, const px_rows *rows, px_keys groups,
                      uint32_t *verdicts, px_error *error)
{
    size_t known = confusion->keys.count;
    if (!px_rows_group(rows, &confusion->key, &confusion->keys, verdicts, error))
        return false;
    if (!PX_RESERVE(confusion->verdicts, confusion->capacity, confusion->keys.count))
        return px_fail_memory(error);
    for (size_t row = 0; row < rows->count; row++) {
        px_verdict *verdict = &confusion->verdicts[verdicts[row]];
        if (verdicts[row] == known) {
            known++;
            *verdict = (px_verdict){.group = px_key(groups, row)};
            if (!add_label(confusion, rows, row, PX_AS_TRUTH, &verdict->truth, error) ||
                !add_label(confusion, rows, row, PX_AS_PREDICTION, &verdict->prediction, error))
                return false;
        }
        verdict->rows++;
    }
    return true;
}

static void count_verdict(const px_confusion *c, size_t verdict, px_class_count *counts)
{
    const size_t rows = c->verdicts[verdict].rows;
    size_t truth, prediction;
    if (!px_verdict_classes(c, verdict, &truth, &prediction))
        return;
    counts[truth].actual += rows;
    counts[prediction].predicted += rows;
    counts[truth].right += truth == prediction ? rows : 0;
}

bool px_confusion_grade(const px_confusion *confusion, size_t groups, px_grades *grades,
                        px_error *error)
{
    const size_t count = confusion->keys.count, classes = confusion->glossary.class_count;
    PX_AUTO(px_arena) scratch = {0};
    px_class_count *counts = PX_NEW(&scratch, px_class_count, classes);
    uint32_t *group_of = PX_NEW(&scratch, uint32_t, count);
    px_buckets verdicts;
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++)
        group_of[i] = confusion->verdicts[i].group;
    if (!px_buckets_fill(&verdicts, (px_keys){group_of, groups}, count, &scratch, error))
        return false;

    for (size_t group = 0; group < groups; group++) {
        memset(counts, 0, classes * sizeof *counts);
        for (size_t i = 0; i < px_bucket_size(&verdicts, group); i++)
            count_verdict(confusion, px_bucket(&verdicts, group)[i], counts);
        px_grade_classes(counts, classes, &grades[group]);
    }
    return true;
}

bool px_confusion_matrix(const px_confusion *confusion, size_t groups, px_matrix *matrix,
                         px_error *error)
{
    const size_t classes = confusion->glossary.class_count;
    if (!px_matrix_resize(matrix, groups * classes, classes, error))
        return false;
    memset(matrix->values, 0, matrix->rows * classes * sizeof *matrix->values);
    for (size_t i = 0, truth, prediction; i < confusion->keys.count; i++) {
        const px_verdict *verdict = &confusion->verdicts[i];
        if (px_verdict_classes(confusion, i, &truth, &prediction))
            px_row(matrix, verdict->group * classes + truth)[prediction] += (double)verdict->rows;
    }
    return true;
}

void px_confusion_free(px_confusion *confusion)
{
    px_columns_free(&confusion->key);
    px_glossary_free(&confusion->glossary);
    px_names_free(&confusion->keys);
    free(confusion->verdicts);
    *confusion = (px_confusion){0};
}
