/* A data set while it is read: what dataset.c and pool.c have in common. */
#ifndef PX_LEARN_DATA_INTAKE_H
#define PX_LEARN_DATA_INTAKE_H

#include "learn/data/features.h"
#include "learn/data/pairs.h"
#include "learn/data/roles.h"
#include "learn/data/target.h"
#include "learn/data/weights.h"

typedef struct {
    px_dataset *dataset;
    px_reader *reader;
    const px_header *header;
    const px_data_choice *choice;
    const px_monitor *monitor;
    bool sparse;

    px_column_roles roles;
    px_row_sieve sieve;
    px_features features;
    px_pair_buffer pairs;
    px_target_reader targets;
    px_attribute suspect, groups, cohorts;
    size_t origin_capacity;
    px_class_weights class_weights;
    px_matrix block_weights, weights;
    size_t rows_read; /* by all ranks, once they have pooled */
} px_intake;

/* Whether the rows so far have shown what each column holds. */
bool px_intake_is_settled(px_intake *intake);

/* Drops the rows so far, and keeps what they have shown. */
void px_intake_drop_rows(px_intake *intake);

/* Collective. Leaves each rank its rows, and all else as if it had read the whole table. */
PX_MUST_USE bool px_intake_pool(px_intake *intake, px_cluster *cluster, px_error *error);

/* Always false. */
bool px_refuse_suspect(const px_intake *intake, const char *file, px_error *error);

#endif
