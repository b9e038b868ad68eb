/* Copies the part of a graph that some targets need, with other inputs. */
#ifndef PX_FORMULA_EXTRACT_H
#define PX_FORMULA_EXTRACT_H

#include "formula/evaluator.h"

/* Adds to `graph` what is to stand for an input. It is called once for each that is needed. */
typedef px_ref px_substitute(void *context, px_graph *graph, px_operation kind, size_t column);

/* The targets are changed to refer to `part`, where they have the very same values. */
PX_MUST_USE bool px_extract(px_graph *part, const px_graph *whole, px_target *targets, size_t count,
                            px_substitute *substitute, void *context, px_error *error);

#endif
