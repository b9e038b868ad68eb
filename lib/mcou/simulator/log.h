/*
 * The file of --exec-log: a table that only grows, with a line for each case that has ended. Users
 * keep these, so pessimax-simulator(7) fixes the format.
 */
#ifndef PX_MCOU_SIMULATOR_LOG_H
#define PX_MCOU_SIMULATOR_LOG_H

#include "mcou/simulator/casebook.h"
#include "mcou/simulator/simulator.h"

enum { PX_LOG_STAMP_LENGTH = 19 };

/* A zeroed px_log is closed, and ignores what it is given. */
typedef struct {
    const char *path;
    int descriptor;
    const px_simulation *simulation;
    char stamp[PX_LOG_STAMP_LENGTH + 1]; /* the last cell of the rows of this simulator */
    px_text pending;
} px_log;

/* Locks the file, and enters the cases that this simulator got right as PX_CASE_LOGGED. */
PX_MUST_USE bool px_log_open(px_log *log, const px_simulation *simulation, uint64_t fingerprint,
                             px_casebook *book, px_error *error);

typedef struct {
    const double *inputs, *outputs;
    px_case_status status;
    double seconds;
    const char *message; /* on one line */
} px_log_entry;

void px_log_add(px_log *log, const px_log_entry *entry);
PX_MUST_USE bool px_log_flush(px_log *log, px_error *error);

void px_log_free(px_log *log);

#endif
