#include "cli/grid.h"

#include "base/suggest.h"
#include "cli/options.h"
#include "learn/model.h"

#include <stdlib.h>

static const char UNSET[] = "default";

static bool find_learner(px_grid *grid, const char *path, px_error *error)
{
    if (!path)
        return px_fail_usage(error, "no trainer; name one after --, as in: -- svm-smo -y class");
    const char *slash = strrchr(path, '/');
    px_suggestion suggestion = {.typed = px_span_of(slash ? slash + 1 : path)};
    for (size_t i = 0; (grid->learner = px_learner_at(i)); i++) {
        const char *kind = grid->learner->kind;
        const char *name = px_arena_format(&grid->arena, "%s-%s", kind,
                                           strcmp(kind, "svm") == 0 ? "smo" : "train");
        if (!px_arena_check(&grid->arena, error))
            return false;
        if (px_span_is(suggestion.typed, name))
            return true;
        px_suggest(&suggestion, name);
    }
    return px_fail_usage(error, "\"%s\" is no trainer; %s", px_excerpt_of(suggestion.typed).text,
                         px_suggestion_or(&suggestion, "give one such as svm-smo or glm-train"));
}

/* What a trainer takes here. Its tables point into it. */
typedef struct {
    uint64_t seed;
    bool quiet;
    const char *misplaced;
    px_option seed_table[2], other_table[8];
    px_option_group groups[5]; /* the first three may be varied */
} syntax;

enum { VARIABLE_GROUPS = 3 };

static void describe_syntax(syntax *s, const px_request *request, uint64_t seed)
{
    *s = (syntax){.seed = seed,
                  .seed_table = {{0, "seed", "N", NULL, .count = &s->seed, .most = UINT64_MAX}},
                  .other_table = {{'q', "quiet", NULL, NULL, .flag = &s->quiet},
                                  {'o', "output", "FILE", NULL, .text = &s->misplaced},
                                  {'j', "threads", "N", NULL, .text = &s->misplaced},
                                  {0, "device", "DEVICE", NULL, .text = &s->misplaced},
                                  {0, "delimiter", "C", NULL, .text = &s->misplaced},
                                  {0, "stats", "FILE", NULL, .text = &s->misplaced},
                                  {0, "mpi", NULL, NULL, .text = &s->misplaced, .implied = ""}},
                  .groups = {{NULL, request->options},
                             {NULL, request->data_options},
                             {NULL, s->seed_table},
                             {NULL, s->other_table}}};
}

static bool parse_words(const px_option_group *groups, char **words, px_error *error)
{
    px_strings operands = {0};
    bool ok = px_parse_options(groups, words, &operands, error);
    if (ok && operands.count > 0)
        ok = px_fail_usage(error, "\"%s\" is no option; a file goes before --",
                           px_excerpt_of(px_span_of(operands.items[0])).text);
    free(operands.items);
    return ok;
}

/* Whether the words give the option: it is parsed with a stand-in that only takes note. */
static bool is_given(const syntax *s, const px_option *option, char **words)
{
    bool flag = false;
    px_strings texts = {0};
    px_option stand_in[2] = {{option->letter, option->name, .implied = option->implied}};
    if (option->flag)
        stand_in->flag = &flag;
    else
        stand_in->texts = &texts;
    px_option_group groups[1 + PX_LENGTH(s->groups)] = {{NULL, stand_in}};
    memcpy(groups + 1, s->groups, sizeof s->groups);
    px_error error;
    const bool given = parse_words(groups, words, &error) && (flag || texts.count > 0);
    free(texts.items);
    return given;
}

static bool check_command(const syntax *s, char **words, px_error *error)
{
    for (const px_option *option = s->other_table; option->name; option++)
        if (option->text && is_given(s, option, words))
            return px_fail_usage(error, "--%s is not for the trainer here; give %s before --",
                                 option->name, option->letter == 'o' ? "--refit" : "it");
    return parse_words(s->groups, words, error);
}

static const px_option *find_option(const syntax *s, const char *name, px_error *error)
{
    px_suggestion suggestion = {.typed = px_span_of(name)};
    for (const px_option_group *group = s->groups; group < s->groups + VARIABLE_GROUPS; group++)
        for (const px_option *option = group->options; option->name; option++) {
            if (strcmp(name, option->name) == 0 ||
                (name[0] == option->letter && name[0] && !name[1]))
                return option;
            px_suggest(&suggestion, option->name);
        }
    px_error_set(error, PX_USAGE, "the trainer has no such option; %s",
                 px_suggestion_or(&suggestion, "see its --help"));
    return NULL;
}

static bool add_value(px_grid_axis *axis, px_span value, px_error *error)
{
    const size_t known = axis->values.count;
    size_t number;
    if (value.length == 0)
        return px_fail_usage(error, "a value is empty; \"%s\" leaves the option out", UNSET);
    if (axis->is_flag && !px_span_is(value, "yes") && !px_span_is(value, "no"))
        return px_fail_usage(error, "this option takes no value, so give yes and no");
    return px_names_add(&axis->values, value, &number, error) &&
           (number == known ||
            px_fail_usage(error, "\"%s\" comes twice", px_excerpt_of(value).text));
}

/* A comma after a backslash is part of a value. */
static bool read_values(px_grid_axis *axis, const char *list, px_error *error)
{
    PX_AUTO(px_text) value = {0};
    for (px_span rest = px_span_of(list), piece; px_span_split(&rest, ',', &piece);) {
        px_text_add(&value, piece);
        if (!px_text_check(&value, error))
            return false;
        if (rest.bytes && piece.length > 0 && piece.bytes[piece.length - 1] == '\\') {
            value.bytes[value.length - 1] = ',';
            continue;
        }
        if (!add_value(axis, px_span_trim(px_text_span(&value)), error))
            return false;
        value.length = 0;
    }
    return true;
}

/* The data is read once, so only these of its options can vary. */
static bool check_variable(const syntax *s, const px_option *option, px_error *error)
{
    bool reads = strcmp(option->name, "scenario") == 0;
    for (const px_option *other = s->groups[1].options; other->name; other++)
        reads |= other == option;
    return !reads || strcmp(option->name, "scale") == 0 ||
           strcmp(option->name, "class-weight") == 0 ||
           px_fail_usage(error, "it decides how the table is read, which is done once; run "
                                "model-cv for each value");
}

static bool bind_axis(px_grid *grid, px_grid_axis *axis, const syntax *s, char **words,
                      px_error *error)
{
    const px_option *option = find_option(s, axis->name, error);
    if (!option || !check_variable(s, option, error))
        return false;
    for (const px_grid_axis *earlier = grid->axes; earlier < axis; earlier++)
        if (earlier->option == option->name)
            return px_fail_usage(error, "it is varied twice; give all its values in one list");
    axis->option = option->name;
    axis->is_flag = option->flag;
    return !is_given(s, option, words) ||
           px_fail_usage(error, "the trainer is given this option too; leave one out");
}

static bool read_axis(px_grid *grid, const char *text, const syntax *s, char **words,
                      px_error *error)
{
    const char *name = text + strspn(text, "-"), *sign = strchr(name, '=');
    if (!sign)
        return px_fail_usage(error, "--grid: \"%s\" has no values; write it as in cost=1,10,100",
                             px_excerpt_of(px_span_of(text)).text);
    px_grid_axis *axis = &grid->axes[grid->axis_count++];
    axis->name = px_arena_format(&grid->arena, "%.*s", (int)(sign - name), name);
    if (!px_arena_check(&grid->arena, error))
        return false;
    return (bind_axis(grid, axis, s, words, error) && read_values(axis, sign + 1, error)) ||
           px_fail_within(error, "--grid %s: ", px_excerpt_of(px_span_of(axis->name)).text);
}

static bool read_axes(px_grid *grid, char **command, const px_strings *axes, px_error *error)
{
    PX_AUTO(px_request) request = {0};
    syntax s;
    grid->axes = PX_NEW(&grid->arena, px_grid_axis, axes->count);
    if (!px_arena_check(&grid->arena, error) || !px_request_open(&request, grid->learner, error))
        return false;
    describe_syntax(&s, &request, 0);
    if (!check_command(&s, command + 1, error))
        return px_fail_within(error, "%s: ", command[0]);
    grid->quiet = s.quiet;
    for (size_t i = 0; i < axes->count; i++)
        if (!read_axis(grid, axes->items[i], &s, command + 1, error))
            return false;
    return true;
}

static bool lay_out(px_grid *grid, px_error *error)
{
    size_t count = 1;
    for (size_t i = grid->axis_count; i-- > 0;) {
        grid->axes[i].stride = count;
        count *= grid->axes[i].values.count;
        if (count > PX_MOST_SETTINGS)
            return px_fail_usage(error, "--grid: more than %d settings; take fewer values",
                                 PX_MOST_SETTINGS);
    }
    grid->settings = PX_NEW(&grid->arena, px_setting, count);
    grid->requests = PX_NEW(&grid->arena, px_request, count);
    grid->count = grid->requests ? count : 0;
    return px_arena_check(&grid->arena, error);
}

/* The words that give a setting's values to the trainer, and its name. They are the arena's. */
static char **spell_out(px_grid *grid, size_t setting, const char **name)
{
    char **words = PX_NEW(&grid->arena, char *, grid->axis_count + 1), **next = words;
    *name = "";
    for (size_t i = 0; i < grid->axis_count && !grid->arena.failed; i++) {
        const px_grid_axis *axis = &grid->axes[i];
        const px_span value = px_names_get(&axis->values, px_grid_value(axis, setting));
        *name = px_arena_format(&grid->arena, "%s%s=%s%s", *name, axis->name,
                                px_excerpt_of(value).text, i + 1 < grid->axis_count ? " " : ": ");
        if (axis->is_flag && px_span_is(value, "yes"))
            *next++ = px_arena_format(&grid->arena, "--%s", axis->option);
        else if (!axis->is_flag && !px_span_is(value, UNSET))
            *next++ = px_arena_format(&grid->arena, "--%s=%s", axis->option, value.bytes);
    }
    return words;
}

static bool make_setting(px_grid *grid, size_t number, char **command, uint64_t seed,
                         px_error *error)
{
    px_setting *setting = &grid->settings[number];
    px_request *request = &grid->requests[number];
    char **words = spell_out(grid, number, &setting->name);
    syntax s;
    if (!px_arena_check(&grid->arena, error) || !px_request_open(request, grid->learner, error))
        return false;
    describe_syntax(&s, request, seed);
    setting->options = request->settings;
    if (!parse_words(s.groups, command + 1, error) || !parse_words(s.groups, words, error) ||
        !px_request_settle(request, s.seed, &setting->training, error))
        return px_fail_within(error, "%s", setting->name);
    if (!px_predicts_target(setting->training.data.targets))
        return px_fail_usage(error, "%sthis model predicts no column, so there is nothing to score",
                             setting->name);
    const char *import = setting->training.import_path;
    return !import || strcmp(import, "-") != 0 ||
           px_fail_usage(error, "each fit reads the trainer's further table, so it cannot come "
                                "from standard input; name a file");
}

bool px_grid_open(px_grid *grid, char **command, const px_strings *axes, uint64_t seed,
                  px_error *error)
{
    if (!find_learner(grid, command[0], error) || !read_axes(grid, command, axes, error) ||
        !lay_out(grid, error))
        return false;
    for (size_t i = 0; i < grid->count; i++)
        if (!make_setting(grid, i, command, seed, error))
            return false;
    grid->reading = grid->settings[0].training.data;
    for (size_t i = 0; i < grid->axis_count; i++)
        if (strcmp(grid->axes[i].option, "class-weight") == 0)
            grid->reading.class_weights = NULL;
    return true;
}

void px_grid_free(px_grid *grid)
{
    for (size_t i = 0; i < grid->axis_count; i++)
        px_names_free(&grid->axes[i].values);
    for (size_t i = 0; i < grid->count; i++)
        px_request_free(&grid->requests[i]);
    px_arena_free(&grid->arena);
}
