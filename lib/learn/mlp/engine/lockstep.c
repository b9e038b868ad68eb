#include "learn/mlp/engine/lockstep.h"

#include "base/clock.h"
#include "base/threads.h"
#include "cluster/collective.h"
#include "learn/mlp/engine/lesson.h"

typedef struct {
    px_mlp_engine *engine;
    const px_epoch *epochs;
    size_t count, steps;
    bool side_by_side;
} drill;

static px_lesson lesson_of(const drill *d, size_t pupil, size_t desk)
{
    return (px_lesson){&d->engine->training[desk], &d->engine->pupils[pupil], &d->epochs[pupil],
                       d->steps};
}

static px_wiring derivatives_of(const drill *d, size_t pupil)
{
    return (px_wiring){&d->engine->derivatives, pupil * d->engine->network_size, .networks = 1};
}

/* This rank's part of it, which may be empty. */
static px_stretch batch_of(const drill *d, size_t step)
{
    const size_t examples = d->epochs->examples.count;
    return (px_stretch){examples * step / d->steps, examples * (step + 1) / d->steps};
}

static void derive(const px_lesson *l, px_wiring derivatives, px_stretch batch, px_teammate who)
{
    const px_desk *desk = l->desk;
    const px_topology *t = desk->topology;
    const size_t origin = derivatives.start;
    px_find_deltas(l, batch, (float)(1 / l->epoch->mean_batch), who);
    px_meet(who);
    for (size_t i = 0; i < t->layer_count; i++) {
        const px_stretch own = px_own_layer_rows(l, i, derivatives.start - origin, who);
        if (own.first < own.end)
            desk->dense->table->derive(desk->dense, derivatives, batch.end - batch.first,
                                       &desk->values[i], &desk->deltas[i], own);
        derivatives.start += px_layer_size(t, i);
    }
    px_meet(who);
}

static void derive_all(const drill *d, px_stretch batch, px_teammate who)
{
    const size_t desk = d->side_by_side ? who.index : 0, stride = d->side_by_side ? who.count : 1;
    for (size_t pupil = desk; pupil < d->count && batch.first < batch.end; pupil += stride) {
        const px_lesson l = lesson_of(d, pupil, desk);
        derive(&l, derivatives_of(d, pupil), batch, d->side_by_side ? (px_teammate){0, 1} : who);
    }
}

static bool pool_derivatives(px_mlp_engine *engine, px_stretch batch, px_error *error)
{
    px_mirror *sums = &engine->derivatives;
    if (batch.first == batch.end)
        memset(sums->host, 0, sums->count * sizeof(float));
    else if (!px_mirror_collect(engine->dense, sums, error))
        return false;
    return px_cluster_add_floats(engine->cluster, sums->host, sums->count, error) &&
           px_mirror_input(engine->dense, sums, sums->host, sums->count, error);
}

/* Adjusts what `own` has of a stretch of the weights. */
static void adjust_within(const px_lesson *l, const px_adam *adam, px_wiring derivatives,
                          px_stretch stretch, px_stretch own)
{
    const px_stretch both = {px_max(stretch.first, own.first), px_min(stretch.end, own.end)};
    px_dense *dense = l->desk->dense;
    if (both.first < both.end)
        dense->table->adjust(dense, &l->pupil->weights, adam, derivatives, both);
}

static void adjust(const drill *d, size_t pupil, size_t step, px_teammate who)
{
    const px_topology *t = d->engine->topology;
    const px_lesson l = lesson_of(d, pupil, 0);
    const px_wiring derivatives = derivatives_of(d, pupil);
    const size_t size = d->engine->network_size;
    const px_stretch own = {px_part_start(size, who.count, who.index),
                            px_part_start(size, who.count, who.index + 1)};
    const px_adam for_weights = px_adam_for(&l, step, 0);
    px_adam for_biases = for_weights;
    for_biases.decay = 0;
    for (size_t i = 0, start = 0; i < t->layer_count; i++) {
        const size_t biases = start + t->widths[i] * t->widths[i + 1];
        const size_t end = biases + t->widths[i + 1];
        adjust_within(&l, &for_weights, derivatives, (px_stretch){start, biases}, own);
        adjust_within(&l, &for_biases, derivatives, (px_stretch){biases, end}, own);
        start = end;
    }
}

/* Takes steps from `*next` on, until they end or the deadline passes, and moves it on. */
static bool work_stint(const drill *d, size_t *next, size_t threads, double deadline,
                       px_error *error)
{
    size_t end = d->steps; /* it changes only between two meetings */
    bool ok = true;
#pragma omp parallel num_threads(threads)
    {
        const px_teammate who = px_this_teammate();
        for (size_t step = *next; step < end; step++) {
            derive_all(d, batch_of(d, step), who);
            px_meet(who);
            if (who.index == 0) {
                ok = pool_derivatives(d->engine, batch_of(d, step), error);
                end = ok && px_now() <= deadline ? end : step + 1;
            }
            px_meet(who);
            for (size_t pupil = 0; ok && pupil < d->count; pupil++)
                adjust(d, pupil, step, who);
            px_meet(who);
        }
    }
    *next = end;
    return ok;
}

static bool make_room(px_mlp_engine *engine, size_t pupils, px_error *error)
{
    const size_t size = engine->network_size;
    px_mirror *sums = &engine->derivatives;
    if (!sums->host)
        sums->host = PX_NEW(&engine->arena, float, engine->pupil_count *size);
    return px_arena_check(&engine->arena, error) &&
           px_mirror_output(engine->dense, sums, sums->host, pupils * size, error);
}

bool px_teach_in_lockstep(px_mlp_engine *engine, const px_epoch *epochs, size_t count, size_t desks,
                          size_t team, px_error *error)
{
    const drill d = {engine, epochs, count, epochs->steps, .side_by_side = desks > 1};
    if (!make_room(engine, count, error))
        return false;
    for (size_t next = 0; next < d.steps;) {
        const size_t first = next;
        const size_t threads = px_team_plan(&engine->team, d.side_by_side ? desks : team);
        const double start = px_now();
        if (!work_stint(&d, &next, threads, start + PX_STINT_SECONDS, error))
            return false;
        px_team_record(&engine->team, next - first, px_now() - start);
    }
    return true;
}
