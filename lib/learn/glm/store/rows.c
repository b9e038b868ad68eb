/* The rows of a model that are a linear model's own. glm-train(1) describes them. */
#include "learn/glm/store/store.h"

#include "learn/encoding_rows.h"

/* A sparse file's model lists few of its coefficients, so its length does not bound them. */
enum { MOST_SPARSE_COEFFICIENTS = 1 << 28 };

void px_glm_write_options(const px_model *model, px_model_writer *writer)
{
    const px_glm_settings *s = &((const px_glm_body *)model->body)->settings;
    px_put_number(writer, "option", "lambda", s->lambda);
    px_put_number(writer, "option", "alpha", s->alpha);
    px_put_number(writer, "option", "tolerance", s->tolerance);
    px_put_number(writer, "option", "iterations", (double)s->iterations);
}

void px_glm_write(const px_model *model, px_model_writer *writer)
{
    const px_glm_body *body = model->body;
    const px_glm *glm = &body->glm;
    const px_encoding *encoding = &model->encoding;
    px_put_number(writer, "fit", "rows", (double)body->rows);
    px_put_number(writer, "fit", "objective", body->report.objective);
    px_put_number(writer, "fit", "iterations", (double)body->report.iterations);
    px_put_number(writer, "fit", "converged", body->report.ending == PX_GLM_CONVERGED);
    if (encoding->classes.count == 2)
        px_put_text(writer, "fit", "positive",
                    px_names_get(&encoding->classes, glm->positive).bytes);
    px_put_coefficients(writer, encoding, glm->coefficients, glm->width);
    px_put_numbers(writer, "intercept", "", glm->intercepts, glm->width);
    if (encoding->input_names.count > 0) {
        px_put_numbers(writer, "centre", "features", glm->centre, glm->features);
        px_put_numbers(writer, "centre", "scores", glm->levels, glm->width);
    }
}

static bool get_positive(const px_model_file *file, const px_names *classes, size_t *positive,
                         px_error *error)
{
    const px_section fit = px_model_section(file, "fit");
    PX_AUTO(px_names) name = {0};
    px_span cell;
    if (!px_get_cell(&fit, "positive", &cell, error) ||
        !px_add_model_name(&fit, cell, &name, error))
        return false;
    *positive = px_names_find(classes, px_names_get(&name, 0));
    return *positive != PX_NONE || px_malformed(&fit, error, "\"positive\" is not a class");
}

static bool make_room(px_glm *glm, const px_section *section, size_t most, px_error *error)
{
    if (glm->features > most / glm->width)
        return px_malformed(section, error, "they do not match the features and the classes");
    glm->coefficients = px_arena_take(&glm->arena, glm->features, glm->width * sizeof(double));
    glm->levels = glm->intercepts = PX_NEW(&glm->arena, double, glm->width);
    return px_arena_check(&glm->arena, error);
}

/* Their names are for people: they come in the order of the features. */
static bool get_every_coefficient(px_section section, px_glm *glm, px_error *error)
{
    if (!make_room(glm, &section, px_section_room(&section), error))
        return false;
    for (size_t j = 0; j < glm->features; j++)
        if (!px_take_numbers(&section, glm->coefficients + j * glm->width, glm->width, error))
            return false;
    return section.count == 0 || px_malformed(&section, error, "there are too many numbers");
}

static bool get_listed_coefficients(px_section section, size_t base, px_glm *glm, px_error *error)
{
    if (!make_room(glm, &section, MOST_SPARSE_COEFFICIENTS, error))
        return false;
    for (size_t least = base; section.count > 0; least++) {
        const px_span name = section.rows->name;
        size_t number;
        if (!px_span_starts(name, "f") ||
            !px_word_count(px_span_after(name, 1), base + glm->features - 1, &number) ||
            number < least)
            return px_malformed(&section, error, "\"%s\" is no feature, or is out of order",
                                px_excerpt_of(name).text);
        least = number;
        if (!px_take_numbers(&section, glm->coefficients + (number - base) * glm->width, glm->width,
                             error))
            return false;
    }
    return true;
}

static bool get_centre(const px_model_file *file, px_glm *glm, px_error *error)
{
    px_section section = px_model_section(file, "centre");
    glm->centre = PX_NEW(&glm->arena, double, glm->features);
    glm->levels = PX_NEW(&glm->arena, double, glm->width);
    return px_arena_check(&glm->arena, error) && px_expect_row(&section, "features", error) &&
           px_take_numbers(&section, glm->centre, glm->features, error) &&
           px_expect_row(&section, "scores", error) &&
           px_take_numbers(&section, glm->levels, glm->width, error);
}

bool px_glm_read(px_model *model, const px_model_file *file, px_error *error)
{
    const px_encoding *encoding = &model->encoding;
    const px_section coefficients = px_model_section(file, "coefficient");
    px_section intercepts = px_model_section(file, "intercept");
    px_glm *glm = &((px_glm_body *)model->body)->glm;
    *glm = (px_glm){.features = encoding->feature_count, .width = px_glm_width(encoding)};
    if (encoding->task == PX_NO_TASK || encoding->targets.count != 1 || glm->features == 0 ||
        (encoding->task == PX_CLASSIFY && encoding->classes.count < 2))
        return px_malformed(&coefficients, error, "a linear model needs features and one target");
    if (encoding->classes.count == 2 &&
        !get_positive(file, &encoding->classes, &glm->positive, error))
        return false;
    const bool found =
        encoding->input_names.count > 0
            ? get_every_coefficient(coefficients, glm, error) && get_centre(file, glm, error)
            : get_listed_coefficients(coefficients, !encoding->zero_based, glm, error);
    return found && px_take_numbers(&intercepts, glm->intercepts, glm->width, error);
}
