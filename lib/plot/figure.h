/* A picture that is ready to draw: panels of layers, whose points lie in the unit square. */
#ifndef PX_PLOT_FIGURE_H
#define PX_PLOT_FIGURE_H

#include "base/memory.h"
#include "plot/axis.h"

typedef uint32_t px_colour; /* 0xRRGGBB */

typedef enum { PX_DOTS, PX_PATH, PX_SEGMENTS /* each pair of points */ } px_mark_shape;

/* In the order of drawing. */
typedef enum {
    PX_INK_INFEASIBLE,
    PX_INK_DOMINATED,
    PX_INK_PLAIN, /* where there is no front */
    PX_INK_FRONT,
    PX_INK_COUNT
} px_ink;

typedef struct {
    px_mark_shape shape;
    px_ink ink;
    px_colour colour;
    bool outlined; /* in red: the front, where colours mean something else */
    size_t series; /* from 1; 0 if there is only one */
} px_style;

#define PX_FRONT_COLOUR 0xd62728

typedef struct {
    float x, y;
} px_plot_point;

typedef struct {
    px_style style;
    const px_plot_point *points;
    size_t count;
} px_layer;

typedef struct {
    const char *title; /* or NULL */
    const px_axis *x;  /* NULL for parallel axes */
    const px_axis *y;  /* the parallel axes, from left to right, or just one */
    size_t y_count;
    px_layer *layers;
    size_t layer_count, capacity;
} px_panel;

typedef struct {
    px_style style;
    const char *label;
} px_legend_entry;

enum { PX_LONGEST_LEGEND = 24, PX_RAMP_STEPS = 12 };

typedef struct {
    const char *title; /* or NULL */
    px_panel *panels;
    size_t panel_count, columns; /* `columns` is how many go side by side, given the room */
    const char *legend_title;    /* or NULL */
    px_legend_entry legend[PX_LONGEST_LEGEND];
    size_t legend_count;
    const px_axis *ramp; /* what a continuous colour stands for, or NULL */
    px_names categories; /* of the x axis */
    px_arena arena;
} px_figure;

/* Where a parallel axis stands, in the unit square. */
static inline double px_parallel_position(size_t axis, size_t count)
{
    return (double)axis / (double)(count - 1);
}

/* One of PX_RAMP_STEPS colours, from dark to light. */
px_colour px_ramp_colour(size_t step);

enum { PX_PALETTE_SIZE = 20 };
/* Colours that tell series apart. None is the front's red. */
px_colour px_palette_colour(size_t series);

/* The arena must hold the points. A path with more than can be seen is thinned. */
PX_MUST_USE bool px_panel_add(px_panel *panel, px_style style, px_plot_point *points, size_t count,
                              px_error *error);

void px_figure_free(px_figure *figure);

#endif
