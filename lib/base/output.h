/* Output that appears whole or not at all. */
#ifndef PX_BASE_OUTPUT_H
#define PX_BASE_OUTPUT_H

#include "base/text.h"

#include <sys/stat.h>

/*
 * A regular file is written under a temporary name beside it, and renamed at the end. Where the
 * file system allows, it has no name at all until it is closed, so that even SIGKILL leaves
 * nothing. Standard output, devices and pipes are written directly. A zeroed px_output is closed.
 */
typedef struct {
    const char *name; /* for messages; NULL while closed */
    int descriptor;
    char *path;            /* NULL when written directly */
    char *temporary;       /* NULL while there is no such name */
    bool replaces;         /* there is an older file to lose */
    volatile bool started; /* something has been written; signal handlers look at this */
    px_text *text;         /* if this alone is set, what is written is appended there */
} px_output;

/* `path` must outlive the output. "-" is standard output. */
PX_MUST_USE bool px_output_open(px_output *output, const char *path, px_error *error);

PX_MUST_USE bool px_output_write(px_output *output, px_span bytes, px_error *error);

/* Whether the path, which may be NULL, leads to this file. */
bool px_is_named_by(const struct stat *file, const char *path);

/* Whether publishing would replace the file of this name, which need not exist. */
bool px_output_leads_to(const px_output *output, const char *path);

/* Reports what the system had put off reporting. Close all outputs before publishing any. */
PX_MUST_USE bool px_output_close(px_output *output, px_error *error);

/* Gives a closed file its name, with `suffix` added. */
PX_MUST_USE bool px_output_publish(px_output *output, const char *suffix, px_error *error);

/* Removes the file that has its name with `suffix` added, if that is possible. */
void px_output_remove(const px_output *output, const char *suffix);

/* Removes a file that was not published. */
void px_output_free(px_output *output);

#endif
