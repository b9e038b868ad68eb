/* The loops of loops.h in double, compiled once for each instruction set. */
#define PX_REAL_BYTES 8
#include "compute/algebra/products.h"

const px_tableau_loops PX_SIMD_NAME(px_double_tableau) = TABLEAU_LOOPS;
