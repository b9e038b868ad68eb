/*
 * A perceptron is its topology and one array of floats. Layer after layer, that holds the weights
 * from each input to all of the layer's units, and then the units' biases.
 */
#ifndef PX_LEARN_MLP_NETWORK_H
#define PX_LEARN_MLP_NETWORK_H

#include "base/random.h"

typedef enum { PX_RELU, PX_TANH, PX_LOGISTIC } px_activation;

enum { PX_MOST_LAYERS = 1000 };

typedef struct {
    size_t layer_count;       /* the hidden ones, of which there may be none, and the output */
    const size_t *widths;     /* the features, and then each layer's units */
    px_activation activation; /* of the hidden units */
    bool classifies; /* a softmax over an output for each class; else one for each target */
} px_topology;

/* Its weights and its biases. */
static inline size_t px_layer_size(const px_topology *topology, size_t layer)
{
    return (topology->widths[layer] + 1) * topology->widths[layer + 1];
}

/* Where a layer starts in the array; for `layer_count`, the array's length. */
static inline size_t px_layer_start(const px_topology *topology, size_t layer)
{
    size_t start = 0;
    for (size_t i = 0; i < layer; i++)
        start += px_layer_size(topology, i);
    return start;
}

static inline size_t px_network_size(const px_topology *topology)
{
    return px_layer_start(topology, topology->layer_count);
}

static inline size_t px_output_count(const px_topology *topology)
{
    return topology->widths[topology->layer_count];
}

/* Draws the weights with which training starts. */
void px_draw_network(const px_topology *topology, px_random random, float *network);

/* The sum of the squared weights, biases left out. */
double px_squared_weights(const px_topology *topology, const float *network);

#endif
