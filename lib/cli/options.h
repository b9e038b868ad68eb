/* A tool's command line, read, explained and completed from its option tables. */
#ifndef PX_CLI_OPTIONS_H
#define PX_CLI_OPTIONS_H

#include "base/option.h"
#include "base/text.h"

enum { PX_MOST_OPTION_GROUPS = 16 };

typedef struct {
    const char *title; /* NULL to go on under the previous one */
    const px_option *options;
} px_option_group;

/* The list of groups ends with one that has no options. */
#define PX_EACH_OPTION(option, groups)                                        \
    for (const px_option_group *group_ = (groups); group_->options; group_++) \
        for (const px_option *option = group_->options; option->name; option++)

/*
 * Stores each option's value, and appends the rest to `operands`. Long names cannot be shortened:
 * a script that did so would break as soon as an option is added.
 */
PX_MUST_USE bool px_parse_options(const px_option_group *groups, char **arguments,
                                  px_strings *operands, px_error *error);

/* Frees the lists of the options that may be repeated. */
void px_free_options(const px_option_group *groups);

/* Reads a comma list of `count` numbers, or of one for all, that are finite and not negative. */
PX_MUST_USE bool px_parse_list(const char *option, const char *list, double *values, size_t count,
                               px_error *error);

/* Appends the options' part of --help. */
void px_describe_options(const px_option_group *groups, px_text *help);

/* Appends the words that may follow `previous`, a line each; none where a file's name would. */
void px_complete_options(const px_option_group *groups, const char *previous, px_text *words);

#endif
