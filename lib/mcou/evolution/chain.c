#include "mcou/evolution/chain.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_NEIGHBOUR UINT32_MAX

enum { WINDOW = 2 * PX_CHAIN_PLAY + 1 };

typedef struct {
    double x, y;
    uint32_t left, right;
} link;

struct px_chain {
    size_t count; /* of all points */
    size_t remaining;
    uint32_t first; /* that remains */
    link links[];
};

px_chain *px_chain_new(const px_matrix *points, px_error *error)
{
    const uint32_t count = (uint32_t)points->rows;
    px_chain *chain = px_allocate(sizeof *chain + count * sizeof(link), error);
    if (!chain)
        return NULL;
    chain->count = chain->remaining = count;
    for (uint32_t i = 0; i < count; i++)
        chain->links[i] =
            (link){px_row(points, i)[0], px_row(points, i)[1], i > 0 ? i - 1 : NO_NEIGHBOUR,
                   i + 1 < count ? i + 1 : NO_NEIGHBOUR};
    return chain;
}

double px_exclusive_area(const px_chain *chain, size_t point)
{
    const link *own = &chain->links[point];
    if (own->left == NO_NEIGHBOUR || own->right == NO_NEIGHBOUR)
        return INFINITY;
    return (chain->links[own->right].x - own->x) * (chain->links[own->left].y - own->y);
}

void px_chain_remove(px_chain *chain, size_t point)
{
    const link *own = &chain->links[point];
    *(own->left == NO_NEIGHBOUR ? &chain->first : &chain->links[own->left].right) = own->right;
    if (own->right != NO_NEIGHBOUR)
        chain->links[own->right].left = own->left;
    chain->remaining--;
}

void px_chain_prefetch(const px_chain *chain, size_t point)
{
    __builtin_prefetch(&chain->links[point - (point > 0)]);
    __builtin_prefetch(&chain->links[point + 1]);
}

/* The points that may take one place in the choice, and the best way to reach each. */
typedef struct {
    uint32_t first, count;
    uint8_t previous[WINDOW]; /* its place in the window before */
} window;

static window window_round(const px_chain *chain, uint32_t point)
{
    const link *own = &chain->links[point];
    const size_t play = own->left == NO_NEIGHBOUR || own->right == NO_NEIGHBOUR ? 0 : PX_CHAIN_PLAY;
    const size_t first = point - px_min(point, play), end = px_min(point + play + 1, chain->count);
    return (window){.first = (uint32_t)first, .count = (uint32_t)(end - first)};
}

/* Advances `areas`, the least that lies under the staircase up to each point of a window. */
static void extend(const link *links, const window *before, window *own, double *areas)
{
    double extended[WINDOW], lowest = INFINITY;
    for (uint32_t i = 0; i < own->count; i++) {
        const uint32_t point = own->first + i;
        double least = INFINITY;
        uint32_t best = 0;
        for (uint32_t k = 0; k < before->count && before->first + k < point; k++) {
            const link *left = &links[before->first + k];
            const double area = areas[k] + (links[point].x - left->x) * left->y;
            best = area < least ? k : best;
            least = area < least ? area : least;
        }
        extended[i] = least;
        lowest = least < lowest ? least : lowest;
        own->previous[i] = (uint8_t)best;
    }
    /* Only differences matter, and a large step must not drown the small ones after it. */
    for (uint32_t i = 0; i < own->count; i++)
        areas[i] = extended[i] - lowest;
}

bool px_chain_settle(const px_chain *chain, bool *chosen, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    window *windows = PX_NEW(&scratch, window, chain->remaining);
    if (!px_arena_check(&scratch, error))
        return false;
    double areas[WINDOW] = {0};
    for (uint32_t i = 0, point = chain->first; i < chain->remaining; i++) {
        windows[i] = window_round(chain, point);
        if (i > 0)
            extend(chain->links, &windows[i - 1], &windows[i], areas);
        point = chain->links[point].right;
    }

    memset(chosen, false, chain->count);
    for (size_t i = chain->remaining, place = 0; i-- > 0; place = windows[i].previous[place])
        chosen[windows[i].first + place] = true;
    return true;
}

void px_chain_free(px_chain *chain)
{
    free(chain);
}
