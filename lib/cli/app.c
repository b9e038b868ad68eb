/* The life of a tool, from its command line to its exit status. */
#include "cli/app.h"

#include "base/clock.h"
#include "cli/agreement.h"
#include "cli/common.h"
#include "cli/ranks.h"
#include "cli/signals.h"

#include <malloc.h>
#include <stdlib.h>

/* Each generation takes and frees the same arrays; fresh pages would have to be faulted in. */
static void keep_freed_memory(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

/*
 * By default an idle OpenMP thread spins for milliseconds, which halves the speed of a pipeline or
 * of make -j. Only the environment can shorten that, and libgomp reads it as it starts: so libgomp
 * is linked statically, and this runs first.
 */
__attribute__((constructor(101))) static void wait_politely(void)
{
    if (!getenv("OMP_WAIT_POLICY")) {
        setenv("GOMP_SPINCOUNT", "1000", false);
        setenv("KMP_BLOCKTIME", "0", false);
    }
}

/* Fills in the answer if the command line only asks a question, and says whether it does. */
static bool answer(px_app *app, const px_tool *tool, const px_option_group *groups, px_text *text)
{
    if (app->help) {
        px_text_format(text, "Usage: %s [OPTION]...%s%s\n%s\n", tool->name,
                       *tool->operands ? " " : "", tool->operands, tool->summary);
        px_describe_options(groups, text);
        px_text_format(text, "\nThe manual: man %s\n\nExample:\n  %s\n", tool->name, tool->example);
    } else if (app->version) {
        px_text_format(text, "%s (%s) %s\n", tool->name, PACKAGE_NAME, PACKAGE_VERSION);
    } else if (app->complete) {
        px_complete_options(groups, app->complete, text);
    } else if (app->device && strcmp(app->device, "list") == 0) {
        px_compute_list(&app->compute, text);
    } else {
        return false;
    }
    return true;
}

static bool write_stats(px_app *app, const char *tool, double seconds, px_output *output,
                        px_error *error)
{
    if (!px_app_pool_stats(app, error))
        return false;
    if (!px_is_first_rank(app->compute.cluster))
        return true;
    const char *device = app->compute.used_opencl ? "opencl" : "cpu";
    px_tell(&app->console.monitor, PX_DETAIL,
            "%zu row%s in %.3f s, %.3f s computing; %s, %s, %d thread%s", app->rows,
            px_plural(app->rows), seconds, app->compute.seconds, device,
            px_simd_names[app->compute.simd], (int)app->threads, px_plural(app->threads));
    if (!output)
        return true;
    PX_AUTO(px_text) text = {0};
    px_text_format(&text,
                   "tool,device,threads,ranks,rows,seconds,compute_seconds\n"
                   "%s,%s,%d,%zu,%zu,%.6f,%.6f\n",
                   tool, device, (int)app->threads, px_rank_count(app->compute.cluster), app->rows,
                   seconds, app->compute.seconds);
    return px_text_check(&text, error) && px_output_write(output, px_text_span(&text), error);
}

static bool work(px_app *app, const px_tool *tool, px_error *error)
{
    const double start = px_now();
    const char *path = app->output_path ? app->output_path : "-";
    if (tool->skips_first_output && tool->skips_first_output(app, tool->settings))
        path = "/dev/null";
    px_output *stats;
    if (!px_app_open_output(app, path, &app->writer.output, error) ||
        !px_app_open_output(app, app->stats_path, &stats, error) ||
        !px_compute_start(&app->compute, error) || !tool->run(app, tool->settings, error))
        return false;
    if (app->filter && app->rows > 0 && !app->has_kept_rows)
        px_tell(&app->console.monitor, PX_NOTE, "no row meets --where");
    px_console_clear(&app->console);
    return (app->writer.header.count == 0 || px_writer_finish(&app->writer, error)) &&
           write_stats(app, tool->name, px_now() - start, stats, error);
}

/* The first output goes last: if it is there, the others are. */
static bool publish(px_app *app, px_error *error)
{
    const char *suffix = px_stop_signal() || app->is_partial ? ".partial" : "";
    for (size_t i = app->output_count; i-- > 0;)
        if (!px_output_close(&app->outputs[i], error))
            return false;
    for (size_t i = app->output_count; i-- > 0;)
        if (!px_output_publish(&app->outputs[i], suffix, error))
            return false;
    if (app->has_saved_partial && !*suffix)
        px_output_remove(app->outputs, ".partial");
    return true;
}

/* Ends each stream that has begun with a line on which every reader fails. */
static void mark_failure(px_app *app, const char *tool)
{
    PX_AUTO(px_text) line = {0};
    px_text_format(&line, PX_FAILURE_MARK " %s: %.*s\n", tool,
                   (int)strcspn(app->error.message, "\r\n"), app->error.message);
    for (size_t i = 0; i < line.length; i++)
        if (line.bytes[i] == '"')
            line.bytes[i] = '\'';
    const px_span mark = line.failed ? px_span_of(PX_FAILURE_MARK "\n") : px_text_span(&line);
    for (px_output *output = app->outputs; output < app->outputs + app->output_count; output++) {
        px_error second;
        if (output->name && output->started && !output->path &&
            !px_output_write(output, mark, &second))
            return;
    }
}

static void report_failure(px_app *app, const char *tool)
{
    px_console_say(&app->console, app->error.message);
    mark_failure(app, tool);
    px_error second;
    if (app->is_partial && !publish(app, &second))
        px_console_say(&app->console, second.message);
}

static bool serve(px_app *app, const px_tool *tool, const px_option_group *groups, char **arguments)
{
    px_error *error = &app->error;
    PX_AUTO(px_text) text = {0};
    /* Ranks join even to report wrong usage, so that they do it once. */
    const bool parsed = px_parse_options(groups, arguments, &app->operands, error);
    app->spreads |= !parsed && (tool->takes & PX_TAKES_MPI) && px_mentions_mpi(arguments);
    app->reading.monitor = app->compute.monitor = &app->console.monitor;
    if (!px_app_join_ranks(app, tool, error) || !parsed || !px_apply_options(app, error) ||
        !px_check_same_command(app, tool, groups, error))
        return false;
    if (answer(app, tool, groups, &text))
        return px_text_check(&text, error) &&
               px_app_open_output(app, "-", &app->writer.output, error) &&
               px_output_write(app->writer.output, px_text_span(&text), error);
    if (!*tool->operands && app->operands.count > 0)
        return px_fail_usage(error, "\"%s\" is no option, and this tool takes no operands; %s",
                             px_excerpt_of(px_span_of(app->operands.items[0])).text,
                             tool->takes & PX_TAKES_PROBLEM ? "a problem goes after -p"
                                                            : "see --help");
    return work(app, tool, error);
}

static void px_app_free(px_app *app)
{
    for (size_t i = 0; i < app->output_count; i++)
        px_output_free(&app->outputs[i]);
    px_writer_free(&app->writer);
    px_filter_free(app->filter);
    px_compute_free(&app->compute);
    px_cluster_leave(app->compute.cluster);
    free(app->operands.items);
}

int px_tool_main(const px_tool *tool, int argc, char **argv)
{
    static px_app app = {.seed = 1}; /* the signal handlers look at it until the very end */
    PX_AUTO(px_arena) tables = {0};
    px_option_group groups[PX_MOST_OPTION_GROUPS] = {{0}};
    keep_freed_memory();
    px_console_open(&app.console, tool->name);
    px_catch_signals(tool->name, app.outputs, PX_MOST_OUTPUTS);

    bool ok = px_gather_options(&app, tool, &tables, groups, &app.error) &&
              serve(&app, tool, groups, argv + (argc > 0));
    px_reader_free(app.reader); /* and with it any thread that serves other ranks */
    ok = px_cluster_conclude(app.compute.cluster, ok, &app.error) && publish(&app, &app.error);
    if (!ok && px_is_first_rank(app.compute.cluster))
        report_failure(&app, tool->name);
    px_app_free(&app);
    px_free_options(groups);
    px_expect_exit();
    if (px_stop_signal())
        px_die_by_signal(px_stop_signal());
    return ok ? PX_OK : (int)app.error.status;
}
