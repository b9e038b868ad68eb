/*
 * A thread takes a tile of rows, makes each machine's sums for it, and turns them into results.
 * On a device the sums are made for a whole batch first.
 */
#include "learn/svm/apply/predictor.h"

#include "base/threads.h"
#include "learn/svm/apply/expansion.h"
#include "learn/svm/apply/linear.h"
#include "learn/svm/apply/probability.h"
#include "learn/svm/apply/screen.h"
#include "learn/svm/opencl/decider.h"

#include <omp.h>
#include <stdlib.h>

/* Work is counted in multiplications. */
enum { KERNEL_COST = 16, WORK_PER_THREAD = 1 << 20 };
static const double WORK_PER_SECOND = 3e10;

/* Bounds on memory, in doubles: one thread's sums, all threads' sums, and a device's batch. */
enum { DESK_ROOM = 1 << 18, CREW_ROOM = 1 << 25, BATCH_ROOM = 1 << 23 };

struct px_predictor {
    px_rule rule;
    px_points vectors;

    /* One of these makes the sums. */
    px_decider *decider;
    double *weights;
    px_expansion expansion;

    size_t row_work;
    size_t lanes, batch_rows; /* the most in a tile, and that go to the device together */
    px_points batch;
    double *batch_sums;
    px_tile_desk *desks;
    size_t desk_count;
    px_arena arena;
};

/* The multiplications that a dot product with a vector takes. */
static size_t width_of(const px_data *vectors)
{
    if (vectors->storage != PX_SPARSE || vectors->rows == 0)
        return vectors->columns;
    const size_t entries = vectors->starts[vectors->rows] / vectors->rows;
    return px_min(vectors->columns, PX_SPARSE_COST * entries);
}

static size_t work_of_row(const px_svm *svm, bool collapsed)
{
    const size_t products = collapsed ? svm->machine_count : svm->vectors.rows;
    return products * (width_of(&svm->vectors) + KERNEL_COST) + svm->machine_count * KERNEL_COST;
}

static bool make_vectors(px_predictor *p, px_precision precision, px_error *error)
{
    const px_data *vectors = &p->rule.svm->vectors;
    return px_points_make(&p->vectors, &p->rule.frame, precision, vectors, NULL, 0, vectors->rows,
                          error);
}

static bool try_quick(px_predictor *p, px_error *error)
{
    const px_svm *svm = p->rule.svm;
    px_leeway *leeways = PX_NEW(&p->arena, px_leeway, svm->machine_count);
    double *errors = PX_NEW(&p->arena, double, svm->vectors.rows);
    if (!px_arena_check(&p->arena, error) || !make_vectors(p, PX_QUICK, error))
        return false;
    if (px_find_leeways(leeways, svm, &p->vectors, errors))
        p->rule.leeways = leeways;
    return true;
}

static bool prepare_rule(px_predictor *p, const px_scaling *scaling, bool collapsed,
                         px_error *error)
{
    px_rule *rule = &p->rule;
    const px_svm *svm = rule->svm;
    rule->biases = PX_NEW(&p->arena, double, svm->machine_count);
    if (!px_arena_check(&p->arena, error) ||
        !px_frame_fit(&rule->frame, &svm->kernel, &svm->vectors, scaling, error))
        return false;
    for (size_t m = 0; m < svm->machine_count; m++)
        rule->biases[m] = -svm->machines[m].rho;
    /* With no lifts the sums are w.v, whether they come from the weights or the vectors. */
    if (svm->kernel.shape == PX_LINEAR && (collapsed || px_is_balanced(svm))) {
        rule->frame.lifted = false;
        return make_vectors(p, PX_PRECISE, error) &&
               px_add_shift(rule->biases, svm, &p->vectors, error);
    }
    if (px_may_screen(rule) && !try_quick(p, error))
        return false;
    return rule->leeways || make_vectors(p, PX_PRECISE, error);
}

/* How many things of a size fit into the room. One always must. */
static size_t fitting(size_t room, size_t size)
{
    return px_max(1, room / px_max(1, size));
}

static bool prepare_sums(px_predictor *p, px_opencl *opencl, px_simd simd, bool collapsed,
                         px_error *error)
{
    const px_svm *svm = p->rule.svm;
    if (opencl) {
        const size_t each_row = svm->machine_count + width_of(&svm->vectors);
        p->batch_rows = PX_PANEL * fitting(BATCH_ROOM, PX_PANEL * each_row);
        p->batch_sums = PX_NEW(&p->arena, double, p->batch_rows * svm->machine_count);
        return px_arena_check(&p->arena, error) &&
               (p->decider = px_decider_new(opencl, svm, &p->vectors, error));
    }
    if (!collapsed)
        return px_expansion_start(&p->expansion, svm, &p->vectors, simd, error);
    p->weights = PX_NEW(&p->arena, double, svm->machine_count * svm->vectors.columns);
    if (!px_arena_check(&p->arena, error))
        return false;
    px_collapse(p->weights, svm, &p->vectors);
    return true;
}

px_predictor *px_predictor_new(const px_svm *svm, const px_scaling *scaling, px_extras extras,
                               size_t rows, px_compute *compute, px_error *error)
{
    PX_AUTO_POINTER(px_predictor) p = px_allocate(sizeof *p, error);
    if (!p)
        return NULL;
    bool collapsed = svm->kernel.shape == PX_LINEAR && px_is_worth_collapsing(svm);
    p->rule = (px_rule){.svm = svm, .extras = extras, .loops = px_lane_loops_for(compute->simd)};
    p->row_work = work_of_row(svm, collapsed);
    px_opencl *opencl = px_compute_choose(
        compute, (px_job){.core_seconds = (double)rows * (double)p->row_work / WORK_PER_SECOND});
    collapsed &= !opencl;

    p->lanes = px_min(PX_TILE, PX_PANEL * fitting(DESK_ROOM, PX_PANEL * svm->machine_count));
    p->desk_count = px_min(px_thread_count(), fitting(CREW_ROOM, p->lanes * svm->machine_count));
    p->desks = PX_NEW(&p->arena, px_tile_desk, p->desk_count);
    if (!prepare_rule(p, scaling, collapsed, error) ||
        !prepare_sums(p, opencl, compute->simd, collapsed, error))
        return NULL;
    px_predictor *ready = p;
    p = NULL;
    return ready;
}

static bool furnish(px_tile_desk *desk, const px_predictor *p, px_error *error)
{
    const px_svm *svm = p->rule.svm;
    const size_t features = p->rule.leeways ? svm->vectors.columns : 0;
    px_arena *arena = &desk->arena;
    desk->kernel = PX_NEW(arena, double, PX_TILE_ROOM);
    desk->sums = PX_NEW(arena, double, p->decider ? 0 : svm->machine_count * p->lanes);
    desk->decisions = PX_NEW(arena, double, svm->machine_count);
    desk->coupling =
        PX_NEW(arena, double, p->rule.extras.probabilities ? px_coupling_room(svm) : 0);
    desk->votes = PX_NEW(arena, double, px_candidates(svm));
    desk->wins = PX_NEW(arena, double, px_candidates(svm) * PX_PANEL);
    desk->losses = PX_NEW(arena, double, px_candidates(svm) * PX_PANEL);
    desk->row = PX_NEW(arena, double, features);
    desk->vector = PX_NEW(arena, double, features);
    return px_arena_check(arena, error);
}

static bool sum_on_cpu(const px_predictor *p, px_tile_desk *desk, px_tile *tile, px_error *error)
{
    if (!px_points_make(&desk->points, &p->rule.frame, p->vectors.precision, tile->data, NULL,
                        tile->first, tile->count, error))
        return false;
    tile->points = desk->points;
    tile->sums = (px_sums){desk->sums, desk->points.count, desk->points.count};
    if (p->weights)
        px_weigh(p->weights, p->rule.svm->machine_count, &desk->points, tile->sums);
    else
        px_expansion_sum(&p->expansion, &desk->points, desk->kernel, tile->sums);
    return true;
}

/* `place` is the tile's within the batch. */
static bool apply_to_tile(const px_predictor *p, px_tile_desk *desk, px_tile *tile, size_t place,
                          px_error *error)
{
    if (!desk->kernel && !furnish(desk, p, error))
        return false;
    if (p->decider) {
        tile->points = px_points_from(&p->batch, place);
        tile->sums = (px_sums){p->batch_sums + place, px_whole_panels(tile->count), p->batch.count};
    } else if (!sum_on_cpu(p, desk, tile, error)) {
        return false;
    }
    if (tile->data->columns > p->rule.frame.dimension)
        px_fade_tile(&p->rule, tile);
    if (p->rule.leeways)
        px_screen_tile(&p->rule, desk, tile);
    else
        for (size_t lane = 0; lane < tile->count; lane++)
            px_conclude(&p->rule, desk, tile, lane);
    return true;
}

static bool apply_to_batch(px_predictor *p, const px_data *data, size_t first, size_t count,
                           px_matrix *results, px_error *error)
{
    if (p->decider && !(px_points_make(&p->batch, &p->rule.frame, p->vectors.precision, data, NULL,
                                       first, count, error) &&
                        px_decider_sum(p->decider, &p->batch, p->batch_sums, error)))
        return false;

    /* Where rows are few, tiles are narrowed so that every thread has its share. */
    const size_t panels = px_divide_up(count, PX_PANEL);
    const size_t threads =
        px_min(px_min(p->desk_count, panels), px_part_count(count * p->row_work, WORK_PER_THREAD));
    const size_t tiles = px_min(panels, threads * px_divide_up(count, threads * p->lanes));
    bool sound = true;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(& : sound)
    for (size_t i = 0; i < tiles; i++) {
        const size_t place = PX_PANEL * px_part_start(panels, tiles, i);
        const size_t end = px_min(count, PX_PANEL * px_part_start(panels, tiles, i + 1));
        px_tile tile = {
            .data = data, .results = results, .first = first + place, .count = end - place};
        px_tile_desk *desk = &p->desks[omp_get_thread_num()];
        px_error failure;
        if (sound && !apply_to_tile(p, desk, &tile, place, &failure)) {
            sound = false;
#pragma omp critical
            *error = failure;
        }
    }
    return sound;
}

bool px_predictor_apply(px_predictor *p, const px_data *data, px_matrix *results, px_error *error)
{
    const px_rule *rule = &p->rule;
    const size_t columns = 1 + (rule->extras.probabilities ? rule->svm->class_count : 0) +
                           (rule->extras.decisions ? rule->svm->machine_count : 0);
    if (!px_matrix_resize(results, data->rows, columns, error))
        return false;
    const size_t batch = p->decider ? p->batch_rows : data->rows;
    for (size_t first = 0; first < data->rows; first += batch)
        if (!apply_to_batch(p, data, first, px_min(batch, data->rows - first), results, error))
            return false;
    return true;
}

void px_predictor_free(px_predictor *p)
{
    if (!p)
        return;
    for (size_t i = 0; p->desks && i < p->desk_count; i++) {
        px_points_free(&p->desks[i].points);
        px_arena_free(&p->desks[i].arena);
    }
    px_decider_free(p->decider);
    px_expansion_free(&p->expansion);
    px_points_free(&p->batch);
    px_points_free(&p->vectors);
    px_frame_free(&p->rule.frame);
    px_arena_free(&p->arena);
    free(p);
}
