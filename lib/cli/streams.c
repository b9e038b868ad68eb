/* A tool's input and output tables. */
#include "cli/app.h"

#include <sys/stat.h>
#include <unistd.h>

bool px_app_reads_standard_input(const px_app *app)
{
    for (size_t i = 0; i < app->operands.count; i++)
        if (px_is_standard_stream(app->operands.items[i]))
            return true;
    return app->operands.count == 0;
}

static const px_header *open_input(px_app *app, px_cluster *cluster, bool shares_rows,
                                   px_error *error)
{
    px_reader_options options = app->reading;
    options.cluster = cluster;
    options.shares_rows = shares_rows;
    if (app->operands.count == 0 && isatty(STDIN_FILENO))
        px_tell(&app->console.monitor, PX_NOTE,
                "reading a table from the terminal; end it with "
                "Ctrl-D, or see --help");
    app->reader = px_reader_open(app->operands.items, app->operands.count, &options, error);
    if (!app->reader)
        return NULL;
    const px_header *header = px_reader_header(app->reader);
    if (app->where)
        app->filter = px_filter_new(app->where, header, error);
    return app->where && !app->filter ? NULL : header;
}

const px_header *px_app_open_input(px_app *app, px_error *error)
{
    return open_input(app, app->compute.cluster, false, error);
}

const px_header *px_app_open_shared_input(px_app *app, px_error *error)
{
    return open_input(app, app->compute.cluster, true, error);
}

const px_header *px_app_open_own_input(px_app *app, px_error *error)
{
    return open_input(app, NULL, false, error);
}

bool px_app_read(px_app *app, px_rows *rows, px_error *error)
{
    do {
        if (app->rows > 0)
            px_progress(&app->console.monitor, px_reader_progress(app->reader), "%zu rows",
                        app->rows);
        if (!px_reader_next(app->reader, rows, error))
            return false;
        app->rows = px_reader_row_count(app->reader);
        if (rows->count == 0)
            return true;
        if (app->filter && !px_filter_apply(app->filter, rows, error))
            return false;
    } while (rows->count == 0);
    app->has_kept_rows = true;
    return true;
}

void px_app_clear_for_rows(px_app *app)
{
    if (app->console.showing_progress && isatty(app->writer.output->descriptor))
        px_console_clear(&app->console);
}

bool px_app_write(px_app *app, const px_rows *rows, const px_matrix *numbers, px_error *error)
{
    px_app_clear_for_rows(app);
    return px_writer_write(&app->writer, rows, numbers, error);
}

static bool names_standard_output(const char *path)
{
    static const char *const names[] = {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"};
    for (size_t i = 0; path && i < PX_LENGTH(names); i++)
        if (strcmp(path, names[i]) == 0)
            return true;
    return false;
}

/* Replacing the file to which the shell has sent our data would lose those. It may be NULL. */
static bool check_not_redirected(const px_app *app, const char *path, px_error *error)
{
    struct stat file;
    if (!app->writes_standard_output || fstat(STDOUT_FILENO, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    return !px_is_named_by(&file, path) ||
           px_fail_usage(error, "%s is named for one output, and standard output leads there too",
                         path);
}

static bool check_apart(const px_app *app, const char *path, px_error *error)
{
    for (size_t i = 0; i < app->output_count; i++)
        if (px_output_leads_to(&app->outputs[i], path))
            return px_fail_usage(error, "%s is named for two outputs", path);
    return true;
}

bool px_app_open_output(px_app *app, const char *path, px_output **output, px_error *error)
{
    *output = NULL;
    if (!path)
        return true;
    if (names_standard_output(path) && app->writes_standard_output)
        return px_fail_usage(error, "two outputs cannot share standard output; name a file for "
                                    "one, as with -o");
    app->writes_standard_output |= names_standard_output(path);
    if (!px_is_first_rank(app->compute.cluster))
        path = "/dev/null";
    if (!check_apart(app, path, error))
        return false;
    *output = &app->outputs[app->output_count++];
    bool ok = px_output_open(*output, path, error);
    for (size_t i = 0; ok && i < app->output_count; i++)
        ok = check_not_redirected(app, app->outputs[i].path, error);
    return ok;
}

bool px_app_check_kept_file(const px_app *app, const char *option, const char *path,
                            px_error *error)
{
    if (names_standard_output(path))
        return px_fail_usage(error, "--%s needs a file, since it is read again", option);
    return !path || (check_apart(app, path, error) && check_not_redirected(app, path, error));
}
