/* Which columns of a table are its criteria, and reading them as scores. */
#ifndef PX_MCOU_CRITERIA_H
#define PX_MCOU_CRITERIA_H

#include "base/option.h"
#include "mcou/scores.h"
#include "table/rows.h"

/* The lists of columns given with --min and --max. */
typedef struct {
    px_strings minimize, maximize;
} px_criteria_choice;

static inline bool px_criteria_are_chosen(const px_criteria_choice *choice)
{
    return choice->minimize.count + choice->maximize.count > 0;
}

typedef struct {
    size_t count;
    px_columns columns; /* the criteria in the table's order; then the violation, or PX_NONE */
    px_direction *directions;
    px_arena arena;
} px_criteria;

/* Takes the chosen columns, or else those named min: and max:. There may be none. */
PX_MUST_USE bool px_criteria_find(px_criteria *criteria, const px_header *header,
                                  const px_criteria_choice *choice, px_error *error);

/* The last step of that, for those who list the criteria's columns themselves. */
PX_MUST_USE bool px_criteria_add_violation(px_criteria *criteria, const px_header *header,
                                           px_error *error);

/* Fails if there are no criteria. */
PX_MUST_USE bool px_criteria_require(const px_criteria *criteria, const px_header *header,
                                     px_error *error);

/* Makes `scores` those of the rows. A missing violation is infinite. */
PX_MUST_USE bool px_criteria_read(const px_criteria *criteria, const px_rows *rows,
                                  px_matrix *scores, px_error *error);

void px_criteria_free(px_criteria *criteria);

#endif
