/* What each column of a training table is for. */
#ifndef PX_LEARN_DATA_ROLES_H
#define PX_LEARN_DATA_ROLES_H

#include "learn/data/dataset.h"

typedef struct {
    px_columns features; /* in the table's order */
    px_columns targets;
    size_t weight, scenario, cohort; /* or PX_NONE */
    size_t suspect; /* a column that is an unused target if it looks like labels, or PX_NONE */
} px_column_roles;

/* The suspect, if it is a feature, is the last one. */
PX_MUST_USE bool px_column_roles_choose(px_column_roles *roles, const px_reader *reader,
                                        const px_data_choice *choice, const px_monitor *monitor,
                                        px_error *error);

void px_column_roles_free(px_column_roles *roles);

#endif
