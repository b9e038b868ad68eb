#include "mcou/quality/carve.h"

#include "base/memory.h"
#include "compute/vector.h"
#include "mcou/scores.h"

#include <stdlib.h>

enum { FEW_BOXES = 7, MOST_VECTORS = PX_MOST_CRITERIA / 2 };
_Static_assert(PX_VECTOR_WIDTH == 2, "this file is for the baseline instruction set");

/* A box is padded to whole vectors with a side of 1. */
static size_t width_of(const px_carver *c)
{
    return c->axes + c->axes % 2;
}

static double volume_of(const double *box, size_t width)
{
    px_vector product = *(const px_vector *)box;
    for (size_t j = 2; j < width; j += 2)
        product *= *(const px_vector *)(box + j);
    return product[0] * product[1];
}

/*
 * Inclusion and exclusion, over the subsets of the boxes as binary numbers. The lanes of a vector
 * are a subset without the first box and with it.
 */
PX_INLINE double measure_subsets(const double *boxes, size_t count, size_t axes, size_t width)
{
    const size_t vectors = (size_t)1 << (count - 1);
    px_vector common[1 << (FEW_BOXES - 1)], volumes[1 << (FEW_BOXES - 1)];
#pragma GCC unroll 64
    for (size_t v = 0; v < vectors; v++)
        volumes[v] = px_splat(1);
    for (const double *side = boxes; side < boxes + axes; side++) {
        common[0] = (px_vector){INFINITY, side[0]};
        volumes[0] *= (px_vector){0, side[0]};
#pragma GCC unroll 8
        for (size_t box = 1; box < count; box++) {
            const size_t known = (size_t)1 << (box - 1);
#pragma GCC unroll 32
            for (size_t v = 0; v < known; v++) {
                common[known + v] = px_lesser(common[v], px_splat(side[box * width]));
                volumes[known + v] *= common[known + v];
            }
        }
    }
#pragma GCC unroll 8
    for (size_t half = vectors / 2; half > 0; half /= 2)
#pragma GCC unroll 32
        for (size_t v = 0; v < half; v++)
            volumes[v] -= volumes[half + v];
    return volumes[0][1] - volumes[0][0];
}

static double measure_few(const double *boxes, size_t count, size_t axes, size_t width)
{
    switch (count) {
    case 1: return volume_of(boxes, width);
    case 2: return measure_subsets(boxes, 2, axes, width);
    case 3: return measure_subsets(boxes, 3, axes, width);
    case 4: return measure_subsets(boxes, 4, axes, width);
    case 5: return measure_subsets(boxes, 5, axes, width);
    case 6: return measure_subsets(boxes, 6, axes, width);
    default: return measure_subsets(boxes, FEW_BOXES, axes, width);
    }
}

/* Where the boxes of a new piece are to be written, or NULL. */
static double *open_piece(px_carver *c, size_t count)
{
    const size_t width = width_of(c), needed = (c->boxes + count) * width;
    if (needed > c->side_capacity || c->pieces == c->count_capacity)
        c->failed |= !PX_RESERVE(c->sides, c->side_capacity, needed) ||
                     !PX_RESERVE(c->counts, c->count_capacity, c->pieces + 1);
    return c->failed ? NULL : c->sides + c->boxes * width;
}

static void close_piece(px_carver *c, size_t count)
{
    const size_t width = width_of(c);
    c->steps += (double)(count * width);
    if (count <= FEW_BOXES) {
        px_sum_add(&c->volume, measure_few(c->sides + c->boxes * width, count, c->axes, width));
        return;
    }
    c->counts[c->pieces++] = (uint32_t)count;
    c->boxes += count;
}

static void add_piece(px_carver *c, const double *boxes, size_t count)
{
    double *piece = open_piece(c, count);
    if (!piece)
        return;
    memcpy(piece, boxes, count * width_of(c) * sizeof *piece);
    close_piece(c, count);
}

/* Moves the newest piece to `held`, and returns the number of its boxes; or 0 on failure. */
static size_t take_piece(px_carver *c)
{
    const size_t width = width_of(c), count = c->counts[--c->pieces];
    c->boxes -= count;
    if (count * width > c->held_capacity)
        c->failed |= !PX_RESERVE(c->held, c->held_capacity, count * width) ||
                     !PX_RESERVE(c->jutting, c->jutting_capacity, c->held_capacity);
    if (c->failed)
        return 0;
    memcpy(c->held, c->sides + c->boxes * width, count * width * sizeof *c->held);
    return count;
}

static const double *largest_of(const double *boxes, size_t count, size_t width)
{
    size_t largest = 0;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const double volume = volume_of(boxes + i * width, width);
        largest = volume > most ? i : largest;
        most = volume > most ? volume : most;
    }
    return boxes + largest * width;
}

/* The boxes that stick out of the largest along an axis. */
typedef struct {
    uint32_t axis, count;
} overhang;

/* Lists them in `jutting`, axis by axis. The overhangs come fullest first, and none is empty. */
static size_t find_overhangs(px_carver *c, size_t count, const double *largest, overhang *overhangs)
{
    const size_t width = width_of(c);
    size_t found = 0;
    for (uint32_t axis = 0; axis < c->axes; axis++) {
        uint32_t *list = c->jutting + axis * count, listed = 0;
        for (uint32_t i = 0; i < count; i++) {
            list[listed] = i;
            listed += c->held[i * width + axis] > largest[axis];
        }
        if (listed == 0)
            continue;
        size_t place = found++;
        for (; place > 0 && overhangs[place - 1].count < listed; place--)
            overhangs[place] = overhangs[place - 1];
        overhangs[place] = (overhang){axis, listed};
    }
    return found;
}

/*
 * A piece ends where the later ones begin, at the largest box's faces. Clipping makes boxes vanish
 * within others, so the fullest piece goes first and is clipped most.
 */
static void cut_piece(px_carver *c)
{
    const size_t width = width_of(c), count = take_piece(c);
    if (count == 0)
        return;
    const double *held = c->held, *largest = largest_of(held, count, width);
    px_sum_add(&c->volume, volume_of(largest, width));

    overhang overhangs[PX_MOST_CRITERIA];
    px_vector limits[MOST_VECTORS];
    memcpy(limits, largest, width * sizeof *largest);
    const size_t overhang_count = find_overhangs(c, count, largest, overhangs);
    for (const overhang *o = overhangs; o < overhangs + overhang_count; o++) {
        const uint32_t *list = c->jutting + o->axis * count;
        double *to = open_piece(c, o->count);
        if (!to)
            return;
        limits[o->axis / 2][o->axis % 2] = INFINITY;
        for (size_t i = 0; i < o->count; i++, to += width) {
            const double *from = held + list[i] * width;
            for (size_t v = 0; v < width / 2; v++)
                ((px_vector *)to)[v] = px_lesser(((const px_vector *)from)[v], limits[v]);
            to[o->axis] = from[o->axis] - largest[o->axis];
        }
        close_piece(c, o->count);
    }
}

void px_carver_load(px_carver *carver, const px_matrix *boxes)
{
    const size_t width = width_of(carver);
    double *to = boxes->rows > 0 ? open_piece(carver, boxes->rows) : NULL;
    if (!to)
        return;
    for (size_t i = 0; i < boxes->rows; i++, to += width) {
        to[width - 1] = 1;
        memcpy(to, px_row(boxes, i), carver->axes * sizeof *to);
    }
    close_piece(carver, boxes->rows);
}

void px_carver_work(px_carver *carver, double steps)
{
    const double end = carver->steps + steps;
    while (carver->pieces > 0 && carver->steps < end && !carver->failed)
        cut_piece(carver);
}

void px_carver_share(px_carver *from, px_carver *to)
{
    const size_t width = width_of(from), count = from->counts[0];
    add_piece(to, from->sides, count);
    from->boxes -= count;
    memmove(from->sides, from->sides + count * width, from->boxes * width * sizeof *from->sides);
    memmove(from->counts, from->counts + 1, --from->pieces * sizeof *from->counts);
}

/* Roughly how the work grows with the boxes. A better guess would only lower the variance. */
static double heft_of(uint32_t count)
{
    return (double)count * count * count;
}

/* Keeps one piece, drawn by its heft, and returns the chance that it had. */
static double keep_one_piece(px_carver *c, px_random *random)
{
    double total = 0;
    for (size_t piece = 0; piece < c->pieces; piece++)
        total += heft_of(c->counts[piece]);
    double lot = total * px_random_unit(random);
    size_t piece = 0, first = 0;
    for (; piece + 1 < c->pieces && lot >= heft_of(c->counts[piece]); piece++) {
        lot -= heft_of(c->counts[piece]);
        first += c->counts[piece];
    }
    c->boxes = c->counts[0] = c->counts[piece];
    c->pieces = 1;
    memmove(c->sides, c->sides + first * width_of(c), c->boxes * width_of(c) * sizeof *c->sides);
    return heft_of(c->counts[0]) / total;
}

/* Knuth's estimate of the size of a tree: a node on a random path stands for 1 / its chance. */
double px_carver_forecast(const px_carver *carver, px_carver *scout, px_random *random)
{
    double steps = 0;
    for (size_t piece = 0, first = 0; piece < carver->pieces; first += carver->counts[piece++]) {
        add_piece(scout, carver->sides + first * width_of(carver), carver->counts[piece]);
        for (double chance = 1; scout->pieces > 0 && !scout->failed;) {
            chance *= keep_one_piece(scout, random);
            scout->steps = 0;
            cut_piece(scout);
            steps += scout->steps / chance;
        }
    }
    return steps;
}

void px_carver_free(px_carver *carver)
{
    free(carver->counts);
    free(carver->sides);
    free(carver->held);
    free(carver->jutting);
    *carver = (px_carver){0};
}
