/* What one pass through a perceptron works on: its sheets, and the device's view of its arrays. */
#ifndef PX_LEARN_MLP_ENGINE_DESK_H
#define PX_LEARN_MLP_ENGINE_DESK_H

#include "base/memory.h"
#include "compute/dense/dense.h"
#include "learn/mlp/engine/engine.h"

/* Set `dense` and `topology` in a zeroed one. */
typedef struct {
    px_dense *dense;
    const px_topology *topology;
    size_t examples, networks; /* for which there is room */
    px_sheet *values;          /* the features, and then each layer's units */
    px_sheet *deltas;          /* of each layer; NULL unless it is for training */
    px_arena arena;
} px_desk;

PX_MUST_USE bool px_desk_prepare(px_desk *desk, size_t examples, size_t networks, bool trains,
                                 px_error *error);

/* From the features to the outputs. `wiring` is the first layer's. */
void px_desk_forward(const px_desk *desk, px_wiring wiring, px_stretch range);

/* From the last layer's deltas to the first's. */
void px_desk_backward(const px_desk *desk, const px_mirror *weights, px_stretch range);

static inline const px_sheet *px_desk_outputs(const px_desk *desk)
{
    return &desk->values[desk->topology->layer_count];
}

void px_desk_free(px_desk *desk);

/* Points a mirror at an array, which may be NULL, for the device to read or to write. */
PX_MUST_USE bool px_mirror_input(px_dense *dense, px_mirror *mirror, const void *array,
                                 size_t count, px_error *error);
PX_MUST_USE bool px_mirror_output(px_dense *dense, px_mirror *mirror, void *array, size_t count,
                                  px_error *error);
PX_MUST_USE bool px_mirror_collect(px_dense *dense, const px_mirror *mirror, px_error *error);

#endif
