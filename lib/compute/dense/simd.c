/* The loops of loops.h, compiled once for each instruction set. */
#include "compute/dense/descent.h"
#include "compute/dense/features.h"
#include "compute/dense/layers.h"
#include "compute/dense/losses.h"

const px_dense_loops PX_SIMD_NAME(px_dense_loops) = {.panel = PANEL,
                                                     .gather = gather,
                                                     .forward = forward,
                                                     .assess = assess,
                                                     .backward = backward,
                                                     .descend = descend,
                                                     .derive = derive,
                                                     .adjust = adjust};
