/* The loops of loops.h, compiled once for each instruction set. */
#include "compute/nearest/precise.h"
#include "compute/nearest/quick.h"

const px_nearest_loops PX_SIMD_NAME(px_nearest_loops) = {.widen = widen,
                                                         .squared_gap = squared_gap,
                                                         .scaled_dot = scaled_dot,
                                                         .exact_dot = exact_dot,
                                                         .squared_byte_gap = squared_byte_gap,
                                                         .normalise = normalise,
                                                         .centre = centre,
                                                         .dot = dot,
                                                         .subtract = subtract,
                                                         .add_multiple = add_multiple,
                                                         .multiply = multiply,
                                                         .likeliest = likeliest,
                                                         .squared_box_gap = squared_box_gap};
