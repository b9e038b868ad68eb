/* The engine's life, its material and its pupils' weights. */
#include "base/threads.h"
#include "cluster/collective.h"
#include "learn/mlp/engine/state.h"

#include <stdlib.h>
#include <string.h>

static bool furnish(px_mlp_engine *engine, size_t pupils, px_error *error)
{
    px_arena *arena = &engine->arena;
    engine->training = PX_NEW(arena, px_desk, engine->threads);
    engine->judging = PX_NEW(arena, px_desk, engine->threads);
    engine->pupils = PX_NEW(arena, px_pupil, pupils);
    if (!px_arena_check(arena, error)) {
        engine->threads = 0;
        return false;
    }
    for (size_t i = 0; i < engine->threads; i++)
        engine->training[i] = engine->judging[i] =
            (px_desk){.dense = engine->dense, .topology = engine->topology};

    const size_t size = engine->network_size;
    engine->pupil_count = pupils;
    for (px_pupil *p = engine->pupils; p < engine->pupils + pupils; p++) {
        p->weights = (px_mirror){PX_NEW(arena, float, size), .count = size};
        p->means = (px_mirror){PX_NEW(arena, float, size), .count = size};
        p->squares = (px_mirror){PX_NEW(arena, float, size), .count = size};
    }
    return px_arena_check(arena, error);
}

px_mlp_engine *px_mlp_engine_new(const px_topology *topology, size_t pupils, px_opencl *opencl,
                                 px_simd simd, px_error *error)
{
    px_mlp_engine *engine = px_allocate(sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->topology = topology;
    engine->network_size = px_network_size(topology);
    engine->loss_count = topology->classifies ? 1 : px_output_count(topology);
    engine->dense = opencl ? px_opencl_dense(opencl, error) : px_native_dense(simd, error);
    if (engine->dense) {
        engine->threads = engine->dense->is_native ? px_thread_count() : 1;
        if (furnish(engine, pupils, error))
            return engine;
    }
    px_mlp_engine_free(engine);
    return NULL;
}

bool px_mlp_load(px_mlp_engine *engine, const px_material *material, px_error *error)
{
    const px_data *data = material->data;
    const px_scaling *scaling = material->scaling;
    const px_perturbations *perturbations = material->perturbations;
    const px_supply supply = {.rows = data->rows,
                              .columns = data->columns,
                              .values = data->values,
                              .value_size = px_storage_size(data->storage),
                              .starts = data->storage == PX_SPARSE ? data->starts : NULL,
                              .indices = data->indices,
                              .offsets = scaling ? scaling->offsets : NULL,
                              .divisors = scaling ? scaling->divisors : NULL,
                              .variants = perturbations ? &perturbations->values : NULL,
                              .gain_of = perturbations ? perturbations->gain_of : NULL,
                              .shift_of = perturbations ? perturbations->offset_of : NULL,
                              .labels = material->labels,
                              .targets = material->targets,
                              .target_count = px_output_count(engine->topology)};
    engine->cluster = data->cluster;
    return engine->dense->table->load(engine->dense, &supply, error);
}

bool px_mlp_set(px_mlp_engine *engine, size_t pupil, const float *network, px_error *error)
{
    px_dense *dense = engine->dense;
    px_pupil *p = &engine->pupils[pupil];
    const size_t size = engine->network_size * sizeof(float);
    memcpy(p->weights.host, network, size);
    memset(p->means.host, 0, size);
    memset(p->squares.host, 0, size);
    p->steps = 0;
    return dense->table->push(dense, &p->weights, true, error) &&
           dense->table->push(dense, &p->means, true, error) &&
           dense->table->push(dense, &p->squares, true, error);
}

bool px_mlp_get(px_mlp_engine *engine, size_t pupil, float *network, px_error *error)
{
    const px_mirror *weights = &engine->pupils[pupil].weights;
    if (!px_mirror_collect(engine->dense, weights, error))
        return false;
    const size_t size = engine->network_size * sizeof(float);
    memcpy(network, weights->host, size);
    return px_cluster_broadcast(engine->cluster, 0, network, size, error);
}

static void drop_mirrors(px_dense *dense, px_mirror *const *mirrors)
{
    for (; *mirrors; mirrors++)
        dense->table->drop_mirror(dense, *mirrors);
}

void px_mlp_engine_free(px_mlp_engine *engine)
{
    if (!engine)
        return;
    px_dense *dense = engine->dense;
    for (size_t i = 0; i < engine->threads; i++) {
        px_desk_free(&engine->training[i]);
        px_desk_free(&engine->judging[i]);
    }
    for (size_t i = 0; i < engine->pupil_count; i++) {
        px_pupil *p = &engine->pupils[i];
        drop_mirrors(dense,
                     (px_mirror *[]){&p->weights, &p->means, &p->squares, &p->rows, &p->variants,
                                     &p->importances, &p->emphases, &p->losses, NULL});
    }
    if (dense) {
        drop_mirrors(dense, (px_mirror *[]){&engine->networks, &engine->rows, &engine->variants,
                                            &engine->results, &engine->guesses,
                                            &engine->derivatives, NULL});
        dense->table->free(dense);
    }
    px_arena_free(&engine->arena);
    free(engine);
}
