/* The part that each row and column of a program plays in a fixed-charge network. */
#ifndef PX_FLOW_GLPK_ROLES_H
#define PX_FLOW_GLPK_ROLES_H

#include "flow/glpk/amount.h"
#include "flow/glpk/mip.h"

typedef struct {
    bool is_node;    /* otherwise it limits nothing, or has become a column's bound or fee */
    size_t live;     /* its columns that are not fixed */
    size_t switches; /* among those */
    px_amount moved; /* what the fixed ones add to its bounds */
    double divisor;  /* which makes it outflow less inflow */
} px_row_role;

typedef enum {
    PX_FLOW,
    PX_FIXED,
    PX_SWITCH, /* a binary that makes room in one node's row: an arc from or to the outside */
    PX_FEE     /* a binary that has become a flow's fee */
} px_column_kind;

typedef struct {
    px_column_kind kind;
    double lower, upper, cost, fee;
    size_t degree;
    px_mip_entry ends[2]; /* in nodes' rows; none if it is fixed */
} px_column_role;

typedef struct {
    const px_mip *mip;
    px_mip_sums sums;
    px_row_role *rows;
    px_column_role *columns; /* whose costs are to be minimised */
    double constant;
    px_arena arena;
} px_mip_roles;

/* The roles must start zeroed. A failure names the row or the column that has no part to play. */
PX_MUST_USE bool px_assign_mip_roles(px_mip_roles *roles, const px_mip *mip, px_error *error);

/* Gives the nodes' divisors their signs, so that each flow leaves one end and enters the other. */
PX_MUST_USE bool px_orient_nodes(px_mip_roles *roles, px_error *error);

void px_mip_roles_free(px_mip_roles *roles);

typedef struct {
    double lower, upper;
} px_mip_limits;

/* Of the sum of a row's live columns, divided by a number of either sign. */
px_mip_limits px_row_limits(const px_mip_roles *roles, size_t row, double divisor);

/* Names, for messages. */
px_excerpt px_mip_row_name(const px_mip_roles *roles, size_t row);
px_excerpt px_mip_column_name(const px_mip_roles *roles, size_t column);

#define px_fail_as_no_network(error, ...) px_fail(error, "not a fixed-charge network: " __VA_ARGS__)

#endif
