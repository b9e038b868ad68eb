/*
 * Each step goes down the gradient and is projected onto the feasible set. Its length alternates
 * between Barzilai and Borwein's two, as in Frassoldati, Zanni and Zanghirati's ABBmin. Such steps
 * need leave to raise the objective for a while; one that rises too far is cut to its minimum.
 */
#include "learn/svm/gradient.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_HALVINGS = 64, RECENT_OBJECTIVES = 10, RECENT_LENGTHS = 3 };
static const double SUFFICIENT_FALL = 1e-4, LONGEST = 1e100;

/* Variables that keep their sum. */
typedef struct {
    size_t first, end;
} group;

typedef struct {
    px_dual *dual;
    group groups[2];
    size_t group_count;

    double length;
    double *goal;   /* the projection of beta - length * gradient */
    double *move;   /* goal - beta */
    double *change; /* K move */

    size_t age;
    double objective, objectives[RECENT_OBJECTIVES]; /* measured from the start */
    double short_lengths[RECENT_LENGTHS], threshold;
} descent;

/* The projection takes from the gradient the one level at which the sum is kept. */
static double goal_at(const descent *d, size_t i, double level)
{
    const px_dual *dual = d->dual;
    return px_clamp(dual->beta[i] + d->length * (level - dual->gradient[i]), dual->lower[i],
                    dual->upper[i]);
}

typedef struct {
    double level, excess; /* of the sum; 0 if it is only rounding */
    size_t stage;         /* rises with the level, wherever a variable leaves or meets a bound */
} guess;

static guess try_level(const descent *d, group g, double level)
{
    const px_dual *dual = d->dual;
    guess result = {.level = level};
    double size = 0;
    for (size_t i = g.first; i < g.end; i++) {
        const double goal = goal_at(d, i, level);
        result.excess += goal - dual->beta[i];
        result.stage += (size_t)(goal > dual->lower[i]) + (goal == dual->upper[i]);
        size += goal == dual->beta[i] ? 0 : fabs(goal);
    }
    if (fabs(result.excess) <= DBL_EPSILON * size)
        result.excess = 0;
    return result;
}

/* Halves a bracket of levels until the goal is linear within it. */
static void find_level(const descent *d, group g, guess *low, guess *high)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = g.first; i < g.end; i++)
        if (d->dual->lower[i] < d->dual->upper[i]) {
            least = fmin(least, d->dual->gradient[i]);
            most = fmax(most, d->dual->gradient[i]);
        }
    *low = try_level(d, g, least <= most ? least : 0);
    *high = try_level(d, g, least <= most ? most : 0);
    for (size_t i = 0; i < MOST_HALVINGS && low->stage != high->stage; i++) {
        const guess middle = try_level(d, g, low->level / 2 + high->level / 2);
        if (middle.excess <= 0)
            *low = middle;
        if (middle.excess >= 0)
            *high = middle;
    }
}

/* Sets the group's goal and move, and returns the objective's slope along it. */
static double project(descent *d, group g)
{
    const px_dual *dual = d->dual;
    guess low, high;
    find_level(d, g, &low, &high);

    /* Mixing the two goals, and not their levels, keeps the sum however long the step is. */
    const double share = low.excess < 0 ? low.excess / (low.excess - high.excess) : 0;
    const double level = low.level + share * (high.level - low.level);
    double slope = 0;
    for (size_t i = g.first; i < g.end; i++) {
        const double from = goal_at(d, i, low.level), to = goal_at(d, i, high.level);
        d->goal[i] = share == 1 ? to : fmin(from + share * (to - from), to);
        d->move[i] = d->goal[i] - dual->beta[i];
        slope += (dual->gradient[i] - level) * d->move[i];
    }
    return slope;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* The share of the move to make. */
static double search_line(descent *d, double slope, double curvature)
{
    double ceiling = d->objective;
    for (size_t i = 0; i < RECENT_OBJECTIVES; i++)
        ceiling = fmax(ceiling, d->objectives[i]);
    const bool whole = d->objective + slope + curvature / 2 <= ceiling + SUFFICIENT_FALL * slope;
    const double share = whole ? 1 : fmin(-slope / curvature, 1);
    d->objective += share * (slope + share * curvature / 2);
    d->objectives[d->age % RECENT_OBJECTIVES] = d->objective;
    return share;
}

/* Returns whether any variable moved. */
static bool advance(const descent *d, double share)
{
    px_dual *dual = d->dual;
    bool moved = false;
    for (size_t i = 0; i < px_dual_size(dual); i++) {
        const double next = share == 1 ? d->goal[i] : dual->beta[i] + share * d->move[i];
        moved |= next != dual->beta[i];
        dual->beta[i] = px_clamp(next, dual->lower[i], dual->upper[i]);
        dual->gradient[i] += share * d->change[i];
    }
    return moved;
}

/* The squared length of the gradient's change, within the face that the move lies in. */
static double change_in_face(const descent *d, group g)
{
    double count = 0, sum = 0, squares = 0;
    for (size_t i = g.first; i < g.end; i++)
        if (d->move[i] != 0) {
            count++;
            sum += d->change[i];
        }
    for (size_t i = g.first; i < g.end; i++)
        if (d->move[i] != 0)
            squares += (d->change[i] - sum / count) * (d->change[i] - sum / count);
    return squares;
}

static double next_length(descent *d, double curvature)
{
    if (!(curvature > 0))
        return 16 * d->length;
    double squares = 0;
    for (size_t g = 0; g < d->group_count; g++)
        squares += change_in_face(d, d->groups[g]);
    const double longer = dot(d->move, d->move, px_dual_size(d->dual)) / curvature;
    double shorter = d->short_lengths[d->age % RECENT_LENGTHS] = curvature / squares;
    if (!(shorter > 0 && shorter < d->threshold * longer)) {
        d->threshold *= 1.1;
        return longer;
    }
    d->threshold *= 0.9;
    for (size_t i = 0; i < RECENT_LENGTHS; i++)
        if (d->short_lengths[i] > 0)
            shorter = fmin(shorter, d->short_lengths[i]);
    return shorter;
}

bool px_descend_by_gradient(px_engine *engine, size_t worker, px_dual *dual, double tolerance,
                            uint64_t until, px_error *error)
{
    const size_t size = px_dual_size(dual), split = px_dual_split(dual);
    PX_AUTO(px_arena) arena = {0};
    descent d = {.dual = dual,
                 .groups = {{0, split}, {split, size}},
                 .group_count = dual->separate ? 2 : 1,
                 .length = 1,
                 .goal = PX_NEW(&arena, double, size),
                 .move = PX_NEW(&arena, double, size),
                 .change = PX_NEW(&arena, double, size),
                 .threshold = 0.5};
    if (!px_arena_check(&arena, error))
        return false;

    for (; dual->steps < until && px_dual_gap(dual) > tolerance; d.age++) {
        double slope = 0;
        for (size_t g = 0; g < d.group_count; g++)
            slope += project(&d, d.groups[g]);
        if (!(slope < 0))
            break;
        memset(d.change, 0, size * sizeof *d.change);
        if (!engine->multiply(engine, worker, dual, px_dual_vector(dual, d.move), d.change, error))
            return false;
        const double curvature = dot(d.move, d.change, size);
        if (!advance(&d, search_line(&d, slope, curvature)))
            break;
        d.length = fmin(next_length(&d, curvature), LONGEST);
        dual->steps++;
    }
    return true;
}
