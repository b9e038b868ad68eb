/* Reads statements into a problem, from one text after another. */
#ifndef PX_FORMULA_LOADER_H
#define PX_FORMULA_LOADER_H

#include "formula/problem.h"

typedef struct {
    px_problem *problem;
    const px_strings *definitions;
    px_parser parser;
    px_scope table; /* where the names that are no symbols are looked for, if anywhere */
    px_names names; /* of the symbols */
    struct px_symbol *symbols;
    size_t capacity;
    px_names goal_names;
} px_loader;

/* The loader must not move, and must be freed even if this fails. It keeps `error` for reading. */
PX_MUST_USE bool px_loader_start(px_loader *l, px_problem *problem, const px_problem_source *source,
                                 px_scope table, px_error *error);

/* The text starts on this line of the file. */
PX_MUST_USE bool px_loader_read(px_loader *l, const char *file, size_t line, px_span text);

/* Fails if a definition has set no param. */
PX_MUST_USE bool px_loader_finish(const px_loader *l, px_error *error);

void px_loader_free(px_loader *l);

#endif
