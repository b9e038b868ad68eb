/* Depots, the lanes between them, and what each supplies or demands in each period. */
#ifndef PX_FLOW_GENERATE_TIMETABLE_H
#define PX_FLOW_GENERATE_TIMETABLE_H

#include "table/reader.h"

/* Of the depots times the periods, which are all named at once. */
enum { PX_MOST_TIMETABLE_NODES = 10000000 };

typedef struct {
    size_t from, to;
    size_t lag; /* in periods */
    double fixed, cost;
    double capacity; /* NaN if unlimited */
} px_lane;

/* It starts zeroed. Periods are counted from 0, and named from `first_period`. */
typedef struct {
    px_names depots;
    int64_t first_period;
    size_t period_count, lane_count;
    double *supplies; /* of every depot, period by period */

    px_lane *lanes; /* NULL if they are invented, anew for each period */
    uint64_t seed;

    /* The lanes' other columns, which are carried along: a row for each lane, of texts' numbers. */
    px_header remark_columns;
    px_matrix remarks;
    px_names remark_texts;
} px_timetable;

/* Makes zeroed supplies, or fails if the depots, lanes and periods give too large a network. */
PX_MUST_USE bool px_timetable_allocate(px_timetable *timetable, px_error *error);

void px_timetable_free(px_timetable *timetable);

/* A feasible timetable with a lane from each depot to each, within a period and into the next. */
PX_MUST_USE bool px_invent_timetable(px_timetable *timetable, size_t depots, size_t periods,
                                     uint64_t seed, px_error *error);
px_lane px_invent_lane(const px_timetable *timetable, size_t period, size_t number);

/* The periods are 1 to `periods`; or if that is 0, those from the supplies' first to their last. */
PX_MUST_USE bool px_read_timetable(px_timetable *timetable, const char *lanes_path,
                                   const char *supplies_path, size_t periods,
                                   const px_reader_options *options, px_error *error);

/* Notes what a planner may not have meant, in a timetable that was read. */
PX_MUST_USE bool px_review_timetable(const px_timetable *timetable, const px_monitor *monitor,
                                     px_error *error);

#endif
