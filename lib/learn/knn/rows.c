/* The rows of a model that are the nearest neighbours' own. */
#include "learn/knn/knn.h"

#include "learn/model_reader.h"

static const char *const weighting_words[] = {"no", "yes", NULL};

void px_knn_write_options(const px_model *model, px_model_writer *writer)
{
    const px_knn *knn = model->body;
    px_put_number(writer, "option", "neighbors", (double)knn->neighbors);
    px_put_text(writer, "option", "metric", px_distance_words[knn->distance]);
    px_put_text(writer, "option", "weighted", weighting_words[knn->by_distance]);
}

void px_knn_write(const px_model *model, px_model_writer *writer)
{
    const px_knn *knn = model->body;
    const size_t count = knn->rows.rows;
    px_put_number(writer, "fit", "rows", (double)count);
    if (knn->targets)
        px_put_numbers(writer, "row_target", "", knn->targets, count);
    if (knn->weights)
        px_put_numbers(writer, "row_weight", "", knn->weights, count);
    if (knn->numbers)
        px_put_numbers(writer, "row_number", "", knn->numbers, count);
    px_put_data(writer, "row", &knn->rows);
}

static bool get_rows(px_model *model, const px_model_file *file, px_error *error)
{
    px_knn *knn = model->body;
    const px_section section = px_model_section(file, "row");
    return px_get_data(file, "row", &knn->rows, error) &&
           (knn->rows.columns == model->encoding.feature_count ||
            px_malformed(&section, error, "their columns are not the features"));
}

static bool get_options(px_knn *knn, const px_model_file *file, px_error *error)
{
    const px_section section = px_model_section(file, "option");
    int distance, by_distance;
    if (!px_get_count(&section, "neighbors", PX_KNN_MOST_NEIGHBORS, &knn->neighbors, error) ||
        !px_get_choice(&section, "metric", px_distance_words, &distance, error) ||
        !px_get_choice(&section, "weighted", weighting_words, &by_distance, error))
        return false;
    knn->distance = (px_distance)distance;
    knn->by_distance = by_distance;
    return (knn->neighbors > 0 && knn->neighbors <= knn->rows.rows) ||
           px_malformed(&section, error, "the neighbours are none, or more than the rows");
}

/* A part with a number for each row, which lies above `floor` and up to `most`. */
typedef struct {
    const char *part;
    bool is_needed, is_whole;
    double floor, most;
} row_list;

static bool get_list(px_knn *knn, const px_model_file *file, row_list list, double **numbers,
                     px_error *error)
{
    px_section section = px_model_section(file, list.part);
    if (section.count == 0 && !list.is_needed)
        return true;
    *numbers = PX_NEW(&knn->arena, double, knn->rows.rows);
    if (!px_arena_check(&knn->arena, error) ||
        !px_take_numbers(&section, *numbers, knn->rows.rows, error))
        return false;
    for (size_t row = 0; row < knn->rows.rows; row++) {
        const double number = (*numbers)[row];
        if (number <= list.floor || number > list.most || (list.is_whole && number != rint(number)))
            return px_malformed(&section, error, "number %zu is out of range", row + 1);
    }
    return section.count == 0 || px_malformed(&section, error, "there are too many");
}

bool px_knn_read(px_model *model, const px_model_file *file, px_error *error)
{
    px_knn *knn = model->body;
    const px_encoding *encoding = &model->encoding;
    const px_section names = px_model_section(file, "target");
    const row_list classes = {"row_target", true, true, 0, (double)encoding->classes.count};
    const row_list outcomes = {"row_target", true, false, -INFINITY, INFINITY};
    const row_list weights = {"row_weight", false, false, 0, INFINITY};
    const row_list numbers = {"row_number", false, true, 0, INFINITY};
    if (encoding->targets.count > 1)
        return px_malformed(&names, error, "there is more than one");
    return get_rows(model, file, error) && get_options(knn, file, error) &&
           (encoding->task == PX_NO_TASK ||
            get_list(knn, file, encoding->task == PX_CLASSIFY ? classes : outcomes, &knn->targets,
                     error)) &&
           get_list(knn, file, weights, &knn->weights, error) &&
           get_list(knn, file, numbers, &knn->numbers, error);
}
