/* The distinct cases that have come up, and what became of each. */
#ifndef PX_MCOU_SIMULATOR_CASEBOOK_H
#define PX_MCOU_SIMULATOR_CASEBOOK_H

#include "base/matrix.h"
#include "base/names.h"

typedef enum {
    PX_CASE_OK,
    PX_CASE_CRASHED,
    PX_CASE_TIMEOUT,
    PX_CASE_FLOOD,
    PX_CASE_GARBLED,
    PX_CASE_MISSING, /* an output is NaN */
    PX_CASE_SKIPPED, /* an input is NaN */
    PX_CASE_ENDINGS,

    PX_CASE_NEW = PX_CASE_ENDINGS,
    PX_CASE_QUEUED,
    PX_CASE_LOGGED /* an earlier run got its outputs, and this one has not asked for them yet */
} px_case_status;

/* As the log has them. */
extern const char *const px_case_endings[PX_CASE_ENDINGS];

/* Set the two counts, and it is empty. */
typedef struct {
    size_t input_count, output_count;
    px_names cases; /* the bytes of their inputs */
    px_matrix outputs;
    px_case_status *statuses;
    size_t capacity;
    px_text key;
} px_casebook;

/* Gives a case's number, after adding the case as PX_CASE_NEW if it is not there. */
PX_MUST_USE bool px_casebook_enter(px_casebook *book, const double *inputs, size_t *number,
                                   px_error *error);

void px_casebook_set(px_casebook *book, size_t number, px_case_status status,
                     const double *outputs);

/* Roughly, in bytes. */
size_t px_casebook_size(const px_casebook *book);

/* Leaves it empty, and fit for use. */
void px_casebook_free(px_casebook *book);

#endif
