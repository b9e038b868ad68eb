/* Draws a figure in text. */
#ifndef PX_PLOT_TERMINAL_H
#define PX_PLOT_TERMINAL_H

#include "plot/figure.h"

/* Appends the lines. There are more than `height` if the panels or the legend need them. */
PX_MUST_USE bool px_draw_text(const px_figure *figure, size_t width, size_t height, bool coloured,
                              px_text *text, px_error *error);

#endif
