#include "learn/svm/lineup.h"

#include "base/random.h"
#include "learn/svm/points.h"

static size_t class_of(const px_lineup *lineup, const px_dataset *dataset, size_t row)
{
    return lineup->class_count > 1 ? dataset->labels[row] : 0;
}

/* Deals each class's rows to the folds in turn, and shuffles them as they come. */
static void deal_folds(px_lineup *lineup, const size_t *sizes, uint64_t seed)
{
    for (size_t c = 0; c < lineup->class_count; c++) {
        px_random random = px_random_stream(seed, c);
        uint8_t *folds = lineup->folds + lineup->classes[c].first;
        for (size_t i = 0; i < sizes[c]; i++) {
            const size_t other = px_random_below(&random, i + 1);
            folds[i] = folds[other];
            folds[other] = (uint8_t)((c + i) % PX_SVM_FOLDS);
        }
    }
}

/* An offset of the targets would cost the gradient its digits, and moves nothing but rho. */
static void centre_targets(px_lineup *lineup, const px_matrix *outcomes)
{
    const double *y = outcomes->values;
    const double a = y[0], b = y[outcomes->rows / 2], c = y[outcomes->rows - 1];
    lineup->typical_target = a < b ? px_clamp(c, a, b) : px_clamp(c, b, a);
    for (size_t row = 0; row < outcomes->rows; row++)
        lineup->targets[row] = y[row] - lineup->typical_target;
}

bool px_lineup_make(px_lineup *lineup, const px_dataset *dataset, const px_svm_settings *settings,
                    px_error *error)
{
    px_arena *arena = &lineup->arena;
    const bool regresses = settings->type == PX_EPSILON_SVR || settings->type == PX_NU_SVR;
    lineup->class_count = px_svm_classifies(settings->type) ? dataset->encoding.classes.count : 1;
    lineup->classes = PX_NEW(arena, px_side, lineup->class_count);
    size_t *sizes = PX_NEW(arena, size_t, lineup->class_count);
    if (!px_arena_check(arena, error))
        return false;
    for (size_t row = 0; row < dataset->data.rows; row++)
        sizes[class_of(lineup, dataset, row)]++;
    for (size_t c = 0; c < lineup->class_count; c++) {
        lineup->classes[c] = (px_side){lineup->point_count, px_whole_panels(sizes[c])};
        lineup->point_count += lineup->classes[c].count;
        sizes[c] = 0;
    }

    const size_t count = lineup->point_count;
    lineup->rows = PX_NEW(arena, uint32_t, count);
    lineup->weights = PX_NEW(arena, double, count);
    lineup->targets = regresses ? PX_NEW(arena, double, count) : NULL;
    lineup->folds = PX_NEW(arena, uint8_t, count);
    if (!px_arena_check(arena, error))
        return false;
    for (size_t point = 0; point < count; point++)
        lineup->rows[point] = PX_PADDING;
    for (size_t row = 0; row < dataset->data.rows; row++) {
        const size_t c = class_of(lineup, dataset, row);
        const size_t point = lineup->classes[c].first + sizes[c]++;
        lineup->rows[point] = (uint32_t)row;
        lineup->weights[point] = dataset->weights ? dataset->weights[row] : 1;
    }
    if (regresses)
        centre_targets(lineup, &dataset->outcomes);
    if (settings->probability)
        deal_folds(lineup, sizes, settings->seed);
    return true;
}

void px_lineup_free(px_lineup *lineup)
{
    px_arena_free(&lineup->arena);
}
