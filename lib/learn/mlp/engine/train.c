/* Epochs of Adam. */
#include "base/clock.h"
#include "base/threads.h"
#include "learn/mlp/engine/lesson.h"
#include "learn/mlp/engine/lockstep.h"

enum { PRODUCTS_PER_THREAD = 1 << 17 }; /* the least, of weights times examples in a batch */

static void descend(const px_lesson *l, const px_adam *adam, px_teammate who)
{
    const px_desk *desk = l->desk;
    const px_topology *t = desk->topology;
    px_wiring layer = {&l->pupil->weights, .networks = 1};
    for (size_t i = 0; i < t->layer_count; i++) {
        const px_stretch own = px_own_layer_rows(l, i, layer.start, who);
        if (own.first < own.end)
            desk->dense->table->descend(desk->dense, layer, adam, &desk->values[i],
                                        &desk->deltas[i], own);
        layer.start += px_layer_size(t, i);
    }
}

/* The batch's deltas must have been found before any weight changes. */
static void take_step(const px_lesson *l, size_t batch, px_teammate who)
{
    const size_t first = batch * l->epoch->batch;
    const size_t examples = px_min(l->epoch->batch, l->epoch->examples.count - first);
    const px_adam adam = px_adam_for(l, batch, examples);
    px_find_deltas(l, (px_stretch){first, first + examples}, 1 / (float)examples, who);
    px_meet(who);
    descend(l, &adam, who);
}

static px_lesson lesson_for(const px_desk *desk, const px_pupil *pupil, const px_epoch *epoch)
{
    return (px_lesson){desk, pupil, epoch, px_divide_up(epoch->examples.count, epoch->batch)};
}

/* Takes steps until the lesson ends or the deadline passes, and returns the next batch. */
static size_t work_stint(const px_lesson *l, size_t first, size_t threads, double deadline)
{
    size_t end = l->batches; /* it changes only between a step's two meetings */
#pragma omp parallel num_threads(threads)
    {
        const px_teammate who = px_this_teammate();
        for (size_t batch = first; batch < end; batch++) {
            take_step(l, batch, who);
            if (who.index == 0 && px_now() > deadline)
                end = batch + 1;
            px_meet(who);
        }
    }
    return end;
}

static void teach_as_team(px_team *team, size_t most_threads, px_lesson l)
{
    for (size_t first = 0, end; first < l.batches; first = end) {
        const double start = px_now();
        end = work_stint(&l, first, px_team_plan(team, most_threads), start + PX_STINT_SECONDS);
        px_team_record(team, end - first, px_now() - start);
    }
}

static void teach_side_by_side(px_mlp_engine *engine, const px_epoch *epochs, size_t count,
                               size_t threads)
{
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < count; i++) {
        const px_lesson l =
            lesson_for(&engine->training[omp_get_thread_num()], &engine->pupils[i], &epochs[i]);
        for (size_t batch = 0; batch < l.batches; batch++)
            take_step(&l, batch, (px_teammate){0, 1});
    }
}

static bool hand_out(px_mlp_engine *engine, px_pupil *p, const px_epoch *epoch, px_error *error)
{
    px_dense *dense = engine->dense;
    const size_t count = epoch->examples.count;
    return px_mirror_input(dense, &p->rows, epoch->examples.rows, count, error) &&
           px_mirror_input(dense, &p->variants, epoch->examples.perturbations, count, error) &&
           px_mirror_input(dense, &p->importances, epoch->weights, count, error) &&
           px_mirror_input(dense, &p->emphases, epoch->emphases, engine->loss_count, error) &&
           px_mirror_output(dense, &p->losses, epoch->losses, count * engine->loss_count, error);
}

static size_t count_steps(const px_mlp_engine *engine, const px_epoch *epoch)
{
    return engine->cluster ? epoch->steps : px_divide_up(epoch->examples.count, epoch->batch);
}

static size_t largest_batch(const px_mlp_engine *engine, const px_epoch *epoch)
{
    const size_t count = epoch->examples.count;
    return engine->cluster ? px_divide_up(count, epoch->steps) : px_min(epoch->batch, count);
}

bool px_mlp_train(px_mlp_engine *engine, const px_epoch *epochs, size_t count, px_error *error)
{
    size_t batch = 1;
    for (size_t i = 0; i < count; i++) {
        batch = px_max(batch, largest_batch(engine, &epochs[i]));
        if (!hand_out(engine, &engine->pupils[i], &epochs[i], error))
            return false;
    }
    const size_t team =
        px_min(engine->threads, px_part_count(batch * engine->network_size, PRODUCTS_PER_THREAD));
    const size_t desks = 2 * count > team ? px_min(count, engine->threads) : 1;
    for (size_t i = 0; i < desks; i++)
        if (!px_desk_prepare(&engine->training[i], batch, 1, true, error))
            return false;

    if (engine->cluster) {
        if (!px_teach_in_lockstep(engine, epochs, count, desks, team, error))
            return false;
    } else if (desks > 1 || (desks == 1 && team == 1)) {
        teach_side_by_side(engine, epochs, count, desks);
    } else {
        for (size_t i = 0; i < count; i++)
            teach_as_team(&engine->team, team,
                          lesson_for(engine->training, &engine->pupils[i], &epochs[i]));
    }

    for (size_t i = 0; i < count; i++) {
        engine->pupils[i].steps += count_steps(engine, &epochs[i]);
        if (!px_mirror_collect(engine->dense, &engine->pupils[i].losses, error))
            return false;
    }
    return true;
}
