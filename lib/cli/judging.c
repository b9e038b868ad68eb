#include "cli/judging.h"

#include "mcou/judge/measure.h"
#include "mcou/judge/spread.h"
#include "mcou/ledger/ledger.h"
#include "mcou/population.h"

#include <math.h>

typedef struct {
    px_app *app;
    px_minimax *minimax;
    px_columns variables;
    px_matrix candidates, results;
    px_table held; /* a regret needs every row before it can be known for any */
} stream;

static void stream_free(stream *s)
{
    px_columns_free(&s->variables);
    px_matrix_free(&s->candidates);
    px_matrix_free(&s->results);
    px_table_free(&s->held);
}

static void warn_of_misleading_columns(const stream *s, const px_header *input)
{
    const px_problem *problem = s->minimax->problem;
    const px_monitor *monitor = &s->app->console.monitor;
    px_warn_of_unread_params(problem, input, monitor);
    for (size_t j = 0; j < problem->uncertain.count && s->minimax->reduction != PX_OUTCOMES; j++) {
        const char *name = problem->uncertain.items[j].name;
        if (px_header_exact(input, name) != PX_NONE) {
            px_tell(monitor, PX_NOTE,
                    "%s: the column \"%s\" only passes through, since that factor is uncertain",
                    input->file, name);
            break;
        }
    }
    if (problem->constraints.count == 0 && px_header_exact(input, "violation") != PX_NONE)
        px_tell(monitor, PX_NOTE, "%s has no constraint, so the input's violation still counts",
                problem->file);
}

static bool declare_columns(const stream *s, const px_header *input, px_error *error)
{
    px_writer *writer = &s->app->writer;
    warn_of_misleading_columns(s, input);
    for (size_t column = 0; column < input->count; column++)
        if ((px_columns_have(&s->variables, column) ||
             !px_agenda_outdates(&s->minimax->agenda, px_header_name(input, column))) &&
            !px_writer_pass(writer, input, column, error))
            return false;
    return px_minimax_declare(s->minimax, writer, error);
}

static bool judge_block(stream *s, const px_rows *rows, px_error *error)
{
    px_app *app = s->app;
    if (!px_rows_numbers(rows, &s->variables, &s->candidates, error))
        return false;
    const double in_all =
        (double)(s->minimax->candidates + rows->count) / px_reader_progress(app->reader);
    s->minimax->finite.expected_candidates = isfinite(in_all) ? in_all : 0;
    for (size_t first = 0, count; first < rows->count; first += count) {
        count = px_min(px_minimax_batch(s->minimax), rows->count - first);
        const px_rows some_rows = px_rows_slice(rows, first, count);
        const px_matrix some = px_matrix_view(&s->candidates, first, count);
        const size_t done = s->minimax->candidates;
        px_progress(&app->console.monitor,
                    px_reader_progress(app->reader) * (double)done / (double)app->rows, "%zu rows",
                    done);
        px_compute_begin(&app->compute);
        const bool judged = px_minimax_run(s->minimax, &some, &s->results, error);
        px_compute_end(&app->compute);
        if (!judged || !px_app_write(app, &some_rows, &s->results, error))
            return false;
    }
    return true;
}

static bool hold_block(stream *s, const px_rows *rows, px_error *error)
{
    if (!px_rows_numbers(rows, &s->variables, &s->candidates, error) ||
        !px_table_append(&s->held, rows, error))
        return false;
    px_compute_begin(&s->app->compute);
    const bool surveyed = px_spread_survey(&s->minimax->finite, &s->candidates, error);
    px_compute_end(&s->app->compute);
    return surveyed;
}

static bool end_survey(stream *s, px_error *error)
{
    px_compute_begin(&s->app->compute);
    const bool pooled = px_pool_surveys(&s->minimax->finite, error);
    px_compute_end(&s->app->compute);
    return pooled && (s->minimax->finite.feasible > 0 || px_refuse_regret(error));
}

static bool finish(stream *s, px_error *error)
{
    if (s->held.row_count > 0 && !end_survey(s, error))
        return false;
    for (size_t i = 0; i < s->held.block_count; i++)
        if (!judge_block(s, &s->held.blocks[i], error))
            return false;
    px_minimax_report(s->minimax);
    return true;
}

bool px_judge_population(px_app *app, px_minimax *minimax, px_error *error)
{
    PX_AUTO(stream) s = {.app = app, .minimax = minimax};
    const px_header *header = px_app_open_own_input(app, error);
    if (!header || !px_find_factors(header, &minimax->problem->variables, &s.variables, error) ||
        !declare_columns(&s, header, error))
        return false;
    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return finish(&s, error);
        if (!(minimax->agenda.has_regret ? hold_block : judge_block)(&s, &rows, error))
            return false;
    }
    return false;
}

static bool close_ledger(px_app *app, px_ledger *ledger, px_error *error)
{
    PX_AUTO(px_matrix) values = {0};
    px_compute_begin(&app->compute);
    const bool settled = px_ledger_settle(ledger, &values, error);
    px_compute_end(&app->compute);
    px_console_clear(&app->console);
    return settled && px_ledger_write(ledger, &values, &app->writer, error);
}

bool px_judge_outcomes(px_app *app, const px_schema_choice *choice, px_error *error)
{
    PX_AUTO(px_ledger) ledger = {0};
    const px_header *header = px_app_open_own_input(app, error);
    if (!header || !px_ledger_start(&ledger, header, choice, &app->compute, error))
        return false;
    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return close_ledger(app, &ledger, error);
        if (!px_ledger_add(&ledger, &rows, error))
            return false;
    }
    return false;
}
