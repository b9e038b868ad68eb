#include "learn/score/metrics.h"

#include "base/sort.h"
#include "base/threads.h"
#include "learn/score/buckets.h"

#include <float.h>

enum { ROWS_PER_THREAD = 4096, ROWS_PER_BAND = 64, MOST_BANDS = 128 };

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
typedef struct {
    uint64_t wins, others;
} contest;

/* Enters rows that all lie above those before them. Only memory can fail. */
static bool enter_band(contest *c, const px_forecasts *f, size_t class, const uint32_t *band,
                       size_t count)
{
    PX_AUTO(px_arena) scratch = {0};
    double *values = PX_NEW(&scratch, double, count);
    bool *is_member = PX_NEW(&scratch, bool, count);
    uint32_t *order = PX_NEW(&scratch, uint32_t, count);
    px_error ignored;
    if (scratch.failed)
        return false;
    for (size_t i = 0; i < count; i++) {
        values[i] = probability_of(f, band[i], class);
        is_member[i] = f->truths[band[i]] == class;
    }
    if (!px_sort_values(values, count, order, &ignored))
        return false;
    for (size_t start = 0, end; start < count; start = end) {
        uint64_t members = is_member[order[start]];
        for (end = start + 1; end < count && values[order[end]] == values[order[start]]; end++)
            members += is_member[order[end]];
        const uint64_t others = end - start - members;
        c->wins += members * (2 * c->others + others);
        c->others += others;
    }
    return true;
}

/*
 * The area under the ROC curve of one class against the rest. Bands of probability are sorted one
 * at a time, which keeps the sort's memory small.
 */
static bool find_area(const px_forecasts *f, size_t class, double *area)
{
    const size_t last = px_min(f->count / ROWS_PER_BAND, MOST_BANDS - 1);
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *band_of = PX_NEW(&scratch, uint32_t, f->count);
    px_buckets bands;
    px_error ignored;
    contest c = {0};
    *area = NAN;
    if (scratch.failed)
        return false;
    for (size_t i = 0; i < f->count; i++) {
        const double probability = probability_of(f, i, class);
        if (!px_is_probability(probability))
            return true;
        band_of[i] = (uint32_t)(probability * (double)last);
    }
    if (!px_buckets_fill(&bands, (px_keys){band_of, last + 1}, f->count, &scratch, &ignored))
        return false;
    for (size_t band = 0; band <= last; band++)
        if (!enter_band(&c, f, class, px_bucket(&bands, band), px_bucket_size(&bands, band)))
            return false;
    if (c.others > 0)
        *area = (double)c.wins / (2 * (double)c.others * (double)(f->count - c.others));
    return true;
}

bool px_grade_forecasts(const px_forecasts *forecasts, px_grades *grades, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *is_true = PX_NEW(&scratch, bool, forecasts->classes);
    double *areas = PX_NEW(&scratch, double, forecasts->classes);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < forecasts->count; i++)
        is_true[forecasts->truths[i]] = true;

    bool ok = true;
    const bool large = px_part_count(forecasts->count, ROWS_PER_THREAD) > 1;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok) if (large)
    for (size_t c = 0; c < forecasts->classes; c++)
        ok = ok && (!is_true[c] || find_area(forecasts, c, &areas[c]));

    px_sum area = {0};
    size_t true_classes = 0;
    for (size_t c = 0; c < forecasts->classes; c++) {
        px_sum_add(&area, areas[c]);
        true_classes += is_true[c];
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
