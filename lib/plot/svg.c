#include "plot/svg.h"

#include "plot/svg_marks.h"

#include <math.h>

/* In pixels. */
enum {
    PADDING = 14,
    LINE = 18,
    TITLE_HEIGHT = 30,
    TICK = 4,
    SWATCH = 24,
    RAMP_HEIGHT = 156,
    TICK_SPACING = 55,
    SMALLEST_PLOT = 40
};
enum { LONGEST_ENTRY = 32, LONGEST_CATEGORY = 20 }; /* columns */
static const double CHARACTER = 7;                  /* the usual width of one */

static const char FRAME[] = "stroke=\"#444\" fill=\"none\"", GRID[] = "stroke=\"#e6e6e6\"";
static const char START[] = "", MIDDLE[] = " text-anchor=\"middle\"",
                  END[] = " text-anchor=\"end\"";

static size_t columns_in(double pixels)
{
    return (size_t)fmax(2, pixels / CHARACTER);
}

static void draw_text(px_text *svg, double x, double y, const char *attributes, const char *text,
                      size_t columns)
{
    px_text_format(svg, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    px_svg_content(svg, text, columns);
    px_text_put(svg, "</text>\n");
}

static void draw_turned_text(px_text *svg, double x, double y, int degrees, const char *anchor,
                             const char *text, size_t columns)
{
    px_text_format(svg, "<text transform=\"translate(%.1f %.1f) rotate(%d)\"%s>", x, y, degrees,
                   anchor);
    px_svg_content(svg, text, columns);
    px_text_put(svg, "</text>\n");
}

static void draw_rule(px_text *svg, const char *stroke, double x, double y, char direction,
                      double length)
{
    px_text_format(svg, "<path %s d=\"M%.1f %.1f%c%.1f\"/>\n", stroke, x, y, direction, length);
}

static void draw_layers(px_text *svg, const px_panel *panel, const px_rectangle *plot)
{
    size_t crowd = 0;
    for (size_t i = 0; i < panel->layer_count; i++)
        crowd += panel->layers[i].count;
    for (size_t i = 0; i < panel->layer_count; i++)
        px_svg_layer(svg, &panel->layers[i], plot, crowd);
}

/* Takes the panel's title off the top of its cell. */
static void draw_heading(px_text *svg, const px_panel *panel, px_rectangle *plot)
{
    if (!panel->title)
        return;
    draw_text(svg, px_rectangle_x(plot, 0.5), plot->top + 11,
              " text-anchor=\"middle\" font-weight=\"bold\"", panel->title,
              columns_in(plot->width));
    plot->top += LINE;
    plot->height -= LINE;
}

static void draw_x_ticks(px_text *svg, const px_ticks *ticks, const px_rectangle *plot,
                         bool slanted)
{
    const double bottom = px_rectangle_y(plot, 0);
    for (size_t i = 0; i < ticks->count; i++) {
        const double x = px_rectangle_x(plot, ticks->items[i].position);
        const char *label = ticks->items[i].label.text;
        draw_rule(svg, GRID, x, plot->top, 'v', plot->height);
        draw_rule(svg, FRAME, x, bottom, 'v', TICK);
        if (slanted)
            draw_turned_text(svg, x + TICK, bottom + 12, -45, END, label, LONGEST_CATEGORY);
        else
            draw_text(svg, x, bottom + LINE - 1, MIDDLE, label, SIZE_MAX);
    }
}

static void draw_y_ticks(px_text *svg, const px_ticks *ticks, const px_rectangle *plot, double x,
                         bool gridded)
{
    for (size_t i = 0; i < ticks->count; i++) {
        const double y = px_rectangle_y(plot, ticks->items[i].position);
        const char *label = ticks->items[i].label.text;
        const double width = CHARACTER * (double)strlen(label);
        if (gridded)
            draw_rule(svg, GRID, x, y, 'h', plot->width);
        else /* the label lies on the data */
            px_text_format(svg,
                           "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"14\" rx=\"2\" "
                           "fill=\"#fff\" fill-opacity=\"0.85\"/>\n",
                           x - TICK - 5 - width, y - 7, width + 4);
        draw_rule(svg, FRAME, x, y, 'h', -TICK);
        draw_text(svg, x - TICK - 3, y + 4, END, label, SIZE_MAX);
    }
}

static void y_ticks_for(const px_axis *axis, double height, px_ticks *ticks)
{
    px_axis_ticks(axis, px_max(4, px_min(10, (size_t)(fmax(0, height) / TICK_SPACING))), ticks);
}

static bool draw_plane(px_text *svg, const px_panel *panel, const px_rectangle *cell)
{
    px_ticks xs, ys;
    y_ticks_for(panel->y, cell->height - 3 * LINE, &ys);
    const double left = LINE + 2 * TICK + 4 + CHARACTER * (double)ys.widest;
    px_rectangle plot = {cell->left + left, cell->top + TICK, cell->width - left - PADDING,
                         cell->height - 2 * LINE - PADDING};
    if (plot.width < SMALLEST_PLOT)
        return false;
    draw_heading(svg, panel, &plot);
    px_axis_ticks_across(panel->x, plot.width / CHARACTER, &xs);
    const bool slanted =
        panel->x->categories && (double)(xs.count * xs.widest) > plot.width / CHARACTER;
    const double drop = slanted ? 0.7 * CHARACTER * (double)px_min(xs.widest, LONGEST_CATEGORY) : 0;
    plot.height -= drop;
    if (plot.height < SMALLEST_PLOT)
        return false;

    draw_x_ticks(svg, &xs, &plot, slanted);
    draw_y_ticks(svg, &ys, &plot, plot.left, true);
    draw_layers(svg, panel, &plot);
    px_text_format(svg, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s/>\n",
                   plot.left, plot.top, plot.width, plot.height, FRAME);
    draw_text(svg, px_rectangle_x(&plot, 0.5), px_rectangle_y(&plot, 0) + drop + 2 * LINE, MIDDLE,
              panel->x->label, columns_in(cell->width));
    draw_turned_text(svg, cell->left + 10, px_rectangle_y(&plot, 0.5), -90, MIDDLE, panel->y->label,
                     columns_in(cell->height));
    return true;
}

static bool draw_parallel(px_text *svg, const px_panel *panel, const px_rectangle *cell)
{
    px_ticks ticks;
    y_ticks_for(panel->y, cell->height - 3 * LINE, &ticks);
    const double side = fmax(0.4 * cell->width / (double)panel->y_count,
                             3 * TICK + CHARACTER * (double)ticks.widest);
    px_rectangle plot = {cell->left + side, cell->top + TICK, cell->width - 2 * side,
                         cell->height - LINE - PADDING};
    draw_heading(svg, panel, &plot);
    if (fmin(plot.width, plot.height) < SMALLEST_PLOT)
        return false;
    draw_layers(svg, panel, &plot);
    for (size_t i = 0; i < panel->y_count; i++) {
        const double x = round(px_rectangle_x(&plot, px_parallel_position(i, panel->y_count)));
        y_ticks_for(&panel->y[i], cell->height - 3 * LINE, &ticks);
        draw_y_ticks(svg, &ticks, &plot, x, false);
        draw_rule(svg, FRAME, x, plot.top, 'v', plot.height);
        draw_text(svg, x, px_rectangle_y(&plot, 0) + LINE, MIDDLE, panel->y[i].label,
                  columns_in(fmin(2 * side, plot.width / (double)(panel->y_count - 1))));
    }
    return true;
}

static double legend_width(const px_figure *figure)
{
    size_t widest = figure->legend_title ? px_text_width(px_span_of(figure->legend_title)) : 0;
    for (size_t i = 0; i < figure->legend_count; i++)
        widest = px_max(widest, px_text_width(px_span_of(figure->legend[i].label)));
    if (figure->ramp) {
        px_ticks ticks;
        y_ticks_for(figure->ramp, RAMP_HEIGHT, &ticks);
        widest = px_max(widest, ticks.widest);
    }
    return widest == 0 ? 0 : SWATCH + CHARACTER * (double)px_min(widest, LONGEST_ENTRY);
}

static void draw_ramp(px_text *svg, const px_axis *ramp, double left, double top)
{
    const px_rectangle bar = {left + 2, top, 13, RAMP_HEIGHT};
    px_ticks ticks;
    for (size_t step = 0; step < PX_RAMP_STEPS; step++)
        px_text_format(svg,
                       "<rect x=\"%.1f\" y=\"%.1f\" width=\"%g\" height=\"%g\" fill=\"#%06x\"/>\n",
                       bar.left, px_rectangle_y(&bar, (double)(step + 1) / PX_RAMP_STEPS),
                       bar.width, bar.height / PX_RAMP_STEPS, px_ramp_colour(step));
    y_ticks_for(ramp, RAMP_HEIGHT, &ticks);
    for (size_t i = 0; i < ticks.count; i++) {
        const double y = px_rectangle_y(&bar, ticks.items[i].position);
        draw_rule(svg, FRAME, px_rectangle_x(&bar, 1), y, 'h', TICK);
        draw_text(svg, left + SWATCH, y + 4, START, ticks.items[i].label.text, SIZE_MAX);
    }
}

static void draw_legend(px_text *svg, const px_figure *figure, double left, double top)
{
    static const px_plot_point dot[] = {{0.5F, 0.5F}}, stroke[] = {{0, 0.5F}, {1, 0.5F}};
    if (figure->legend_title) {
        draw_text(svg, left, top + 13, " font-weight=\"bold\"", figure->legend_title,
                  LONGEST_ENTRY);
        top += LINE;
    }
    if (figure->ramp) {
        draw_ramp(svg, figure->ramp, left, top + 8);
        top += RAMP_HEIGHT + LINE;
    }
    for (size_t i = 0; i < figure->legend_count; i++) {
        const px_legend_entry *entry = &figure->legend[i];
        const bool is_dot = entry->style.shape == PX_DOTS;
        const px_rectangle swatch = {left, top + LINE * (double)i, SWATCH - 6, LINE};
        px_svg_layer(svg, &(px_layer){entry->style, is_dot ? dot : stroke, is_dot ? 1 : 2}, &swatch,
                     0);
        draw_text(svg, left + SWATCH, swatch.top + 13, START, entry->label, LONGEST_ENTRY);
    }
}

/* The size that a panel's cell would like. */
static px_rectangle natural_cell(const px_figure *figure)
{
    const px_panel *panel = figure->panels;
    const bool alone = figure->panel_count == 1;
    if (!panel->x)
        return (px_rectangle){.width = fmax(620, 115 * (double)panel->y_count),
                              .height = alone ? 420 : 280};
    return alone ? (px_rectangle){.width = 600, .height = 430}
                 : (px_rectangle){.width = 320, .height = 300};
}

bool px_draw_svg(const px_figure *figure, size_t width, size_t height, px_text *svg,
                 px_error *error)
{
    const size_t columns = figure->columns, rows = px_divide_up(figure->panel_count, columns);
    const double top = PADDING + (figure->title ? TITLE_HEIGHT : 0), legend = legend_width(figure);
    px_rectangle cell = natural_cell(figure);
    if (width == 0) {
        width = (size_t)((double)columns * cell.width + legend + 2 * PADDING);
        height = (size_t)(top + fmax((double)rows * cell.height,
                                     LINE * ((double)figure->legend_count + 2)));
    }
    cell.width = ((double)width - legend - 2 * PADDING) / (double)columns;
    cell.height = ((double)height - top) / (double)rows;

    px_text_format(svg,
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
                   "viewBox=\"0 0 %zu %zu\" font-family=\"Helvetica, Arial, sans-serif\" "
                   "font-size=\"12\" fill=\"#222\">\n"
                   "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                   width, height, width, height);
    if (figure->title)
        draw_text(svg, (double)width / 2, PADDING + 14,
                  " text-anchor=\"middle\" font-size=\"15\" font-weight=\"bold\"", figure->title,
                  columns_in(0.85 * (double)width));
    for (size_t i = 0; i < figure->panel_count; i++) {
        const px_panel *panel = &figure->panels[i];
        const size_t row = i / columns;
        cell.left = PADDING + cell.width * (double)(i % columns);
        cell.top = top + cell.height * (double)row;
        if (!(panel->x ? draw_plane : draw_parallel)(svg, panel, &cell))
            return px_fail_usage(error,
                                 "%zu x %zu pixels leave no room for the plot; give a larger "
                                 "--size",
                                 width, height);
    }
    draw_legend(svg, figure, (double)width - legend - PADDING,
                top + (figure->panels->title ? LINE : 0));
    px_text_put(svg, "</svg>\n");
    return px_text_check(svg, error);
}
