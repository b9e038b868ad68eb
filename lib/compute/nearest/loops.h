/* The search's inner loops, which simd.c has for each instruction set. */
#ifndef PX_COMPUTE_NEAREST_LOOPS_H
#define PX_COMPUTE_NEAREST_LOOPS_H

#include "compute/compute.h"

/* A panel holds PX_PANEL vectors of floats, in strips within which they alternate. */
enum { PX_PANEL = 64, PX_STRIP = 16, PX_TILE = 6 /* vectors that meet a panel at once */ };

static inline size_t px_panel_index(size_t width, size_t vector, size_t coordinate)
{
    return (vector / PX_STRIP * width + coordinate) * PX_STRIP + vector % PX_STRIP;
}

/* A dense row as it is stored. */
typedef struct {
    const void *values;
    uint32_t value_size, count; /* short, so that it is passed in registers */
} px_stored_row;

typedef struct {
    /* These give the same bits with every instruction set. */
    void (*widen)(px_stored_row row, double *values);
    double (*squared_gap)(const double *point, px_stored_row row, const double *gains);
    double (*scaled_dot)(const double *point, px_stored_row row, const double *offsets,
                         const double *gains);
    double (*exact_dot)(const double *a, const double *b, size_t count);
    uint32_t (*squared_byte_gap)(const uint8_t *a, const uint8_t *b, size_t count);
    /* Scales the point, makes its length 1, and returns the length that it had; which may be 0. */
    double (*normalise)(double *point, const double *offsets, const double *gains, size_t count);
    /* Rounds (point - centre) * gains, cut off at PX_FARTHEST_COORDINATE. */
    void (*centre)(const double *point, const double *centre, const double *gains, size_t count,
                   float *centred);

    float (*dot)(const float *a, const float *b, size_t count);
    /* Makes `gap` a - b, and returns its squared length. All three are padded to whole strips. */
    float (*subtract)(const float *a, const float *b, size_t count, float *gap);
    void (*add_multiple)(float *sum, float factor, const float *term, size_t count);
    /* Up to PX_TILE vectors by a panel's: PX_PANEL products for each. The last two are aligned. */
    void (*multiply)(const float *vectors, size_t count, size_t stride, const float *panel,
                     size_t width, float *products);
    /* The vector of a panel with the least half - product, if that is below the bar; or PX_NONE. */
    size_t (*likeliest)(const float *halves, const float *products, float bar);
    /* A box is its lows and then its highs. The width is of whole strips. */
    float (*squared_box_gap)(const float *vector, const float *box, size_t width);
} px_nearest_loops;

/* Sums of squares stay finite. Cutting off brings no two points further apart. */
#define PX_FARTHEST_COORDINATE 0x1p46

enum { PX_MOST_BYTES_SUMMED = 1 << 15 }; /* by squared_byte_gap() */

extern const px_nearest_loops px_nearest_loops_baseline, px_nearest_loops_avx2,
    px_nearest_loops_avx512;

static inline const px_nearest_loops *px_nearest_loops_for(px_simd simd)
{
    switch (simd) {
#ifdef PX_HAVE_X86_SIMD
    case PX_SIMD_AVX512: return &px_nearest_loops_avx512;
    case PX_SIMD_AVX2: return &px_nearest_loops_avx2;
#endif
    default: return &px_nearest_loops_baseline;
    }
}

#endif
