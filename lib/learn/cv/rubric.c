#include "learn/cv/rubric.h"

#include "base/suggest.h"

static const char *column_of(int metric)
{
    return metric == PX_MODEL_SIZE ? "min:size" : px_metric_names[metric];
}

static const char *name_of(int metric)
{
    return strchr(column_of(metric), ':') + 1;
}

static bool has_metric(const px_rubric *rubric, int metric)
{
    for (size_t i = 0; i < rubric->count; i++)
        if (rubric->metrics[i] == metric)
            return true;
    return false;
}

static bool add_metric(px_rubric *rubric, px_span name, px_error *error)
{
    px_suggestion suggestion = {.typed = name};
    for (int metric = 0; metric <= PX_MODEL_SIZE; metric++) {
        px_suggest(&suggestion, name_of(metric));
        if (!px_span_is(name, name_of(metric)) && !px_span_is(name, column_of(metric)))
            continue;
        if (has_metric(rubric, metric))
            return px_fail_usage(error, "--metrics: %s comes twice", name_of(metric));
        rubric->metrics[rubric->count++] = metric;
        return true;
    }
    return px_fail_usage(error, "--metrics: \"%s\" is no metric; %s", px_excerpt_of(name).text,
                         px_suggestion_or(&suggestion, "see --help"));
}

bool px_rubric_parse(px_rubric *rubric, const char *list, px_error *error)
{
    if (!list)
        return true;
    for (px_span rest = px_span_of(list), name; px_span_split(&rest, ',', &name);)
        if (!add_metric(rubric, px_span_trim(name), error))
            return false;
    return true;
}

static size_t width_of(int metric, const px_encoding *encoding)
{
    return metric == PX_MODEL_SIZE ? 1 : encoding->targets.count;
}

static bool name_columns(px_header *columns, int metric, const px_encoding *encoding,
                         px_error *error)
{
    const size_t width = width_of(metric, encoding);
    PX_AUTO(px_text) prefix = {0};
    px_text_format(&prefix, "%s%s", column_of(metric), width > 1 ? "_" : "");
    for (size_t i = 0; i < width; i++)
        if (!px_text_check(&prefix, error) ||
            !px_name_result(columns, prefix.bytes,
                            width > 1 ? px_names_get(&encoding->targets, i).bytes : "", error))
            return false;
    return true;
}

bool px_rubric_settle(px_rubric *rubric, const px_encoding *encoding, px_error *error)
{
    const bool classifies = encoding->task == PX_CLASSIFY;
    if (rubric->count == 0)
        *rubric =
            (px_rubric){.metrics = {classifies ? PX_ACCURACY : PX_RMSE, PX_MODEL_SIZE}, .count = 2};
    for (size_t i = 0; i < rubric->count; i++) {
        const int metric = rubric->metrics[i];
        if (metric != PX_MODEL_SIZE && classifies != (metric < PX_RMSE))
            return px_fail_usage(error,
                                 "--metrics: %s is not for %s; choose another, or give the trainer "
                                 "--task %s",
                                 name_of(metric), classifies ? "classification" : "regression",
                                 classifies ? "regress" : "classify");
        if (!name_columns(&rubric->columns, metric, encoding, error))
            return false;
    }
    return true;
}

static bool predict(const px_model *model, px_wishes wishes, const px_data *features,
                    px_compute *compute, px_matrix *results, px_error *error)
{
    const px_learner *learner = model->learner;
    PX_AUTO(px_header) columns = {0};
    if (!learner->name_results(model, wishes, &columns, error))
        return px_fail_within(error, "--metrics: log_loss and auc need ");
    void *started = learner->start(model, wishes, features->rows, compute, error);
    if (!started)
        return false;
    const bool applied = learner->apply(started, features, results, error);
    learner->stop(started);
    for (size_t row = 0; applied && row < results->rows; row++)
        if (isnan(px_row(results, row)[0]))
            return px_fail(error, "the arithmetic overflows for a row that was held out");
    return applied;
}

/* The model numbers its classes in its own way, and may lack some. */
static bool grade_classes(const px_fold *fold, const px_matrix *results, bool has_probabilities,
                          px_grades *grades, px_error *error)
{
    const px_subset held = fold->held_out;
    const px_names *all = &held.whole->encoding.classes, *known = &fold->training.encoding.classes;
    PX_AUTO(px_arena) scratch = {0};
    px_class_count *counts = PX_NEW(&scratch, px_class_count, all->count);
    size_t *columns = PX_NEW(&scratch, size_t, all->count);
    size_t *meanings = PX_NEW(&scratch, size_t, known->count);
    uint32_t *rows = PX_NEW(&scratch, uint32_t, held.count);
    uint32_t *truths = PX_NEW(&scratch, uint32_t, held.count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < all->count; i++)
        columns[i] = PX_NONE;
    for (size_t i = 0; i < known->count; i++) {
        meanings[i] = px_names_find(all, px_names_get(known, i));
        columns[meanings[i]] = 1 + i;
    }
    for (uint32_t i = 0; i < held.count; i++) {
        const size_t prediction = meanings[(size_t)px_row(results, i)[0]];
        rows[i] = i;
        truths[i] = held.whole->labels[held.rows[i]];
        counts[truths[i]].actual++;
        counts[truths[i]].right += prediction == truths[i];
        counts[prediction].predicted++;
    }
    px_grade_classes(counts, all->count, grades);
    const px_forecasts forecasts = {results, columns, all->count, rows, truths, held.count};
    return !has_probabilities || px_grade_forecasts(&forecasts, grades, error);
}

static void grade_targets(px_subset held, const px_matrix *results, px_grades *grades)
{
    const px_matrix *outcomes = &held.whole->outcomes;
    for (size_t j = 0; j < outcomes->columns; j++) {
        px_residuals residuals = {0};
        for (size_t i = 0; i < held.count; i++)
            px_residuals_add(&residuals, px_row(outcomes, held.rows[i])[j], px_row(results, i)[j]);
        px_grade_residuals(&residuals, &grades[j]);
    }
}

bool px_rubric_mark(const px_rubric *rubric, const px_model *model, const px_fold *fold,
                    px_compute *compute, double *marks, px_error *error)
{
    const px_encoding *encoding = &model->encoding;
    const px_wishes wishes = {.probabilities =
                                  has_metric(rubric, PX_LOG_LOSS) || has_metric(rubric, PX_AUC)};
    PX_AUTO(px_matrix) results = {0};
    PX_AUTO(px_arena) scratch = {0};
    px_grades *grades = PX_NEW(&scratch, px_grades, encoding->targets.count);
    if (!px_arena_check(&scratch, error) ||
        !predict(model, wishes, &fold->features, compute, &results, error))
        return false;
    if (encoding->task == PX_REGRESS)
        grade_targets(fold->held_out, &results, grades);
    else if (!grade_classes(fold, &results, wishes.probabilities, grades, error))
        return false;
    for (const int *metric = rubric->metrics; metric < rubric->metrics + rubric->count; metric++)
        for (size_t j = 0; j < width_of(*metric, encoding); j++)
            *marks++ = *metric == PX_MODEL_SIZE ? (double)model->learner->size(model)
                                                : grades[j].values[*metric];
    return true;
}

void px_rubric_free(px_rubric *rubric)
{
    px_header_free(&rubric->columns);
}
