/* mcou-pareto: keeps the rows that nothing beats, or ranks them all. */
#include "cli/app.h"
#include "mcou/pool.h"
#include "mcou/selection.h"

typedef struct {
    bool rank;
    double fitness;
    uint64_t keep;
    const char *epsilon, *best, *by;
} settings;

static bool read_boxes(const char *list, const px_criteria *criteria, double *sides,
                       px_error *error)
{
    if (!px_parse_list("--epsilon", list, sides, criteria->count, error))
        return false;
    for (size_t j = 0; j < criteria->count; j++) {
        if (sides[j] == 0)
            return px_fail_usage(error, "--epsilon: a box's side must be above 0");
        sides[j] *= criteria->directions[j];
    }
    return true;
}

static bool read_weights(const char *list, size_t count, double *weights, px_error *error)
{
    if (!px_parse_list("--best", list, weights, count, error))
        return false;
    for (size_t j = 0; j < count; j++)
        if (weights[j] > 0)
            return true;
    return px_fail_usage(error, "--best: at least one weight must be above 0");
}

/* A list goes by the table's order, which need not be the one typed after --min and --max. */
static void tell_order(px_app *app, const px_criteria *criteria, const char *list)
{
    if (!list || !strchr(list, ',') || !px_criteria_are_chosen(&app->criteria))
        return;
    PX_AUTO(px_text) names = {0};
    for (size_t j = 0; j < criteria->count; j++)
        px_text_format(&names, "%s%s", j > 0 ? "," : "",
                       px_header_name(px_reader_header(app->reader), criteria->columns.items[j]));
    px_tell(&app->console.monitor, PX_NOTE, "%s goes with %s, in the table's order",
            px_excerpt_of(px_span_of(list)).text, px_excerpt_of(px_text_span(&names)).text);
}

static bool declare_columns(px_writer *writer, const px_header *input,
                            const px_selection_request *request, px_error *error)
{
    return px_writer_pass_all(writer, input, error) &&
           (!request->rank ||
            (px_writer_add(writer, "rank", error) && px_writer_add(writer, "crowding", error))) &&
           (request->fitness == 0 || (px_writer_add(writer, "dominators", error) &&
                                      px_writer_add(writer, "fitness", error)));
}

static bool write_selection(px_app *app, px_table *table, px_selection *selection, px_error *error)
{
    for (size_t i = 0, first = 0; i < table->block_count; first += table->blocks[i++].count) {
        px_rows rows = table->blocks[i];
        px_matrix marks = px_matrix_view(&selection->marks, first, rows.count);
        px_rows_keep(&rows, selection->kept + first);
        px_matrix_keep(&marks, selection->kept + first);
        if (!px_app_write(app, &rows, &marks, error))
            return false;
    }
    return true;
}

static bool select_rows(px_app *app, px_pool *pool, const px_selection_request *request,
                        px_error *error)
{
    const px_monitor *monitor = &app->console.monitor;
    PX_AUTO(px_selection) selection = {0};
    px_progress(monitor, NAN, "comparing %zu rows", pool->offered);
    px_compute_begin(&app->compute);
    const bool selected = px_selection_make(&selection, &pool->scores, pool->groups,
                                            pool->group_names.count, request, &app->compute, error);
    px_compute_end(&app->compute);
    if (!selected)
        return false;

    if (pool->incomplete > 0)
        px_tell(monitor, PX_NOTE,
                "%zu of %zu row%s had a criterion missing, and cannot be on the front",
                pool->incomplete, pool->offered, px_plural(pool->offered));
    if (pool->offered > 0 && selection.kept_count == 0)
        return px_fail_infeasible(
            error, "no feasible row among %zu; --rank shows which come nearest", pool->offered);
    if (selection.empty_groups > 0)
        px_tell(monitor, PX_NOTE, "no feasible row in %zu of %zu groups", selection.empty_groups,
                pool->group_names.count);
    return write_selection(app, &pool->table, &selection, error);
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    double sides[PX_MOST_CRITERIA], weights[PX_MOST_CRITERIA];
    const px_selection_request request = {s->rank, s->fitness, s->keep, s->epsilon ? sides : NULL,
                                          s->best ? weights : NULL};
    if (px_selection_needs_all_rows(&request) && (s->epsilon || s->best))
        return px_fail_usage(error, "--epsilon and --best work on the front alone, and so not with "
                                    "--rank, --fitness or --keep");
    PX_AUTO(px_criteria) criteria = {0};
    PX_AUTO(px_columns) by = {0};
    PX_AUTO(px_pool) pool = {
        .criteria = &criteria, .by = &by, .front_only = !px_selection_needs_all_rows(&request)};
    const px_header *header = px_app_open_input(app, error);
    if (!header || !px_criteria_find(&criteria, header, &app->criteria, error) ||
        !px_criteria_require(&criteria, header, error) ||
        (s->by && !px_header_select(header, s->by, &by, error)) ||
        (s->epsilon && !read_boxes(s->epsilon, &criteria, sides, error)) ||
        (s->best && !read_weights(s->best, criteria.count, weights, error)) ||
        !declare_columns(&app->writer, header, &request, error))
        return false;
    tell_order(app, &criteria, s->best);
    tell_order(app, &criteria, s->epsilon);

    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return select_rows(app, &pool, &request, error);
        if (!px_pool_add(&pool, &rows, &app->compute, error))
            return false;
    }
    return false;
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {0, "rank", NULL, "keep every row, and add its rank and crowding", .flag = &s.rank},
        {0, "fitness", "Q",
         "keep every row, and add its dominators and its fitness, with the "
         "exponent Q (default: 1)",
         .positive = &s.fitness, .implied = "1"},
        {0, "keep", "N", "keep the N survivors of a generation", .count = &s.keep, .least = 1,
         .most = INT32_MAX},
        {0, "epsilon", "E,...", "thin the front to one row in each box of these sides",
         .text = &s.epsilon},
        {0, "best", "W,...", "keep the front's best compromise, by these weights (default: equal)",
         .text = &s.best, .implied = "1"},
        {0, "by", "COLS", "work on each group of rows that agree in COLS", .text = &s.by},
        {0}};
    const px_tool tool = {
        .name = "mcou-pareto",
        .operands = "[FILE]...",
        .summary = "Keep the rows that no other row beats in every criterion, or rank them all.",
        .example = "mcou-pareto --min price --max range,speed cars.csv",
        .takes = PX_TAKES_CRITERIA | PX_TAKES_WHERE | PX_TAKES_DIALECT | PX_TAKES_SOURCE |
                 PX_TAKES_DEVICE | PX_TAKES_EXCEL,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
