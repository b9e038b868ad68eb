/* fcnf-generate: writes a time-space network, invented or from a planner's lanes and supplies. */
#include "cli/app.h"
#include "flow/generate/timeline.h"

enum { MOST_DEPOTS = 20000 };

typedef struct {
    uint64_t depots, periods;
    const char *lanes, *supplies;
} settings;

static bool make_timetable(px_app *app, const settings *s, px_timetable *timetable, px_error *error)
{
    if (s->depots && s->periods && !s->lanes && !s->supplies)
        return px_invent_timetable(timetable, s->depots, s->periods, app->seed, error) ||
               px_blame_usage(error);
    if (s->depots || !s->lanes || !s->supplies)
        return px_fail_usage(error, "give either --nodes and --periods, or --lanes and --supplies");
    if (px_is_standard_stream(s->lanes) && px_is_standard_stream(s->supplies))
        return px_fail_usage(error, "--lanes and --supplies cannot both be standard input");
    return px_read_timetable(timetable, s->lanes, s->supplies, s->periods, &app->reading, error) &&
           px_review_timetable(timetable, &app->console.monitor, error);
}

static bool run(px_app *app, const void *context, px_error *error)
{
    PX_AUTO(px_timetable) timetable = {0};
    PX_AUTO(px_timeline) timeline = {0};
    PX_AUTO(px_matrix) rows = {0};
    if (!make_timetable(app, context, &timetable, error) ||
        !px_timeline_start(&timeline, &timetable, &app->writer, error))
        return false;

    for (; timeline.done < timeline.total; app->rows += rows.rows) {
        px_progress(&app->console.monitor, (double)timeline.done / (double)timeline.total,
                    "%zu rows", app->rows);
        px_compute_begin(&app->compute);
        const bool is_expanded = px_timeline_next(&timeline, &rows, error);
        px_compute_end(&app->compute);
        if (!is_expanded || !px_app_write(app, NULL, &rows, error))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {0, "nodes", "N", "invent a network of N depots", .count = &s.depots, .least = 2,
         .most = MOST_DEPOTS},
        {0, "periods", "P", "over the periods 1 to P (default with --supplies: those in it)",
         .count = &s.periods, .least = 1, .most = PX_MOST_TIMETABLE_NODES},
        {0, "lanes", "FILE", "expand these lanes instead: from,to,fixed,cost,capacity,lag",
         .text = &s.lanes},
        {0, "supplies", "FILE", "with these supplies: node,period,supply; demand is negative",
         .text = &s.supplies},
        {0}};
    const px_tool tool = {
        .name = "fcnf-generate",
        .operands = "",
        .summary = "Write a network of depots over time, invented or from lanes and supplies.",
        .example = "fcnf-generate --nodes 5 --periods 6 > network.csv",
        .takes = PX_TAKES_DIALECT | PX_TAKES_SEED | PX_TAKES_EXCEL,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
