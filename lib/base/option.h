/* A row of an option table: all that the parser, --help and completion know of an option. */
#ifndef PX_BASE_OPTION_H
#define PX_BASE_OPTION_H

#include "base/base.h"

typedef struct {
    const char **items;
    size_t count, capacity;
} px_strings;

/* A table ends with a row that has no name. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows give the first four in order */
typedef struct {
    char letter; /* of the short form, or 0 */
    const char *name;
    const char *argument; /* as --help names it; NULL for a flag, or where `choices` name it */
    const char *help;

    /* Exactly one of these is set. It receives the value, and decides how that is read. */
    bool *flag;
    const char **text;
    px_strings *texts;   /* may be repeated */
    uint64_t *count;     /* a whole number in least .. most */
    double *positive;    /* a finite number above 0 */
    double *nonnegative; /* the same, or 0 */
    int *choice;         /* an index into `choices` */

    uint64_t least, most;
    const char *const *choices; /* ends with NULL; for a text, words that completion offers */
    const char *implied;        /* makes the argument optional: what --name alone stands for */
    const char *environment;    /* a variable that holds the default */
    bool suits_host;            /* the ranks of one job may be given different values */
} px_option;

#endif
