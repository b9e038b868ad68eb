/* A chart's data, between choosing it (roles.c, chart.c, shades.c) and marking it (marks.c). */
#ifndef PX_PLOT_SCENE_H
#define PX_PLOT_SCENE_H

#include "plot/channel.h"
#include "plot/chart.h"

/* Columns that share a panel; each facet repeats it. */
typedef struct {
    px_axis *x_axis; /* NULL for parallel axes */
    const double *x;
    px_axis *y_axes; /* one for each column if they are parallel, else one for all */
    const double **ys;
    const char **names; /* of the ys */
    size_t y_count;
    const bool *hidden; /* of each row */
} px_view;

typedef struct {
    const px_chart *chart;
    const px_table *table;
    const px_header *header;
    px_plot_kind kind;
    px_figure *figure;

    px_view views[3];
    size_t view_count;
    px_categories facets; /* `of_rows` is NULL without --facet */

    /* A shade is a value of --color, or a step of its ramp. */
    px_categories shades; /* `of_rows` is NULL without --color */
    size_t shade_count;
    px_colour *shade_colours; /* on a ramp; else NULL */

    uint8_t *inks; /* of each row */
    bool inks_used[PX_INK_COUNT];
    size_t marks, left_out; /* rows drawn; and those with no place on an axis */
    size_t hidden; /* infeasible rows that lie so far out that they would flatten the rest */
    bool has_upright_line; /* a line joins two rows with one x, as if they were a series */
    px_arena arena;
} px_scene;

static inline size_t px_scene_facet_count(const px_scene *scene)
{
    return scene->facets.of_rows ? scene->facets.names.count : 1;
}

static inline bool px_scene_has_lines(const px_scene *scene)
{
    return scene->kind == PX_LINE || scene->kind == PX_STEP;
}

/* How many series a shade has: several columns on one axis are told apart by colour too. */
static inline size_t px_scene_strands(const px_scene *scene)
{
    return scene->kind == PX_PARALLEL ? 1 : scene->views[0].y_count;
}

/* shades.c: fills in the shades from a column, or from none for PX_NONE. */
PX_MUST_USE bool px_scene_shade(px_scene *scene, size_t column, px_error *error);
/* How a series is drawn, and the legend of all. */
px_style px_scene_style(const px_scene *scene, size_t shade, size_t strand, px_ink ink);
PX_MUST_USE bool px_scene_explain(px_scene *scene, px_error *error);

/* marks.c: fits the axes to the data, and fills the figure's panels. */
PX_MUST_USE bool px_scene_mark(px_scene *scene, px_error *error);

#endif
