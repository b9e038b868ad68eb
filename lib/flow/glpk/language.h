/* The languages of models. */
#ifndef PX_FLOW_GLPK_LANGUAGE_H
#define PX_FLOW_GLPK_LANGUAGE_H

#include "base/base.h"

typedef enum { PX_NO_MODEL, PX_MATHPROG, PX_CPLEX_LP, PX_MPS } px_model_language;

/* What a file's name says that it holds, compressed or not. */
px_model_language px_language_of(const char *path);

bool px_names_gzip(const char *path);

/* What starts a line of comment. */
static inline char px_comment_mark(px_model_language language)
{
    return language == PX_MATHPROG ? '#' : language == PX_CPLEX_LP ? '\\' : '*';
}

#endif
