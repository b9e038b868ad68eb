#include "plot/terminal.h"

#include "plot/screen.h"

/* In cells. */
enum { NARROWEST_PANEL = 36, LOWEST_PANEL = 14, LONGEST_ENTRY = 32, ROWS_PER_TICK = 4 };

static int width_of(const char *text)
{
    return (int)px_text_width(px_span_of(text));
}

static int at_most(int a, int b)
{
    return a < b ? a : b;
}

static int at_least(int a, int b)
{
    return a > b ? a : b;
}

/* As near to the middle as the area allows. */
static void write_centred(px_screen *screen, const px_area *area, int middle, int y,
                          const char *text, int room)
{
    const int width = at_most(width_of(text), room);
    const int x =
        at_least(area->left, at_most(middle - width / 2, area->left + area->width - width));
    px_screen_write(screen, x, y, text, width);
}

static void draw_y_axis(px_screen *screen, const px_ticks *ticks, const px_area *plot, int x)
{
    for (int y = plot->top; y < plot->top + plot->height; y++)
        px_screen_put(screen, x, y, U'\u2502', PX_DEFAULT_COLOUR);
    for (size_t i = 0; i < ticks->count; i++) {
        const int y = px_area_row(plot, ticks->items[i].position);
        const int width = width_of(ticks->items[i].label.text);
        px_screen_write(screen, x - width, y, ticks->items[i].label.text, width);
        px_screen_put(screen, x, y, U'\u2524', PX_DEFAULT_COLOUR);
    }
}

static void draw_x_axis(px_screen *screen, const px_axis *axis, const px_area *plot,
                        const px_area *cell)
{
    const int y = plot->top + plot->height;
    px_ticks ticks;
    px_axis_ticks_across(axis, plot->width, &ticks);
    const int room = axis->categories ? at_least(2, plot->width / at_least(1, (int)ticks.count) - 1)
                                      : plot->width;
    px_screen_put(screen, plot->left - 1, y, U'\u2514', PX_DEFAULT_COLOUR);
    for (int x = plot->left; x < plot->left + plot->width; x++)
        px_screen_put(screen, x, y, U'\u2500', PX_DEFAULT_COLOUR);
    for (size_t i = 0; i < ticks.count; i++) {
        const int x = px_area_column(plot, ticks.items[i].position);
        px_screen_put(screen, x, y, U'\u252c', PX_DEFAULT_COLOUR);
        write_centred(screen, cell, x, y + 1, ticks.items[i].label.text, room);
    }
    write_centred(screen, cell, px_area_column(plot, 0.5), y + 2, axis->label, cell->width);
}

static void y_ticks_for(const px_axis *axis, int height, px_ticks *ticks)
{
    px_axis_ticks(axis, (size_t)at_least(3, at_most(10, height / ROWS_PER_TICK)), ticks);
}

static void draw_layers(px_screen *screen, const px_panel *panel, const px_area *plot)
{
    for (size_t i = 0; i < panel->layer_count; i++)
        px_screen_draw(screen, &panel->layers[i], plot);
}

static void draw_plane(px_screen *screen, const px_panel *panel, const px_area *cell)
{
    px_ticks ticks;
    y_ticks_for(panel->y, cell->height - 4, &ticks);
    const int margin = (int)ticks.widest + 1;
    const px_area plot = {cell->left + margin, cell->top + 1, at_least(2, cell->width - margin),
                          cell->height - 4};
    px_screen_write(screen, cell->left, cell->top, panel->y->label, cell->width);
    draw_layers(screen, panel, &plot);
    draw_y_axis(screen, &ticks, &plot, plot.left - 1);
    draw_x_axis(screen, panel->x, &plot, cell);
}

static void draw_parallel(px_screen *screen, const px_panel *panel, const px_area *cell)
{
    const int room = at_least(2, cell->width / (int)panel->y_count - 1);
    px_ticks ticks;
    y_ticks_for(panel->y, cell->height - 1, &ticks);
    const int left = at_least((int)ticks.widest, room / 2);
    const px_area plot = {cell->left + left, cell->top, at_least(2, cell->width - left - room / 2),
                          cell->height - 1};
    draw_layers(screen, panel, &plot);
    for (size_t i = 0; i < panel->y_count; i++) {
        const int x = px_area_column(&plot, px_parallel_position(i, panel->y_count));
        y_ticks_for(&panel->y[i], plot.height, &ticks);
        if (i > 0 && (int)ticks.widest >= room)
            ticks.count = 0;
        draw_y_axis(screen, &ticks, &plot, x);
        write_centred(screen, cell, x, plot.top + plot.height, panel->y[i].label, room);
    }
}

static void draw_panel(px_screen *screen, const px_panel *panel, px_area cell)
{
    if (panel->title) {
        write_centred(screen, &cell, cell.left + cell.width / 2, cell.top, panel->title,
                      cell.width);
        cell.top++;
        cell.height--;
    }
    (panel->x ? draw_plane : draw_parallel)(screen, panel, &cell);
}

static int draw_ramp(px_screen *screen, const px_axis *ramp, int x, int y)
{
    PX_AUTO(px_text) ends = {0};
    px_text_format(&ends, " %g to %g  ", ramp->least, ramp->most);
    for (size_t step = 0; step < PX_RAMP_STEPS && screen->coloured; step++)
        px_screen_put(screen, x++, y, U'\u2588', px_ramp_colour(step));
    return x + px_screen_write(screen, x, y, ends.failed ? "" : ends.bytes, screen->width);
}

static void draw_legend(px_screen *screen, const px_figure *figure, int y)
{
    int x = 0;
    if (figure->legend_title) {
        x = px_screen_write(screen, 0, y, figure->legend_title, LONGEST_ENTRY);
        x += px_screen_write(screen, x, y, ": ", 2);
    }
    if (figure->ramp)
        x = draw_ramp(screen, figure->ramp, x, y);
    for (const px_legend_entry *e = figure->legend; e < figure->legend + figure->legend_count;
         e++) {
        if (x > 0 && x + 2 + at_most(width_of(e->label), LONGEST_ENTRY) > screen->width) {
            x = 0;
            y++;
        }
        px_screen_swatch(screen, x, y, &e->style);
        x += 2 + px_screen_write(screen, x + 2, y, e->label, LONGEST_ENTRY) + 3;
    }
}

bool px_draw_text(const px_figure *figure, size_t width, size_t height, bool coloured,
                  px_text *text, px_error *error)
{
    enum { GAP = 2 };
    const int columns = (int)px_max(1, px_min(figure->columns, width / NARROWEST_PANEL));
    const int rows = (int)px_divide_up(figure->panel_count, (size_t)columns);
    const int top = figure->title ? 1 : 0;
    const int across = ((int)width + GAP) / columns;
    const int down =
        at_least(at_most((int)height - top - 1, LOWEST_PANEL), ((int)height - top - 1) / rows);
    PX_AUTO(px_screen) screen = {.width = (int)width,
                                 .height = top + rows * down + PX_LONGEST_LEGEND + 1,
                                 .coloured = coloured};
    if (!px_screen_clear(&screen, error))
        return false;

    if (figure->title)
        write_centred(&screen, &(px_area){.width = screen.width}, screen.width / 2, 0,
                      figure->title, screen.width);
    for (int i = 0; i < (int)figure->panel_count; i++)
        draw_panel(&screen, &figure->panels[i],
                   (px_area){i % columns * across, top + i / columns * down, across - GAP, down});
    draw_legend(&screen, figure, top + rows * down);
    px_screen_print(&screen, text);
    return px_text_check(text, error);
}
