/* A problem, as pessimax-problem(5) describes it. */
#ifndef PX_FORMULA_PROBLEM_H
#define PX_FORMULA_PROBLEM_H

#include "base/monitor.h"
#include "base/option.h"
#include "cluster/cluster.h"
#include "formula/columns.h"
#include "formula/constraint.h"
#include "formula/factor.h"

enum { PX_LARGEST_PROBLEM = 16 << 20 /* bytes */, PX_MOST_NAMES = 200000, PX_MOST_EDGES = 16 };

typedef enum { PX_WORST, PX_MEAN, PX_QUANTILE, PX_CVAR, PX_REGRET } px_measure_kind;
extern const char *const px_measure_names[];

/* How the outcomes in all scenarios become one number. */
typedef struct {
    px_measure_kind kind;
    double level; /* of a quantile or a CVaR */
} px_measure;

/* A criterion, a constraint, or just a value with a name. */
typedef struct {
    const char *name, *place;
    px_ref node;
    px_measure measure;
    px_direction direction; /* of a criterion */
    px_margin margin;       /* of a constraint */
} px_goal;

typedef struct {
    px_goal *items;
    size_t count, capacity;
} px_goals;

typedef struct {
    const char *file; /* for messages */
    px_graph graph;
    px_factors variables, uncertain, outputs;
    px_goals criteria, constraints;
    px_goals scalars;            /* the params and lets that are in no array and need no output */
    px_measure measure;          /* of a criterion that names none */
    px_ref edges[PX_MOST_EDGES]; /* see edges.h */
    size_t edge_count;
    uint64_t fingerprint; /* of its words, params and measure, but not its layout or comments */
    px_arena arena;       /* names, places and lists */
} px_problem;

/* Where a problem's text comes from. */
typedef struct {
    const char *path;       /* or NULL */
    px_strings statements;  /* read after the file */
    px_strings definitions; /* NAME=VALUE, for params */
    const char *measure;    /* as after "using"; or NULL */
    px_cluster *cluster;    /* if all its ranks load the problem, the first reads for them */
} px_problem_source;

static inline bool px_problem_is_given(const px_problem_source *source)
{
    return source->path || source->statements.count > 0;
}

/* Fills a zeroed problem, which must be freed even if this fails. */
PX_MUST_USE bool px_problem_load(px_problem *problem, const px_problem_source *source,
                                 px_error *error);

/*
 * The same for formulas on a table, of which there need be none. Its columns are their only inputs,
 * and a declared factor is the column of its name. The scope's graph must be the problem's.
 */
PX_MUST_USE bool px_problem_load_on_table(px_problem *problem, const px_problem_source *source,
                                          px_column_scope *table, px_error *error);

/* Reads the text of --measure. */
PX_MUST_USE bool px_measure_parse(px_measure *measure, const char *text, px_error *error);

/* Tells if a table has a column that looks as if it would set a param. */
void px_warn_of_unread_params(const px_problem *problem, const px_header *header,
                              const px_monitor *monitor);

PX_MUST_USE bool px_goals_add(px_goals *goals, const px_goal *goal, px_error *error);

void px_problem_free(px_problem *problem);

#endif
