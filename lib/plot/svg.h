/* Draws a figure as SVG. */
#ifndef PX_PLOT_SVG_H
#define PX_PLOT_SVG_H

#include "plot/figure.h"

/* Appends the document. The size is in pixels; where it is 0, it follows from the panels. */
PX_MUST_USE bool px_draw_svg(const px_figure *figure, size_t width, size_t height, px_text *svg,
                             px_error *error);

#endif
