/*
 * What a trainer learns from. It is read a block at a time. Cells are parsed straight into the
 * narrowest type that holds them exactly, which widens in place, and they stay unscaled, also as a
 * model's vectors.
 */
#ifndef PX_LEARN_DATA_DATASET_H
#define PX_LEARN_DATA_DATASET_H

#include "learn/data/encoding.h"
#include "table/reader.h"

typedef enum {
    PX_ONE_TARGET,
    PX_SEVERAL_TARGETS, /* one, or more for regression */
    PX_UNUSED_TARGET,   /* a column of labels, if there is one, is named and set aside */
    PX_NO_TARGET        /* the same, but only -y or words make labels: numbers are features */
} px_targets;

static inline bool px_predicts_target(px_targets targets)
{
    return targets == PX_ONE_TARGET || targets == PX_SEVERAL_TARGETS;
}

enum { PX_BY_DEFAULT = -1 };

/* What the trainer needs, and what the user has chosen. Texts may be NULL. */
typedef struct {
    px_targets targets;
    px_scale usual_scale; /* for tables */
    const char *target, *features, *ignore, *weight, *class_weights, *scenario;
    int task, scale; /* a px_task and a px_scale, or PX_BY_DEFAULT */
    px_missing missing;
    const char *cohort; /* a column that says which rows belong together; it is no feature */
    bool wants_origins;
} px_data_choice;

/*
 * Where the rows are shared out (see px_data), the arrays are for this rank's rows, and what is
 * said of "a row" holds for all ranks together. The encoding, the names, and which arrays are NULL
 * are the same on each, even on one without rows.
 */
typedef struct {
    px_encoding encoding;
    px_data data;         /* at least one row and one column */
    uint32_t *labels;     /* to classify: each row's class, of two or more, none of them empty */
    px_matrix outcomes;   /* to regress: a column for each target */
    double *weights;      /* the row's times its class's, above 0; or NULL where all are 1 */
    uint32_t *groups;     /* each row's value in the scenarios' column, or NULL without one */
    px_names group_names; /* as they first appear; each has a row */
    uint32_t *cohorts;    /* the same for the cohorts' column */
    size_t cohort_count;
    size_t *origins; /* if wanted: each row's number in the table, where some may be left out */
} px_dataset;

/*
 * Reads the table into a zeroed data set. Values to be imputed are NaN as yet. If the reader has
 * sharers, this and px_dataset_prepare() are collective, and each rank gets a share.
 */
PX_MUST_USE bool px_dataset_read(px_dataset *dataset, px_reader *reader,
                                 const px_data_choice *choice, const px_monitor *monitor,
                                 px_error *error);

/*
 * Does all that depends on which rows are in the set, and so must be done inside a fold: imputes,
 * weighs the classes, and fits the scaling. Then every value is finite, scaled or not.
 */
PX_MUST_USE bool px_dataset_prepare(px_dataset *dataset, const px_data_choice *choice,
                                    px_error *error);

void px_dataset_free(px_dataset *dataset);

#endif
