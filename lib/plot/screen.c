#include "plot/screen.h"

#include <math.h>
#include <stdlib.h>

enum { BRAILLE = 0x2800, DOTS_ACROSS = 2, DOTS_DOWN = 4 };
enum { SECOND_HALF = 1 }; /* of a wide character */

struct px_screen_cell {
    uint32_t character; /* 0 for none */
    px_colour colour;
};

bool px_screen_clear(px_screen *screen, px_error *error)
{
    screen->cells = PX_NEW(&screen->arena, struct px_screen_cell,
                           (size_t)screen->width * (size_t)screen->height);
    return px_arena_check(&screen->arena, error);
}

static struct px_screen_cell *cell_at(const px_screen *screen, int x, int y)
{
    const bool inside = x >= 0 && x < screen->width && y >= 0 && y < screen->height;
    return inside ? &screen->cells[(size_t)y * (size_t)screen->width + (size_t)x] : NULL;
}

void px_screen_put(px_screen *screen, int x, int y, uint32_t character, px_colour colour)
{
    struct px_screen_cell *cell = cell_at(screen, x, y);
    if (cell)
        *cell = (struct px_screen_cell){character, colour};
}

int px_screen_write(px_screen *screen, int x, int y, const char *text, int room)
{
    px_span rest = px_span_of(text);
    const bool cut = (int)px_text_width(rest) > room;
    int used = 0;
    while (rest.length > 0) {
        uint32_t c = '?';
        rest = px_span_after(rest, px_max(1, px_utf8_decode(rest, &c)));
        const int width = (int)px_character_width(c);
        if (used + width + cut > room)
            break;
        /* A control code in a user's text would be an order to the terminal. */
        if (width > 0)
            px_screen_put(screen, x + used, y, c < ' ' || (c >= 0x7f && c < 0xa0) ? ' ' : c,
                          PX_DEFAULT_COLOUR);
        if (width > 1)
            px_screen_put(screen, x + used + 1, y, SECOND_HALF, PX_DEFAULT_COLOUR);
        used += width;
    }
    if (cut && room > 0)
        px_screen_put(screen, x + used++, y, U'\u2026', PX_DEFAULT_COLOUR);
    return used;
}

static int dot_column(const px_area *area, double share)
{
    return DOTS_ACROSS * area->left + (int)lround(share * (DOTS_ACROSS * area->width - 1));
}

static int dot_row(const px_area *area, double share)
{
    return DOTS_DOWN * area->top + (int)lround((1 - share) * (DOTS_DOWN * area->height - 1));
}

int px_area_column(const px_area *area, double share)
{
    return dot_column(area, share) / DOTS_ACROSS;
}

int px_area_row(const px_area *area, double share)
{
    return dot_row(area, share) / DOTS_DOWN;
}

/* What fills a whole cell for this style, or 0 if it is drawn in dots. */
static uint32_t symbol_of(const px_screen *screen, const px_style *style)
{
    static const char symbols[PX_PALETTE_SIZE + 1] = "o+x#@%&=abcdefghkmnp";
    if (style->outlined)
        return screen->coloured ? U'\u25cf' : '*';
    if (screen->coloured)
        return 0;
    if (style->series > 0)
        return (uint32_t)symbols[(style->series - 1) % PX_PALETTE_SIZE];
    return style->ink == PX_INK_FRONT ? '*' : style->ink == PX_INK_INFEASIBLE ? '.' : 0;
}

static px_colour colour_of(const px_style *style)
{
    return style->outlined ? PX_FRONT_COLOUR : style->colour;
}

/* A cell has one colour, so a later layer's dots replace an earlier one's. */
static void draw_dot(px_screen *screen, int x, int y, const px_style *style)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    struct px_screen_cell *cell = cell_at(screen, x / DOTS_ACROSS, y / DOTS_DOWN);
    if (!cell)
        return;
    const uint32_t symbol = symbol_of(screen, style);
    const bool adds = (cell->character & ~0xffU) == BRAILLE &&
                      (!screen->coloured || cell->colour == colour_of(style));
    cell->character =
        symbol ? symbol : (adds ? cell->character : BRAILLE) | bits[y % DOTS_DOWN][x % DOTS_ACROSS];
    cell->colour = colour_of(style);
}

static void draw_line(px_screen *screen, const px_area *area, px_plot_point from, px_plot_point to,
                      const px_style *style)
{
    const int x = dot_column(area, from.x), across = dot_column(area, to.x) - x;
    const int y = dot_row(area, from.y), down = dot_row(area, to.y) - y;
    const int steps = abs(across) > abs(down) ? abs(across) : abs(down);
    draw_dot(screen, x, y, style);
    for (int i = 1; i <= steps; i++)
        draw_dot(screen, x + (int)lround((double)across * i / steps),
                 y + (int)lround((double)down * i / steps), style);
}

void px_screen_draw(px_screen *screen, const px_layer *layer, const px_area *area)
{
    const px_mark_shape shape = layer->style.shape;
    const size_t reach = shape == PX_DOTS ? 0 : 1, step = shape == PX_SEGMENTS ? 2 : 1;
    for (size_t i = 0; i + reach < layer->count; i += step)
        draw_line(screen, area, layer->points[i], layer->points[i + reach], &layer->style);
}

void px_screen_swatch(px_screen *screen, int x, int y, const px_style *style)
{
    const uint32_t symbol = symbol_of(screen, style);
    px_screen_put(screen, x, y, symbol ? symbol : U'\u2836', colour_of(style));
}

/* The nearest of the 6 x 6 x 6 colours that terminals have in common. */
static void print_colour(px_text *text, px_colour colour)
{
    unsigned index = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
        const unsigned level = colour >> shift & 0xff;
        index = 6 * index + (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    if (colour == PX_DEFAULT_COLOUR || colour == PX_FRONT_COLOUR)
        px_text_put(text, colour == PX_FRONT_COLOUR ? "\033[31m" : "\033[0m");
    else
        px_text_format(text, "\033[38;5;%um", 16 + index);
}

static void print_character(px_text *text, uint32_t c)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int more = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    char bytes[4] = {(char)(leads[more] | c >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (c >> 6 * (more - i) & 0x3f));
    px_text_add(text, (px_span){bytes, (size_t)more + 1});
}

static int line_length(const px_screen *screen, int y)
{
    int length = screen->width;
    while (length > 0 && cell_at(screen, length - 1, y)->character == 0)
        length--;
    return length;
}

void px_screen_print(const px_screen *screen, px_text *text)
{
    int height = screen->height;
    while (height > 0 && line_length(screen, height - 1) == 0)
        height--;
    for (int y = 0; y < height; y++) {
        const struct px_screen_cell *line = cell_at(screen, 0, y),
                                    *end = line + line_length(screen, y);
        px_colour current = PX_DEFAULT_COLOUR;
        for (const struct px_screen_cell *cell = line; cell < end; cell++) {
            if (screen->coloured && cell->character && cell->colour != current)
                print_colour(text, current = cell->colour);
            if (cell->character != SECOND_HALF)
                print_character(text, cell->character ? cell->character : ' ');
        }
        if (current != PX_DEFAULT_COLOUR)
            print_colour(text, PX_DEFAULT_COLOUR);
        px_text_put(text, "\n");
    }
}

void px_screen_free(px_screen *screen)
{
    px_arena_free(&screen->arena);
}
