/* The values of a problem's factors, to and from tables. */
#ifndef PX_MCOU_POPULATION_H
#define PX_MCOU_POPULATION_H

#include "formula/factor.h"
#include "table/reader.h"
#include "table/writer.h"

/* Appends each factor's column. */
PX_MUST_USE bool px_find_factors(const px_header *header, const px_factors *factors,
                                 px_columns *columns, px_error *error);

/* What is asked of the values that are read. */
typedef enum { PX_MUST_EXIST, PX_MUST_FIT } px_demand;

/* Makes `values` the factors' values in the rows. */
PX_MUST_USE bool px_read_factors(const px_rows *rows, const px_factors *factors,
                                 const px_columns *columns, px_demand demand, px_matrix *values,
                                 px_error *error);

/* Reads the next `rows`, and appends their values. It fails at the end if there have been none. */
PX_MUST_USE bool px_load_more_factors(px_reader *reader, const px_factors *factors,
                                      const px_columns *columns, px_demand demand, px_rows *rows,
                                      px_matrix *values, px_error *error);

/* The same for a whole file. */
PX_MUST_USE bool px_load_factors(const char *path, const px_reader_options *options,
                                 const px_factors *factors, px_demand demand, px_matrix *values,
                                 px_error *error);

/* Adds a computed column for each factor. */
PX_MUST_USE bool px_declare_factors(px_writer *writer, const px_factors *factors, px_error *error);

#endif
