/* What colours mean in a plot, and the legend that says so. */
#include "plot/scene.h"

enum { MOST_NUMBERED_SERIES = 10, MOST_LINES = 1000 };

enum { SINGLE_COLOUR = 0x1f77b4, DOMINATED_COLOUR = 0x4f86c0, INFEASIBLE_COLOUR = 0xc8c8c8 };

/* The step after the last is for values that have no place. */
static size_t step_on(const px_axis *ramp, double value)
{
    if (!px_axis_admits(ramp, value))
        return PX_RAMP_STEPS;
    return px_min((size_t)(px_axis_position(ramp, value) * PX_RAMP_STEPS), PX_RAMP_STEPS - 1);
}

/* Lines stay one to a value, where dots are merged into the ramp's steps. */
static bool make_ramp(px_scene *s, px_error *error)
{
    const double *values = s->shades.values;
    px_axis *ramp = PX_NEW(&s->figure->arena, px_axis, 1);
    s->shade_colours = PX_NEW(&s->arena, px_colour, px_max(s->shade_count, PX_RAMP_STEPS + 1));
    if (!px_arena_check(&s->figure->arena, error) || !px_arena_check(&s->arena, error))
        return false;
    for (size_t i = 0; i < s->shade_count; i++)
        if (px_axis_admits(ramp, values[i]))
            px_axis_include(ramp, values[i]);
    px_axis_close(ramp, 0);
    s->figure->ramp = ramp;

    if (!px_scene_has_lines(s)) {
        for (size_t row = 0; row < s->table->row_count; row++)
            s->shades.of_rows[row] = (uint32_t)step_on(ramp, values[s->shades.of_rows[row]]);
        s->shade_count = PX_RAMP_STEPS + 1;
    }
    for (size_t i = 0; i < s->shade_count; i++) {
        const size_t step = px_scene_has_lines(s) ? step_on(ramp, values[i]) : i;
        s->shade_colours[i] = step < PX_RAMP_STEPS ? px_ramp_colour(step) : INFEASIBLE_COLOUR;
    }
    return s->shade_count <= MOST_LINES ||
           px_fail(error,
                   "--color would make %zu lines, and the most is %d; choose some with --where",
                   s->shade_count, MOST_LINES);
}

bool px_scene_shade(px_scene *scene, size_t column, px_error *error)
{
    scene->shade_count = 1;
    if (column != PX_NONE) {
        if (!px_column_categories(scene->table, column, &scene->arena, &scene->shades, error))
            return false;
        scene->shade_count = scene->shades.names.count;
        scene->figure->legend_title = px_bare_name(px_header_name(scene->header, column));
    }
    const size_t series = scene->shade_count * px_scene_strands(scene);
    if (scene->shades.values && series > MOST_NUMBERED_SERIES && px_scene_strands(scene) == 1)
        return make_ramp(scene, error);
    return series <= PX_PALETTE_SIZE ||
           px_fail(error,
                   "%zu colours would be needed, and only %d can be told apart; choose some "
                   "with --where or -y, or use --facet",
                   series, PX_PALETTE_SIZE);
}

static bool has_series(const px_scene *s)
{
    return s->shades.of_rows || px_scene_strands(s) > 1;
}

px_style px_scene_style(const px_scene *scene, size_t shade, size_t strand, px_ink ink)
{
    static const px_colour colours[PX_INK_COUNT] = {INFEASIBLE_COLOUR, DOMINATED_COLOUR,
                                                    SINGLE_COLOUR, PX_FRONT_COLOUR};
    px_style style = {.shape = px_scene_has_lines(scene)    ? PX_PATH
                               : scene->kind == PX_PARALLEL ? PX_SEGMENTS
                                                            : PX_DOTS,
                      .ink = ink,
                      .colour = colours[ink]};
    if (!has_series(scene) || ink == PX_INK_INFEASIBLE)
        return style;
    const size_t series = shade * px_scene_strands(scene) + strand;
    style.colour = scene->shade_colours ? scene->shade_colours[shade] : px_palette_colour(series);
    style.series = scene->shade_colours ? 0 : series + 1;
    /* Where every row is on its front, red would say nothing and hide the colours. */
    style.outlined = ink == PX_INK_FRONT &&
                     (scene->inks_used[PX_INK_DOMINATED] || scene->inks_used[PX_INK_INFEASIBLE]);
    return style;
}

static void add_entry(px_figure *figure, px_style style, const char *label)
{
    figure->legend[figure->legend_count++] = (px_legend_entry){style, label};
}

static void explain_series(px_scene *s)
{
    const size_t strands = px_scene_strands(s);
    for (size_t shade = 0; shade < s->shade_count; shade++) {
        for (size_t strand = 0; strand < strands; strand++) {
            const char *value =
                s->shades.of_rows ? px_names_get(&s->shades.names, shade).bytes : "";
            const char *column = strands > 1 ? s->views[0].names[strand] : "";
            add_entry(s->figure, px_scene_style(s, shade, strand, PX_INK_PLAIN),
                      px_arena_format(&s->figure->arena, "%s%s%s",
                                      *value || *column ? value : "(empty)",
                                      *value && *column ? ": " : "", column));
        }
    }
}

bool px_scene_explain(px_scene *scene, px_error *error)
{
    px_figure *figure = scene->figure;
    if (has_series(scene) && !figure->ramp)
        explain_series(scene);

    px_style front = px_scene_style(scene, 0, 0, PX_INK_FRONT);
    if (front.outlined)
        front = (px_style){front.shape, PX_INK_FRONT, 0xffffff, true, 0};
    if (scene->inks_used[PX_INK_FRONT] && (front.outlined || !has_series(scene)))
        add_entry(figure, front, "front");
    if (scene->inks_used[PX_INK_DOMINATED] && !has_series(scene))
        add_entry(figure, px_scene_style(scene, 0, 0, PX_INK_DOMINATED), "dominated");
    if (scene->inks_used[PX_INK_INFEASIBLE])
        add_entry(figure, px_scene_style(scene, 0, 0, PX_INK_INFEASIBLE), "infeasible");
    return px_arena_check(&figure->arena, error);
}
