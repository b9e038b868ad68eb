#include "learn/svm/cpu/contest.h"

#include <math.h>

static const px_heat UNCONTESTED = {.slopes = {INFINITY, -INFINITY}};

/* A round costs more as the dual grows, and so is worth more newcomers. */
static size_t count_heats(size_t size, size_t groups)
{
    enum { ROOTS_PER_PANEL = 24 }; /* by measurement; the optimum is flat */
    const size_t panels = (size_t)(sqrt((double)size) / ROOTS_PER_PANEL);
    return px_max(1, px_min(panels, PX_MOST_HEATS / PX_PANEL) / groups) * PX_PANEL;
}

void px_contest_open(px_contest *contest, const px_dual *dual)
{
    const size_t size = px_dual_size(dual);
    contest->group_count = dual->separate ? 2 : 1;
    contest->edges[0] = 0;
    contest->edges[1] = px_dual_split(dual);
    contest->edges[2] = size;
    contest->heat_count = count_heats(size, contest->group_count);
    contest->is_void = false;
    for (size_t h = 0; h < contest->group_count * contest->heat_count; h++)
        contest->heats[h] = UNCONTESTED;
}

static void challenge(px_heat *heat, const px_heat *later)
{
    if (later->slopes.rise < heat->slopes.rise) {
        heat->slopes.rise = later->slopes.rise;
        heat->riser = later->riser;
    }
    if (later->slopes.fall > heat->slopes.fall) {
        heat->slopes.fall = later->slopes.fall;
        heat->faller = later->faller;
    }
}

void px_contest_enter(px_contest *contest, const px_loops *loops, const px_dual *dual, size_t first,
                      size_t end)
{
    const size_t count = contest->heat_count;
    for (size_t g = 0; g < contest->group_count; g++) {
        const size_t from = px_max(first, contest->edges[g]);
        const size_t to = px_min(end, contest->edges[g + 1]);
        if (from >= to)
            continue;
        px_heat found[PX_MOST_HEATS], *heats = contest->heats + g * count;
        contest->is_void |= !loops->survey(dual, from, to, count, found);
        for (size_t i = 0, h = (from - contest->edges[g]) % count; i < count; i++) {
            challenge(&heats[h], &found[i]);
            h = h + 1 < count ? h + 1 : 0;
        }
    }
}

px_slopes px_contest_slopes(const px_contest *contest, size_t group)
{
    px_heat best = UNCONTESTED;
    for (size_t h = 0; h < contest->heat_count; h++)
        challenge(&best, &contest->heats[group * contest->heat_count + h]);
    return best.slopes;
}
