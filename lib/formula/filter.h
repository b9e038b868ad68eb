/* Keeps the rows of a table that meet a condition on its columns: --where. */
#ifndef PX_FORMULA_FILTER_H
#define PX_FORMULA_FILTER_H

#include "table/rows.h"

typedef struct px_filter px_filter;

/* The header and the condition must outlive the filter. */
px_filter *px_filter_new(const char *condition, const px_header *header, px_error *error);

/* Drops the rows where the condition is false, or depends on a missing value. */
PX_MUST_USE bool px_filter_apply(px_filter *filter, px_rows *rows, px_error *error);

void px_filter_free(px_filter *filter);

#endif
