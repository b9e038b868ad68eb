#include "mcou/selection.h"
#include "plot/scene.h"

enum { MOST_FACETS = 36, MOST_COLUMNS = 40 };

const char *const px_plot_kind_names[] = {"scatter", "line", "step", "parallel", NULL};

static void px_scene_free(px_scene *scene)
{
    px_categories_free(&scene->facets);
    px_categories_free(&scene->shades);
    px_arena_free(&scene->arena);
}

/* The columns that have a part in the plot; PX_NONE for none, which as x is the row's number. */
typedef struct {
    size_t x, colour, facet;
    px_columns ys;
    bool pairs; /* each two of the three ys get a panel */
} roles;

static void roles_free(roles *r)
{
    px_columns_free(&r->ys);
}

static bool find_role(const px_header *header, const char *name, size_t *column, px_error *error)
{
    *column = PX_NONE;
    return !name || px_header_find(header, px_span_of(name), column, error);
}

static bool has_role(const roles *r, size_t column)
{
    return column == r->x || column == r->colour || column == r->facet;
}

/* The criteria; or failing those, the columns of numbers. */
static bool choose_default_ys(const px_scene *s, const px_criteria *criteria, roles *r,
                              px_error *error)
{
    for (size_t j = 0; j < criteria->count; j++)
        if (!has_role(r, criteria->columns.items[j]) &&
            !px_columns_add(&r->ys, criteria->columns.items[j], error))
            return false;
    if (r->ys.count > 0)
        return true;

    const size_t wanted = s->kind == PX_PARALLEL ? MOST_COLUMNS - 1 : r->x == PX_NONE ? 2 : 1;
    for (size_t column = 0; column < s->header->count && r->ys.count < wanted; column++)
        if (!has_role(r, column) && *px_header_name(s->header, column) &&
            px_column_is_numeric(s->table, column) && !px_columns_add(&r->ys, column, error))
            return false;
    return r->ys.count > 0 || px_fail(error, "%s: no column of numbers to plot", s->header->file);
}

static bool choose_roles(px_scene *s, const px_criteria *criteria, roles *r, px_error *error)
{
    const px_chart *chart = s->chart;
    if (!find_role(s->header, chart->x, &r->x, error) ||
        !find_role(s->header, chart->colour, &r->colour, error) ||
        !find_role(s->header, chart->facet, &r->facet, error) ||
        !(chart->y ? px_header_select(s->header, chart->y, &r->ys, error)
                   : choose_default_ys(s, criteria, r, error)))
        return false;
    const bool unguided = !chart->x && !chart->y;
    if (s->kind == PX_ANY_KIND)
        s->kind = unguided && r->ys.count >= 4 ? PX_PARALLEL : PX_SCATTER;
    r->pairs = unguided && s->kind == PX_SCATTER && r->ys.count == 3;
    if (unguided && !r->pairs && r->ys.count >= 2) {
        r->x = r->ys.items[0];
        memmove(r->ys.items, r->ys.items + 1, --r->ys.count * sizeof *r->ys.items);
    }
    if (r->ys.count + (r->x != PX_NONE) > MOST_COLUMNS)
        return px_fail(error, "more than %d columns to plot; choose some with -y", MOST_COLUMNS);
    return s->kind != PX_PARALLEL || r->ys.count + (r->x != PX_NONE) >= 2 ||
           px_fail_usage(error, "parallel axes need two columns or more; give them with -y");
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
    s->figure->categories = categories.names;
    if (!ok)
        return false;
    if (categories.names.count > PX_MOST_TICKS || s->chart->log_x)
        return px_fail(error,
                       "%s: the column \"%s\" is text, which suits a plain x axis of at most "
                       "%d values",
                       s->header->file,
                       px_excerpt_of(px_span_of(px_header_name(s->header, column))).text,
                       PX_MOST_TICKS);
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

static bool load_views(px_scene *s, const px_criteria *criteria, const roles *r, px_error *error)
{
    static const size_t pairs[][2] = {{0, 1}, {0, 2}, {1, 2}};
    const size_t *ys = r->ys.items;
    s->view_count = r->pairs ? PX_LENGTH(pairs) : 1;
    if (s->kind == PX_PARALLEL) {
        size_t columns[MOST_COLUMNS] = {r->x};
        const size_t first = r->x != PX_NONE;
        memcpy(columns + first, ys, r->ys.count * sizeof *ys);
        return load_ys(s, criteria, s->views, columns, first + r->ys.count, error);
    }
    for (size_t i = 0; i < s->view_count; i++)
        if (!load_x(s, criteria, &s->views[i], r->pairs ? ys[pairs[i][0]] : r->x, error) ||
            !load_ys(s, criteria, &s->views[i], r->pairs ? &ys[pairs[i][1]] : ys,
                     r->pairs ? 1 : r->ys.count, error))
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
    if (!px_select(&selection, &scores, groups, px_scene_facet_count(s) * shades, &(px_request){0},
                   compute, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        s->inks[row] = selection.kept[row]                                ? PX_INK_FRONT
                       : px_standing_of(&scores, row) == PX_IS_INFEASIBLE ? PX_INK_INFEASIBLE
                                                                          : PX_INK_DOMINATED;
    return true;
}

static bool choose_inks(px_scene *s, const px_criteria *criteria, px_compute *compute,
                        px_error *error)
{
    s->inks = PX_NEW(&s->arena, uint8_t, s->table->row_count);
    if (!px_arena_check(&s->arena, error))
        return false;
    memset(s->inks, PX_INK_PLAIN, s->table->row_count);
    if (criteria->count > 0 && (s->kind == PX_SCATTER || s->kind == PX_PARALLEL) &&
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
    PX_AUTO(roles) r = {0};
    PX_AUTO(px_scene) s = {.chart = chart,
                           .table = table,
                           .header = table->blocks->header,
                           .kind = chart->kind,
                           .figure = figure};
    figure->title = chart->title;
    if (!choose_roles(&s, criteria, &r, error) || !load_views(&s, criteria, &r, error) ||
        !load_facets(&s, r.facet, error) || !px_scene_shade(&s, r.colour, error) ||
        !choose_inks(&s, criteria, compute, error) || !make_panels(&s, r.facet, error) ||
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
    return px_scene_explain(&s, error);
}
