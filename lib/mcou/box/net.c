#include "mcou/box/net.h"

#include "mcou/sobol.h"

#include <math.h>

enum { KNOTS_ON_A_LINE = 1024, KNOTS = 2048, STRIP = 64 };

/* The sample overhangs the cube by this much, and what lies outside lands on a face. */
static const double OVERHANG = 0.02;

/* With many axes, the corners are a sample too. */
static void place_knots(px_matrix *knots, size_t corners, uint64_t seed)
{
    const double overhang = knots->columns > 1 ? OVERHANG : 0;
    for (size_t j = 0; j < knots->columns; j++) {
        px_sobol sobol;
        px_sobol_init(&sobol, j, seed);
        for (uint32_t i = 0; i < knots->rows; i++) {
            const double share = px_sobol_at(&sobol, i) * 0x1p-32;
            if (i >= corners)
                px_row(knots, i)[j] = px_clamp(share * (1 + 2 * overhang) - overhang, 0, 1);
            else
                px_row(knots, i)[j] = j < PX_NET_CORNER_BITS ? i >> j & 1 : round(share);
        }
    }
}

/* Whether one of the STRIP squared distances from a knot is below the limit. */
static bool measure_strip(const float *by_axis, const px_matrix *knots, size_t knot, float limit,
                          float *restrict distances)
{
    for (size_t k = 0; k < STRIP; k++)
        distances[k] = 0;
    for (size_t j = 0; j < knots->columns; j++, by_axis += knots->rows) {
        const float own = (float)px_row(knots, knot)[j];
        for (size_t k = 0; k < STRIP; k++)
            distances[k] += (by_axis[k] - own) * (by_axis[k] - own);
    }
    int near = 0;
    for (size_t k = 0; k < STRIP; k++)
        near |= distances[k] < limit;
    return near;
}

static void find_neighbours(px_net *net, const float *by_axis, size_t knot)
{
    enum { LAST = PX_NET_NEIGHBOURS - 1 };
    uint16_t *neighbours = net->neighbours[knot];
    float nearest[PX_NET_NEIGHBOURS], distances[STRIP];
    for (size_t i = 0; i <= LAST; i++)
        nearest[i] = INFINITY;
    for (size_t first = 0; first < net->knots.rows; first += STRIP) {
        if (!measure_strip(by_axis + first, &net->knots, knot, nearest[LAST], distances))
            continue;
        for (size_t k = 0; k < STRIP; k++) {
            if (distances[k] >= nearest[LAST] || first + k == knot)
                continue;
            size_t place = LAST;
            for (; place > 0 && distances[k] < nearest[place - 1]; place--) {
                nearest[place] = nearest[place - 1];
                neighbours[place] = neighbours[place - 1];
            }
            nearest[place] = distances[k];
            neighbours[place] = (uint16_t)(first + k);
        }
    }
}

bool px_net_make(px_net *net, size_t axes, uint64_t seed, px_error *error)
{
    const size_t count = axes > 1 ? KNOTS : KNOTS_ON_A_LINE;
    PX_AUTO(px_arena) scratch = {0};
    float *by_axis = PX_NEW(&scratch, float, count *axes);
    net->neighbours = px_arena_take(&net->arena, count, sizeof *net->neighbours);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&net->arena, error) ||
        !px_matrix_resize(&net->knots, count, axes, error))
        return false;
    net->mesh = pow((double)count, -1 / (double)axes);
    place_knots(&net->knots, (size_t)1 << px_min(axes, PX_NET_CORNER_BITS), seed);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < axes; j++)
            by_axis[j * count + i] = (float)px_row(&net->knots, i)[j];
#pragma omp parallel for if (axes > 1)
    for (size_t knot = 0; knot < count; knot++)
        find_neighbours(net, by_axis, knot);
    return true;
}

/* Sieves the knots by one neighbour at a time, without a branch to mispredict. */
static size_t list_peaks(const px_net *net, const double *heights, uint16_t *left)
{
    size_t count = net->knots.rows;
#pragma GCC unroll 8
    for (size_t n = 0; n < PX_NET_NEIGHBOURS; n++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t knot = n == 0 ? i : left[i], other = net->neighbours[knot][n];
            left[kept] = (uint16_t)knot;
            kept += (heights[knot] > heights[other]) |
                    ((heights[knot] >= heights[other]) & (knot < other));
        }
        count = kept;
    }
    return count;
}

size_t px_net_peaks(const px_net *net, const double *heights, uint16_t *peaks, size_t most)
{
    uint16_t all[KNOTS] = {0};
    const size_t found = list_peaks(net, heights, all);
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        const uint16_t knot = all[i];
        if (count == most && heights[knot] <= heights[peaks[most - 1]])
            continue;
        size_t place = count < most ? count++ : most - 1;
        for (; place > 0 && heights[knot] > heights[peaks[place - 1]]; place--)
            peaks[place] = peaks[place - 1];
        peaks[place] = knot;
    }
    return count;
}

void px_net_free(px_net *net)
{
    px_matrix_free(&net->knots);
    px_arena_free(&net->arena);
}
