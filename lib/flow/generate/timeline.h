/* A timetable as the rows of a network: first the nodes, DEPOT@PERIOD, and then the arcs. */
#ifndef PX_FLOW_GENERATE_TIMELINE_H
#define PX_FLOW_GENERATE_TIMELINE_H

#include "flow/generate/timetable.h"
#include "table/writer.h"

typedef struct {
    const px_timetable *timetable;
    px_names nodes;
    size_t done, total; /* of the nodes and of each period's lanes, whether they arrive or not */
} px_timeline;

/* Declares the writer's columns. The timetable must outlive the timeline, and both the writing. */
PX_MUST_USE bool px_timeline_start(px_timeline *timeline, const px_timetable *timetable,
                                   px_writer *writer, px_error *error);

/* The next rows for the writer; none at the end. */
PX_MUST_USE bool px_timeline_next(px_timeline *timeline, px_matrix *rows, px_error *error);

void px_timeline_free(px_timeline *timeline);

#endif
