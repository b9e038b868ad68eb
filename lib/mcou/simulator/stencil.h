/* A command or an input deck with {name} placeholders, ready to be filled in for each case. */
#ifndef PX_MCOU_SIMULATOR_STENCIL_H
#define PX_MCOU_SIMULATOR_STENCIL_H

#include "base/monitor.h"
#include "base/names.h"

/* Set the first three members, which are borrowed, and parse it. */
typedef struct {
    const char *name; /* for messages */
    px_span text;
    bool is_command;

    struct px_blank *blanks;
    size_t count, capacity;
} px_stencil;

/* Sets used[i] for each input that it names. A near miss of a name is an error. */
PX_MUST_USE bool px_stencil_parse(px_stencil *stencil, const px_names *inputs, bool *used,
                                  const px_monitor *monitor, px_error *error);

/* Appends the text, with a value for each placeholder. */
PX_MUST_USE bool px_stencil_fill(const px_stencil *stencil, const double *values, px_text *text,
                                 px_error *error);

void px_stencil_free(px_stencil *stencil);

#endif
