/* What each kind of tableau provides: dense rows on the CPU, sparse rows, and OpenCL. */
#ifndef PX_COMPUTE_ALGEBRA_ENGINE_H
#define PX_COMPUTE_ALGEBRA_ENGINE_H

#include "base/memory.h"
#include "compute/algebra/tableau.h"

enum { PX_LINE_BYTES = 64 }; /* of the cache */

/* As for px_tableau_pass(). */
typedef struct {
    const uint32_t *picks; /* NULL for the first `count` rows */
    size_t count;
    const double *factor; /* NULL if the visitor makes up the products */
    size_t width;
    px_block_visitor *visit;
    void *context;
    double *sums;
} px_tableau_sweep;

typedef struct {
    bool (*sweep)(px_tableau *tableau, const px_tableau_sweep *sweep, px_error *error);
    /* The diagonal and what lies above it. */
    bool (*gram)(px_tableau *tableau, const double *weights, double *gram, px_error *error);
    void (*release)(px_tableau *tableau); /* what is not in the arena; or NULL */
} px_tableau_engine;

/* An engine's own structure starts with this, and lies in its arena. */
struct px_tableau {
    const px_tableau_engine *engine;
    px_raw_rows raw; /* with offsets and divisors */
    px_arena arena;
};

/* Each takes its memory from the arena. */
px_tableau *px_native_tableau(const px_raw_rows *raw, px_arithmetic arithmetic, px_simd simd,
                              px_arena *arena, px_error *error);
px_tableau *px_sparse_tableau(const px_raw_rows *raw, px_arena *arena, px_error *error);
px_tableau *px_opencl_tableau(const px_raw_rows *raw, px_arithmetic arithmetic, px_opencl *opencl,
                              px_arena *arena, px_error *error);

static inline size_t px_picked(const uint32_t *picks, size_t place)
{
    return picks ? picks[place] : place;
}

static inline size_t px_padded_to(size_t count, size_t unit)
{
    return px_divide_up(count, unit) * unit;
}

#endif
