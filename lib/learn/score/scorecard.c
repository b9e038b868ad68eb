#include "learn/score/scorecard.h"

#include <stdlib.h>

static const char prefix[] = "predicted_";

static bool is_prediction(const px_header *header, size_t column)
{
    return px_span_starts(px_span_of(px_header_name(header, column)), prefix);
}

static px_span target_name(const px_header *header, size_t prediction)
{
    return px_span_after(px_span_of(px_header_name(header, prediction)), strlen(prefix));
}

static size_t truth_of(const px_header *header, size_t prediction)
{
    return px_header_lookup(header, target_name(header, prediction));
}

static bool add_grader(px_scorecard *card, size_t truth, size_t prediction, px_task task,
                       px_error *error)
{
    if (!PX_RESERVE(card->graders, card->capacity, card->grader_count + 1))
        return px_fail_memory(error);
    px_grader *grader = &card->graders[card->grader_count++];
    *grader = (px_grader){.name = px_bare_name(px_header_name(card->header, truth)), .task = task};
    px_columns *key = &grader->confusion.key;
    bool ok = px_columns_add(key, truth, error) && px_columns_add(key, prediction, error);
    for (size_t i = 0; ok && i < card->by.count; i++)
        ok = px_columns_add(key, card->by.items[i], error);
    return ok;
}

static bool pair_all(px_scorecard *card, const px_columns *predictions, px_task task,
                     px_error *error)
{
    const px_header *header = card->header;
    size_t unpaired = PX_NONE;
    for (size_t i = 0; i < predictions->count; i++) {
        const size_t prediction = predictions->items[i], truth = truth_of(header, prediction);
        if (truth == PX_NONE)
            unpaired = prediction;
        else if (!add_grader(card, truth, prediction, task, error))
            return false;
    }
    if (unpaired == PX_NONE)
        return true;
    const px_excerpt name = px_excerpt_of(target_name(header, unpaired));
    if (card->grader_count == 0)
        return px_fail(error,
                       "%s: no column \"%s\" to compare \"%s%s\" with; keep the true values in the "
                       "table, or name their column with --target",
                       header->file, name.text, prefix, name.text);
    px_tell(card->monitor, PX_NOTE, "there is no column \"%s\", so \"%s%s\" is not scored",
            name.text, prefix, name.text);
    return true;
}

/* A lone prediction that has no true column takes the lone target, whatever its name. */
static size_t prediction_of(const px_header *header, const px_columns *predictions, size_t truth,
                            size_t targets)
{
    for (size_t i = 0; i < predictions->count; i++)
        if (truth_of(header, predictions->items[i]) == truth)
            return predictions->items[i];
    const size_t first = predictions->items[0];
    const bool is_lone = targets == 1 && predictions->count == 1 && first != truth;
    return is_lone && truth_of(header, first) == PX_NONE ? first : PX_NONE;
}

static bool pair_chosen(px_scorecard *card, const px_columns *predictions, const char *list,
                        px_task task, px_error *error)
{
    const px_header *header = card->header;
    PX_AUTO(px_columns) targets = {0};
    if (!px_header_select(header, list, &targets, error))
        return false;
    for (size_t i = 0; i < targets.count; i++) {
        const size_t truth = targets.items[i];
        const size_t prediction = prediction_of(header, predictions, truth, targets.count);
        if (prediction == PX_NONE)
            return px_fail(error, "%s: no column \"%s%s\"; --target names the true values",
                           header->file, prefix,
                           px_excerpt_of(px_span_of(px_header_name(header, truth))).text);
        if (!add_grader(card, truth, prediction, task, error))
            return false;
    }
    return true;
}

static bool find_predictions(const px_header *header, px_columns *predictions, px_error *error)
{
    for (size_t column = 0; column < header->count; column++)
        if (is_prediction(header, column) && !px_columns_add(predictions, column, error))
            return false;
    return predictions->count > 0 ||
           px_fail(error, "%s: no column's name starts with \"%s\"; model-apply adds one",
                   header->file, prefix);
}

/* The name of a prob_ column does not say which target it belongs to. */
static bool find_odds(px_scorecard *card, px_error *error)
{
    px_grader *grader = card->graders;
    if (card->wants_confusion || grader->task == PX_REGRESS)
        return true;
    if (!px_odds_find(&grader->odds, card->header, &grader->confusion, error))
        return false;
    if (card->grader_count > 1 && grader->odds.column_count > 0) {
        px_tell(card->monitor, PX_NOTE,
                "probabilities are not scored with several targets; choose one with --target");
        px_odds_free(&grader->odds);
        px_glossary_free(&grader->confusion.glossary);
    }
    return true;
}

bool px_scorecard_open(px_scorecard *card, const px_header *header, const px_score_choice *choice,
                       const px_monitor *monitor, px_error *error)
{
    PX_AUTO(px_columns) predictions = {0};
    *card = (px_scorecard){header, monitor, .wants_confusion = choice->confusion};
    if (!find_predictions(header, &predictions, error) ||
        (choice->by && !px_header_select(header, choice->by, &card->by, error)) ||
        !(choice->targets ? pair_chosen(card, &predictions, choice->targets, choice->task, error)
                          : pair_all(card, &predictions, choice->task, error)))
        return false;
    if (choice->confusion && card->grader_count > 1)
        return px_fail_usage(error, "--confusion is for one target; choose it with --target");
    return find_odds(card, error);
}

bool px_scorecard_add(px_scorecard *card, const px_rows *rows, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *numbers = card->by.count > 0 ? PX_NEW(&scratch, uint32_t, rows->count) : NULL;
    if (!px_arena_check(&scratch, error) ||
        (numbers && !px_rows_group(rows, &card->by, &card->groups, numbers, error)))
        return false;
    for (px_grader *g = card->graders; g < card->graders + card->grader_count; g++) {
        if (!px_grader_add(g, rows, (px_keys){numbers, px_scorecard_groups(card)}, error))
            return false;
        if (card->wants_confusion && g->task == PX_REGRESS)
            return px_fail(error,
                           "%s: column \"%s\": --confusion needs classes; if these numbers are "
                           "classes, give --task classify",
                           rows->file, px_excerpt_of(px_span_of(g->name)).text);
    }
    return true;
}

bool px_scorecard_finish(px_scorecard *card, px_error *error)
{
    if (card->graders->offered == 0)
        return px_fail(error, "%s: no rows to score", card->header->file);
    for (px_grader *g = card->graders; g < card->graders + card->grader_count; g++)
        if (!px_grader_finish(g, px_scorecard_groups(card), card->monitor, error))
            return false;
    return true;
}

void px_scorecard_free(px_scorecard *card)
{
    for (size_t i = 0; i < card->grader_count; i++)
        px_grader_free(&card->graders[i]);
    free(card->graders);
    px_names_free(&card->groups);
    px_columns_free(&card->by);
    *card = (px_scorecard){0};
}
