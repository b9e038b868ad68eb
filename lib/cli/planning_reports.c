/* From a finished search to the flows, the summary and the trace. */
#include "base/clock.h"
#include "cli/planning.h"
#include "cli/signals.h"
#include "flow/network/decimal.h"
#include "flow/network/write.h"
#include "table/number.h"

#include <inttypes.h>

typedef struct {
    const char *status;
    double cost, bound; /* NaN without a routing */
} verdict;

static px_text start_table(const px_planning *p, const char *header)
{
    px_text text = {0};
    px_text_format(&text, "%s%s\n", p->app->writer.excel ? "\ufeff" : "", header);
    return text;
}

static bool write_text(px_output *output, const px_text *text, px_error *error)
{
    return px_text_check(text, error) && px_output_write(output, px_text_span(text), error);
}

static px_numeral cell_of(double value)
{
    return isnan(value) ? (px_numeral){""} : px_numeral_of(value);
}

static bool write_summary(const px_planning *p, verdict v, px_error *error)
{
    PX_AUTO(px_text) text = start_table(p, "status,cost,bound,gap,evaluations,seconds");
    px_text_format(&text, "%s,%s,%s,%s,%" PRIu64 ",%.6f\n", v.status, cell_of(v.cost).text,
                   cell_of(v.bound).text, cell_of(px_design_gap(v.cost, v.bound)).text,
                   p->design.evaluations, px_now() - p->settings.started);
    return write_text(p->outputs.summary, &text, error);
}

static void add_finder(const px_planning *p, size_t index, px_text *text)
{
    const px_improvement *step = &p->design.trace[index];
    if (step->particle == PX_NONE) {
        px_text_format(text, "%s,cpu", index == 0 ? "start" : "bound");
    } else if (!p->finder_of) {
        px_text_format(text, "particle%zu,cpu", step->particle + 1);
    } else {
        const px_finder finder = p->finder_of(p->finder_context, step);
        px_writer_format_cell(&p->app->writer, px_span_of(finder.worker), text);
        px_text_put(text, ",");
        px_writer_format_cell(&p->app->writer, px_span_of(finder.device), text);
    }
}

/* The last improvement is the answer, so it has the answer's own cost. */
static bool write_trace(const px_planning *p, double final_cost, px_error *error)
{
    PX_AUTO(px_text) text = start_table(p, "seconds,cost,worker,device");
    for (size_t i = 0; i < p->design.trace_count; i++) {
        const px_improvement *step = &p->design.trace[i];
        const double cost =
            i + 1 < p->design.trace_count ? px_tidy(step->cost + p->network.constant) : final_cost;
        px_text_format(&text, "%.6f,%s,", step->seconds, px_numeral_of(cost).text);
        add_finder(p, i, &text);
        px_text_put(&text, "\n");
    }
    return write_text(p->outputs.trace, &text, error);
}

static bool write_unmet(const px_planning *p, const px_answer *answer, px_error *error)
{
    PX_AUTO(px_writer) writer = {.output = p->outputs.unmet, .excel = p->app->writer.excel};
    return px_write_unmet(&writer, &p->network, answer, error);
}

static bool write_costs(const px_planning *p, const px_answer *answer, px_error *error)
{
    PX_AUTO(px_writer) writer = {.output = p->outputs.costs, .excel = p->app->writer.excel};
    return px_write_costs(&writer, &p->network, answer, error);
}

static void report(const px_planning *p, const px_answer *answer, verdict v)
{
    const px_monitor *monitor = &p->app->console.monitor;
    const px_output *output = p->app->writer.output;
    if (px_stop_signal())
        px_tell(monitor, PX_NOTE, "interrupted; the best flows so far go to %s%s", output->name,
                output->path ? ".partial" : "");
    px_answer_remark(answer, &p->network, monitor);
    px_tell(monitor, PX_NOTE, "%s: cost %s, bound %s, gap %.3g%%; %zu of %zu arc%s open", v.status,
            px_numeral_of(v.cost).text, px_numeral_of(v.bound).text,
            100 * px_design_gap(v.cost, v.bound), answer->open_count,
            px_named_arc_count(&p->network), px_plural(px_named_arc_count(&p->network)));
}

static verdict judge(const px_planning *p, const px_answer *answer, bool is_proven)
{
    const double bound = p->design.bound + p->network.constant;
    return is_proven || bound >= answer->cost ? (verdict){"optimal", answer->cost, answer->cost}
                                              : (verdict){"feasible", answer->cost, bound};
}

bool px_planning_finish(px_planning *p, px_error *error)
{
    PX_AUTO(px_answer) answer = {0};
    px_routing *best = &p->design.best;
    const bool is_proven = p->design.bound >= best->cost;
    if (!px_ease_scenarios(&p->reduction.digraph, &p->timer, best, error) ||
        !px_answer_of(&answer, &p->network, &p->reduction, best, error))
        return false;
    const verdict v = judge(p, &answer, is_proven);
    px_console_clear(&p->app->console);
    if (!px_write_flows(&p->app->writer, p->header, &p->arc_rows, &p->network, &answer, error))
        return false;
    report(p, &answer, v);
    return (!p->outputs.unmet || write_unmet(p, &answer, error)) &&
           (!p->outputs.costs || write_costs(p, &answer, error)) &&
           (!p->outputs.trace || write_trace(p, answer.cost, error)) &&
           (!p->outputs.summary || write_summary(p, v, error));
}

bool px_planning_give_up(px_planning *p, const char *status, px_error *error)
{
    px_error second;
    if (p->outputs.summary &&
        !(write_summary(p, (verdict){status, NAN, NAN}, &second) &&
          px_output_close(p->outputs.summary, &second) &&
          px_output_publish(p->outputs.summary, px_stop_signal() ? ".partial" : "", &second))) {
        px_console_say(&p->app->console, error->message);
        *error = second;
    }
    return false;
}
