/* mcou-plot: draws a table, in the terminal or as SVG. */
#include "cli/app.h"
#include "plot/chart.h"
#include "plot/svg.h"
#include "plot/terminal.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum { NARROWEST = 30, LOWEST = 10, LARGEST = 10000, USUAL_WIDTH = 80, USUAL_HEIGHT = 24 };

typedef struct {
    px_chart chart;
    int kind;
    px_strings logarithmic;
    bool svg;
    const char *size;
} settings;

typedef struct {
    bool svg;
    size_t width, height; /* 0 if the user has not said */
} medium;

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot + 1, suffix) == 0;
}

static bool choose_medium(const settings *s, const char *path, medium *m, px_error *error)
{
    static const char *const others[] = {"png", "pdf", "jpg", "jpeg", "eps", "gif"};
    for (size_t i = 0; i < PX_LENGTH(others); i++)
        if (has_suffix(path, others[i]))
            return px_fail_usage(error,
                                 "%s: pictures are SVG or text; write FILE.svg, and convert "
                                 "it with rsvg-convert",
                                 path);
    *m = (medium){.svg = s->svg || has_suffix(path, "svg")};
    if (!s->size)
        return true;
    char *end;
    m->width = strtoul(s->size, &end, 10);
    m->height = *end == 'x' ? strtoul(end + 1, &end, 10) : 0;
    return (!*end && m->width >= NARROWEST && m->height >= LOWEST &&
            px_max(m->width, m->height) <= LARGEST) ||
           px_fail_usage(error, "--size: give WIDTHxHEIGHT, from %dx%d to %dx%d", NARROWEST, LOWEST,
                         LARGEST, LARGEST);
}

static bool choose_scales(const px_strings *axes, px_chart *chart, px_error *error)
{
    for (size_t i = 0; i < axes->count; i++) {
        const char *letters = axes->items[i];
        if (!*letters || letters[strspn(letters, "xy,")])
            return px_fail_usage(error, "--log: \"%s\" is not x, y or xy",
                                 px_excerpt_of(px_span_of(letters)).text);
        chart->log_x |= strchr(letters, 'x') != NULL;
        chart->log_y |= strchr(letters, 'y') != NULL;
    }
    return true;
}

static bool draw(const px_figure *figure, medium m, int descriptor, px_text *picture,
                 px_error *error)
{
    if (m.svg)
        return px_draw_svg(figure, m.width, m.height, picture, error);
    if (m.width == 0) {
        m = (medium){false, USUAL_WIDTH, USUAL_HEIGHT + 2};
        px_terminal_size(descriptor, &m.width, &m.height);
        /* Leave lines for the prompt, and keep a large window's picture in proportion. */
        m.width = (size_t)px_clamp((double)m.width, NARROWEST, 2 * USUAL_WIDTH);
        m.height = (size_t)px_clamp((double)m.height - 2, LOWEST, 1.5 * USUAL_HEIGHT);
    }
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    const bool coloured = isatty(descriptor) && !(no_colour && *no_colour) &&
                          !(terminal && strcmp(terminal, "dumb") == 0);
    return px_draw_text(figure, m.width, m.height, coloured, picture, error);
}

static bool read_table(px_app *app, px_criteria *criteria, px_table *table, px_error *error)
{
    const px_header *header = px_app_open_input(app, error);
    if (!header || !px_criteria_find(criteria, header, &app->criteria, error))
        return false;
    for (px_rows rows; px_app_read(app, &rows, error) && px_table_append(table, &rows, error);)
        if (rows.count == 0)
            return table->row_count > 0 || px_fail(error, "%s: nothing to plot; %s", header->file,
                                                   app->rows > 0 ? "no row meets --where"
                                                                 : "there is a header but no rows");
    return false;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    px_chart chart = s->chart;
    medium m;
    PX_AUTO(px_criteria) criteria = {0};
    PX_AUTO(px_table) table = {0};
    PX_AUTO(px_figure) figure = {0};
    PX_AUTO(px_text) picture = {0};
    chart.kind = (px_plot_kind)s->kind;
    app->compute.choice = PX_DEVICE_CPU;
    if (!choose_medium(s, app->output_path, &m, error) ||
        !choose_scales(&s->logarithmic, &chart, error) ||
        !read_table(app, &criteria, &table, error))
        return false;

    px_compute_begin(&app->compute);
    const bool drawn = px_chart_compose(&chart, &table, &criteria, &app->compute, &figure, error) &&
                       draw(&figure, m, app->outputs->descriptor, &picture, error);
    px_compute_end(&app->compute);
    px_console_clear(&app->console);
    return drawn && px_output_write(app->outputs, px_text_span(&picture), error);
}

int main(int argc, char **argv)
{
    static const char *const axes[] = {"x", "y", "xy", NULL};
    settings s = {.kind = PX_ANY_KIND};
    const px_option options[] = {
        {'x', "x-axis", "COL", "the column to go across", .text = &s.chart.x},
        {'y', "y-axis", "COLS", "the columns to go up", .text = &s.chart.y},
        {0, "color", "COL", "a colour for each value of COL", .text = &s.chart.colour},
        {0, "facet", "COL", "a panel for each value of COL", .text = &s.chart.facet},
        {0, "kind", NULL,
         "how to draw the rows (default: scatter; parallel for four or more criteria)",
         .choice = &s.kind, .choices = px_plot_kind_names},
        {0, "log", NULL, "make an axis logarithmic", .texts = &s.logarithmic, .choices = axes},
        {0, "title", "TEXT", "a title above the picture", .text = &s.chart.title},
        {0, "x-label", "TEXT", "the x axis's label, instead of the column's name",
         .text = &s.chart.x_label},
        {0, "y-label", "TEXT", "the y axis's label, likewise", .text = &s.chart.y_label},
        {0, "svg", NULL, "write SVG, as -o FILE.svg does", .flag = &s.svg},
        {0, "size", "WxH", "the size in characters, or for SVG in pixels", .text = &s.size},
        {0}};
    const px_tool tool = {
        .name = "mcou-plot",
        .operands = "[FILE]...",
        .summary = "Draw a table: by default its criteria, with the front in red.",
        .example = "mcou-plot --facet generation -o history.svg history.csv",
        .takes = PX_TAKES_CRITERIA | PX_TAKES_WHERE | PX_TAKES_DIALECT | PX_TAKES_SOURCE,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
