/* The elements that svg.c lays out: text and layers. */
#ifndef PX_PLOT_SVG_MARKS_H
#define PX_PLOT_SVG_MARKS_H

#include "plot/figure.h"

typedef struct {
    double left, top, width, height;
} px_rectangle;

static inline double px_rectangle_x(const px_rectangle *box, double share)
{
    return box->left + share * box->width;
}

static inline double px_rectangle_y(const px_rectangle *box, double share)
{
    return box->top + (1 - share) * box->height;
}

/* The content of an element: the user's text as text, cut to this many columns. */
void px_svg_content(px_text *svg, const char *text, size_t columns);

/* `crowd` is how many points the panel has in all, which decides how fine the marks are. */
void px_svg_layer(px_text *svg, const px_layer *layer, const px_rectangle *box, size_t crowd);

#endif
