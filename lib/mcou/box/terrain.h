/*
 * One target as a landscape over the unit cube of the uncertain factors that it depends on. Higher
 * is worse, and an outcome that is NaN is infinitely high. Each candidate has its own landscape,
 * and many climbers on many of them move in step, so that their trials are evaluated in bulk.
 */
#ifndef PX_MCOU_BOX_TERRAIN_H
#define PX_MCOU_BOX_TERRAIN_H

#include "formula/pointwise.h"
#include "formula/problem.h"

#include <float.h>
#include <math.h>

enum { PX_MOST_AXES = 1000 };

typedef struct {
    px_graph graph; /* its inputs are only those below */
    px_target target;
    px_columns variables, uncertain; /* their numbers in the problem */
    px_factors axes;
    size_t continuous_axes;
    px_pointwise *pointwise;

    px_matrix candidates; /* those at hand */
    px_matrix trials;     /* points of the cube, the same number for each climber */
    px_matrix heights;    /* of the trials */
    px_matrix points;
    uint64_t evaluations;
} px_terrain;

typedef struct {
    size_t candidate;
    double *point, height;
    double relief;        /* a difference in height that matters on its landscape */
    double reach;         /* how far it looks; 0 once it has arrived */
    double *start, *step; /* where this round began, and where its step leads */
    double *last_move;
    bool on_ridge; /* it may be stuck where no axis leads higher, but another direction does */
} px_climber;

typedef struct {
    px_climber **members;
    size_t count;
} px_party;

/* Fills in a zeroed terrain, which must be freed even if this fails. */
PX_MUST_USE bool px_terrain_make(px_terrain *terrain, const px_problem *problem, px_target target,
                                 px_compute *compute, px_error *error);

/* Takes in the problem's candidates, which the climbers' numbers then refer to. */
PX_MUST_USE bool px_terrain_visit(px_terrain *terrain, const px_matrix *candidates,
                                  px_error *error);

/* Makes room for the trials; and once they are filled in, finds their heights. */
PX_MUST_USE bool px_terrain_plan(px_terrain *terrain, const px_party *party, size_t trials_each,
                                 px_error *error);
PX_MUST_USE bool px_terrain_survey(px_terrain *terrain, const px_party *party, px_error *error);

/* Whether the trials at hand are enough work for several threads. */
bool px_terrain_is_busy(const px_terrain *terrain);

/* Moves the climber to the highest of some trials, if that is higher than rounding explains. */
bool px_terrain_move(const px_terrain *terrain, px_climber *climber, size_t first, size_t count);

/* Between a point of the cube and a scenario of the problem, whose other factors are left alone. */
void px_terrain_locate(const px_terrain *terrain, const double *scenario, double *point);
void px_terrain_report(const px_terrain *terrain, const double *point, double *scenario);

void px_terrain_free(px_terrain *terrain);

static inline double px_terrain_height(const px_terrain *terrain, double outcome)
{
    const double height = terrain->target.greatest ? outcome : -outcome;
    return isnan(height) ? INFINITY : height < DBL_MAX ? height : DBL_MAX;
}

static inline double px_rounding_noise(double height)
{
    return isfinite(height) ? 2 * DBL_EPSILON * fabs(height) : 0;
}

/* The nearest coordinate in the cube; on an axis with levels, the middle of a level's part. */
static inline double px_snap(const px_factor *axis, double coordinate)
{
    coordinate = px_clamp(coordinate, 0, 1);
    if (axis->levels == 0)
        return coordinate;
    const double levels = (double)axis->levels;
    return (fmin(floor(coordinate * levels), levels - 1) + 0.5) / levels;
}

/* The ways to move. Each works on a party, and may leave it in any state. */

/* climb.c: at most so many rounds of steps along the axes and along the way that they point. */
PX_MUST_USE bool px_climb(px_terrain *terrain, px_party *party, size_t rounds, px_error *error);

/* ridge.c: an evolution strategy, which learns the direction of a ridge or of a cliff's edge. */
enum { PX_MOST_RIDGE_AXES = 32 };
PX_MUST_USE bool px_follow_ridges(px_terrain *terrain, px_party *party, uint64_t seed,
                                  px_error *error);

/* traverse.c: looks at stops all along each axis. The party keeps those who found higher ground. */
PX_MUST_USE bool px_traverse(px_terrain *terrain, px_party *party, size_t stops, px_error *error);

#endif
