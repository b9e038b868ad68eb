/* What fronts are measured against: a reference point and the true front, both as scores. */
#ifndef PX_MCOU_QUALITY_YARDSTICK_H
#define PX_MCOU_QUALITY_YARDSTICK_H

#include "mcou/criteria.h"
#include "table/reader.h"

/* Reads a comma list in the criteria's own units, or one number for all. */
PX_MUST_USE bool px_reference_parse(const char *list, const px_criteria *criteria,
                                    double *reference, px_error *error);

/* A tenth of each extent beyond its worst end. The monitor is told. */
PX_MUST_USE bool px_reference_choose(const px_limits *extents, const px_criteria *criteria,
                                     const px_monitor *monitor, double *reference, px_error *error);

/*
 * Makes `truth` the feasible, complete rows of a file, in the columns that have the names of the
 * criteria of `header`. Fails unless there is such a row, and all are finite.
 */
PX_MUST_USE bool px_true_front_load(const char *path, const px_reader_options *reading,
                                    const px_header *header, const px_criteria *criteria,
                                    px_matrix *truth, px_error *error);

#endif
