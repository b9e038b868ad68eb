/* What the engine's files share. */
#ifndef PX_LEARN_MLP_ENGINE_STATE_H
#define PX_LEARN_MLP_ENGINE_STATE_H

#include "learn/mlp/engine/desk.h"
#include "learn/mlp/engine/team.h"

typedef struct {
    px_mirror weights, means, squares;
    size_t steps;
    px_mirror rows, variants, importances, emphases, losses; /* of its epoch */
} px_pupil;

struct px_mlp_engine {
    px_dense *dense;
    const px_topology *topology;
    size_t network_size, loss_count;

    size_t pupil_count;
    px_pupil *pupils;
    px_team team;
    px_cluster *cluster;   /* the material's */
    px_mirror derivatives; /* of one pupil after another; only for a cluster */

    size_t threads; /* that may call the device; each has a desk for training and one for judging */
    px_desk *training, *judging;
    px_mirror networks, rows, variants, results, guesses; /* of what is being judged or run */
    px_arena arena;
};

#endif
