/*
 * Networks that are only run. A block of examples is gathered once, and then goes through one group
 * of networks after another, in sheets of the size that the device likes.
 */
#include "base/threads.h"
#include "learn/mlp/engine/state.h"

#include <omp.h>

enum { PRODUCTS_PER_THREAD = 1 << 21 }; /* the least, of weights times examples */
enum { JOBS_PER_THREAD = 4, GRAINS_PER_BLOCK = 2 };

typedef struct {
    const px_mlp_engine *engine;
    size_t examples, networks;
    bool assesses;
    size_t block, group; /* the examples and the networks in the sheets at once */
} trial;

static void size_sheets(trial *t)
{
    const px_dense *dense = t->engine->dense;
    const px_topology *topology = t->engine->topology;
    const size_t room = dense->sheet_bytes / sizeof(float), grain = dense->grain;
    size_t units = 0;
    for (size_t i = 1; i <= topology->layer_count; i++)
        units += topology->widths[i] + 1;
    const size_t features = topology->widths[0] + 1;
    const size_t wanted = dense->is_native ? GRAINS_PER_BLOCK * grain : room / (features + units);
    t->block = px_max(1, px_min(wanted, t->examples));
    t->group = px_max(1, px_min(t->networks, room / t->block / units));
}

static void try_block(const trial *t, const px_desk *desk, size_t first, px_stretch networks)
{
    const px_mlp_engine *e = t->engine;
    const px_dense_table *table = e->dense->table;
    const px_stretch range = {0, px_min(t->block, t->examples - first)};
    const px_picks picks = {&e->rows, &e->variants, .first = first};
    table->gather(e->dense, picks, desk->values, range);
    for (size_t n = networks.first; n < networks.end; n += t->group) {
        const size_t group = px_min(t->group, networks.end - n);
        const px_assessment assessment = {.picks = picks,
                                          .losses = &e->results,
                                          .guesses = &e->guesses,
                                          .first = n * t->examples + first,
                                          .networks = group,
                                          .stride = t->examples};
        px_desk_forward(
            desk, (px_wiring){&e->networks, n * e->network_size, group, e->network_size}, range);
        if (t->assesses)
            table->assess(e->dense, &assessment, px_desk_outputs(desk), range);
        else
            table->emit(e->dense, px_desk_outputs(desk), &e->results, first, range);
    }
}

static bool hold_trial(px_mlp_engine *engine, const float *networks, size_t count,
                       px_examples examples, bool assesses, px_error *error)
{
    px_dense *dense = engine->dense;
    const size_t weights = count * engine->network_size;
    if (count == 0 || examples.count == 0)
        return true;
    if (!px_mirror_input(dense, &engine->networks, networks, weights, error) ||
        !px_mirror_input(dense, &engine->rows, examples.rows, examples.count, error) ||
        !px_mirror_input(dense, &engine->variants, examples.perturbations, examples.count, error))
        return false;

    trial t = {engine, examples.count, count, .assesses = assesses};
    size_sheets(&t);
    const size_t blocks = px_divide_up(t.examples, t.block);
    const size_t threads = px_min(px_min(engine->threads, blocks * count),
                                  px_part_count(weights * examples.count, PRODUCTS_PER_THREAD));
    for (size_t i = 0; i < threads; i++)
        if (!px_desk_prepare(&engine->judging[i], t.block, t.group, false, error))
            return false;

    /* Where there are few blocks, the networks are divided too. */
    const size_t parts =
        threads > 1 ? px_min(count, px_divide_up(JOBS_PER_THREAD * threads, blocks)) : 1;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t job = 0; job < parts * blocks; job++) {
        const size_t part = job / blocks;
        try_block(
            &t, &engine->judging[omp_get_thread_num()], job % blocks * t.block,
            (px_stretch){px_part_start(count, parts, part), px_part_start(count, parts, part + 1)});
    }
    return px_mirror_collect(dense, &engine->results, error) &&
           px_mirror_collect(dense, &engine->guesses, error);
}

bool px_mlp_judge(px_mlp_engine *engine, const float *networks, size_t count, px_examples examples,
                  px_mlp_verdicts verdicts, px_error *error)
{
    const size_t total = count * examples.count;
    uint32_t *guesses = engine->topology->classifies ? verdicts.guesses : NULL;
    return px_mirror_output(engine->dense, &engine->results, verdicts.losses,
                            total * engine->loss_count, error) &&
           px_mirror_output(engine->dense, &engine->guesses, guesses, total, error) &&
           hold_trial(engine, networks, count, examples, true, error);
}

bool px_mlp_run(px_mlp_engine *engine, const float *network, px_examples examples, float *outputs,
                px_error *error)
{
    const size_t total = examples.count * px_output_count(engine->topology);
    return px_mirror_output(engine->dense, &engine->results, outputs, total, error) &&
           px_mirror_output(engine->dense, &engine->guesses, NULL, 0, error) &&
           hold_trial(engine, network, 1, examples, false, error);
}
