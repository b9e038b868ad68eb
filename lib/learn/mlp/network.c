#include "learn/mlp/network.h"

#include <math.h>

/* Variances of weights, times the number of inputs. Small ones give smoother fits. */
static const double FIRST_VARIANCE = 0.33;
static const double LAST_VARIANCE = 0.33;

static double initial_limit(const px_topology *topology, size_t layer)
{
    /* With these a signal keeps its size through any depth (He; LeCun). */
    static const double VARIANCES[] = {[PX_RELU] = 2, [PX_TANH] = 1, [PX_LOGISTIC] = 16};
    const double variance = layer + 1 == topology->layer_count ? LAST_VARIANCE
                            : layer == 0                       ? FIRST_VARIANCE
                                                               : VARIANCES[topology->activation];
    return sqrt(3 * variance / (double)topology->widths[layer]);
}

void px_draw_network(const px_topology *topology, px_random random, float *network)
{
    for (size_t layer = 0; layer < topology->layer_count; layer++) {
        const size_t inputs = topology->widths[layer], units = topology->widths[layer + 1];
        const double limit = initial_limit(topology, layer);
        /* Logistic units rest at a half, which the next biases cancel. */
        const float rest = layer > 0 && topology->activation == PX_LOGISTIC ? 0.5F : 0;
        float *biases = network + inputs * units;
        for (size_t j = 0; j < units; j++)
            biases[j] = layer == 0 && topology->layer_count > 1
                            ? (float)(limit * (2 * px_random_unit(&random) - 1))
                            : 0;
        for (size_t i = 0; i < inputs; i++) {
            for (size_t j = 0; j < units; j++) {
                network[i * units + j] = (float)(limit * (2 * px_random_unit(&random) - 1));
                biases[j] -= rest * network[i * units + j];
            }
        }
        network = biases + units;
    }
}

double px_squared_weights(const px_topology *topology, const float *network)
{
    double sum = 0;
    for (size_t layer = 0; layer < topology->layer_count; layer++) {
        const size_t units = topology->widths[layer + 1], count = topology->widths[layer] * units;
        for (size_t i = 0; i < count; i++)
            sum += (double)network[i] * network[i];
        network += count + units;
    }
    return sum;
}
