#include "learn/score/metrics.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/threads.h"

#include <float.h>

enum { ROWS_PER_THREAD = 4096 };

const char *const px_metric_names[PX_METRIC_COUNT] = {
    [PX_ACCURACY] = "max:accuracy",
    [PX_BALANCED_ACCURACY] = "max:balanced_accuracy",
    [PX_WORST_RECALL] = "max:worst_recall",
    [PX_F1] = "max:f1",
    [PX_LOG_LOSS] = "min:log_loss",
    [PX_AUC] = "max:auc",
    [PX_RMSE] = "min:rmse",
    [PX_MAE] = "min:mae",
    [PX_WORST_ERROR] = "min:worst_error",
    [PX_R2] = "max:r2",
};

static double mean_of(px_sum sum, size_t count)
{
    return count > 0 ? px_sum_divide(sum, (px_sum){(double)count, 0}) : NAN;
}

void px_grade_classes(const px_class_count *counts, size_t classes, px_grades *grades)
{
    size_t rows = 0, true_classes = 0, seen_classes = 0;
    px_sum right = {0}, recalls = {0}, f1 = {0};
    double worst = NAN;
    for (const px_class_count *c = counts; c < counts + classes; c++) {
        rows += c->actual;
        px_sum_add(&right, (double)c->right);
        if (c->actual > 0) {
            const double recall = (double)c->right / (double)c->actual;
            px_sum_add(&recalls, recall);
            worst = fmin(worst, recall);
            true_classes++;
        }
        if (c->actual + c->predicted > 0) {
            px_sum_add(&f1, 2 * (double)c->right / (double)(c->actual + c->predicted));
            seen_classes++;
        }
    }
    grades->rows = rows;
    grades->values[PX_ACCURACY] = mean_of(right, rows);
    grades->values[PX_BALANCED_ACCURACY] = mean_of(recalls, true_classes);
    grades->values[PX_WORST_RECALL] = worst;
    grades->values[PX_F1] = mean_of(f1, seen_classes);
}

static double probability_of(const px_forecasts *f, size_t i, size_t class)
{
    const size_t column = f->columns[class];
    return column == PX_NONE ? 0 : px_row(f->probabilities, f->rows[i])[column];
}

static double log_loss(const px_forecasts *f)
{
    px_sum loss = {0};
    for (size_t i = 0; i < f->count; i++)
        px_sum_add(&loss, -log(px_clamp(probability_of(f, i, f->truths[i]), DBL_EPSILON, 1)));
    return mean_of(loss, f->count);
}

/* Mann and Whitney's count, doubled: 2 for each member above another row, and 1 for a tie. */
static uint64_t count_wins(const double *values, const bool *is_member, const uint32_t *order,
                           size_t count)
{
    uint64_t wins = 0, others_below = 0;
    for (size_t start = 0, end; start < count; start = end) {
        uint64_t members = is_member[order[start]];
        for (end = start + 1; end < count && values[order[end]] == values[order[start]]; end++)
            members += is_member[order[end]];
        const uint64_t others = end - start - members;
        wins += members * (2 * others_below + others);
        others_below += others;
    }
    return wins;
}

/* The area under the ROC curve of one class against the rest. Only memory can fail. */
static bool find_area(const px_forecasts *f, size_t class, size_t members, double *area)
{
    PX_AUTO(px_arena) scratch = {0};
    double *values = PX_NEW(&scratch, double, f->count);
    bool *is_member = PX_NEW(&scratch, bool, f->count);
    uint32_t *order = PX_NEW(&scratch, uint32_t, f->count);
    px_error ignored;
    if (scratch.failed)
        return false;
    for (size_t i = 0; i < f->count; i++) {
        values[i] = probability_of(f, i, class);
        is_member[i] = f->truths[i] == class;
    }
    if (!px_sort_values(values, f->count, order, &ignored))
        return false;
    const double wins = (double)count_wins(values, is_member, order, f->count);
    const double pairs = (double)members * (double)(f->count - members);
    *area = isnan(values[order[f->count - 1]]) || pairs == 0 ? NAN : wins / (2 * pairs);
    return true;
}

bool px_grade_forecasts(const px_forecasts *forecasts, px_grades *grades, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    size_t *members = PX_NEW(&scratch, size_t, forecasts->classes);
    double *areas = PX_NEW(&scratch, double, forecasts->classes);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < forecasts->count; i++)
        members[forecasts->truths[i]]++;

    bool ok = true;
    const bool large = px_part_count(forecasts->count, ROWS_PER_THREAD) > 1;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok) if (large)
    for (size_t c = 0; c < forecasts->classes; c++)
        ok = ok && (members[c] == 0 || find_area(forecasts, c, members[c], &areas[c]));

    px_sum area = {0};
    size_t true_classes = 0;
    for (size_t c = 0; c < forecasts->classes; c++) {
        px_sum_add(&area, areas[c]);
        true_classes += members[c] > 0;
    }
    grades->values[PX_AUC] = mean_of(area, true_classes);
    grades->values[PX_LOG_LOSS] = log_loss(forecasts);
    return ok || px_fail_memory(error);
}

void px_grade_residuals(const px_residuals *residuals, px_grades *grades)
{
    const double variation = px_sum_total(residuals->variation);
    const bool varies = variation > 0 && isfinite(variation);
    grades->rows = residuals->count;
    grades->values[PX_RMSE] = sqrt(mean_of(residuals->squares, residuals->count));
    grades->values[PX_MAE] = mean_of(residuals->sizes, residuals->count);
    grades->values[PX_WORST_ERROR] = residuals->count > 0 ? residuals->worst : NAN;
    grades->values[PX_R2] = varies ? 1 - px_sum_total(residuals->squares) / variation : NAN;
}
