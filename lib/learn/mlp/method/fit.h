/* Trains a perceptron, or a front of them, for the worst case over a set of scenarios. */
#ifndef PX_LEARN_MLP_METHOD_FIT_H
#define PX_LEARN_MLP_METHOD_FIT_H

#include "compute/compute.h"
#include "learn/data/dataset.h"
#include "learn/data/perturbations.h"
#include "learn/mlp/network.h"

enum { PX_MOST_WEIGHTS = 100000000 }; /* in a network, and in a population */

typedef enum {
    PX_AIM_LOSS,
    PX_AIM_ERROR,
    PX_AIM_MISS,
    PX_AIM_FALSE_ALARM,
    PX_AIM_RMSE, /* in the targets' own units */
    PX_AIM_WEIGHTS,
    PX_AIM_MEAN_LOSS,
    PX_AIM_MEAN_ERROR
} px_aim_kind;

/* A criterion, which suits the task. */
typedef struct {
    px_aim_kind kind;
    size_t subject; /* a class or a target; PX_NONE where it names none */
} px_aim;

typedef enum { PX_BY_GRADIENT, PX_BY_EVOLUTION, PX_BY_HYBRID } px_mlp_method;

/* A count or a rate of 0, and a decay of NaN, leave the choice to the method. */
typedef struct {
    px_topology topology;
    const px_aim *aims;
    size_t aim_count;
    px_mlp_method method;
    size_t epochs, batch, population, generations;
    double rate, decay;
    double validation; /* the share of the rows that is held out */
    uint64_t seed;

    /* Each pair of a group and a perturbation is a scenario. Either may be absent. */
    const uint32_t *groups; /* of each row; none is empty */
    const px_names *group_names;
    const px_perturbations *perturbations;
} px_mlp_settings;

/* Networks that none of the others beats. */
typedef struct {
    size_t count, favourite;                /* the best compromise */
    float *networks;                        /* one after another */
    double *target_offsets, *target_scales; /* a target is offset + scale * output */
    px_matrix criteria;                     /* a row for each network, and a column for each aim */
    size_t judged_rows;                     /* on which those were measured */
    bool judged_apart;                      /* they were held out, and not trained on */
    bool is_blind;                          /* the favourite gives every row the same answer */

    /* A row for each epoch or generation, under these names. */
    px_matrix history;
    px_header history_columns;
    px_arena arena;
} px_mlp_front;

/* Fills in a zeroed front from a prepared data set, and the choices that were left to it. */
PX_MUST_USE bool px_mlp_fit(px_mlp_front *front, const px_dataset *dataset,
                            px_mlp_settings *settings, px_compute *compute, px_error *error);

/* Whether one network is faultless on the training rows, which leaves no trade-off. */
bool px_front_is_rote(const px_mlp_front *front);

void px_mlp_front_free(px_mlp_front *front);

#endif
