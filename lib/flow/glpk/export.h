/* A network as a model for other solvers. It needs no GLPK. */
#ifndef PX_FLOW_GLPK_EXPORT_H
#define PX_FLOW_GLPK_EXPORT_H

#include "flow/glpk/language.h"
#include "flow/network/reduce.h"

/* Writes a model, whole or not at all, in the language that its name says. */
PX_MUST_USE bool px_export_model(const char *path, const px_network *network,
                                 const px_reduced *reduction, px_error *error);

#endif
