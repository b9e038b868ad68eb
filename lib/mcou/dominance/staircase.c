#include "mcou/dominance/staircase.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void move_flights(px_staircase *s, size_t to, size_t from)
{
    memmove(s->flights + to, s->flights + from, (s->count - from) * sizeof(px_stair_flight *));
    memmove(s->starts + to, s->starts + from, (s->count - from) * sizeof *s->starts);
    s->count = s->count - from + to;
}

static void set_count(px_stair_flight *flight, size_t count)
{
    for (size_t step = count; step < flight->count; step++)
        flight->steps[step].x = NAN;
    flight->count = count;
}

/* Makes the steps of `source` from `first` on the end of a flight, from `place` on. */
static void move_steps(px_stair_flight *flight, size_t place, const px_stair_flight *source,
                       size_t first)
{
    const size_t count = source->count - first;
    memmove(flight->steps + place, source->steps + first, count * sizeof(px_stair));
    set_count(flight, place + count);
}

/* The caller must set its count. */
static px_stair_flight *insert_flight(px_staircase *s, size_t place, double start)
{
    if (!PX_RESERVE(s->starts, s->start_capacity, s->count + 1) ||
        !px_reserve(&s->flights, &s->flight_capacity, s->count + 1, sizeof(px_stair_flight *)))
        return NULL;
    px_stair_flight *flight = malloc(sizeof *flight);
    if (!flight)
        return NULL;
    flight->count = PX_FLIGHT_STEPS;
    move_flights(s, place + 1, place);
    s->starts[place] = start;
    return s->flights[place] = flight;
}

/* The first step is left of every point, and covers none. */
static bool lay_first_step(px_staircase *s)
{
    px_stair_flight *flight = insert_flight(s, 0, -INFINITY);
    if (!flight)
        return false;
    flight->steps[0] = (px_stair){-INFINITY, NAN, 0};
    set_count(flight, 1);
    return true;
}

static bool split_flight(px_staircase *s, size_t number)
{
    enum { HALF = PX_FLIGHT_STEPS / 2 };
    px_stair_flight *lower = s->flights[number],
                    *upper = insert_flight(s, number + 1, lower->steps[HALF].x);
    if (!upper)
        return false;
    move_steps(upper, 0, lower, HALF);
    set_count(lower, HALF);
    return true;
}

/* The first step from `step` on that is below y, or the flight's count. */
static size_t first_below(const px_stair_flight *flight, size_t step, double y)
{
    while (step < flight->count && flight->steps[step].y >= y)
        step++;
    return step;
}

/* Drops the steps that are not below y, from the start of a flight on. */
static void clear_flights(px_staircase *s, size_t first, double y)
{
    size_t number = first;
    for (; number < s->count; number++) {
        px_stair_flight *flight = s->flights[number];
        const size_t kept = first_below(flight, 0, y);
        if (kept < flight->count) {
            move_steps(flight, 0, flight, kept);
            s->starts[number] = flight->steps[0].x;
            break;
        }
        free(flight);
    }
    if (number > first)
        move_flights(s, first, number);
}

bool px_staircase_add(px_staircase *stairs, const px_spot *spot, const px_stair *step)
{
    if (stairs->count == 0 && !lay_first_step(stairs))
        return false;
    px_stair_flight *flight = stairs->flights[spot->flight];
    const size_t place = spot->step + 1, kept = first_below(flight, place, step->y);
    if (kept == flight->count)
        clear_flights(stairs, spot->flight + 1, step->y);
    move_steps(flight, place + 1, flight, kept);
    flight->steps[place] = *step;
    return flight->count < PX_FLIGHT_STEPS || split_flight(stairs, spot->flight);
}

void px_staircase_free(px_staircase *stairs)
{
    for (size_t i = 0; i < stairs->count; i++)
        free(stairs->flights[i]);
    free(stairs->flights);
    free(stairs->starts);
    *stairs = (px_staircase){0};
}
