/* CSV in memory, for a filter's input and for the log. Each cell is followed by a comma. */
#ifndef PX_MCOU_SIMULATOR_CELLS_H
#define PX_MCOU_SIMULATOR_CELLS_H

#include "base/text.h"

void px_add_text_cell(px_text *text, const char *cell);
void px_add_number_cells(px_text *text, const double *values, size_t count);

/* Turns the last comma into a line end. */
void px_end_row(px_text *text);

#endif
