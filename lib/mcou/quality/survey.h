/* Measures the front of a table, or of each group of its rows. */
#ifndef PX_MCOU_QUALITY_SURVEY_H
#define PX_MCOU_QUALITY_SURVEY_H

#include "base/monitor.h"
#include "mcou/criteria.h"

/* Set the first five members, and zero the rest. */
typedef struct {
    const px_criteria *criteria;
    const px_columns *by;    /* the columns that make groups; with none, there is one group */
    bool hypervolume;        /* is wanted */
    const double *reference; /* as scores; NULL to have one chosen */
    const px_matrix *truth;  /* as scores; with no rows, no distances are wanted */

    px_table labels; /* the first row of each group, if `by` has columns */
    size_t offered, infeasible, incomplete;

    px_names group_names;
    struct px_survey_group *groups;
    size_t group_count, group_capacity;
    px_matrix block;
} px_survey;

enum { PX_MOST_INDICATORS = 5 };

/* The names of the columns that px_survey_measure() gives. Returns their number. */
size_t px_survey_columns(const px_survey *survey, const char *names[PX_MOST_INDICATORS]);

/* This may drop rows from `rows`. */
PX_MUST_USE bool px_survey_add(px_survey *survey, px_rows *rows, px_error *error);

/* Makes `results` a row for each group, in the order of their first rows. Call it once. */
PX_MUST_USE bool px_survey_measure(px_survey *survey, const px_monitor *monitor, px_matrix *results,
                                   px_error *error);

void px_survey_free(px_survey *survey);

#endif
