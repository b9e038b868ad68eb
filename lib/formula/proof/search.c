/* Within this file worse is greater: the outcomes of a target whose least is wanted are negated. */
#include "formula/proof/search.h"

#include "formula/proof/enclosure.h"
#include "formula/proof/queue.h"
#include "formula/proof/side.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SLIVERS = 4,    /* whose ends are tried in every combination */
    EXACTING_BOXES = 500 /* spent on proving that a floor is never passed at all */
};
static const uint32_t NO_SPLIT = UINT32_MAX;
/* Of the tolerance: what may go to allowances, and what is too little to split a box for. */
static const double SMALL_SHARE = 0.125;
/* Rounding alone can come to this, so a lower tolerance would only keep boxes from shrinking. */
static const double FINEST_TOLERANCE = 1e-12;

struct px_proof_search {
    const px_claim *claim;
    bool greatest;
    px_enclosure enclosure;
    size_t dimensions;
    px_factor *factors;
    /* The target is max(core, floor), with a floor that no scenario moves, or else the core. */
    size_t core, floor;
    px_queue queue;
    px_interval *box, *parent;
    double *centre;
    px_arena arena;

    /* For the candidate at hand. */
    double value, *place;
    double closed;   /* the highest bound of any box that is done with */
    double stubborn; /* the highest that no split can lower: others need not go below it */
    uint64_t spent;
    bool hopeless; /* a NaN has been found, or cannot be ruled out */
};

static px_interval oriented(const px_proof_search *s, px_interval values)
{
    return s->greatest ? values : px_negated(values);
}

static double worst_of(const px_proof_search *s, size_t step)
{
    return oriented(s, s->enclosure.forms[step].range.values).high;
}

static double scale_of(double value)
{
    return isfinite(value) && fabs(value) > 1 ? fabs(value) : 1;
}

static double negligible(const px_proof_search *s)
{
    return SMALL_SHARE * px_higher(s->claim->tolerance, FINEST_TOLERANCE) * scale_of(s->value);
}

/* A violation that is proved to be 0 says far more than one that is proved to be tiny. */
static bool is_good_enough(const px_proof_search *s, px_verdict verdict)
{
    const double aim = px_higher(s->value, s->stubborn);
    const bool exacting =
        s->floor != PX_NONE && s->spent < EXACTING_BOXES && aim <= worst_of(s, s->floor);
    const double gap = exacting ? 0 : s->claim->tolerance * scale_of(aim);
    return !verdict.may_be_nan && (verdict.bound <= aim || verdict.bound - aim <= gap);
}

static void close_box(px_proof_search *s, px_verdict verdict)
{
    s->closed = px_higher(s->closed, verdict.may_be_nan ? INFINITY : verdict.bound);
    s->hopeless |= verdict.may_be_nan;
}

/* Encloses the box, and notes the outcome at its centre. Says whether any outcome may be NaN. */
static bool examine(px_proof_search *s)
{
    const px_tape *tape = &s->enclosure.tape;
    for (size_t i = 0; i < s->dimensions; i++)
        s->centre[i] = px_side_centre(&s->factors[i], s->box[i]);
    px_enclose(&s->enclosure, s->box, s->centre);
    s->spent++;

    const px_form *result = &s->enclosure.forms[tape->result];
    const double outcome = s->greatest ? result->centre : -result->centre;
    if (!(outcome <= s->value) && !isnan(s->value)) {
        s->value = outcome;
        s->hopeless |= isnan(outcome);
        for (size_t i = 0; i < s->dimensions; i++)
            s->place[px_tape_column(tape, i)] = s->centre[i];
    }
    return result->range.may_be_nan;
}

/* Examines the ends of slivers, their only doubles. Says whether a NaN is still possible. */
static bool examine_slivers(px_proof_search *s, size_t from, size_t most)
{
    for (size_t i = from; i < s->dimensions && most > 0; i++) {
        const px_interval side = s->box[i];
        if (!px_side_is_sliver(&s->factors[i], side, px_side_centre(&s->factors[i], side)))
            continue;
        s->box[i] = px_point(side.low);
        bool may_be_nan = examine_slivers(s, i + 1, most - 1);
        s->box[i] = px_point(side.high);
        may_be_nan |= examine_slivers(s, i + 1, most - 1);
        s->box[i] = side;
        return may_be_nan;
    }
    return examine(s);
}

/* Where the outcome only worsens along a factor, the box shrinks to its worst face. */
static bool collapse(px_proof_search *s, px_verdict *verdict)
{
    const px_interval rest = s->enclosure.forms[s->core].rest;
    const px_interval width = px_sum(rest, px_negated(rest), PX_OUTWARD);
    const double allowance = px_sum(width, px_point(verdict->allowance), PX_OUTWARD).high;
    if (verdict->may_be_nan || !(allowance <= negligible(s)))
        return false;
    bool collapsed = false;
    for (size_t i = 0; i < s->dimensions; i++) {
        const px_interval slope = oriented(s, px_enclosure_slope(&s->enclosure, s->core, i));
        if (px_is_point(s->box[i]) || (slope.low < 0 && slope.high > 0))
            continue;
        s->box[i] = px_point(slope.low < 0 ? s->box[i].low : s->box[i].high);
        collapsed = true;
    }
    if (collapsed)
        verdict->allowance = allowance;
    return collapsed;
}

/*
 * The factor that does most to widen the form. A jump does not shrink with the box, so it counts
 * by the share of the side, lest its factors be split for ever and the others never.
 */
static uint32_t choose_split(const px_proof_search *s, bool may_be_nan)
{
    const size_t step = may_be_nan ? s->enclosure.tape.result : s->core;
    const px_form *form = &s->enclosure.forms[step];
    const px_factor_set rough =
        form->range.may_be_nan && !may_be_nan ? s->enclosure.tape.steps[step].factors : form->rough;
    const double jump = px_is_bounded(form->rest) ? px_largest_size(form->rest) : 1;
    uint32_t best = NO_SPLIT;
    double best_score = -1, total = 0;
    for (uint32_t i = 0; i < s->dimensions; i++) {
        const px_factor *factor = &s->factors[i];
        if (px_is_point(s->box[i]) || px_side_is_sliver(factor, s->box[i], s->centre[i]))
            continue;
        double score = px_largest_size(px_enclosure_slope(&s->enclosure, step, i));
        if (rough & px_only_factor(i)) {
            score += jump * px_side_share(factor, s->box[i]);
            total = INFINITY;
        } else if (score == 0) {
            continue;
        }
        total += score;
        if (score > best_score) {
            best_score = score;
            best = i;
        }
    }
    return total > negligible(s) * SMALL_SHARE ? best : NO_SPLIT;
}

/* Improves on what is known of a box from its parent, as far as that goes without a split. */
static px_verdict judge(px_proof_search *s, px_verdict verdict)
{
    do {
        verdict.may_be_nan &= examine(s);
        const px_interval worst = px_point(worst_of(s, s->core));
        verdict.bound =
            px_lower(verdict.bound, px_sum(worst, px_point(verdict.allowance), PX_OUTWARD).high);
        if (is_good_enough(s, verdict))
            return verdict;
    } while (collapse(s, &verdict));

    verdict.split = choose_split(s, verdict.may_be_nan);
    if (verdict.split != NO_SPLIT)
        return verdict;
    if (!examine_slivers(s, 0, MOST_SLIVERS) && verdict.may_be_nan) {
        verdict.may_be_nan = false;
        return judge(s, verdict);
    }
    if (!is_good_enough(s, verdict) && verdict.bound - s->value > negligible(s))
        s->stubborn = px_higher(s->stubborn, verdict.bound);
    return verdict;
}

static void consider(px_proof_search *s, px_verdict inherited)
{
    const px_verdict verdict = judge(s, inherited);
    if (is_good_enough(s, verdict) || verdict.split == NO_SPLIT ||
        !px_queue_push(&s->queue, s->box, verdict))
        close_box(s, verdict);
}

static void branch(px_proof_search *s, px_verdict verdict)
{
    const size_t cut = verdict.split;
    px_interval halves[2];
    px_side_cut(&s->factors[cut], s->parent[cut], halves);
    verdict.split = NO_SPLIT;
    for (size_t half = 0; half < 2; half++) {
        memcpy(s->box, s->parent, s->dimensions * sizeof *s->box);
        s->box[cut] = halves[half];
        consider(s, verdict);
    }
}

static void explore(px_proof_search *s)
{
    px_queue_reset(&s->queue, s->dimensions);
    for (size_t i = 0; i < s->dimensions; i++)
        s->box[i] = (px_interval){s->factors[i].low, s->factors[i].high};
    consider(s, (px_verdict){.bound = INFINITY, .split = NO_SPLIT, .may_be_nan = true});

    px_verdict verdict;
    while (!s->hopeless && px_queue_pop(&s->queue, s->parent, &verdict)) {
        if (s->spent >= s->claim->budget || is_good_enough(s, verdict))
            close_box(s, verdict);
        else
            branch(s, verdict);
    }
}

bool px_proof_search_run(px_proof_search *s, const double *candidate, double *value, double *place,
                         double *bound, px_error *error)
{
    const double sign = s->greatest ? 1 : -1;
    if (isnan(*value)) {
        *bound = NAN;
        return true;
    }
    px_enclosure_set_candidate(&s->enclosure, candidate);
    s->value = sign * *value;
    s->place = place;
    s->closed = s->stubborn = s->floor == PX_NONE ? -INFINITY : worst_of(s, s->floor);
    s->spent = 0;
    s->hopeless = false;
    explore(s);
    *value = isnan(s->value) ? NAN : sign * s->value;
    *bound = s->closed > s->value ? sign * s->closed : *value;
    return !s->queue.failed || px_fail_memory(error);
}

/* max(f, 0) is flat where f is negative, which would hide f's slopes. */
static void find_core(px_proof_search *s)
{
    const px_tape *tape = &s->enclosure.tape;
    const px_tape_step *result = &tape->steps[tape->result];
    s->core = tape->result;
    s->floor = PX_NONE;
    for (size_t i = 0; i < 2 && result->operation == (s->greatest ? PX_MAX : PX_MIN); i++) {
        if (result->operands[i] < tape->fixed_count) {
            s->floor = result->operands[i];
            s->core = result->operands[1 - i];
        }
    }
}

static bool prepare(px_proof_search *s, px_ref target, px_error *error)
{
    if (!px_enclosure_init(&s->enclosure, s->claim->graph, target, &s->arena, error))
        return false;
    s->dimensions = s->enclosure.tape.factor_count;
    s->factors = PX_NEW(&s->arena, px_factor, s->dimensions);
    s->box = PX_NEW(&s->arena, px_interval, s->dimensions);
    s->parent = PX_NEW(&s->arena, px_interval, s->dimensions);
    s->centre = PX_NEW(&s->arena, double, s->dimensions);
    if (!px_arena_check(&s->arena, error))
        return false;
    for (size_t i = 0; i < s->dimensions; i++)
        s->factors[i] = s->claim->uncertain->items[px_tape_column(&s->enclosure.tape, i)];
    find_core(s);
    return true;
}

px_proof_search *px_proof_search_new(const px_claim *claim, px_target target, px_error *error)
{
    px_proof_search *s = px_allocate(sizeof *s, error);
    if (!s)
        return NULL;
    s->claim = claim;
    s->greatest = target.greatest;
    if (prepare(s, target.node, error))
        return s;
    px_proof_search_free(s);
    return NULL;
}

void px_proof_search_free(px_proof_search *s)
{
    if (!s)
        return;
    px_queue_free(&s->queue);
    px_arena_free(&s->arena);
    free(s);
}
