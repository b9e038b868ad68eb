#include "cli/options.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "table/number.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static bool add_string(px_strings *strings, const char *string, px_error *error)
{
    if (!PX_RESERVE(strings->items, strings->capacity, strings->count + 1))
        return px_fail_memory(error);
    strings->items[strings->count++] = string;
    return true;
}

/* Always decimal, so 010 is ten; and 1e6 is a million. */
static bool parse_count(const char *text, uint64_t *count)
{
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    if (px_is_digit(text[0]) && !*end)
        return errno == 0;
    double value;
    if (px_parse_number(px_span_of(text), &value) != PX_NUMBER || value < 0 || value > 0x1p53)
        return false;
    *count = (uint64_t)value;
    return (double)*count == value;
}

static bool store_choice(const px_option *option, const char *text, px_error *error)
{
    PX_AUTO(px_text) list = {0};
    for (int i = 0; option->choices[i]; i++) {
        if (strcmp(text, option->choices[i]) == 0) {
            *option->choice = i;
            return true;
        }
        px_text_format(&list, "%s%s",
                       i == 0                   ? ""
                       : option->choices[i + 1] ? ", "
                                                : " or ",
                       option->choices[i]);
    }
    return px_text_check(&list, error) && px_fail_usage(error, "is not %s", list.bytes);
}

/* The error's message is to follow the value. */
static bool convert(const px_option *option, const char *text, px_error *error)
{
    if (option->count)
        return (parse_count(text, option->count) && *option->count >= option->least &&
                *option->count <= option->most) ||
               px_fail_usage(error, "is not a whole number from %" PRIu64 " to %" PRIu64,
                             option->least, option->most);
    if (option->positive)
        return (px_parse_number(px_span_of(text), option->positive) == PX_NUMBER &&
                *option->positive > 0 && isfinite(*option->positive)) ||
               px_fail_usage(error, "is not a number above 0");
    if (option->nonnegative)
        return (px_parse_number(px_span_of(text), option->nonnegative) == PX_NUMBER &&
                *option->nonnegative >= 0 && isfinite(*option->nonnegative)) ||
               px_fail_usage(error, "is not a number of 0 or more");
    return store_choice(option, text, error);
}

static bool store(const px_option *option, const char *text, bool from_environment, px_error *error)
{
    if (option->texts)
        return add_string(option->texts, text, error);
    if (option->text) {
        /* Repeating -z or --where looks as if it would add, so the last must not silently win. */
        if (*option->text && !option->choices && strcmp(*option->text, text) != 0)
            return px_fail_usage(error, "--%s is given twice; it takes only one %s", option->name,
                                 option->argument);
        *option->text = text;
        return true;
    }
    return convert(option, text, error) ||
           px_fail_within(error, "%s%s: \"%s\" ", from_environment ? "$" : "--",
                          from_environment ? option->environment : option->name,
                          px_excerpt_of(px_span_of(text)).text);
}

/* Takes the option's argument: the attached text if there is any, or else the next word. */
static bool take(const px_option *option, const char *attached, char ***next, px_error *error)
{
    if (option->flag) {
        *option->flag = true;
        return !attached || px_fail_usage(error, "--%s takes no value", option->name);
    }
    if (!attached && option->implied && **next && px_is_digit(***next) && access(**next, F_OK) != 0)
        return px_fail_usage(error, "an optional value must be attached, as in --%s=%s",
                             option->name, px_excerpt_of(px_span_of(**next)).text);
    if (!attached)
        attached = option->implied;
    if (!attached && **next)
        attached = *(*next)++;
    return attached ? store(option, attached, false, error)
                    : px_fail_usage(error, "--%s needs a value", option->name);
}

static bool parse_long(const px_option_group *groups, const char *word, char ***next,
                       px_error *error)
{
    const char *equals = strchr(word, '=');
    px_suggestion suggestion = {.typed = {word, strcspn(word, "=")}};
    PX_EACH_OPTION (option, groups)
        if (px_span_is(suggestion.typed, option->name))
            return take(option, equals ? equals + 1 : NULL, next, error);

    PX_EACH_OPTION (option, groups)
        px_suggest(&suggestion, option->name);
    const px_excerpt typed = px_excerpt_of(suggestion.typed);
    return suggestion.nearest ? px_fail_usage(error, "unknown option --%s; did you mean --%s?",
                                              typed.text, suggestion.nearest)
                              : px_fail_usage(error, "unknown option --%s; see --help", typed.text);
}

static const px_option *find_letter(const px_option_group *groups, char letter)
{
    PX_EACH_OPTION (option, groups)
        if (option->letter == letter)
            return option;
    return NULL;
}

static bool parse_short(const px_option_group *groups, const char *letters, char ***next,
                        px_error *error)
{
    for (; *letters; letters++) {
        const px_option *option = find_letter(groups, *letters);
        if (!option)
            return px_fail_usage(error, "unknown option -%s; see --help",
                                 px_excerpt_of((px_span){letters, 1}).text);
        if (!option->flag)
            return take(option, letters[1] ? letters + 1 : NULL, next, error);
        *option->flag = true;
    }
    return true;
}

bool px_parse_options(const px_option_group *groups, char **arguments, px_strings *operands,
                      px_error *error)
{
    PX_EACH_OPTION (option, groups) {
        const char *value = option->environment ? getenv(option->environment) : NULL;
        if (value && *value && !store(option, value, true, error))
            return false;
    }
    bool ok = true, options_ended = false;
    while (ok && *arguments) {
        const char *word = *arguments++;
        if (options_ended || word[0] != '-' || !word[1])
            ok = add_string(operands, word, error);
        else if (word[1] != '-')
            ok = parse_short(groups, word + 1, &arguments, error);
        else if (word[2])
            ok = parse_long(groups, word + 2, &arguments, error);
        else
            options_ended = true;
    }
    return ok;
}

void px_free_options(const px_option_group *groups)
{
    PX_EACH_OPTION (option, groups)
        if (option->texts)
            free(option->texts->items);
}

bool px_parse_list(const char *option, const char *list, double *values, size_t count,
                   px_error *error)
{
    size_t found = 0;
    for (px_span rest = px_span_of(list), item; px_span_split(&rest, ',', &item); found++) {
        double value;
        if (px_parse_number(item, &value) != PX_NUMBER || value < 0 || isinf(value))
            return px_fail_usage(error, "%s: \"%s\" is not a number of 0 or more", option,
                                 px_excerpt_of(item).text);
        for (size_t i = found; i < count; i++)
            values[i] = value;
    }
    return found == 1 || found == count ||
           px_fail_usage(error,
                         "%s has %zu numbers; give one for all, or %zu, one for each criterion",
                         option, found, count);
}
