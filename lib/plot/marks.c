/* Turns a scene's rows into the layers of its panels. */
#include "base/sort.h"
#include "plot/scene.h"

/* With more rows than this, parallel axes show each pair of levels that any row joins, once. */
enum { MOST_STRANDS = 1500, LEVELS = 40 };

static const double MARGIN = 0.04;
static const double FAR_OUT = 4; /* times the range of the feasible rows */

static bool has_place(const px_view *view, size_t strand, size_t row)
{
    if (view->hidden[row])
        return false;
    if (view->x_axis)
        return px_axis_admits(view->x_axis, view->x[row]) &&
               px_axis_admits(view->y_axes, view->ys[strand][row]);
    for (size_t i = 0; i < view->y_count; i++)
        if (!px_axis_admits(&view->y_axes[i], view->ys[i][row]))
            return false;
    return true;
}

static void hide_far_out(px_scene *s, const double *values, bool *hidden)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < s->table->row_count; row++) {
        if (s->inks[row] != PX_INK_INFEASIBLE && isfinite(values[row])) {
            low = fmin(low, values[row]);
            high = fmax(high, values[row]);
        }
    }
    const double reach = FAR_OUT * (high - low);
    for (size_t row = 0; row < s->table->row_count && high > low; row++) {
        const bool far = s->inks[row] == PX_INK_INFEASIBLE &&
                         (values[row] < low - reach || values[row] > high + reach);
        s->hidden += far && !hidden[row];
        hidden[row] |= far;
    }
}

/* A few feasible rows say too little about the range that matters. */
static void hide_outliers(px_scene *s, bool *hidden)
{
    enum { FEWEST_FEASIBLE = 10 };
    size_t feasible = 0;
    for (size_t row = 0; row < s->table->row_count; row++)
        feasible += s->inks[row] != PX_INK_INFEASIBLE;
    for (px_view *view = s->views; view < s->views + s->view_count; view++) {
        view->hidden = hidden;
        if (feasible < FEWEST_FEASIBLE || !s->inks_used[PX_INK_INFEASIBLE])
            continue;
        if (view->x_axis && !s->chart->log_x)
            hide_far_out(s, view->x, hidden);
        for (size_t i = 0; i < view->y_count && !s->chart->log_y; i++)
            hide_far_out(s, view->ys[i], hidden);
    }
}

static void include_row(const px_view *view, size_t strand, size_t row)
{
    if (view->x_axis) {
        px_axis_include(view->x_axis, view->x[row]);
        px_axis_include(view->y_axes, view->ys[strand][row]);
        return;
    }
    for (size_t i = 0; i < view->y_count; i++)
        px_axis_include(&view->y_axes[i], view->ys[i][row]);
}

static void fit_axes(px_scene *s, const px_view *view)
{
    for (size_t strand = 0; strand < px_scene_strands(s); strand++) {
        for (size_t row = 0; row < s->table->row_count; row++) {
            const bool placed = has_place(view, strand, row);
            s->marks += placed;
            s->left_out += !placed && !view->hidden[row];
            if (placed)
                include_row(view, strand, row);
        }
    }
    if (view->x_axis)
        px_axis_close(view->x_axis, MARGIN);
    for (size_t i = 0; i < view->y_count; i++)
        px_axis_close(&view->y_axes[i], MARGIN);
}

/* Rows that are drawn alike, in one panel. */
typedef struct {
    const px_view *view;
    size_t strand;
    const uint32_t *rows;
    size_t count;
} batch;

static size_t place_points(const batch *b, bool stepped, px_plot_point *points)
{
    size_t count = 0;
    for (const uint32_t *row = b->rows; row < b->rows + b->count; row++) {
        if (!has_place(b->view, b->strand, *row))
            continue;
        const px_plot_point point = {
            (float)px_axis_position(b->view->x_axis, b->view->x[*row]),
            (float)px_axis_position(b->view->y_axes, b->view->ys[b->strand][*row])};
        if (stepped && count > 0) {
            points[count] = (px_plot_point){point.x, points[count - 1].y};
            count++;
        }
        points[count++] = point;
    }
    return count;
}

/* Moves a segment's ends to their nearest levels, and says whether it is the first to join them. */
static bool snap(px_plot_point ends[2], bool joined[LEVELS + 1][LEVELS + 1])
{
    size_t levels[2];
    for (size_t end = 0; end < 2; end++) {
        levels[end] = (size_t)lroundf(ends[end].y * LEVELS);
        ends[end].y = (float)levels[end] / LEVELS;
    }
    const bool first = !joined[levels[0]][levels[1]];
    joined[levels[0]][levels[1]] = true;
    return first;
}

static size_t place_segments(const batch *b, px_plot_point *points)
{
    const px_view *view = b->view;
    size_t count = 0;
    for (size_t left = 0; left + 1 < view->y_count; left++) {
        bool joined[LEVELS + 1][LEVELS + 1] = {{false}};
        for (const uint32_t *row = b->rows; row < b->rows + b->count; row++) {
            if (!has_place(view, 0, *row))
                continue;
            for (size_t axis = left; axis <= left + 1; axis++)
                points[count + axis - left] = (px_plot_point){
                    (float)px_parallel_position(axis, view->y_count),
                    (float)px_axis_position(&view->y_axes[axis], view->ys[axis][*row])};
            if (b->count <= MOST_STRANDS || snap(points + count, joined))
                count += 2;
        }
    }
    return count;
}

static bool add_layer(px_scene *s, px_panel *panel, px_style style, const batch *b, px_error *error)
{
    const size_t segments =
        (b->view->y_count - 1) * px_min(b->count, (size_t)(LEVELS + 1) * (LEVELS + 1)) + 1;
    px_plot_point *points = PX_NEW(&s->figure->arena, px_plot_point,
                                   2 * (style.shape == PX_SEGMENTS ? segments : b->count));
    if (!px_arena_check(&s->figure->arena, error))
        return false;
    const size_t count = style.shape == PX_SEGMENTS ? place_segments(b, points)
                                                    : place_points(b, s->kind == PX_STEP, points);
    if (count == 1)
        style.shape = PX_DOTS; /* a line of one point would not show */
    return count == 0 || px_panel_add(panel, style, points, count, error);
}

enum { FACET, INK, SHADE, ALONG, KEYS };

/* Orders the rows as they are drawn, which for a line is along x. */
static bool order_rows(px_scene *s, px_matrix *keys, uint32_t *order, px_error *error)
{
    const bool is_line = px_scene_has_lines(s);
    if (!px_matrix_resize(keys, s->table->row_count, KEYS, error))
        return false;
    for (uint32_t row = 0; row < keys->rows; row++) {
        double *key = px_row(keys, order[row] = row);
        key[FACET] = s->facets.of_rows ? s->facets.of_rows[row] : 0;
        key[INK] = s->inks[row];
        key[SHADE] =
            s->shades.of_rows && s->inks[row] != PX_INK_INFEASIBLE ? s->shades.of_rows[row] : 0;
        key[ALONG] = is_line ? s->views[0].x[row] : 0;
    }
    return px_sort_rows(keys, 0, is_line ? KEYS : ALONG, order, keys->rows, error);
}

static bool add_layers(px_scene *s, const double *key, const uint32_t *rows, size_t count,
                       px_error *error)
{
    for (size_t v = 0; v < s->view_count; v++) {
        px_panel *panel = &s->figure->panels[(size_t)key[FACET] * s->view_count + v];
        for (size_t strand = 0; strand < px_scene_strands(s); strand++)
            if (!add_layer(s, panel,
                           px_scene_style(s, (size_t)key[SHADE], strand, (px_ink)key[INK]),
                           &(batch){&s->views[v], strand, rows, count}, error))
                return false;
    }
    return true;
}

bool px_scene_mark(px_scene *scene, px_error *error)
{
    PX_AUTO(px_matrix) keys = {0};
    uint32_t *order = PX_NEW(&scene->arena, uint32_t, scene->table->row_count);
    bool *hidden = PX_NEW(&scene->arena, bool, scene->table->row_count);
    if (!px_arena_check(&scene->arena, error) || !order_rows(scene, &keys, order, error))
        return false;
    hide_outliers(scene, hidden);
    for (size_t v = 0; v < scene->view_count; v++)
        fit_axes(scene, &scene->views[v]);

    for (size_t start = 0, end; start < keys.rows; start = end) {
        const double *key = px_row(&keys, order[start]);
        for (end = start; end < keys.rows && px_same_values(key, px_row(&keys, order[end]), ALONG);)
            end++;
        for (size_t i = start + 1; scene->kind == PX_LINE && i < end; i++)
            scene->has_upright_line |=
                px_row(&keys, order[i])[ALONG] == px_row(&keys, order[i - 1])[ALONG];
        if (!add_layers(scene, key, order + start, end - start, error))
            return false;
    }
    return true;
}
