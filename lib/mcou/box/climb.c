/*
 * A round probes each axis at two places and fits a parabola there. The vertices together make a
 * step, which is tried at several lengths and mixed with the last move. The climber takes the
 * highest of all these points, and looks less far when none is higher.
 */
#include "mcou/box/terrain.h"
#include "mcou/scores.h"

static const double SHORTEST_REACH = 1e-10, LONGEST_REACH = 0.25;
static const double LONGEST_STEP = 8;  /* reaches */
static const double KINK_SLOPE = 1e-3; /* in reliefs; a smooth summit is far flatter */

static const struct {
    double step, last_move;
} mixtures[] = {{1, 0}, {0.5, 0}, {0.15, 0}, {2.5, 0}, {16, 0}, {1, 0.5}, {0.5, 0.9}, {1, 2}};

static void place_probes(const px_terrain *t, const px_climber *c, double *trial)
{
    const size_t axes = t->axes.count;
    for (size_t i = 0; i < 2 * axes; i++)
        for (size_t j = 0; j < axes; j++)
            trial[i * axes + j] = c->point[j];
    for (size_t j = 0; j < axes; j++, trial += 2 * axes) {
        const px_factor *axis = &t->axes.items[j];
        const double here = c->point[j];
        const double reach = axis->levels > 0 ? fmax(c->reach, 1 / (double)axis->levels) : c->reach;
        const double below = px_snap(axis, here - reach), above = px_snap(axis, here + reach);
        trial[j] = below < here ? below : px_snap(axis, here + 2 * reach);
        trial[axes + j] = above > here ? above : px_snap(axis, here - 2 * reach);
    }
}

/* A probe's place and height, from the climber's. */
typedef struct {
    double offset, rise;
} probe;

static double step_towards_vertex(probe a, probe b)
{
    const double slope_a = a.rise / a.offset, slope_b = b.rise / b.offset;
    const double curvature = (slope_b - slope_a) / (b.offset - a.offset);
    const double vertex = (a.offset - slope_a / curvature) / 2;
    if (curvature < 0 && isfinite(vertex)) {
        const double longest = LONGEST_STEP * fmax(fabs(a.offset), fabs(b.offset));
        return px_clamp(vertex, -longest, longest);
    }
    const probe better = a.rise > b.rise ? a : b;
    return better.rise > 0 ? better.offset : 0;
}

static void read_probes(const px_terrain *t, px_climber *c, size_t first)
{
    const double steep = KINK_SLOPE * c->relief * c->reach + 8 * px_rounding_noise(c->height);
    c->on_ridge = false;
    for (size_t j = 0; j < t->axes.count; j++, first += 2) {
        const probe a = {px_row(&t->trials, first)[j] - c->point[j],
                         t->heights.values[first] - c->height};
        const probe b = {px_row(&t->trials, first + 1)[j] - c->point[j],
                         t->heights.values[first + 1] - c->height};
        c->start[j] = c->point[j];
        c->step[j] = px_snap(&t->axes.items[j], c->point[j] + step_towards_vertex(a, b));
        c->on_ridge |=
            t->axes.items[j].levels == 0 && a.offset * b.offset < 0 && -(a.rise + b.rise) > steep;
    }
}

static void place_mixtures(const px_terrain *t, const px_climber *c, double *trial)
{
    for (size_t i = 0; i < PX_LENGTH(mixtures); i++)
        for (size_t j = 0; j < t->axes.count; j++)
            *trial++ = px_snap(&t->axes.items[j],
                               c->start[j] + mixtures[i].step * (c->step[j] - c->start[j]) +
                                   mixtures[i].last_move * c->last_move[j]);
}

static void end_round(const px_terrain *t, px_climber *c)
{
    double moved = 0, proposed = 0;
    for (size_t j = 0; j < t->axes.count; j++) {
        c->last_move[j] = c->point[j] - c->start[j];
        moved = fmax(moved, fabs(c->last_move[j]));
        proposed = fmax(proposed, fabs(c->step[j] - c->start[j]));
    }
    if (c->height >= DBL_MAX || (moved == 0 && c->reach <= SHORTEST_REACH)) {
        c->reach = 0;
        return;
    }
    c->reach = moved > 0 ? px_clamp(moved, c->reach / 8, 2 * c->reach)
                         : px_clamp(proposed, c->reach / 16384, c->reach / 8);
    c->reach = px_clamp(c->reach, SHORTEST_REACH, LONGEST_REACH);
}

static bool try_probes(px_terrain *t, const px_party *party, px_error *error)
{
    const size_t each = 2 * t->axes.count;
    if (!px_terrain_plan(t, party, each, error))
        return false;
#pragma omp parallel for if (px_terrain_is_busy(t))
    for (size_t i = 0; i < party->count; i++)
        place_probes(t, party->members[i], px_row(&t->trials, i * each));
    if (!px_terrain_survey(t, party, error))
        return false;
#pragma omp parallel for if (px_terrain_is_busy(t))
    for (size_t i = 0; i < party->count; i++) {
        read_probes(t, party->members[i], i * each);
        px_terrain_move(t, party->members[i], i * each, each);
    }
    return true;
}

static bool try_mixtures(px_terrain *t, const px_party *party, px_error *error)
{
    const size_t each = PX_LENGTH(mixtures);
    if (party->count == 0)
        return true;
    if (!px_terrain_plan(t, party, each, error))
        return false;
#pragma omp parallel for if (px_terrain_is_busy(t))
    for (size_t i = 0; i < party->count; i++)
        place_mixtures(t, party->members[i], px_row(&t->trials, i * each));
    if (!px_terrain_survey(t, party, error))
        return false;
    for (size_t i = 0; i < party->count; i++)
        px_terrain_move(t, party->members[i], i * each, each);
    return true;
}

/* Moves those with a step to take to the front. In a corner or on a plateau there is none. */
static px_party those_with_a_step(const px_terrain *t, const px_party *party)
{
    px_party front = {party->members, 0};
    for (size_t i = 0; i < party->count; i++) {
        px_climber *c = party->members[i];
        if (!px_same_values(c->step, c->start, t->axes.count)) {
            party->members[i] = party->members[front.count];
            party->members[front.count++] = c;
        }
    }
    return front;
}

bool px_climb(px_terrain *terrain, px_party *party, size_t rounds, px_error *error)
{
    for (; rounds > 0 && party->count > 0; rounds--) {
        if (!try_probes(terrain, party, error))
            return false;
        const px_party stepping = those_with_a_step(terrain, party);
        if (!try_mixtures(terrain, &stepping, error))
            return false;
        size_t left = 0;
        for (size_t i = 0; i < party->count; i++) {
            end_round(terrain, party->members[i]);
            if (party->members[i]->reach > 0)
                party->members[left++] = party->members[i];
        }
        party->count = left;
    }
    return true;
}
