/* The loops of loops.h in float, compiled once for each instruction set. */
#define PX_REAL_BYTES 4
#include "compute/algebra/products.h"

const px_tableau_loops PX_SIMD_NAME(px_float_tableau) = TABLEAU_LOOPS;
