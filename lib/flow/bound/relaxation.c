#include "flow/bound/relaxation.h"

bool px_relaxation_start(px_relaxation *r, px_subproblem subproblem, double *flows, px_error *error)
{
    r->subproblem = subproblem;
    r->pool.subproblem = &r->subproblem;
    r->task.pool = &r->pool;
    r->task.flows = flows;
    r->ascent = px_ascent_new(&r->pool, error);
    return r->ascent && px_cuts_file(&r->pool, &(px_meter){0}, error);
}

bool px_relaxation_advance(px_relaxation *r, const px_round *round, const px_workshop *workshop,
                           px_meter *meter, bool *is_done, px_error *error)
{
    *is_done = false;
    r->task.ignores_cuts = round->sweeps == 0;
    if (r->task.ignores_cuts)
        r->stage = PX_PROVING;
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

void px_relaxation_free(px_relaxation *r)
{
    px_ascent_free(r->ascent);
    px_cuts_free(&r->pool);
}
