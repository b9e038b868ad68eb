#include "plot/chart.h"

#include "mcou/selection.h"
#include "plot/roles.h"

enum { MOST_FACETS = 36 };

const char *const px_plot_kind_names[] = {"scatter", "line", "step", "parallel", NULL};

static void px_scene_free(px_scene *scene)
{
    px_categories_free(&scene->facets);
    px_categories_free(&scene->shades);
    px_arena_free(&scene->arena);
}

static const char *label_of(px_scene *s, const px_criteria *criteria, size_t column)
{
    if (column == PX_NONE)
        return "row";
    const char *name = px_header_name(s->header, column);
    px_direction direction = px_name_direction(name);
    for (size_t j = 0; j < criteria->count; j++)
        if (criteria->columns.items[j] == column)
            direction = criteria->directions[j];
    return px_arena_format(&s->figure->arena, "%s%s", px_bare_name(name),
                           direction == PX_MINIMIZE   ? " (min)"
                           : direction == PX_MAXIMIZE ? " (max)"
                                                      : "");
}

static bool load_categories_as_x(px_scene *s, px_view *view, size_t column, px_error *error)
{
    px_categories categories = {0};
    double *x = PX_NEW(&s->arena, double, s->table->row_count);
    const bool ok = px_column_categories(s->table, column, &s->arena, &categories, error);
    px_names_free(&s->figure->categories); /* each view finds the same ones */
    s->figure->categories = categories.names;
    if (!ok)
        return false;
    if (categories.names.count > PX_MOST_TICKS || s->chart->log_x)
        return px_fail(error,
                       "%s: the column \"%s\" is text, which suits a plain x axis of at most "
                       "%d values",
                       s->header->file, px_column_excerpt(s->header, column).text, PX_MOST_TICKS);
    for (size_t row = 0; row < s->table->row_count; row++)
        x[row] = categories.of_rows[row];
    view->x = x;
    view->x_axis->categories = &s->figure->categories;
    return true;
}

static bool load_x(px_scene *s, const px_criteria *criteria, px_view *view, size_t column,
                   px_error *error)
{
    view->x_axis = PX_NEW(&s->figure->arena, px_axis, 1);
    const char *label = s->chart->x_label ? s->chart->x_label : label_of(s, criteria, column);
    if (!px_arena_check(&s->figure->arena, error))
        return false;
    *view->x_axis = (px_axis){.label = label, .logarithmic = s->chart->log_x};
    if (column != PX_NONE && !px_column_is_numeric(s->table, column))
        return load_categories_as_x(s, view, column, error);
    view->x = px_column_numbers(s->table, column, &s->arena, error);
    return view->x;
}

static bool load_ys(px_scene *s, const px_criteria *criteria, px_view *view, const size_t *columns,
                    size_t count, px_error *error)
{
    px_arena *lasting = &s->figure->arena;
    view->y_count = count;
    view->ys = PX_NEW(&s->arena, const double *, count);
    view->names = PX_NEW(&s->arena, const char *, count);
    view->y_axes = PX_NEW(lasting, px_axis, count);
    if (!px_arena_check(&s->arena, error) || !px_arena_check(lasting, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        view->names[i] = label_of(s, criteria, columns[i]);
        view->y_axes[i] = (px_axis){.label = view->names[i], .logarithmic = s->chart->log_y};
        view->ys[i] = px_column_numbers(s->table, columns[i], &s->arena, error);
        if (!view->ys[i])
            return false;
    }
    if (s->kind != PX_PARALLEL && (s->chart->y_label || count > 1))
        view->y_axes->label = s->chart->y_label ? s->chart->y_label : "value";
    return px_arena_check(lasting, error);
}

static bool load_views(px_scene *s, const px_criteria *criteria, const px_roles *r, px_error *error)
{
    static const size_t pairs[][2] = {{0, 1}, {0, 2}, {1, 2}};
    const size_t *ys = r->ys.items;
    s->view_count = r->pairs ? PX_LENGTH(pairs) : r->apart ? r->ys.count : 1;
    if (s->kind == PX_PARALLEL) {
        size_t columns[PX_MOST_PLOTTED_COLUMNS] = {r->x};
        const size_t first = r->x != PX_NONE;
        memcpy(columns + first, ys, r->ys.count * sizeof *ys);
        return load_ys(s, criteria, s->views, columns, first + r->ys.count, error);
    }
    for (size_t i = 0; i < s->view_count; i++)
        if (!load_x(s, criteria, &s->views[i], r->pairs ? ys[pairs[i][0]] : r->x, error) ||
            !load_ys(s, criteria, &s->views[i], &ys[r->pairs ? pairs[i][1] : i],
                     s->view_count > 1 ? 1 : r->ys.count, error))
            return false;
    return true;
}

static bool load_facets(px_scene *s, size_t column, px_error *error)
{
    return column == PX_NONE ||
           (px_column_categories(s->table, column, &s->arena, &s->facets, error) &&
            (s->facets.names.count <= MOST_FACETS ||
             px_fail(error,
                     "--facet would make %zu panels, and the most is %d; choose some with "
                     "--where",
                     s->facets.names.count, MOST_FACETS)));
}

/* One front for each facet and colour; but a ramp shows a quantity, and makes no groups. */
static bool find_fronts(px_scene *s, const px_criteria *criteria, px_compute *compute,
                        px_error *error)
{
    const size_t rows = s->table->row_count, shades = s->figure->ramp ? 1 : s->shade_count;
    PX_AUTO(px_matrix) scores = {0}, block = {0};
    PX_AUTO(px_selection) selection = {0};
    uint32_t *groups = PX_NEW(&s->arena, uint32_t, rows);
    if (!px_arena_check(&s->arena, error))
        return false;
    for (size_t i = 0; i < s->table->block_count; i++)
        if (!px_criteria_read(criteria, &s->table->blocks[i], &block, error) ||
            !px_matrix_append(&scores, &block, error))
            return false;
    for (size_t row = 0; row < rows; row++)
        groups[row] = (uint32_t)((s->facets.of_rows ? s->facets.of_rows[row] * shades : 0) +
                                 (shades > 1 ? s->shades.of_rows[row] : 0));
    if (!px_selection_make(&selection, &scores, groups, px_scene_facet_count(s) * shades,
                           &(px_selection_request){0}, compute, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        s->inks[row] = selection.kept[row]                                ? PX_INK_FRONT
                       : px_standing_of(&scores, row) == PX_IS_INFEASIBLE ? PX_INK_INFEASIBLE
                                                                          : PX_INK_DOMINATED;
    return true;
}

/* Grey for the infeasible rows would hide all that such colours have to tell. */
static bool is_coloured_by_violation(const px_scene *s, const px_roles *r)
{
    const px_span name =
        px_span_of(r->colour == PX_NONE ? "" : px_header_name(s->header, r->colour));
    return px_span_equal_caseless(name, px_span_of("violation")) ||
           px_span_starts(name, "violation@");
}

static bool choose_inks(px_scene *s, const px_criteria *criteria, const px_roles *r,
                        px_compute *compute, px_error *error)
{
    s->inks = PX_NEW(&s->arena, uint8_t, s->table->row_count);
    if (!px_arena_check(&s->arena, error))
        return false;
    memset(s->inks, PX_INK_PLAIN, s->table->row_count);
    if (criteria->count > 0 && !r->graded && !is_coloured_by_violation(s, r) &&
        (s->kind == PX_SCATTER || s->kind == PX_PARALLEL) &&
        !find_fronts(s, criteria, compute, error))
        return false;
    for (size_t row = 0; row < s->table->row_count; row++)
        s->inks_used[s->inks[row]] = true;
    return true;
}

static bool make_panels(px_scene *s, size_t facet_column, px_error *error)
{
    px_figure *figure = s->figure;
    const size_t count = px_scene_facet_count(s) * s->view_count;
    figure->panels = PX_NEW(&figure->arena, px_panel, count);
    if (!px_arena_check(&figure->arena, error))
        return false;
    figure->panel_count = count;
    figure->columns = s->view_count > 1 ? s->view_count
                      : count == 4      ? 2
                                        : px_min(count, count > 9 ? 4 : 3);
    if (s->kind == PX_PARALLEL)
        figure->columns = 1;
    for (size_t i = 0; i < count; i++) {
        const px_view *view = &s->views[i % s->view_count];
        figure->panels[i] = (px_panel){
            .x = view->x_axis, .y = view->y_axes, .y_count = view->x_axis ? 1 : view->y_count};
        if (s->facets.of_rows)
            figure->panels[i].title = px_arena_format(
                &figure->arena, "%s = %s", px_bare_name(px_header_name(s->header, facet_column)),
                px_names_get(&s->facets.names, i / s->view_count).bytes);
    }
    return px_arena_check(&figure->arena, error);
}

bool px_chart_compose(const px_chart *chart, const px_table *table, const px_criteria *criteria,
                      px_compute *compute, px_figure *figure, px_error *error)
{
    PX_AUTO(px_roles) r = {0};
    PX_AUTO(px_scene) s = {.chart = chart,
                           .table = table,
                           .header = table->blocks->header,
                           .kind = chart->kind,
                           .figure = figure};
    figure->title = chart->title;
    if (!px_roles_choose(&s, criteria, &r, error) || !load_views(&s, criteria, &r, error) ||
        !load_facets(&s, r.facet, error) || !px_scene_shade(&s, r.colour, error) ||
        !choose_inks(&s, criteria, &r, compute, error) || !make_panels(&s, r.facet, error) ||
        !px_scene_mark(&s, error))
        return false;

    const char *cause = chart->log_x || chart->log_y
                            ? "missing, infinite, or not above 0 on a log axis"
                            : "missing or infinite";
    if (s.marks == 0)
        return px_fail(error, "%s: nothing to plot; every row has a value that is %s",
                       s.header->file, cause);
    if (s.left_out > 0)
        px_tell(compute->monitor, PX_NOTE, "left out %zu point%s with a value that is %s",
                s.left_out, px_plural(s.left_out), cause);
    if (s.hidden > 0)
        px_tell(compute->monitor, PX_NOTE,
                "left out %zu infeasible row%s far from the feasible ones; --log xy shows them",
                s.hidden, px_plural(s.hidden));
    if (s.has_upright_line)
        px_tell(compute->monitor, PX_NOTE,
                "a line joins rows that have the same x; part them with --color or --facet, or "
                "reduce them with mcou-minimax --by");
    return px_scene_explain(&s, error);
}
