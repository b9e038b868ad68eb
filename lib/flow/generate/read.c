/* A planner's two tables: lanes and supplies. */
#include "flow/generate/timetable.h"

#include "base/suggest.h"
#include "flow/network/cells.h"

#include <inttypes.h>

enum { FROM, TO, FIXED, COST, CAPACITY, LAG };
static const char *const LANE_COLUMNS[] = {"from", "to", "fixed", "cost", "capacity", "lag", NULL};

enum { NODE, PERIOD };
static const char *const SUPPLY_COLUMNS[] = {"node", "period", NULL};

typedef struct {
    px_reader *reader;
    px_columns columns; /* in the order of the names above */
    px_table table;
} source;

static void source_free(source *s)
{
    px_table_free(&s->table);
    px_columns_free(&s->columns);
    px_reader_free(s->reader);
}

static bool load(source *s, const char *const *path, const char *const *names,
                 const px_reader_options *options, px_error *error)
{
    if (!(s->reader = px_reader_open(path, 1, options, error)))
        return false;
    const px_header *header = px_reader_header(s->reader);
    for (size_t column; *names; names++) {
        if (!px_header_find(header, px_span_of(*names), &column, error) ||
            !px_columns_add(&s->columns, column, error))
            return false;
    }
    px_rows rows;
    do {
        if (!px_reader_next(s->reader, &rows, error) || !px_table_append(&s->table, &rows, error))
            return false;
    } while (rows.count > 0);
    return s->table.row_count > 0 || px_fail(error, "%s: no rows below the header", header->file);
}

/* Steps a zeroed record through a table's rows. */
static bool next_record(const px_table *table, px_record *row)
{
    *row = row->rows ? (px_record){row->rows, row->index + 1} : (px_record){table->blocks, 0};
    for (; row->rows < table->blocks + table->block_count; *row = (px_record){row->rows + 1, 0}) {
        if (row->index < row->rows->count)
            return true;
    }
    return false;
}

/* Lanes */

static bool read_end(px_timetable *t, px_record row, size_t column, size_t *depot, px_error *error)
{
    px_span name;
    return px_cell_name(row, column, &name, error) && px_names_add(&t->depots, name, depot, error);
}

static bool read_price(px_record row, size_t column, double *price, px_error *error)
{
    return px_cell_number(row, column, price, error) &&
           (isfinite(*price) ||
            px_fail_at(row, column, error, "the cost is missing or infinite; write 0 for none"));
}

static bool read_lane(px_timetable *t, px_record row, const size_t *at, px_lane *lane,
                      px_error *error)
{
    double lag;
    if (!read_end(t, row, at[FROM], &lane->from, error) ||
        !read_end(t, row, at[TO], &lane->to, error) ||
        !read_price(row, at[FIXED], &lane->fixed, error) ||
        !read_price(row, at[COST], &lane->cost, error) ||
        !px_cell_number(row, at[CAPACITY], &lane->capacity, error) ||
        !px_cell_periods(row, at[LAG], &lag, error))
        return false;
    if (lane->fixed < 0)
        return px_fail_at(row, at[FIXED], error, "a fixed cost cannot be negative");
    if (lane->capacity < 0)
        return px_fail_at(row, at[CAPACITY], error,
                          "a capacity cannot be negative; leave it empty for no limit");
    if (lag < 0)
        return px_fail_at(row, at[LAG], error, "a lag cannot be negative");
    if (lag == 0 && lane->from == lane->to)
        return px_fail_at(row, at[LAG], error,
                          "the lane ends where and when it starts; a lag of 1 holds stock");
    lane->capacity = isinf(lane->capacity) ? NAN : lane->capacity;
    lane->lag = (size_t)fmin(lag, PX_MOST_TIMETABLE_NODES);
    return true;
}

static bool find_remarks(px_timetable *t, const source *s, px_columns *columns, px_error *error)
{
    const px_header *header = px_reader_header(s->reader);
    for (size_t column = 0; column < header->count; column++) {
        const px_span name = px_span_of(px_header_name(header, column));
        if (px_span_equal_caseless(name, px_span_of("supply")))
            return px_fail(error, "%s: a lane has no supply; give that with --supplies",
                           header->file);
        if (px_column_is_named(header, column) && !px_columns_have(&s->columns, column) &&
            !(px_columns_add(columns, column, error) &&
              px_header_add(&t->remark_columns, name, error)))
            return false;
    }
    return px_matrix_resize(&t->remarks, s->table.row_count, columns->count, error);
}

static bool read_remarks(px_timetable *t, px_record row, const px_columns *columns, px_error *error)
{
    for (size_t j = 0, number; j < columns->count; j++) {
        if (!px_names_add(&t->remark_texts, px_cell_text(row, columns->items[j]), &number, error))
            return false;
        px_row(&t->remarks, t->lane_count)[j] = (double)number;
    }
    return true;
}

static bool read_lanes(px_timetable *t, const source *s, px_error *error)
{
    PX_AUTO(px_columns) remarks = {0};
    if (!(t->lanes = px_allocate(s->table.row_count * sizeof *t->lanes, error)) ||
        !find_remarks(t, s, &remarks, error))
        return false;
    for (px_record row = {0}; next_record(&s->table, &row); t->lane_count++) {
        if (!read_lane(t, row, s->columns.items, &t->lanes[t->lane_count], error) ||
            !read_remarks(t, row, &remarks, error))
            return false;
    }
    return true;
}

/* Supplies */

static bool find_horizon(px_timetable *t, const source *s, px_error *error)
{
    double first = INFINITY, last = -INFINITY, period;
    for (px_record row = {0}; next_record(&s->table, &row);) {
        if (!px_cell_periods(row, s->columns.items[PERIOD], &period, error))
            return false;
        first = fmin(first, period);
        last = fmax(last, period);
    }
    t->first_period = (int64_t)first;
    t->period_count = (size_t)(last - first) + 1;
    return true;
}

static bool find_depot(const px_timetable *t, px_record row, size_t column, size_t *depot,
                       px_error *error)
{
    px_suggestion suggestion = {0};
    if (!px_cell_name(row, column, &suggestion.typed, error))
        return false;
    if ((*depot = px_names_find(&t->depots, suggestion.typed)) != PX_NONE)
        return true;
    for (size_t other = 0; other < t->depots.count; other++)
        px_suggest(&suggestion, px_names_get(&t->depots, other).bytes);
    return px_fail_at(row, column, error, "no lane leads to or from \"%s\"; %s",
                      px_excerpt_of(suggestion.typed).text,
                      px_suggestion_or(&suggestion, "add one, or drop the row"));
}

/* `lines` has the line that gave each node its supply, or 0. */
static bool read_supply(px_timetable *t, px_record row, const size_t *at, px_supply_columns amounts,
                        size_t *lines, px_error *error)
{
    size_t depot;
    double period, supply;
    if (!find_depot(t, row, at[NODE], &depot, error) ||
        !px_cell_periods(row, at[PERIOD], &period, error) ||
        !px_cell_supply(row, amounts, &supply, error))
        return false;

    const double offset = period - (double)t->first_period;
    if (offset < 0 || offset >= (double)t->period_count)
        return px_fail_at(row, at[PERIOD], error,
                          "%.0f is not among the periods 1 to %zu; leave out --periods", period,
                          t->period_count);
    const size_t node = (size_t)offset * t->depots.count + depot;
    if (lines[node])
        return px_fail_at(row, at[NODE], error,
                          "line %zu has \"%s\" in period %.0f too; add the two up", lines[node],
                          px_excerpt_of(px_names_get(&t->depots, depot)).text, period);
    lines[node] = row.rows->lines[row.index];
    t->supplies[node] = supply;
    return true;
}

static bool read_supplies(px_timetable *t, const source *s, px_error *error)
{
    px_supply_columns amounts;
    if (!px_find_supply_columns(px_reader_header(s->reader), &amounts, error) ||
        (t->period_count == 0 && !find_horizon(t, s, error)))
        return false;
    if (!px_timetable_allocate(t, error))
        return px_fail_within(error, "%s: from period %" PRId64 " on, ",
                              px_reader_header(s->reader)->file, t->first_period);
    PX_AUTO(px_arena) arena = {0};
    size_t *lines = PX_NEW(&arena, size_t, t->depots.count * t->period_count);
    if (!px_arena_check(&arena, error))
        return false;
    for (px_record row = {0}; next_record(&s->table, &row);) {
        if (!read_supply(t, row, s->columns.items, amounts, lines, error))
            return false;
    }
    return true;
}

bool px_read_timetable(px_timetable *t, const char *lanes_path, const char *supplies_path,
                       size_t periods, const px_reader_options *options, px_error *error)
{
    PX_AUTO(source) lanes = {0}, supplies = {0};
    t->first_period = 1;
    t->period_count = periods;
    return load(&lanes, &lanes_path, LANE_COLUMNS, options, error) &&
           read_lanes(t, &lanes, error) &&
           load(&supplies, &supplies_path, SUPPLY_COLUMNS, options, error) &&
           read_supplies(t, &supplies, error);
}
