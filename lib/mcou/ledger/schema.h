/* What each column of a table of outcomes is for. */
#ifndef PX_MCOU_LEDGER_SCHEMA_H
#define PX_MCOU_LEDGER_SCHEMA_H

#include "formula/problem.h"
#include "mcou/criteria.h"

/* What the user has said. Any of the three texts may be NULL. */
typedef struct {
    const char *by, *over, *weight;
    const px_criteria_choice *criteria;
    const px_problem_source *formulas;
    bool witnesses;
} px_schema_choice;

typedef struct {
    const px_header *header;
    px_columns by, over; /* those that identify a candidate, and a scenario; there may be none */
    bool by_is_inferred;
    size_t weight; /* or PX_NONE */

    /* The table's criteria and violation are goals too; the violation's has no name. */
    px_problem problem;
    px_column_scope scope;
} px_schema;

/* Fills in a zeroed schema, which must not move, and must be freed even if this fails. */
PX_MUST_USE bool px_schema_find(px_schema *schema, const px_header *header,
                                const px_schema_choice *choice, px_error *error);

void px_schema_free(px_schema *schema);

#endif
