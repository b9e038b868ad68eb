/* Within this file worse is greater: the outcomes of a target whose least is wanted are negated. */
#include "formula/proof/search.h"

#include "formula/proof/cases.h"
#include "formula/proof/piece.h"
#include "formula/proof/queue.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SLIVERS = 4,     /* whose ends are tried in every combination */
    EXACTING_BOXES = 500, /* spent on proving that a floor is never passed at all */
    PATIENT_BOXES = 20000 /* spent on a better value, even if no better bound can be had */
};
/* Of the tolerance: what may go to allowances, and again to the debt. */
static const double SMALL_SHARE = 0.125;
/* Rounding alone can come to this, so a lower tolerance would only keep boxes from shrinking. */
static const double FINEST_TOLERANCE = 1e-12;

struct px_proof_search {
    const px_claim *claim;
    bool greatest;
    px_enclosure enclosure;
    /* The target is max(core, floor), with a floor that no scenario moves, or else the core. */
    size_t core, floor;
    px_queue queue;
    px_piece box;
    px_interval *parent; /* the sides of the box that is being cut */
    px_arena arena;

    /* For the candidate at hand. */
    double value, *place;
    double *home;    /* the place as it was at first, by the factors of the tape */
    double closed;   /* the highest bound of any box that is done with */
    double stubborn; /* the highest that no cut can lower: others need not go below it */
    double debt;     /* to add to `closed`, for the boxes that were left to their neighbours */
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

static double sum_up(double a, double b)
{
    return px_interval_sum(px_point(a), px_point(b), PX_OUTWARD).high;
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
static double allowed_gap(const px_proof_search *s, double aim)
{
    if (s->floor != PX_NONE && s->spent < EXACTING_BOXES && aim <= worst_of(s, s->floor))
        return 0;
    return (1 - SMALL_SHARE) * s->claim->tolerance * scale_of(aim);
}

static bool is_good_enough(const px_proof_search *s, px_piece_verdict verdict)
{
    const double aim = s->spent < PATIENT_BOXES ? s->value : px_higher(s->value, s->stubborn);
    return !verdict.may_be_nan &&
           (verdict.bound <= aim || verdict.bound - aim <= allowed_gap(s, aim));
}

static void close_box(px_proof_search *s, px_piece_verdict verdict)
{
    s->closed = px_higher(s->closed, verdict.may_be_nan ? INFINITY : verdict.bound);
    s->hopeless |= verdict.may_be_nan;
}

/* Encloses the box, and notes the outcome at its centre. Says whether any outcome may be NaN. */
static bool examine(px_proof_search *s)
{
    const px_tape *tape = &s->enclosure.tape;
    px_piece_find_centre(&s->box);
    px_enclose(&s->enclosure, s->box.sides, s->box.centre);
    s->spent++;

    const px_form *result = &s->enclosure.forms[tape->result];
    const double outcome = s->greatest ? result->centre : -result->centre;
    if (!(outcome <= s->value) && !isnan(s->value)) {
        s->value = outcome;
        s->hopeless |= isnan(outcome);
        for (size_t i = 0; i < s->box.dimensions; i++)
            s->place[px_tape_column(tape, i)] = s->box.centre[i];
    }
    return result->range.may_be_nan;
}

/* Examines the ends of slivers, their only doubles. Says whether a NaN is still possible. */
static bool examine_slivers(px_proof_search *s, size_t from, size_t most)
{
    for (size_t i = from; i < s->box.dimensions && most > 0; i++) {
        const px_interval side = s->box.sides[i];
        if (!px_piece_has_sliver(&s->box, i))
            continue;
        s->box.sides[i] = px_point(side.low);
        bool may_be_nan = examine_slivers(s, i + 1, most - 1);
        s->box.sides[i] = px_point(side.high);
        may_be_nan |= examine_slivers(s, i + 1, most - 1);
        s->box.sides[i] = side;
        return may_be_nan;
    }
    return examine(s);
}

/*
 * A cut through a real factor lies in both halves, but only the half that is nearer to `home`
 * must answer for it. That order is fixed, so no box is ever left to one that is left to it.
 */
static bool is_neighbours_face(const px_proof_search *s, size_t i, bool upper)
{
    const px_factor *factor = &s->box.factors[i];
    const px_interval side = s->box.sides[i];
    return factor->levels == 0 && (upper ? side.high < factor->high && side.high < s->home[i]
                                         : side.low > factor->low && side.low >= s->home[i]);
}

typedef enum { UNCHANGED, COLLAPSED, LEFT_TO_NEIGHBOUR } reduction;

/* Where the outcome only worsens along a factor, the box's worst face can stand for it. */
static reduction collapse(px_proof_search *s, px_piece_verdict *verdict)
{
    const px_interval rest = s->enclosure.forms[s->core].rest;
    const double allowance = sum_up(verdict->allowance, sum_up(rest.high, -rest.low));
    if (verdict->may_be_nan || !(allowance <= negligible(s)))
        return UNCHANGED;
    reduction result = UNCHANGED;
    for (size_t i = 0; i < s->box.dimensions; i++) {
        const px_interval slope = oriented(s, px_enclosure_slope(&s->enclosure, s->core, i));
        const bool rises = slope.low >= 0;
        if (px_is_point(s->box.sides[i]) || (!rises && slope.high > 0))
            continue;
        if (is_neighbours_face(s, i, rises) && s->debt + allowance <= negligible(s)) {
            s->debt = sum_up(s->debt, allowance);
            return LEFT_TO_NEIGHBOUR;
        }
        s->box.sides[i] = px_point(rises ? s->box.sides[i].high : s->box.sides[i].low);
        verdict->allowance = allowance;
        result = COLLAPSED;
    }
    return result;
}

/* What may make the outcome NaN, or else infinitely bad, is cut first. */
static size_t choose_cut(const px_proof_search *s, px_piece_verdict verdict)
{
    const px_enclosure *e = &s->enclosure;
    const size_t step = verdict.may_be_nan ? e->tape.result : s->core;
    const double slight = SMALL_SHARE * allowed_gap(s, s->value);
    const size_t cut = px_piece_choose_cut(&s->box, e, step, e->forms[step].rough, slight);
    if (verdict.may_be_nan || px_is_bounded(e->forms[step].rest) ||
        (verdict.bound == INFINITY && cut != PX_NONE))
        return cut;
    return px_piece_choose_cut(&s->box, e, step, e->tape.steps[step].factors, slight);
}

static void cap_bound(const px_proof_search *s, px_piece_verdict *verdict, px_interval core)
{
    verdict->bound = px_lower(verdict->bound, sum_up(oriented(s, core).high, verdict->allowance));
}

/* Improves on what is known of a box from its parent. False if that is the end of the box. */
static bool narrow(px_proof_search *s, px_piece_verdict *verdict)
{
    reduction last = COLLAPSED;
    while (last == COLLAPSED) {
        verdict->may_be_nan &= examine(s);
        cap_bound(s, verdict, s->enclosure.forms[s->core].range.values);
        if (is_good_enough(s, *verdict)) {
            close_box(s, *verdict);
            return false;
        }
        last = collapse(s, verdict);
    }
    return last == UNCHANGED;
}

static void consider(px_proof_search *s, px_piece_verdict verdict)
{
    if (!narrow(s, &verdict))
        return;
    verdict.cut = choose_cut(s, verdict);
    if (s->enclosure.forms[s->core].rough)
        cap_bound(s, &verdict, px_enclose_by_cases(&s->enclosure, s->core, &s->spent));

    if (is_good_enough(s, verdict)) {
        close_box(s, verdict);
    } else if (verdict.cut != PX_NONE) {
        if (!px_queue_push(&s->queue, s->box.sides, verdict))
            close_box(s, verdict);
    } else if (!examine_slivers(s, 0, MOST_SLIVERS) && verdict.may_be_nan) {
        verdict.may_be_nan = false;
        consider(s, verdict);
    } else {
        if (verdict.bound - s->value > s->claim->tolerance * scale_of(s->value))
            s->stubborn = px_higher(s->stubborn, verdict.bound);
        close_box(s, verdict);
    }
}

static void branch(px_proof_search *s, px_piece_verdict verdict)
{
    const size_t cut = verdict.cut;
    px_interval halves[2];
    px_piece_halve(&s->box.factors[cut], s->parent[cut], halves);
    for (size_t half = 0; half < 2; half++) {
        memcpy(s->box.sides, s->parent, s->box.dimensions * sizeof *s->parent);
        s->box.sides[cut] = halves[half];
        consider(s, verdict);
    }
}

static void explore(px_proof_search *s)
{
    px_queue_reset(&s->queue, s->box.dimensions);
    for (size_t i = 0; i < s->box.dimensions; i++) {
        s->box.sides[i] = (px_interval){s->box.factors[i].low, s->box.factors[i].high};
        s->home[i] = s->place[px_tape_column(&s->enclosure.tape, i)];
    }
    consider(s, (px_piece_verdict){.bound = INFINITY, .may_be_nan = true});

    px_piece_verdict verdict;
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
    const double floor = s->floor == PX_NONE ? -INFINITY : worst_of(s, s->floor);
    s->closed = -INFINITY;
    s->stubborn = floor;
    s->debt = 0;
    s->spent = 0;
    s->hopeless = false;
    explore(s);
    *value = isnan(s->value) ? NAN : sign * s->value;
    const double proved = px_higher(sum_up(s->closed, s->debt), floor);
    *bound = proved > s->value ? sign * proved + 0.0 : *value; /* never -0 */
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
    s->box.dimensions = s->enclosure.tape.factor_count;
    s->box.factors = PX_NEW(&s->arena, px_factor, s->box.dimensions);
    s->box.sides = PX_NEW(&s->arena, px_interval, s->box.dimensions);
    s->parent = PX_NEW(&s->arena, px_interval, s->box.dimensions);
    s->box.centre = PX_NEW(&s->arena, double, s->box.dimensions);
    s->home = PX_NEW(&s->arena, double, s->box.dimensions);
    if (!px_arena_check(&s->arena, error))
        return false;
    for (size_t i = 0; i < s->box.dimensions; i++)
        s->box.factors[i] = s->claim->uncertain->items[px_tape_column(&s->enclosure.tape, i)];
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
