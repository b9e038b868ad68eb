/* The points of a plane that no other beats in both coordinates: x ascends, and so y descends. */
#ifndef PX_MCOU_DOMINANCE_STAIRCASE_H
#define PX_MCOU_DOMINANCE_STAIRCASE_H

#include "base/base.h"

enum { PX_FLIGHT_STEPS = 64 }; /* a power of 4 */

typedef struct {
    double x, y;
    uint32_t label; /* the caller's; 0 before the first step */
} px_stair;

/* The steps are kept in short runs, so that a new one moves few others. None is empty or full. */
typedef struct {
    px_stair steps[PX_FLIGHT_STEPS]; /* x is NaN in those not in use, so searches need no count */
    size_t count;
} px_stair_flight;

/* Start it zeroed. */
typedef struct {
    px_stair_flight **flights;
    double *starts; /* the first x of each */
    size_t count, flight_capacity, start_capacity;
} px_staircase;

/*
 * The last of some ascending values that is not above the key; else 0. It has no branch to miss,
 * and its three comparisons run side by side.
 */
PX_INLINE size_t px_last_at_most(const double *values, size_t count, double key)
{
    const double *last = values;
    for (size_t quarter; (quarter = count / 4) > 0; count -= 3 * quarter)
        last += quarter * ((size_t)(last[quarter] <= key) + (last[2 * quarter] <= key) +
                           (last[3 * quarter] <= key));
    last += (count > 1) & (last[count / 2] <= key);
    last += (count > 2) & (last[count / 3] <= key);
    return (size_t)(last - values);
}

/* Where a point belongs: just after this step. It holds until the staircase changes. */
typedef struct {
    size_t flight, step;
    uint32_t label;
    bool covered; /* some step is no greater in both coordinates */
} px_spot;

PX_INLINE px_spot px_staircase_find(const px_staircase *stairs, double x, double y)
{
    if (stairs->count == 0)
        return (px_spot){0};
    const size_t number = px_last_at_most(stairs->starts, stairs->count, x);
    const px_stair_flight *flight = stairs->flights[number];
    const px_stair *last = flight->steps;
#pragma GCC unroll 4
    for (size_t quarter = PX_FLIGHT_STEPS / 4; quarter > 0; quarter /= 4)
        last += quarter * ((size_t)(last[quarter].x <= x) + (last[2 * quarter].x <= x) +
                           (last[3 * quarter].x <= x));
    return (px_spot){number, (size_t)(last - flight->steps), last->label, last->y <= y};
}

/* Adds a step that is not covered, and drops those that it covers. False if memory runs out. */
PX_MUST_USE bool px_staircase_add(px_staircase *stairs, const px_spot *spot, const px_stair *step);

void px_staircase_free(px_staircase *stairs);

#endif
