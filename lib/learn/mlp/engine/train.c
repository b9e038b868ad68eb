/*
 * Epochs of Adam. Threads that share a batch first divide its examples, and then the rows of its
 * weights: so every sum is one thread's, in one order, however many there are.
 */
#include "base/clock.h"
#include "base/threads.h"
#include "learn/mlp/engine/state.h"

#include <omp.h>

static const double EPSILON = 1e-8;
enum { PRODUCTS_PER_THREAD = 1 << 17 }; /* the least, of weights times examples in a batch */

typedef struct {
    const px_desk *desk;
    const px_pupil *pupil;
    const px_epoch *epoch;
    size_t batches;
} lesson;

/* Which of a team's threads this is. */
typedef struct {
    size_t index, count;
} member;

static void meet(member who)
{
    if (who.count > 1) {
#pragma omp barrier
    }
}

static void find_deltas(const lesson *l, size_t first, size_t examples, member who)
{
    const px_desk *desk = l->desk;
    px_dense *dense = desk->dense;
    const size_t grain = dense->grain, grains = px_divide_up(examples, grain);
    const px_stretch range = {
        grain * px_part_start(grains, who.count, who.index),
        px_min(examples, grain * px_part_start(grains, who.count, who.index + 1))};
    if (range.first >= range.end)
        return;

    const px_pupil *p = l->pupil;
    const px_assessment assessment = {.picks = {&p->rows, &p->variants, &p->importances, first},
                                      .losses = &p->losses,
                                      .first = first,
                                      .networks = 1,
                                      .deltas = &desk->deltas[desk->topology->layer_count - 1],
                                      .emphases = &p->emphases,
                                      .share = 1 / (float)examples};
    dense->table->gather(dense, assessment.picks, desk->values, range);
    px_desk_forward(desk, (px_wiring){&p->weights, .networks = 1}, range);
    dense->table->assess(dense, &assessment, px_desk_outputs(desk), range);
    px_desk_backward(desk, &p->weights, range);
}

/* The moments start at 0, for which the rate and epsilon make up. */
static px_adam adam_for(const lesson *l, size_t batch, size_t examples)
{
    const px_epoch *e = l->epoch;
    const double progress = (double)batch / (double)l->batches;
    const double rate = e->first_rate + (e->last_rate - e->first_rate) * progress;
    const double step = (double)(l->pupil->steps + batch + 1);
    const double root = sqrt(1 - pow(PX_ADAM_SQUARE, step));
    return (px_adam){.means = &l->pupil->means,
                     .squares = &l->pupil->squares,
                     .rate = (float)(rate * root / (1 - pow(PX_ADAM_MEAN, step))),
                     .epsilon = (float)(EPSILON * root),
                     .decay = (float)e->decay,
                     .examples = examples};
}

/* The row of a layer, on a grain or at an end, that is nearest to a place in the network. */
static size_t row_near(size_t place, size_t start, size_t rows, size_t units, size_t grain)
{
    const size_t row = place > start ? (place - start) / units : 0;
    return row >= rows ? rows : px_min(rows, (row + grain / 2) / grain * grain);
}

static void descend(const lesson *l, const px_adam *adam, member who)
{
    const px_desk *desk = l->desk;
    const px_topology *t = desk->topology;
    const size_t size = l->pupil->weights.count, grain = desk->dense->grain;
    const size_t from = px_part_start(size, who.count, who.index);
    const size_t to = px_part_start(size, who.count, who.index + 1);
    px_wiring layer = {&l->pupil->weights, .networks = 1};
    for (size_t i = 0; i < t->layer_count; i++) {
        const size_t rows = t->widths[i] + 1, units = t->widths[i + 1];
        const px_stretch own = {row_near(from, layer.start, rows, units, grain),
                                row_near(to, layer.start, rows, units, grain)};
        if (own.first < own.end)
            desk->dense->table->descend(desk->dense, layer, adam, &desk->values[i],
                                        &desk->deltas[i], own);
        layer.start += rows * units;
    }
}

/* The batch's deltas must have been found before any weight changes. */
static void take_step(const lesson *l, size_t batch, member who)
{
    const size_t first = batch * l->epoch->batch;
    const size_t examples = px_min(l->epoch->batch, l->epoch->examples.count - first);
    const px_adam adam = adam_for(l, batch, examples);
    find_deltas(l, first, examples, who);
    meet(who);
    descend(l, &adam, who);
}

static lesson lesson_for(const px_desk *desk, const px_pupil *pupil, const px_epoch *epoch)
{
    return (lesson){desk, pupil, epoch, px_divide_up(epoch->examples.count, epoch->batch)};
}

/* Takes steps until the lesson ends or the deadline passes, and returns the next batch. */
static size_t work_stint(const lesson *l, size_t first, size_t threads, double deadline)
{
    size_t end = l->batches; /* it changes only between a step's two meetings */
#pragma omp parallel num_threads(threads)
    {
        const member who = {(size_t)omp_get_thread_num(), (size_t)omp_get_num_threads()};
        for (size_t batch = first; batch < end; batch++) {
            take_step(l, batch, who);
            if (who.index == 0 && px_now() > deadline)
                end = batch + 1;
            meet(who);
        }
    }
    return end;
}

static void teach_as_team(px_team *team, size_t most_threads, lesson l)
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
        const lesson l =
            lesson_for(&engine->training[omp_get_thread_num()], &engine->pupils[i], &epochs[i]);
        for (size_t batch = 0; batch < l.batches; batch++)
            take_step(&l, batch, (member){0, 1});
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

bool px_mlp_train(px_mlp_engine *engine, const px_epoch *epochs, size_t count, px_error *error)
{
    size_t batch = 1;
    for (size_t i = 0; i < count; i++) {
        batch = px_max(batch, px_min(epochs[i].batch, epochs[i].examples.count));
        if (!hand_out(engine, &engine->pupils[i], &epochs[i], error))
            return false;
    }
    const size_t team =
        px_min(engine->threads, px_part_count(batch * engine->network_size, PRODUCTS_PER_THREAD));
    const size_t desks = 2 * count > team ? px_min(count, engine->threads) : 1;
    for (size_t i = 0; i < desks; i++)
        if (!px_desk_prepare(&engine->training[i], batch, 1, true, error))
            return false;

    if (desks > 1 || (desks == 1 && team == 1))
        teach_side_by_side(engine, epochs, count, desks);
    else
        for (size_t i = 0; i < count; i++)
            teach_as_team(&engine->team, team,
                          lesson_for(engine->training, &engine->pupils[i], &epochs[i]));

    for (size_t i = 0; i < count; i++) {
        engine->pupils[i].steps += px_divide_up(epochs[i].examples.count, epochs[i].batch);
        if (!px_mirror_collect(engine->dense, &engine->pupils[i].losses, error))
            return false;
    }
    return true;
}
