/* The tables of --front and --history. */
#include "learn/mlp/store/store.h"

#include "table/writer.h"

static bool write_table(px_writer *writer, const px_header *columns, const px_matrix *values,
                        px_error *error)
{
    for (size_t j = 0; j < columns->count; j++)
        if (!px_writer_add(writer, px_header_name(columns, j), error))
            return false;
    return px_writer_write(writer, NULL, values, error) && px_writer_finish(writer, error);
}

bool px_mlp_write_front(const px_model *model, px_output *output, const px_monitor *monitor,
                        px_error *error)
{
    (void)monitor;
    const px_mlp_body *body = model->body;
    const px_matrix *criteria = &body->front.criteria;
    PX_AUTO(px_writer) writer = {.output = output};
    PX_AUTO(px_matrix) table = {0};
    if (!px_matrix_resize(&table, criteria->rows, 1 + criteria->columns, error))
        return false;
    for (size_t i = 0; i < criteria->rows; i++) {
        px_row(&table, i)[0] = (double)i + 1;
        px_copy_row(px_row(&table, i) + 1, criteria, i);
    }
    return px_writer_add(&writer, "member", error) &&
           write_table(&writer, &body->aim_columns, &table, error);
}

bool px_mlp_write_history(const px_model *model, px_output *output, const px_monitor *monitor,
                          px_error *error)
{
    (void)monitor;
    const px_mlp_front *front = &((const px_mlp_body *)model->body)->front;
    PX_AUTO(px_writer) writer = {.output = output};
    return write_table(&writer, &front->history_columns, &front->history, error);
}
