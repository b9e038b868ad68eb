/* The part of a graph that one target needs, as steps in the order of evaluation. */
#ifndef PX_FORMULA_PROOF_TAPE_H
#define PX_FORMULA_PROOF_TAPE_H

#include "base/memory.h"
#include "formula/factor.h"
#include "formula/graph.h"

/* A set of factors. Beyond 64 they share bits, so it may guide a search but proves nothing. */
typedef uint64_t px_factor_set;

static inline px_factor_set px_only_factor(size_t factor)
{
    return (px_factor_set)1 << factor % 64;
}

typedef struct {
    px_operation operation;              /* or PX_SQUARE */
    uint32_t operands[PX_MOST_OPERANDS]; /* earlier steps; spare ones repeat the first */
    px_ref node;
    uint32_t first, end; /* it depends on no factor outside first .. end - 1 */
    px_factor_set factors;
} px_tape_step;

/*
 * First come the steps that are the same in every scenario, then one for each factor that the
 * target depends on, and then the rest. Factors are numbered in that order.
 */
typedef struct {
    const px_graph *graph;
    px_tape_step *steps;
    size_t count, fixed_count, factor_count;
    size_t result; /* the target's step */
} px_tape;

PX_MUST_USE bool px_tape_record(px_tape *tape, const px_graph *graph, px_ref target,
                                px_arena *arena, px_error *error);

/* A factor's place among all the uncertain ones. */
static inline size_t px_tape_column(const px_tape *tape, size_t factor)
{
    return tape->graph->nodes[tape->steps[tape->fixed_count + factor].node].operands[0];
}

#endif
