/* Applies a model to a stream of rows, in memory that does not grow with their number. */
#ifndef PX_LEARN_APPLIER_H
#define PX_LEARN_APPLIER_H

#include "learn/data/encoder.h"
#include "learn/data/perturbed.h"
#include "learn/learner.h"
#include "table/writer.h"

/* The rows that got no prediction for one reason. */
typedef struct {
    size_t count;
    const char *file; /* of the first */
    size_t line;
} px_misses;

/* Set the first five in a zeroed one. They must outlive it. */
typedef struct {
    px_model *model; /* a foreign one is fitted to the table */
    px_wishes wishes;
    const char *perturb_path; /* scenarios, under each of which every row is written; or NULL */
    px_compute *compute;
    px_writer *writer;

    px_header columns; /* of the results */
    px_reader *reader;
    px_encoder *encoder;
    size_t expected_rows; /* for which the learner is started */
    void *started;
    px_perturbations perturbations;
    px_perturbed perturbed;
    px_matrix results, labelled; /* the second has the scenario in front */
    px_misses incomplete, overflowed;
    px_arena arena;
} px_applier;

/* Fails if the model cannot grant the wishes. */
PX_MUST_USE bool px_applier_start(px_applier *applier, px_error *error);

/* Adds the input's columns to the writer's, less what went with a prediction that is replaced. */
PX_MUST_USE bool px_applier_pass_input(px_applier *applier, const px_header *input,
                                       px_error *error);

/* Finds the features in the reader's table, and adds the results to the writer's columns. */
PX_MUST_USE bool px_applier_open(px_applier *applier, px_reader *reader, px_error *error);

/* Writes the reader's latest block with its results. */
PX_MUST_USE bool px_applier_write(px_applier *applier, const px_rows *rows, px_error *error);

/* The same for a run of its rows, once it is encoded and `expected_rows` is set. */
PX_MUST_USE bool px_applier_write_run(px_applier *applier, const px_rows *rows,
                                      const px_encoded *encoded, size_t first, size_t count,
                                      px_error *error);

/* How many rows a table may have, if so many have been read. Of a pipe, no more are known. */
size_t px_guess_rows(const px_reader *reader, size_t rows);

/* Tells of the rows that got no prediction. */
void px_applier_report(const px_applier *applier);

void px_applier_free(px_applier *applier);

#endif
