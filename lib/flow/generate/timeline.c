#include "flow/generate/timeline.h"

#include <inttypes.h>

enum { VALUES_AT_ONCE = 1 << 17 };

enum { FROM, TO, FIXED, COST, CAPACITY, SUPPLY, REMARKS };
static const char *const COLUMN_NAMES[] = {"from", "to", "fixed", "cost", "capacity", "supply"};

/* The period follows a name's last @, so no two are the same, whatever the depots are called. */
static bool name_nodes(const px_timetable *t, px_names *nodes, px_error *error)
{
    PX_AUTO(px_text) name = {0};
    const size_t depots = t->depots.count;
    for (size_t node = 0, number; node < depots * t->period_count; node++) {
        name.length = 0;
        px_text_add(&name, px_names_get(&t->depots, node % depots));
        px_text_format(&name, "@%" PRId64, t->first_period + (int64_t)(node / depots));
        if (!px_text_check(&name, error) ||
            !px_names_add(nodes, px_text_span(&name), &number, error))
            return false;
    }
    return true;
}

bool px_timeline_start(px_timeline *line, const px_timetable *t, px_writer *writer, px_error *error)
{
    line->timetable = t;
    line->total = (t->depots.count + t->lane_count) * t->period_count;
    writer->omits_nan = true;
    for (size_t j = 0; j < REMARKS; j++) {
        if (!px_writer_add_texts(writer, COLUMN_NAMES[j], j <= TO ? &line->nodes : NULL, error))
            return false;
    }
    for (size_t j = 0; j < t->remark_columns.count; j++) {
        if (!px_writer_add_texts(writer, px_header_name(&t->remark_columns, j), &t->remark_texts,
                                 error))
            return false;
    }
    return name_nodes(t, &line->nodes, error);
}

static void put_node(const px_timetable *t, size_t node, double *row)
{
    for (size_t j = 0; j < REMARKS + t->remark_columns.count; j++)
        row[j] = NAN;
    row[FROM] = (double)node;
    row[SUPPLY] = t->supplies[node];
}

/* False if the lane would arrive after the last period. */
static bool put_arc(const px_timetable *t, size_t period, size_t number, double *row)
{
    const px_lane lane = t->lanes ? t->lanes[number] : px_invent_lane(t, period, number);
    if (period + lane.lag >= t->period_count)
        return false;
    row[FROM] = (double)(period * t->depots.count + lane.from);
    row[TO] = (double)((period + lane.lag) * t->depots.count + lane.to);
    row[FIXED] = lane.fixed;
    row[COST] = lane.cost;
    row[CAPACITY] = lane.capacity;
    row[SUPPLY] = NAN;
    if (t->remark_columns.count > 0)
        px_copy_row(row + REMARKS, &t->remarks, number);
    return true;
}

bool px_timeline_next(px_timeline *line, px_matrix *rows, px_error *error)
{
    const px_timetable *t = line->timetable;
    const size_t width = REMARKS + t->remark_columns.count;
    const size_t room = px_divide_up(VALUES_AT_ONCE, width);
    if (!px_matrix_resize(rows, room, width, error))
        return false;
    for (rows->rows = 0; rows->rows < room && line->done < line->total; line->done++) {
        double *row = px_row(rows, rows->rows);
        if (line->done < line->nodes.count) {
            put_node(t, line->done, row);
            rows->rows++;
        } else {
            const size_t trip = line->done - line->nodes.count;
            rows->rows += put_arc(t, trip / t->lane_count, trip % t->lane_count, row);
        }
    }
    return true;
}

void px_timeline_free(px_timeline *line)
{
    px_names_free(&line->nodes);
}
