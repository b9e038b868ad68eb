#include "flow/generate/timetable.h"

#include "flow/core/digraph.h"

#include <stdlib.h>

bool px_timetable_allocate(px_timetable *t, px_error *error)
{
    const size_t depots = t->depots.count, periods = t->period_count;
    if (periods > PX_MOST_TIMETABLE_NODES / depots)
        return px_fail(error, "%zu depot%s in %zu periods make more than %d nodes", depots,
                       px_plural(depots), periods, PX_MOST_TIMETABLE_NODES);
    if (t->lane_count > PX_MOST_ARCS / periods)
        return px_fail(error, "%zu lanes in %zu period%s make more than %d arcs", t->lane_count,
                       periods, px_plural(periods), PX_MOST_ARCS);
    t->supplies = px_allocate(depots * periods * sizeof *t->supplies, error);
    return t->supplies;
}

void px_timetable_free(px_timetable *t)
{
    px_names_free(&t->depots);
    free(t->supplies);
    free(t->lanes);
    px_header_free(&t->remark_columns);
    px_matrix_free(&t->remarks);
    px_names_free(&t->remark_texts);
}
