#include "learn/cv/folds.h"

#include "learn/data/weights.h"
#include "learn/score/deal.h"

#include <stdlib.h>

static bool check_supply(const px_folds *folds, px_error *error)
{
    const px_dataset *whole = folds->whole;
    const size_t lots = whole->cohorts ? whole->cohort_count : whole->data.rows;
    const char *lot = whole->cohorts ? "group" : "row";
    if (lots == 1)
        return px_fail(error, "1 %s cannot be dealt into folds", lot);
    return lots >= folds->count ||
           px_fail(error, "%zu %ss cannot fill %zu folds; give at most -k %zu", lots, lot,
                   folds->count, lots);
}

/* A class that lies in one fold is unknown to the models that are tested on it. */
static bool warn_of_rare_classes(const px_folds *folds, const px_monitor *monitor, px_error *error)
{
    enum { UNSEEN, SEVERAL = UINT32_MAX, LISTED = 5 };
    const px_names *classes = &folds->whole->encoding.classes;
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *homes = PX_NEW(&scratch, uint32_t, classes->count); /* folds count from 1 here */
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; classes->count > 0 && row < folds->whole->data.rows; row++) {
        uint32_t *home = &homes[folds->whole->labels[row]];
        *home =
            *home == UNSEEN || *home == folds->of_row[row] + 1 ? folds->of_row[row] + 1 : SEVERAL;
    }
    size_t rare = 0;
    for (size_t i = 0; i < classes->count; i++)
        if (homes[i] != SEVERAL && rare++ < LISTED)
            px_tell(monitor, PX_NOTE,
                    "warning: fold %u has all the rows of the class \"%s\", which leaves none to "
                    "train on; there it has the probability 0",
                    homes[i], px_excerpt_of(px_names_get(classes, i)).text);
    if (rare > LISTED)
        px_tell(monitor, PX_NOTE, "warning: the same goes for %zu more", rare - LISTED);
    return true;
}

bool px_folds_deal(px_folds *folds, uint64_t seed, const px_monitor *monitor, px_error *error)
{
    const px_dataset *whole = folds->whole;
    const px_deck deck = {.rows = whole->data.rows,
                          .strata = {whole->labels, px_max(1, whole->encoding.classes.count)},
                          .groups = {whole->cohorts, whole->cohort_count},
                          .seed = seed};
    if (!check_supply(folds, error))
        return false;
    PX_AUTO(px_arena) scratch = {0};
    double *shares = PX_NEW(&scratch, double, folds->count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < folds->count; i++)
        shares[i] = 1 / (double)folds->count;
    folds->of_row = px_allocate(deck.rows * sizeof *folds->of_row, error);
    return folds->of_row && px_deal(&deck, shares, folds->count, folds->of_row, error) &&
           warn_of_rare_classes(folds, monitor, error);
}

bool px_folds_write(const px_folds *folds, size_t rows_read, px_output *output, px_error *error)
{
    const px_dataset *whole = folds->whole;
    PX_AUTO(px_text) text = {0};
    px_text_put(&text, "row,fold\n");
    for (size_t row = 0, kept = 0; row < rows_read; row++) {
        if (kept < whole->data.rows && whole->origins[kept] == row)
            px_text_format(&text, "%zu,%u\n", row + 1, folds->of_row[kept++] + 1);
        else
            px_text_format(&text, "%zu,\n", row + 1);
    }
    return px_text_check(&text, error) && px_output_write(output, px_text_span(&text), error);
}

void px_folds_free(px_folds *folds)
{
    free(folds->of_row);
    folds->of_row = NULL;
}

/* Flags the classes whose weight is not 0. */
static bool admit_classes(const px_dataset *whole, const char *list, bool *admitted,
                          px_error *error)
{
    PX_AUTO(px_class_weights) weights = {0};
    if (!px_class_weights_parse(&weights, list, whole->data.storage == PX_SPARSE, error))
        return false;
    for (size_t i = 0; i < whole->encoding.classes.count; i++)
        admitted[i] = px_class_weights_admit(&weights, px_names_get(&whole->encoding.classes, i));
    return true;
}

bool px_fold_open(px_fold *fold, const px_folds *folds, size_t number, const px_data_choice *choice,
                  px_error *error)
{
    const px_dataset *whole = folds->whole;
    uint32_t *kept = PX_NEW(&fold->arena, uint32_t, whole->data.rows);
    uint32_t *held = PX_NEW(&fold->arena, uint32_t, whole->data.rows);
    bool *admitted = PX_NEW(&fold->arena, bool, whole->encoding.classes.count);
    if (!px_arena_check(&fold->arena, error) ||
        !admit_classes(whole, choice->class_weights, admitted, error))
        return false;
    px_subset training = {whole, kept, 0};
    fold->held_out = (px_subset){whole, held, 0};
    for (uint32_t row = 0; row < whole->data.rows; row++) {
        if (folds->of_row[row] == number)
            held[fold->held_out.count++] = row;
        else if (!whole->labels || admitted[whole->labels[row]])
            kept[training.count++] = row;
    }
    return px_subset_read(&fold->training, training, error) &&
           px_dataset_prepare(&fold->training, choice, error) &&
           (number == PX_NONE ||
            px_subset_encode(&fold->features, fold->held_out, &fold->training.encoding, error));
}

void px_fold_free(px_fold *fold)
{
    px_dataset_free(&fold->training);
    px_data_free(&fold->features);
    px_arena_free(&fold->arena);
    *fold = (px_fold){0};
}
