#include "mcou/quality/carve.h"

#include "base/memory.h"
#include "mcou/quality/subsets.h"
#include "mcou/scores.h"

#include <stdlib.h>

enum { MOST_VECTORS = PX_MOST_CRITERIA / 2 };

/* A box is padded to whole vectors with a side of 1. */
static size_t width_of(const px_carver *c)
{
    return c->axes + c->axes % 2;
}

static bool is_few(const px_carver *c, size_t count)
{
    return count <= px_few_boxes(c->axes);
}

/* Of making a piece, and of measuring it if its boxes are few. */
static double steps_of(const px_carver *c, size_t count)
{
    const size_t doublings =
        is_few(c, count) && count > PX_UNROLLED_BOXES ? count - PX_UNROLLED_BOXES : 0;
    return (double)(int64_t)(count * width_of(c) << doublings);
}

/* Where the boxes of a new piece are to be written, or NULL. */
static double *open_piece(px_carver *c, size_t count)
{
    const size_t spare = is_few(c, count) ? count * count / 2 : 0;
    const size_t width = width_of(c), needed = (c->boxes + count + spare) * width;
    if (needed > c->side_capacity || c->pieces == c->count_capacity)
        c->failed |= !PX_RESERVE(c->sides, c->side_capacity, needed) ||
                     !PX_RESERVE(c->counts, c->count_capacity, c->pieces + 1);
    return c->failed ? NULL : c->sides + c->boxes * width;
}

static void close_piece(px_carver *c, size_t count)
{
    const size_t width = width_of(c);
    double *piece = c->sides + c->boxes * width;
    c->steps += steps_of(c, count);
    if (is_few(c, count)) {
        px_sum_add(&c->volume,
                   px_few_boxes_volume(piece, count, c->axes, width, piece + count * width));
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
        const double volume = px_one_box_volume(boxes + i * width, width);
        largest = volume > most ? i : largest;
        most = volume > most ? volume : most;
    }
    return boxes + largest * width;
}

/* The boxes that stick out of the largest along an axis. */
typedef struct {
    uint32_t axis, count;
} overhang;

/* How the held piece is to be cut: into a piece for each overhang. */
typedef struct {
    size_t boxes, count;
    const double *largest;
    px_vector limits[MOST_VECTORS];       /* to which the next piece is clipped */
    overhang overhangs[PX_MOST_CRITERIA]; /* the fullest first; `jutting` lists their boxes */
} cuts;

static void add_overhang(px_carver *c, cuts *plan, uint32_t axis)
{
    const size_t width = width_of(c);
    const double face = plan->largest[axis];
    uint32_t *list = c->jutting + axis * plan->boxes, listed = 0;
    for (size_t i = 0; i < plan->boxes; i++) {
        list[listed] = (uint32_t)i;
        listed += c->held[i * width + axis] > face;
    }
    if (listed == 0)
        return;
    size_t place = plan->count++;
    for (; place > 0 && plan->overhangs[place - 1].count < listed; place--)
        plan->overhangs[place] = plan->overhangs[place - 1];
    plan->overhangs[place] = (overhang){axis, listed};
}

/* Takes the newest piece, and counts its largest box. */
static void plan_cuts(px_carver *c, cuts *plan)
{
    const size_t width = width_of(c);
    plan->count = 0;
    plan->boxes = take_piece(c);
    if (plan->boxes == 0)
        return;
    plan->largest = largest_of(c->held, plan->boxes, width);
    px_sum_add(&c->volume, px_one_box_volume(plan->largest, width));
    memcpy(plan->limits, plan->largest, width * sizeof(double));
    for (uint32_t axis = 0; axis < c->axes; axis++)
        add_overhang(c, plan, axis);
}

/*
 * A piece ends where the later ones begin, at the largest box's faces. Clipping makes boxes vanish
 * within others, which is why the fullest piece goes first and is clipped most.
 */
static void lift_limit(cuts *plan, overhang o)
{
    plan->limits[o.axis / 2][o.axis % 2] = INFINITY;
}

PX_INLINE void cut_off(px_carver *c, const cuts *plan, overhang o)
{
    const size_t width = width_of(c);
    const uint32_t *list = c->jutting + o.axis * plan->boxes;
    const double *held = c->held, face = plan->largest[o.axis];
    double *to = open_piece(c, o.count);
    if (!to)
        return;
    for (size_t i = 0; i < o.count; i++, to += width) {
        const double *from = held + list[i] * width;
        for (size_t v = 0; v < width / 2; v++)
            ((px_vector *)to)[v] = px_lesser(((const px_vector *)from)[v], plan->limits[v]);
        to[o.axis] = from[o.axis] - face;
    }
    close_piece(c, o.count);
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
    for (cuts plan; carver->pieces > 0 && carver->steps < end && !carver->failed;) {
        plan_cuts(carver, &plan);
        for (size_t i = 0; i < plan.count; i++) {
            cut_off(carver, &plan, plan.overhangs[i]);
            lift_limit(&plan, plan.overhangs[i]);
        }
    }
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
static double heft_of(overhang o)
{
    return (double)o.count * o.count * o.count;
}

/* Cuts off one piece, drawn by its heft, and returns the chance that it had; or 0 if all are few.
 */
static double cut_off_one(px_carver *c, cuts *plan, px_random *random)
{
    double total = 0;
    size_t hefty = 0, drawn = 0;
    for (; hefty < plan->count && !is_few(c, plan->overhangs[hefty].count); hefty++)
        total += heft_of(plan->overhangs[hefty]);
    if (hefty == 0)
        return 0;
    for (double lot = total * px_random_unit(random); drawn + 1 < hefty; drawn++) {
        lot -= heft_of(plan->overhangs[drawn]);
        if (lot < 0)
            break;
        lift_limit(plan, plan->overhangs[drawn]);
    }
    cut_off(c, plan, plan->overhangs[drawn]);
    return heft_of(plan->overhangs[drawn]) / total;
}

/* Knuth's estimate of the size of a tree: a node on a random path stands for 1 / its chance. */
double px_carver_forecast(const px_carver *carver, px_carver *scout, px_random *random)
{
    const size_t width = width_of(carver);
    double steps = 0;
    cuts plan;
    for (size_t piece = 0, first = 0; piece < carver->pieces; first += carver->counts[piece++]) {
        add_piece(scout, carver->sides + first * width, carver->counts[piece]);
        double chance = 1;
        while (scout->pieces > 0) {
            plan_cuts(scout, &plan);
            for (size_t i = 0; i < plan.count; i++)
                steps += steps_of(scout, plan.overhangs[i].count) / chance;
            chance *= cut_off_one(scout, &plan, random);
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
