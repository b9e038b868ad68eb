#include "flow/bound/relaxation.h"

bool px_relaxation_start(px_relaxation *r, px_subproblem subproblem, double *flows, px_error *error)
{
    r->subproblem = subproblem;
    r->pool.subproblem = &r->subproblem;
    r->task.pool = &r->pool;
    r->task.flows = flows;
    r->ascent = px_ascent_new(&r->pool, error);
    return r->ascent != NULL;
}

bool px_relaxation_advance(px_relaxation *r, const px_round *round, const px_workshop *workshop,
                           px_meter *meter, bool *is_done, px_error *error)
{
    *is_done = false;
    r->task.ignores_cuts = round->sweeps == 0;
    if (r->task.ignores_cuts)
        r->stage = PX_PROVING;
    else if (!r->pool.cuts && !px_cuts_file(&r->pool, meter, error))
        return false;
    if (r->stage == PX_SEPARATING && round->cut_size > 0) {
        if (!px_separate(workshop->separator, r->ascent, round->cut_size, &r->pool, meter))
            return true;
        if (!px_cuts_file(&r->pool, meter, error))
            return false;
    }
    if (r->stage <= PX_GATHERING) {
        r->stage = PX_GATHERING;
        if (!px_ascent_gather(r->ascent, round->reviews, meter))
            return px_ascent_check(r->ascent, error);
        r->stage = PX_SWEEPING;
    }
    if (r->stage == PX_SWEEPING && !px_ascent_sweep(r->ascent, round->sweeps, meter))
        return true;
    r->stage = PX_PROVING;
    if (round->proves && !px_envelope_solve(workshop->envelope, &r->task, meter))
        return px_envelope_check(workshop->envelope, error);
    r->stage = PX_SEPARATING;
    *is_done = true;
    return true;
}

void px_relaxation_add_openings(const px_relaxation *r, double weight, double *openings)
{
    if (!r->task.ignores_cuts) {
        size_t count;
        const px_usage *usages = px_ascent_usages(r->ascent, &count);
        for (size_t i = 0; i < count; i++)
            openings[usages[i].arc] += weight * px_opening_of(&usages[i]);
        return;
    }
    /* Even a full arc is in doubt, since only a decision makes all scenarios pay its fee. */
    for (size_t arc = 0; arc < r->subproblem.digraph->arc_count; arc++) {
        const double flow = r->task.flows[arc];
        if (flow > 0)
            openings[arc] += weight * px_clamp(flow / r->subproblem.capacities[arc], 0.01, 0.99);
    }
}

void px_relaxation_free(px_relaxation *r)
{
    px_ascent_free(r->ascent);
    px_cuts_free(&r->pool);
}
