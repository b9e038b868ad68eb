/* With many axes a net is coarse, but the best summit often differs from a good one in a few. */
#include "mcou/box/terrain.h"

static void place_stops(const px_terrain *t, const px_climber *c, size_t stops, double *trial)
{
    const size_t axes = t->axes.count;
    for (size_t j = 0; j < axes; j++) {
        for (size_t stop = 0; stop < stops; stop++, trial += axes) {
            for (size_t k = 0; k < axes; k++)
                trial[k] = c->point[k];
            trial[j] = px_snap(&t->axes.items[j], (double)stop / (double)(stops - 1));
        }
    }
}

/* Makes `step` the point that has the best stop of every axis at once. */
static void combine_stops(const px_terrain *t, px_climber *c, size_t stops, size_t first)
{
    for (size_t j = 0; j < t->axes.count; j++) {
        double highest = c->height;
        c->step[j] = c->point[j];
        for (const size_t end = first + stops; first < end; first++) {
            if (t->heights.values[first] > highest) {
                highest = t->heights.values[first];
                c->step[j] = px_row(&t->trials, first)[j];
            }
        }
    }
}

bool px_traverse(px_terrain *terrain, px_party *party, size_t stops, px_error *error)
{
    const size_t each = terrain->axes.count * stops;
    if (party->count == 0)
        return true;
    if (!px_terrain_plan(terrain, party, each, error))
        return false;
#pragma omp parallel for if (px_terrain_is_busy(terrain))
    for (size_t i = 0; i < party->count; i++)
        place_stops(terrain, party->members[i], stops, px_row(&terrain->trials, i * each));
    if (!px_terrain_survey(terrain, party, error))
        return false;

    size_t left = 0;
    for (size_t i = 0; i < party->count; i++) {
        px_climber *c = party->members[i];
        combine_stops(terrain, c, stops, i * each);
        if (px_terrain_move(terrain, c, i * each, each))
            party->members[left++] = c;
    }
    party->count = left;
    if (party->count == 0)
        return true;
    if (!px_terrain_plan(terrain, party, 1, error))
        return false;
    for (size_t i = 0; i < party->count; i++)
        memcpy(px_row(&terrain->trials, i), party->members[i]->step,
               terrain->axes.count * sizeof(double));
    if (!px_terrain_survey(terrain, party, error))
        return false;
    for (size_t i = 0; i < party->count; i++)
        px_terrain_move(terrain, party->members[i], i, 1);
    return true;
}
