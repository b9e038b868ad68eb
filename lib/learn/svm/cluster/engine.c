/*
 * The native engine's rounds, step for step. Every rank knows beta and the working set, but keeps
 * the gradient and the kernel's columns of its own variables only. The first rank alone optimises
 * the working set, so hosts that round differently cannot drift apart.
 */
#include "learn/svm/cluster/engine.h"

#include "cluster/collective.h"
#include "learn/svm/cpu/working_set.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    px_engine engine;
    px_engine *local;
    px_cluster *cluster;
    px_working_set set;
    double *own_sum; /* as the local engine has it */
    px_arena arena;
} joint_engine;

/* This rank's variables: a run on each side. */
typedef struct {
    size_t firsts[2], counts[2];
} holding;

static holding holding_of(const joint_engine *self, const px_dual *dual)
{
    holding own;
    for (size_t s = 0; s < 2; s++) {
        const px_side side = px_own_side(self->cluster, dual->sides[s]);
        own.firsts[s] = s * dual->sides[0].count + side.first - dual->sides[s].first;
        own.counts[s] = side.count;
    }
    return own;
}

static bool holds(holding own, size_t variable)
{
    return variable - own.firsts[0] < own.counts[0] || variable - own.firsts[1] < own.counts[1];
}

/* Adds to this rank's variables of the sum. */
static bool multiply_own(joint_engine *self, const px_dual *dual, px_combination vector,
                         double *sum, px_error *error)
{
    const holding own = holding_of(self, dual);
    if (own.counts[0] + own.counts[1] == 0)
        return true;
    double *const runs[] = {self->own_sum, self->own_sum + own.counts[0]};
    for (size_t s = 0; s < 2; s++)
        memcpy(runs[s], sum + own.firsts[s], own.counts[s] * sizeof *sum);
    if (!self->local->multiply(self->local, 0, dual, vector, self->own_sum, error))
        return false;
    for (size_t s = 0; s < 2; s++)
        memcpy(sum + own.firsts[s], runs[s], own.counts[s] * sizeof *sum);
    return true;
}

/* Gives all ranks each variable's value from its holder. Adding -0 changes no bit of a number. */
static bool pool_values(const joint_engine *self, const px_dual *dual, double *values,
                        px_error *error)
{
    const holding own = holding_of(self, dual);
    for (size_t i = 0; i < px_dual_size(dual); i++)
        if (!holds(own, i))
            values[i] = -0.0;
    return px_cluster_add(self->cluster, values, px_dual_size(dual), error);
}

static bool multiply(px_engine *engine, size_t worker, const px_dual *dual, px_combination vector,
                     double *sum, px_error *error)
{
    (void)worker;
    joint_engine *self = (joint_engine *)engine;
    return multiply_own(self, dual, vector, sum, error) && pool_values(self, dual, sum, error);
}

/*
 * Finds each heat's best slopes over the ranks: its rise, and its fall negated. The gradients of
 * the working set's members, and whether the contest is void, travel with them.
 */
static bool pool_slopes(const joint_engine *self, px_dual *dual, px_contest *contest, double *best,
                        px_error *error)
{
    const px_working_set *set = &self->set;
    const holding own = holding_of(self, dual);
    const size_t heats = contest->group_count * contest->heat_count, seats = set->problem.extent;
    double *gradients = best + 2 * heats, *is_sound = gradients + seats;
    for (size_t h = 0; h < heats; h++) {
        best[2 * h] = contest->heats[h].slopes.rise;
        best[2 * h + 1] = -contest->heats[h].slopes.fall;
    }
    for (size_t seat = 0; seat < seats; seat++) {
        const uint32_t member = set->members[seat];
        const bool is_known = !contest->is_void && member != PX_EMPTY_SEAT && holds(own, member);
        gradients[seat] = is_known ? dual->gradient[member] : INFINITY;
    }
    *is_sound = !contest->is_void;
    if (!px_cluster_least(self->cluster, best, 2 * heats + seats + 1, error))
        return false;
    contest->is_void = !*is_sound;
    for (size_t seat = 0; seat < seats && !contest->is_void; seat++)
        if (set->members[seat] != PX_EMPTY_SEAT)
            dual->gradient[set->members[seat]] = gradients[seat];
    return true;
}

/* The earliest variable with the best slope wins, and that slope is its gradient. */
static bool pool_winners(const joint_engine *self, px_dual *dual, px_contest *contest,
                         const double *best, px_error *error)
{
    const size_t heats = contest->group_count * contest->heat_count;
    double winners[2 * PX_MOST_HEATS];
    for (size_t h = 0; h < heats; h++) {
        const px_heat *own = &contest->heats[h];
        winners[2 * h] = own->slopes.rise == best[2 * h] ? own->riser : UINT32_MAX;
        winners[2 * h + 1] = own->slopes.fall == -best[2 * h + 1] ? own->faller : UINT32_MAX;
    }
    if (!px_cluster_least(self->cluster, winners, 2 * heats, error))
        return false;
    for (size_t h = 0; h < heats; h++) {
        const px_heat heat = {{best[2 * h], -best[2 * h + 1]},
                              (uint32_t)winners[2 * h],
                              (uint32_t)winners[2 * h + 1]};
        contest->heats[h] = heat;
        if (isfinite(heat.slopes.rise))
            dual->gradient[heat.riser] = heat.slopes.rise;
        if (isfinite(heat.slopes.fall))
            dual->gradient[heat.faller] = heat.slopes.fall;
    }
    return true;
}

/* Afterwards all ranks know the gradient of each variable that may sit in the next round. */
static bool hold_contest(const joint_engine *self, px_dual *dual, px_contest *contest,
                         px_error *error)
{
    const holding own = holding_of(self, dual);
    double best[2 * PX_MOST_HEATS + PX_SEATS + 1];
    px_contest_open(contest, dual);
    for (size_t s = 0; s < 2; s++)
        px_contest_enter(contest, self->set.probes.loops, dual, own.firsts[s],
                         own.firsts[s] + own.counts[s]);
    return pool_slopes(self, dual, contest, best, error) &&
           pool_winners(self, dual, contest, best, error);
}

static bool optimise(joint_engine *self, px_dual *dual, double tolerance, uint64_t until,
                     px_error *error)
{
    px_subproblem *problem = &self->set.problem;
    const size_t seats = problem->extent;
    double outcome[PX_SEATS + 1]; /* beta, and the number of steps */
    if (px_is_first_rank(self->cluster)) {
        outcome[seats] =
            (double)px_working_set_optimise(&self->set, dual, tolerance, until - dual->steps);
        memcpy(outcome, problem->beta, seats * sizeof *outcome);
    }
    if (!px_cluster_broadcast(self->cluster, 0, outcome, (seats + 1) * sizeof *outcome, error))
        return false;
    memcpy(problem->beta, outcome, seats * sizeof *outcome);
    dual->steps += (uint64_t)outcome[seats];
    return true;
}

static bool descend(px_engine *engine, size_t worker, px_dual *dual, double tolerance,
                    uint64_t until, px_error *error)
{
    (void)worker;
    joint_engine *self = (joint_engine *)engine;
    px_working_set_clear(&self->set);
    while (dual->steps < until) {
        px_contest contest;
        if (!hold_contest(self, dual, &contest, error))
            return false;
        if (!px_working_set_renew(&self->set, dual, &contest, tolerance))
            break;
        if (!optimise(self, dual, tolerance, until, error))
            return false;
        const px_combination moves = px_working_set_commit(&self->set, dual);
        if (moves.count == 0)
            break;
        if (!multiply_own(self, dual, moves, dual->gradient, error))
            return false;
    }
    return pool_values(self, dual, dual->gradient, error);
}

static void release(px_engine *engine)
{
    joint_engine *self = (joint_engine *)engine;
    px_working_set_free(&self->set);
    px_arena_free(&self->arena);
    free(self);
}

px_engine *px_joint_engine(const px_workload *workload, px_engine *local, px_cluster *cluster,
                           px_simd simd, px_error *error)
{
    joint_engine *self = px_allocate(sizeof *self, error);
    if (!self)
        return NULL;
    self->engine =
        (px_engine){.workers = 1, .multiply = multiply, .descend = descend, .free = release};
    self->local = local;
    self->cluster = cluster;
    self->own_sum = PX_NEW(&self->arena, double, workload->largest_dual);
    if (px_arena_check(&self->arena, error) &&
        px_working_set_start(&self->set, workload->points, workload->largest_dual, simd, error))
        return &self->engine;
    release(&self->engine);
    return NULL;
}
