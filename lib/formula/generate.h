/* Writes a plan as OpenCL C. None of the user's text goes into it: only numbers. */
#ifndef PX_FORMULA_GENERATE_H
#define PX_FORMULA_GENERATE_H

#include "formula/plan.h"

/*
 * Appends the macros that kernels/pessimism.cl expects, for `lanes` candidates to a work-item
 * and `tile` scenarios at a time in local memory (0 for none).
 */
void px_generate_opencl(const px_plan *plan, size_t lanes, size_t tile, px_text *source);

#endif
