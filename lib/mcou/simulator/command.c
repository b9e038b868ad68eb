#include "mcou/simulator/command.h"

#include "base/descriptor.h"
#include "base/environment.h"
#include "cluster/collective.h"
#include "cluster/identity.h"
#include "mcou/simulator/cells.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define START_VARIABLE "PESSIMAX_START"

enum { LARGEST_TEMPLATE = 1 << 30, MOST_OUTPUT = 64 << 20, MOST_OUTPUT_PER_CASE = 4 << 10 };

static const char word_ends[] = " \t\n;&|<>()'\"=";

typedef struct px_template {
    const char *base_name;
    mode_t mode;
    px_text text;
    px_stencil stencil;
} template;

/* FNV-1a, over the bytes and then a zero. */
static void add_to_fingerprint(px_command *command, px_span text)
{
    for (size_t i = 0; i <= text.length; i++) {
        command->fingerprint ^= i < text.length ? (uint8_t)text.bytes[i] : 0;
        command->fingerprint *= 0x100000001b3;
    }
}

static void take_fingerprint(px_command *command)
{
    const px_simulator_options *options = command->simulation->options;
    command->fingerprint = 0xcbf29ce484222325;
    add_to_fingerprint(command, px_span_of(options->filter ? "filter" : "each"));
    add_to_fingerprint(command, px_span_of(options->filter ? options->filter : options->each));
    for (size_t i = 0; i < command->template_count; i++) {
        add_to_fingerprint(command, px_span_of(command->templates[i].base_name));
        add_to_fingerprint(command, px_text_span(&command->templates[i].text));
    }
}

static bool is_template(const px_command *command, const char *name)
{
    for (size_t i = 0; i < command->template_count; i++)
        if (strcmp(command->templates[i].base_name, name) == 0)
            return true;
    return false;
}

static bool read_template(template *t, const char *path, px_error *error)
{
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return px_fail(error, "%s: cannot open: %s", path, strerror(errno));
    const bool ok =
        (fstat(descriptor, &status) == 0 && px_read_all(descriptor, LARGEST_TEMPLATE, &t->text)) ||
        px_fail(error, "%s: cannot read: %s", path, strerror(errno));
    close(descriptor);
    t->mode = ok && status.st_mode & S_IXUSR ? S_IRWXU : S_IRUSR | S_IWUSR;
    return ok;
}

static bool add_template(px_command *command, const char *path, px_error *error)
{
    const char *slash = strrchr(path, '/'), *base_name = slash ? slash + 1 : path;
    if (is_template(command, base_name))
        return px_fail_usage(error, "%s: another template has the name %s too; rename one", path,
                             base_name);
    template *t = &command->templates[command->template_count++];
    t->base_name = base_name;
    px_cluster *cluster = command->simulation->cluster;
    if ((px_is_first_rank(cluster) && !read_template(t, path, error)) ||
        !px_cluster_broadcast_text(cluster, 0, &t->text, error) ||
        !px_cluster_broadcast(cluster, 0, &t->mode, sizeof t->mode, error))
        return false;
    t->stencil = (px_stencil){.name = path, .text = px_text_span(&t->text)};
    return px_stencil_parse(&t->stencil, &command->inputs, command->used,
                            command->simulation->monitor, error);
}

/* Whether a word is the path of a file that is here, and will not be in a case's folder. */
static bool is_left_behind(const px_command *command, px_span word)
{
    char path[PATH_MAX];
    struct stat status;
    if (word.length >= sizeof path || px_span_starts(word, "/"))
        return false;
    snprintf(path, sizeof path, "%.*s", (int)word.length, word.bytes);
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !is_template(command, px_span_starts(word, "./") ? path + 2 : path);
}

static void look_for_relative_paths(px_command *command)
{
    const char *line = command->line.text.bytes;
    for (const char *at = line; *(at += strspn(at, word_ends));) {
        const px_span word = {at, strcspn(at, word_ends)};
        at += word.length;
        if (!is_left_behind(command, word))
            continue;
        if (word.bytes == line && memchr(word.bytes, '/', word.length)) {
            command->starts_here = true;
            continue;
        }
        command->advice = px_arena_format(
            &command->arena,
            "; each case runs in a fresh folder, so reach a file here as \"$" START_VARIABLE
            "\"/%s",
            px_excerpt_of(word).text);
        return;
    }
}

static bool open_each(px_command *command, px_error *error)
{
    const px_simulation *simulation = command->simulation;
    const px_simulator_options *options = simulation->options;
    const char *line = options->each + strspn(options->each, " \t\n");
    command->line =
        (px_stencil){.name = command->option, .text = px_span_of(line), .is_command = true};
    if (!px_stencil_parse(&command->line, &command->inputs, command->used, simulation->monitor,
                          error))
        return false;
    for (size_t i = 0; i < options->templates.count; i++)
        if (!add_template(command, options->templates.items[i], error))
            return false;
    if (simulation->input_count > 0 && !memchr(command->used, true, simulation->input_count))
        px_tell(simulation->monitor, PX_NOTE,
                "%s: there is no placeholder such as {%s}, so every case gets the same command",
                command->option, simulation->inputs[0]);
    look_for_relative_paths(command);
    return px_arena_check(&command->arena, error);
}

static bool name_inputs(px_command *command, px_error *error)
{
    const px_simulation *simulation = command->simulation;
    for (size_t i = 0, number; i < simulation->input_count; i++) {
        if (!px_names_add(&command->inputs, px_span_of(simulation->inputs[i]), &number, error))
            return false;
        if (number != i)
            return px_fail(error, "%s: a case has two values named \"%s\"", command->option,
                           simulation->inputs[i]);
        command->used[i] = simulation->options->filter != NULL;
    }
    return true;
}

bool px_command_open(px_command *command, const px_simulation *simulation, px_error *error)
{
    const px_simulator_options *options = simulation->options;
    char start[PATH_MAX];
    *command = (px_command){.simulation = simulation,
                            .option = options->filter ? "--exec" : "--exec-each",
                            .advice = ""};
    if (!getcwd(start, sizeof start))
        return px_fail(error, "cannot find the working directory: %s", strerror(errno));
    command->used = PX_NEW(&command->arena, bool, simulation->input_count);
    command->templates = PX_NEW(&command->arena, template, options->templates.count);
    command->environment =
        px_first_environment(&command->arena, START_VARIABLE, start,
                             options->hides_launcher ? px_identifies_rank : NULL, error);
    if (!command->environment || !name_inputs(command, error) ||
        (options->each && !open_each(command, error)))
        return false;
    take_fingerprint(command);
    return true;
}

bool px_command_accepts(const px_command *command, const double *values)
{
    for (size_t i = 0; i < command->inputs.count; i++)
        if (command->used[i] && isnan(values[i]))
            return false;
    return true;
}

static bool start_filter(px_command *command, px_shell *shell, const px_matrix *cases,
                         px_error *error)
{
    px_text *table = &command->scratch;
    table->length = 0;
    for (size_t i = 0; i < cases->columns; i++)
        px_add_text_cell(table, command->simulation->inputs[i]);
    px_end_row(table);
    for (size_t row = 0; row < cases->rows; row++) {
        px_add_number_cells(table, px_row(cases, row), cases->columns);
        px_end_row(table);
    }
    const size_t most = MOST_OUTPUT + table->length + cases->rows * MOST_OUTPUT_PER_CASE;
    return px_text_check(table, error) &&
           px_shell_start(shell, command->simulation->options->filter, px_text_span(table), most,
                          error);
}

static bool write_deck(const template *t, const char *folder, px_span deck, px_error *error)
{
    char path[PATH_MAX + NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", folder, t->base_name);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, t->mode);
    if (descriptor < 0)
        return px_fail(error, "%s: cannot create: %s", path, strerror(errno));
    const bool written = px_write_all(descriptor, deck);
    return (close(descriptor) == 0 && written) ||
           px_fail(error, "%s: cannot write: %s", path, strerror(errno));
}

static bool start_each(px_command *command, px_shell *shell, const double *values, px_error *error)
{
    px_text *text = &command->scratch;
    for (size_t i = 0; i < command->template_count; i++) {
        const template *t = &command->templates[i];
        text->length = 0;
        if (!px_stencil_fill(&t->stencil, values, text, error) ||
            !write_deck(t, shell->folder.bytes, px_text_span(text), error))
            return false;
    }
    text->length = 0;
    px_text_put(text, command->starts_here ? "\"$" START_VARIABLE "\"/" : "");
    if (!px_stencil_fill(&command->line, values, text, error))
        return false;
    px_text_add(text, (px_span){"", 1});
    return px_text_check(text, error) &&
           px_shell_start(shell, text->bytes, px_span_of(""), MOST_OUTPUT, error);
}

bool px_command_start(px_command *command, px_shell *shell, const px_matrix *cases, px_error *error)
{
    return command->simulation->options->filter ? start_filter(command, shell, cases, error)
                                                : start_each(command, shell, cases->values, error);
}

void px_command_free(px_command *command)
{
    for (size_t i = 0; i < command->template_count; i++) {
        px_text_free(&command->templates[i].text);
        px_stencil_free(&command->templates[i].stencil);
    }
    px_stencil_free(&command->line);
    px_names_free(&command->inputs);
    px_text_free(&command->scratch);
    px_arena_free(&command->arena);
    *command = (px_command){0};
}
