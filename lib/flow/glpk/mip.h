/* A mixed integer program as plain arrays: a model, as it is read or written. */
#ifndef PX_FLOW_GLPK_MIP_H
#define PX_FLOW_GLPK_MIP_H

#include "base/memory.h"
#include "base/text.h"

typedef struct {
    size_t name;         /* where it starts among the names */
    double lower, upper; /* infinite if there is none */
} px_mip_row;

typedef struct {
    size_t name;
    double lower, upper, cost;
    bool is_integer;
    size_t first, end; /* of its entries */
} px_mip_column;

typedef struct {
    size_t row;
    double value; /* never 0 */
} px_mip_entry;

typedef struct {
    size_t row_count, column_count, entry_count, name_bytes;
    bool maximises;
    double constant; /* of the objective */
    px_mip_row *rows;
    px_mip_column *columns;
    px_mip_entry *entries;
    char *names; /* each with a terminator */
    px_arena arena;
} px_mip;

/* Gives a program that has its four counts zeroed arrays. */
PX_MUST_USE bool px_mip_allocate(px_mip *mip, px_error *error);
void px_mip_free(px_mip *mip);

/* Fails unless every index in it leads somewhere. */
PX_MUST_USE bool px_mip_check(const px_mip *mip, px_error *error);

/* Appends a name and its terminator to what will be a program's names, and says where it starts. */
size_t px_mip_add_name(px_text *names, const char *name);

typedef struct {
    size_t column;
    double value;
} px_mip_term;

/* Row r has terms[starts[r]] up to terms[starts[r + 1]], in the order of the columns. */
typedef struct {
    size_t *starts;
    px_mip_term *terms;
} px_mip_sums;

/* The arena remembers a failure. */
px_mip_sums px_mip_by_rows(const px_mip *mip, px_arena *arena);

#endif
