/* The rows of a model that are a perceptron's own. */
#include "learn/mlp/store/store.h"

#include "learn/model_reader.h"

static void put_hidden(px_model_writer *writer, const px_topology *topology)
{
    PX_AUTO(px_text) sizes = {0};
    px_text_format(&sizes, "%s", topology->layer_count == 1 ? "none" : "");
    for (size_t i = 1; i < topology->layer_count; i++)
        px_text_format(&sizes, "%s%zu", i > 1 ? "x" : "", topology->widths[i]);
    if (px_text_check(&sizes, &writer->error))
        px_put_text(writer, "option", "hidden", sizes.bytes);
    if (topology->layer_count > 1)
        px_put_text(writer, "option", "activation", px_activation_words[topology->activation]);
}

void px_mlp_write_options(const px_model *model, px_model_writer *writer)
{
    const px_mlp_body *body = model->body;
    const px_mlp_settings *s = &body->settings;
    put_hidden(writer, &s->topology);
    px_put_text(writer, "option", "method", px_mlp_method_words[s->method]);
    if (s->method != PX_BY_EVOLUTION) {
        px_put_number(writer, "option", "epochs", (double)s->epochs);
        px_put_number(writer, "option", "batch", (double)s->batch);
        px_put_number(writer, "option", "rate", s->rate);
        px_put_number(writer, "option", "decay", s->decay);
    }
    if (s->method != PX_BY_GRADIENT || s->aim_count > 1)
        px_put_number(writer, "option", "population", (double)s->population);
    if (s->method != PX_BY_GRADIENT)
        px_put_number(writer, "option", "generations", (double)s->generations);
    px_put_number(writer, "option", "validation", s->validation);
    if (body->options->scenario)
        px_put_text(writer, "option", "scenario", body->options->scenario);
}

static void put_fit(px_model_writer *writer, const px_mlp_body *body)
{
    const px_mlp_front *front = &body->front;
    px_put_number(writer, "fit", "rows", (double)body->rows);
    px_put_number(writer, "fit", "scenarios", (double)body->scenarios);
    px_put_number(writer, "fit", "rounds", (double)front->history.rows);
    px_put_text(writer, "fit", "measured_on", front->judged_apart ? "validation" : "training");
    px_put_number(writer, "fit", "measured_rows", (double)front->judged_rows);
    px_put_number(writer, "fit", "members", (double)front->count);
    px_put_number(writer, "fit", "favourite", (double)front->favourite + 1);
}

static void put_criteria(px_model_writer *writer, const px_mlp_body *body)
{
    const px_matrix *criteria = &body->front.criteria;
    PX_AUTO(px_matrix) column = {0};
    for (size_t j = 0; j < criteria->columns; j++)
        if (px_matrix_cut(&column, criteria, NULL, criteria->rows, j, 1, &writer->error))
            px_put_numbers(writer, "criterion", px_header_name(&body->aim_columns, j),
                           column.values, column.rows);
}

void px_mlp_write(const px_model *model, px_model_writer *writer)
{
    const px_mlp_body *body = model->body;
    const px_mlp_front *front = &body->front;
    const px_topology *topology = &body->settings.topology;
    const size_t size = px_network_size(topology);
    put_fit(writer, body);
    put_criteria(writer, body);
    if (!topology->classifies) {
        px_put_numbers(writer, "output", "offset", front->target_offsets,
                       px_output_count(topology));
        px_put_numbers(writer, "output", "scale", front->target_scales, px_output_count(topology));
    }
    for (size_t i = 0; i < front->count; i++)
        px_put_floats(writer, "network", px_numeral_of((double)i + 1).text,
                      front->networks + i * size, size);
}

static bool get_topology(const px_model_file *file, const px_encoding *encoding, px_mlp_body *body,
                         px_error *error)
{
    const px_section options = px_model_section(file, "option");
    px_topology *topology = &body->settings.topology;
    px_span hidden;
    px_error cause;
    int activation = PX_RELU;
    if (encoding->task == PX_NO_TASK)
        return px_malformed(&options, error, "a perceptron needs a task");
    if (!px_get_cell(&options, "hidden", &hidden, error))
        return false;
    if (!px_mlp_lay_out(body, hidden, encoding, &cause))
        return cause.lacks_memory
                   ? px_fail_memory(error)
                   : px_malformed(&options, error, "\"hidden\" cannot have the value \"%s\"",
                                  px_excerpt_of(hidden).text);
    if (topology->layer_count > 1 &&
        !px_get_choice(&options, "activation", px_activation_words, &activation, error))
        return false;
    topology->activation = (px_activation)activation;
    return true;
}

static bool get_members(const px_model_file *file, px_mlp_front *front, px_error *error)
{
    const px_section fit = px_model_section(file, "fit");
    if (!px_get_count(&fit, "members", INT32_MAX, &front->count, error) ||
        !px_get_count(&fit, "favourite", front->count, &front->favourite, error))
        return false;
    return front->favourite-- > 0 || px_malformed(&fit, error, "members count from 1");
}

static bool get_units(const px_model_file *file, px_mlp_front *front, size_t targets,
                      px_error *error)
{
    px_section section = px_model_section(file, "output");
    front->target_offsets = PX_NEW(&front->arena, double, targets);
    front->target_scales = PX_NEW(&front->arena, double, targets);
    return px_arena_check(&front->arena, error) && px_expect_row(&section, "offset", error) &&
           px_take_numbers(&section, front->target_offsets, targets, error) &&
           px_expect_row(&section, "scale", error) &&
           px_take_numbers(&section, front->target_scales, targets, error);
}

static bool get_networks(const px_model_file *file, px_mlp_front *front, size_t size,
                         px_error *error)
{
    px_section section = px_model_section(file, "network");
    if (front->count > px_section_room(&section) / size)
        return px_malformed(&section, error, "there are too few numbers");
    front->networks = px_arena_take(&front->arena, front->count, size * sizeof(float));
    if (!px_arena_check(&front->arena, error))
        return false;
    for (size_t i = 0; i < front->count; i++)
        if (!px_expect_row(&section, px_numeral_of((double)i + 1).text, error) ||
            !px_take_floats(&section, front->networks + i * size, size, error))
            return false;
    return section.count == 0 || px_malformed(&section, error, "there are too many numbers");
}

bool px_mlp_read(px_model *model, const px_model_file *file, px_error *error)
{
    px_mlp_body *body = model->body;
    const px_topology *topology = &body->settings.topology;
    px_mlp_front *front = &body->front;
    if (!get_topology(file, &model->encoding, body, error) || !get_members(file, front, error))
        return false;
    model->member_count = front->count;
    return (topology->classifies || get_units(file, front, px_output_count(topology), error)) &&
           get_networks(file, front, px_network_size(topology), error);
}
