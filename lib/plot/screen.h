/* A grid of terminal cells, on which text is written and lines are drawn in Braille dots. */
#ifndef PX_PLOT_SCREEN_H
#define PX_PLOT_SCREEN_H

#include "plot/figure.h"

typedef struct {
    int left, top, width, height;
} px_area;

typedef struct {
    int width, height;
    bool coloured; /* without colours, symbols tell the layers apart */
    struct px_screen_cell *cells;
    px_arena arena;
} px_screen;

/* Set the first three members, and zero the rest. Whatever falls outside is dropped. */
PX_MUST_USE bool px_screen_clear(px_screen *screen, px_error *error);

/* The terminal's own colour for text. */
#define PX_DEFAULT_COLOUR UINT32_MAX

void px_screen_put(px_screen *screen, int x, int y, uint32_t character, px_colour colour);

/* Writes at most `room` columns from x on, and returns how many. */
int px_screen_write(px_screen *screen, int x, int y, const char *text, int room);

/* The cell of an area in which a share of its width, or of its height, falls. */
int px_area_column(const px_area *area, double share);
int px_area_row(const px_area *area, double share);

void px_screen_draw(px_screen *screen, const px_layer *layer, const px_area *area);

/* One cell that stands for a style in the legend. */
void px_screen_swatch(px_screen *screen, int x, int y, const px_style *style);

/* Appends the lines, without blank ones at the end. */
void px_screen_print(const px_screen *screen, px_text *text);

void px_screen_free(px_screen *screen);

#endif
