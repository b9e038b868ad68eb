/* Timetables that are valid, but look like slips. Each kind of slip gets one note at most. */
#include "flow/generate/timetable.h"

#include <inttypes.h>

/* Fewer idle periods in a row than this may well be meant. */
enum { LONG_LULL = 30 };

static px_excerpt name_of(const px_timetable *t, size_t depot)
{
    return px_excerpt_of(px_names_get(&t->depots, depot));
}

static void review_holding(const px_timetable *t, const px_monitor *monitor)
{
    bool holds = t->period_count == 1;
    for (size_t i = 0; i < t->lane_count; i++)
        holds |= t->lanes[i].from == t->lanes[i].to;
    if (!holds)
        px_tell(monitor, PX_NOTE,
                "no depot can hold stock; for that, give it a lane to itself with a lag of 1");
}

static void review_lags(const px_timetable *t, const px_monitor *monitor)
{
    for (const px_lane *lane = t->lanes; lane < t->lanes + t->lane_count; lane++) {
        if (lane->lag >= t->period_count && lane->from != lane->to) {
            px_tell(
                monitor, PX_NOTE,
                "a lane from \"%s\" to \"%s\" is left out: it cannot arrive within %zu period%s",
                name_of(t, lane->from).text, name_of(t, lane->to).text, t->period_count,
                px_plural(t->period_count));
            return;
        }
    }
}

/* As between 202612 and 202701. */
static void review_lulls(const px_timetable *t, const px_monitor *monitor)
{
    size_t previous = PX_NONE;
    for (size_t node = 0; node < t->depots.count * t->period_count; node++) {
        if (t->supplies[node] == 0)
            continue;
        const size_t period = node / t->depots.count;
        if (previous != PX_NONE && period - previous > LONG_LULL) {
            px_tell(monitor, PX_NOTE,
                    "nothing is supplied or demanded between %" PRId64 " and %" PRId64
                    ", but each number between them is a period",
                    t->first_period + (int64_t)previous, t->first_period + (int64_t)period);
            return;
        }
        previous = period;
    }
}

/* A misspelt name makes a depot that goods cannot both reach and leave. */
static bool review_dead_ends(const px_timetable *t, const px_monitor *monitor, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    const size_t depots = t->depots.count;
    bool *gains = PX_NEW(&arena, bool, depots), *loses = PX_NEW(&arena, bool, depots);
    if (!px_arena_check(&arena, error))
        return false;
    for (const px_lane *lane = t->lanes; lane < t->lanes + t->lane_count; lane++) {
        if (lane->from != lane->to)
            loses[lane->from] = gains[lane->to] = true;
    }
    for (size_t node = 0; node < depots * t->period_count; node++) {
        gains[node % depots] |= t->supplies[node] > 0;
        loses[node % depots] |= t->supplies[node] < 0;
    }
    for (size_t depot = 0; depot < depots; depot++) {
        if (!gains[depot] || !loses[depot]) {
            px_tell(monitor, PX_NOTE, "\"%s\" has no %s another depot; is it misspelt?",
                    name_of(t, depot).text,
                    gains[depot] ? "demand, and no lane to" : "supply, and no lane from");
            break;
        }
    }
    return true;
}

bool px_review_timetable(const px_timetable *t, const px_monitor *monitor, px_error *error)
{
    review_holding(t, monitor);
    review_lags(t, monitor);
    review_lulls(t, monitor);
    return review_dead_ends(t, monitor, error);
}
