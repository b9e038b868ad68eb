/* What is made from the option tables for people and their shells. */
#include "cli/options.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 79 };

static void describe_usage(const px_option *option, px_text *help)
{
    if (option->letter)
        px_text_format(help, "  -%c, --%s", option->letter, option->name);
    else
        px_text_format(help, "      --%s", option->name);
    if (option->argument)
        px_text_format(help, option->implied ? "[=%s]" : " %s", option->argument);
    else
        for (size_t i = 0; option->choices && option->choices[i]; i++)
            px_text_format(help, "%c%s", i == 0 ? ' ' : '|', option->choices[i]);
}

static void describe(const px_option *option, px_text *help)
{
    const size_t start = help->length;
    describe_usage(option, help);
    size_t column = help->length - start;
    bool first = true;
    for (px_span rest = px_span_of(option->help), word; px_span_split(&rest, ' ', &word);
         first = false) {
        if (first ? column + 2 > HELP_COLUMN : column + 1 + word.length > LINE_WIDTH) {
            px_text_put(help, "\n");
            column = 0;
        }
        const size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        px_text_repeat(help, " ", gap);
        px_text_add(help, word);
        column += gap + word.length;
    }
    px_text_put(help, "\n");
}

void px_describe_options(const px_option_group *groups, px_text *help)
{
    for (const px_option_group *group = groups; group->options; group++) {
        if (group->title)
            px_text_format(help, "\n%s:\n", group->title);
        for (const px_option *option = group->options; option->name; option++)
            if (option->help)
                describe(option, help);
    }
}

static bool is_spelled(const px_option *option, const char *word)
{
    if (word[0] != '-' || !word[1])
        return false;
    return word[1] == '-' ? strcmp(word + 2, option->name) == 0
                          : word[1] == option->letter && !word[2];
}

void px_complete_options(const px_option_group *groups, const char *previous, px_text *words)
{
    PX_EACH_OPTION (option, groups) {
        if (!is_spelled(option, previous) || option->flag || option->implied)
            continue;
        for (size_t i = 0; option->choices && option->choices[i]; i++)
            px_text_format(words, "%s\n", option->choices[i]);
        return;
    }
    PX_EACH_OPTION (option, groups)
        if (option->help)
            px_text_format(words, "--%s\n", option->name);
}
