/* The table of forest-train --importance. */
#include "base/sort.h"
#include "learn/forest/forest.h"
#include "learn/forest/learner.h"
#include "table/writer.h"

#include <stdio.h>

enum { NAME, SHARE, COLUMNS };

/* A sparse file may have millions of features, so those that no split uses are left out. */
static bool list_indices(const px_model *model, px_names *names, double *shares, px_error *error)
{
    const px_forest *forest = model->body;
    for (size_t j = 0, number; j < model->encoding.feature_count; j++) {
        if (forest->importances[j] == 0)
            continue;
        char name[sizeof "f18446744073709551615"];
        snprintf(name, sizeof name, "f%zu", j + !model->encoding.zero_based);
        if (!px_names_add(names, px_span_of(name), &number, error))
            return false;
        shares[number] = forest->importances[j];
    }
    return true;
}

static void add_up_indicators(const px_model *model, double *shares)
{
    const px_forest *forest = model->body;
    const double *next = forest->importances;
    for (size_t i = 0; i < model->encoding.input_names.count; i++)
        for (size_t j = 0; j < px_input_width(&model->encoding.inputs[i]); j++)
            shares[i] += *next++;
}

static bool write_ranked(const px_names *names, double *shares, px_output *output, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) rows = {0};
    PX_AUTO(px_writer) writer = {.output = output};
    uint32_t *order = PX_NEW(&scratch, uint32_t, names->count);
    for (size_t i = 0; i < names->count; i++)
        shares[i] = -shares[i]; /* the greatest comes first, and equals keep their order */
    if (!px_arena_check(&scratch, error) || !px_sort_values(shares, names->count, order, error) ||
        !px_matrix_resize(&rows, names->count, COLUMNS, error))
        return false;
    for (size_t row = 0; row < rows.rows; row++) {
        px_row(&rows, row)[NAME] = order[row];
        px_row(&rows, row)[SHARE] = -shares[order[row]];
    }
    return px_writer_add_texts(&writer, "feature", names, error) &&
           px_writer_add(&writer, "importance", error) &&
           px_writer_write(&writer, NULL, &rows, error) && px_writer_finish(&writer, error);
}

bool px_forest_write_importance(const px_model *model, px_output *output, const px_monitor *monitor,
                                px_error *error)
{
    (void)monitor;
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_names) indices = {0};
    double *shares = PX_NEW(&scratch, double, model->encoding.feature_count);
    if (!px_arena_check(&scratch, error))
        return false;
    if (model->encoding.input_names.count == 0)
        return list_indices(model, &indices, shares, error) &&
               write_ranked(&indices, shares, output, error);
    add_up_indicators(model, shares);
    return write_ranked(&model->encoding.input_names, shares, output, error);
}
