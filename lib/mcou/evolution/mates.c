#include "mcou/evolution/mates.h"

#include "base/sort.h"
#include "mcou/evolution/extent.h"

enum { SUITORS = 8 };

/* A missing value counts as the worst. */
static bool find_places(const px_parents *parents, px_matrix *places, px_error *error)
{
    const px_matrix *source = parents->scores ? parents->scores : parents->designs;
    const size_t columns = parents->scores ? px_criterion_count(source) : source->columns;
    if (!px_matrix_resize(places, source->rows, columns, error))
        return false;
    for (size_t j = 0; j < columns; j++) {
        const px_extent extent = px_extent_of(source, j);
        for (size_t i = 0; i < source->rows; i++) {
            const double share = (px_row(source, i)[j] / 2 - extent.half_low) / extent.half_width;
            px_row(places, i)[j] = isnan(share) ? 1 : px_clamp(share, 0, 1);
        }
    }
    return true;
}

/* The queue runs from the best in one criterion to the best in another, which the seed picks. */
bool px_mates_line_up(px_mates *mates, const px_parents *parents, uint64_t seed, px_error *error)
{
    const size_t count = parents->designs->rows;
    PX_AUTO(px_matrix) places = {0};
    mates->rows = PX_NEW(&mates->arena, uint32_t, count);
    mates->fitness = PX_NEW(&mates->arena, double, count);
    if (!px_arena_check(&mates->arena, error) || !find_places(parents, &places, error))
        return false;

    px_random random = {seed};
    const size_t axes = places.columns, first = px_random_below(&random, axes);
    const size_t second = (first + 1 + px_random_below(&random, axes - 1)) % axes;
    double *keys = mates->fitness; /* which has no other use yet */
    for (size_t i = 0; i < count; i++)
        keys[i] = px_row(&places, i)[first] - (axes > 1 ? px_row(&places, i)[second] : 0);
    if (!px_sort_values(keys, count, mates->rows, error))
        return false;
    for (size_t i = 0; i < count; i++)
        mates->fitness[i] = parents->fitness[mates->rows[i]];
    return px_matrix_gather(&mates->designs, parents->designs, mates->rows, count, error) &&
           (axes <= 2 || px_matrix_gather(&mates->places, &places, mates->rows, count, error));
}

size_t px_hold_tournament(const px_mates *mates, px_random *random)
{
    const size_t first = px_random_below(random, mates->designs.rows);
    const size_t second = px_random_below(random, mates->designs.rows);
    const double *fitness = mates->fitness;
    return fitness[first] >= fitness[second] || isnan(fitness[second]) ? first : second;
}

static size_t draw_nearby(size_t count, size_t own, size_t reach, px_random *random)
{
    const size_t first = own - px_min(own, reach), last = px_min(own + reach, count - 1);
    const size_t drawn = first + px_random_below(random, last - first);
    return drawn + (drawn >= own && count > 1);
}

static double squared_distance(const px_matrix *places, size_t first, size_t second)
{
    const double *a = px_row(places, first), *b = px_row(places, second);
    double sum = 0;
    for (size_t j = 0; j < places->columns; j++)
        sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sum;
}

size_t px_find_neighbour(const px_mates *mates, size_t own, size_t reach, px_random *random)
{
    const size_t count = mates->designs.rows;
    if (mates->places.rows == 0)
        return draw_nearby(count, own, px_divide_up(reach, 2), random);

    /* A queue cannot keep all neighbours on a surface together: take the nearest of several. */
    size_t nearest = own;
    double least = INFINITY;
    for (int suitor = 0; suitor < SUITORS; suitor++) {
        const size_t drawn = draw_nearby(count, own, reach * SUITORS / 2, random);
        const double distance = squared_distance(&mates->places, own, drawn);
        nearest = distance < least ? drawn : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

void px_mates_free(px_mates *mates)
{
    px_matrix_free(&mates->designs);
    px_matrix_free(&mates->places);
    px_arena_free(&mates->arena);
}
