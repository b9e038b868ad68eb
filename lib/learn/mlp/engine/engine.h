/*
 * Runs and trains perceptrons in float, on whichever device has been chosen. It is written once, on
 * the table of operations in compute/dense/dense.h. Rows stay in their own units, and are perturbed
 * and scaled as a batch is gathered, so scenarios take no memory.
 */
#ifndef PX_LEARN_MLP_ENGINE_ENGINE_H
#define PX_LEARN_MLP_ENGINE_ENGINE_H

#include "compute/compute.h"
#include "learn/data/perturbations.h"
#include "learn/mlp/network.h"

/* What the networks see and should answer. Rows are perturbed and scaled in double. */
typedef struct {
    const px_data *data;
    const px_scaling *scaling;
    const px_perturbations *perturbations; /* or NULL */
    const uint32_t *labels;                /* to classify */
    const float *targets; /* to regress: row by row. To predict, neither is needed */
} px_material;

/* Rows of the material, each under one of its perturbations. */
typedef struct {
    size_t count;
    const uint32_t *rows;
    const uint32_t *perturbations; /* NULL if there are none */
} px_examples;

/*
 * One pass of Adam for one network. A batch's objective is the mean over its examples of weight *
 * loss, plus decay / 2 times the squared weights, biases left out. The loss is the log loss, or
 * half the sum of the targets' squared errors, each times its emphasis.
 */
typedef struct {
    px_examples examples;
    const float *weights;  /* of the examples; NULL for 1 */
    const float *emphases; /* of the targets; NULL for 1 */
    size_t batch;
    /* In its place, if the rows are shared out: each rank cuts its examples evenly into `steps`. */
    size_t steps;
    double mean_batch;            /* of all ranks together */
    double first_rate, last_rate; /* between which it falls evenly, batch by batch */
    double decay;
    float *losses; /* receives each example's as it was met, laid out as px_mlp_verdicts has them */
} px_epoch;

/* How networks do on examples: network by network, and in each example by example. */
typedef struct {
    float *losses;     /* the log loss; or for each target, its squared error */
    uint32_t *guesses; /* the likeliest class, the first among equals; or NULL */
} px_mlp_verdicts;

typedef struct px_mlp_engine px_mlp_engine;

/*
 * It has room to train so many networks, its pupils, which stay on the device with their moments.
 * With no OpenCL device it is native. The arguments must outlive it. No result depends on the
 * number of threads, and one that has diverged is not finite.
 */
px_mlp_engine *px_mlp_engine_new(const px_topology *topology, size_t pupils, px_opencl *opencl,
                                 px_simd simd, px_error *error);

/* Replaces the material, which must last until the next call. */
PX_MUST_USE bool px_mlp_load(px_mlp_engine *engine, const px_material *material, px_error *error);

/* Setting a pupil's weights starts its Adam afresh. */
PX_MUST_USE bool px_mlp_set(px_mlp_engine *engine, size_t pupil, const float *network,
                            px_error *error);
/* Collective if the rows are shared out: devices round differently, so all get the first rank's. */
PX_MUST_USE bool px_mlp_get(px_mlp_engine *engine, size_t pupil, float *network, px_error *error);

/*
 * Gives each of the first `count` pupils its epoch, side by side where that is faster. If the rows
 * are shared out this is collective, and a rank's epochs must have equally many examples.
 */
PX_MUST_USE bool px_mlp_train(px_mlp_engine *engine, const px_epoch *epochs, size_t count,
                              px_error *error);

/* `networks` are `count` arrays, one after another. The caller bounds the size of the verdicts. */
PX_MUST_USE bool px_mlp_judge(px_mlp_engine *engine, const float *networks, size_t count,
                              px_examples examples, px_mlp_verdicts verdicts, px_error *error);

/* The output units for each example, before any softmax. They depend on no other example. */
PX_MUST_USE bool px_mlp_run(px_mlp_engine *engine, const float *network, px_examples examples,
                            float *outputs, px_error *error);

void px_mlp_engine_free(px_mlp_engine *engine);
PX_DEFINE_AUTO_POINTER(px_mlp_engine)

#endif
