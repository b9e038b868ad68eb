/*
 * Slopes are the bulk of the work, so they are simply rounded to nearest. A generous bound on
 * what that loses goes into the form's rest, along with the rounding of the operation itself.
 */
#include "formula/proof/enclosure.h"

#include "formula/proof/derivative.h"
#include "formula/proof/library.h"

#include <float.h>

enum { MOST_SLOPES = 4 << 20 };

/* Relative: more than a few roundings of arithmetic. */
static const double ROUNDING = 4 * DBL_EPSILON;
/* Absolute: more than all underflows, yet so large that products with it are seldom subnormal. */
static const double UNDERFLOW = 0x1p-800;
/* Forms that stay below this cannot overflow. */
static const double LARGEST_FORM = DBL_MAX / 16;

bool px_enclosure_init(px_enclosure *e, const px_graph *graph, px_ref target, px_arena *arena,
                       px_error *error)
{
    if (!px_tape_record(&e->tape, graph, target, arena, error))
        return false;
    const px_tape_step *steps = e->tape.steps;
    size_t slope_count = 0;
    for (size_t i = 0; i < e->tape.count; i++)
        slope_count += steps[i].end - steps[i].first;
    e->has_slopes = slope_count <= MOST_SLOPES;
    e->forms = PX_NEW(arena, px_form, e->tape.count);
    e->doubt.computed = PX_NEW(arena, px_range, e->tape.count);
    e->doubt.supposed = PX_NEW(arena, px_range, e->tape.count);
    px_interval *slopes = PX_NEW(arena, px_interval, e->has_slopes ? slope_count : 0);
    if (!px_arena_check(arena, error))
        return false;
    for (size_t i = 0; e->has_slopes && i < e->tape.count; i++) {
        e->forms[i].slopes = slopes;
        slopes += steps[i].end - steps[i].first;
    }
    return true;
}

static inline double least(double a, double b)
{
    return a < b ? a : b;
}

static inline double most(double a, double b)
{
    return a > b ? a : b;
}

static inline size_t slope_count(const px_enclosure *e, const px_tape_step *step)
{
    return e->has_slopes ? step->end - step->first : 0;
}

static inline void clear(const px_enclosure *e, const px_tape_step *step, px_form *form)
{
    for (size_t i = 0; i < slope_count(e, step); i++)
        form->slopes[i] = px_point(0);
    form->rest = px_point(0);
    form->reach = 0;
    form->rough = 0;
}

static inline bool is_constant(const px_form *form)
{
    return px_is_point(form->range.values) && !form->range.may_be_nan;
}

static inline bool is_tame(const px_form *form)
{
    return px_is_bounded(form->range.values) && !form->range.may_be_nan;
}

/* The factors behind a NaN, or else an infinity: all of them, if a choice may avoid it. */
static px_factor_set blame(const px_enclosure *e, const px_tape_step *step, bool for_nan)
{
    if (step->operation == PX_IF || step->operation == PX_AND || step->operation == PX_OR)
        return step->factors;
    px_factor_set inherited = 0;
    for (size_t i = 0; i < 2; i++) {
        const px_form *operand = &e->forms[step->operands[i]];
        if (for_nan ? operand->range.may_be_nan : !is_tame(operand))
            inherited |= operand->rough;
    }
    if (inherited)
        return inherited;
    return step->operation == PX_DIVIDE && !for_nan ? e->tape.steps[step->operands[1]].factors
                                                    : step->factors;
}

/* The form of a step about which nothing is known but its range. */
static void flatten(const px_enclosure *e, const px_tape_step *step, px_form *form)
{
    clear(e, step, form);
    if (!is_tame(form)) {
        form->rough = step->factors ? blame(e, step, form->range.may_be_nan) : 0;
        form->rest = PX_EVERYTHING;
    } else if (!is_constant(form)) {
        form->rough = step->factors;
        form->rest = px_interval_sum(form->range.values, px_point(-form->centre), PX_OUTWARD);
    }
}

static inline px_interval plus_product(px_interval sum, px_interval a, px_interval b)
{
    const double p = a.low * b.low, q = a.high * b.high, r = a.low * b.high, s = a.high * b.low;
    return (px_interval){sum.low + least(least(p, r), least(q, s)),
                         sum.high + most(most(p, r), most(q, s))};
}

/* The chain rule for one operand. Returns the size of what it added. */
static inline double chain(const px_enclosure *e, const px_tape_step *step, px_form *form,
                           size_t operand, px_interval partial)
{
    const px_tape_step *source = &e->tape.steps[operand];
    const px_form *from = &e->forms[operand];
    const double gain = px_largest_size(partial);
    if (is_constant(from))
        return 0;
    for (size_t i = 0; i < slope_count(e, source); i++) {
        px_interval *slope = &form->slopes[source->first - step->first + i];
        *slope = plus_product(*slope, partial, from->slopes[i]);
    }
    form->rest = plus_product(form->rest, partial, from->rest);
    form->rough |= gain > 0 ? from->rough : 0;
    return gain * (from->reach + px_largest_size(from->rest));
}

/* Where either of two operands may be the extreme, it changes by a mixture of their changes. */
static double mix(const px_enclosure *e, const px_tape_step *step, px_form *form)
{
    const size_t a = step->operands[0], b = step->operands[1];
    for (size_t i = 0; i < slope_count(e, step); i++)
        form->slopes[i] = px_hull(px_enclosure_slope(e, a, step->first + i),
                                  px_enclosure_slope(e, b, step->first + i));
    form->rest = px_hull(e->forms[a].rest, e->forms[b].rest);
    form->rough = e->forms[a].rough | e->forms[b].rough;
    return e->forms[a].reach + e->forms[b].reach + px_largest_size(form->rest);
}

/* The operand that if, min or max gives all over the box, or PX_NONE. */
static size_t chosen_operand(const px_enclosure *e, const px_tape_step *step)
{
    const uint32_t *in = step->operands;
    const px_range a = e->forms[in[0]].range, b = e->forms[in[1]].range;
    if (step->operation == PX_IF)
        return !px_may_be_false(a) ? in[1] : !px_may_be_true(a) ? in[2] : PX_NONE;
    if (a.values.high <= b.values.low)
        return in[step->operation == PX_MAX];
    return b.values.high <= a.values.low ? in[step->operation == PX_MIN] : PX_NONE;
}

/* Returns the size of the form, which is infinite or NaN if there is none. */
static inline double differentiate(const px_enclosure *e, const px_tape_step *step, px_form *form)
{
    const uint32_t *in = step->operands;
    clear(e, step, form);
    if (step->operation >= PX_IF && step->operation <= PX_MAX) {
        const size_t chosen = chosen_operand(e, step);
        if (chosen != PX_NONE)
            return chain(e, step, form, chosen, px_point(1));
        return step->operation == PX_IF ? INFINITY : mix(e, step, form);
    }
    const px_form *a = &e->forms[in[0]], *b = &e->forms[in[1]];
    if (!is_tame(a) || !is_tame(b))
        return INFINITY;
    const px_partials partials =
        px_partials_of(step->operation, a->range.values, b->range.values, form->range.values);
    if (!px_is_bounded(partials.by_a) || !px_is_bounded(partials.by_b))
        return INFINITY;
    const double size = chain(e, step, form, in[0], partials.by_a);
    if (in[0] == in[1] && px_largest_size(partials.by_b) == 0)
        return size;
    return size + chain(e, step, form, in[1], partials.by_b);
}

/* The operation is rounded twice over: at the centre, and at the point that is compared to it. */
static inline double own_error(px_operation operation, px_interval values)
{
    const double size = px_largest_size(values);
    if (operation <= PX_SQRT || operation == PX_SQUARE)
        return ROUNDING * size;
    return 2 * PX_LIBRARY_ERROR * (operation == PX_LGAMMA ? size + 1 : size);
}

/* Completes a form of the given size, and cuts the range down to it. */
static inline void tighten(const px_enclosure *e, const px_tape_step *step, px_form *form,
                           double size)
{
    px_interval *values = &form->range.values;
    const double error = own_error(step->operation, *values) + ROUNDING * size + UNDERFLOW;
    form->rest = (px_interval){form->rest.low - error, form->rest.high + error};

    const size_t count = slope_count(e, step);
    double reach = 0;
    for (size_t i = 0; i < count; i++)
        reach += px_largest_size(form->slopes[i]);
    form->reach = reach * (1 + DBL_EPSILON * (double)count);

    /* The error is counted again, for the rounding of these sums. */
    const double low = form->centre - (form->reach - form->rest.low + error);
    const double high = form->centre + (form->reach + form->rest.high + error);
    if (low > values->low)
        values->low = low == 0 ? -0.0 : low;
    if (high < values->high)
        values->high = high;
}

/* Steps are reviewed only when one is in doubt, and none twice for one box. */
static bool can_compute_nan(px_enclosure *e, size_t doubtful)
{
    bool may_be_nan = true;
    while (e->doubt.count <= doubtful)
        may_be_nan = px_doubt_review(&e->doubt, &e->tape, e->forms[e->doubt.count].range);
    return may_be_nan;
}

static inline double apply_at_centre(px_operation operation, double a, double b, double c)
{
    switch (operation) {
    case PX_ADD: return a + b;
    case PX_SUBTRACT: return a - b;
    case PX_MULTIPLY:
    case PX_SQUARE: return a * b;
    case PX_DIVIDE: return a / b;
    default: return px_apply(operation, a, b, c);
    }
}

static void enclose_step(px_enclosure *e, size_t number)
{
    const px_tape_step *step = &e->tape.steps[number];
    const px_form *a = &e->forms[step->operands[0]], *b = &e->forms[step->operands[1]],
                  *c = &e->forms[step->operands[2]];
    px_form *form = &e->forms[number];
    form->centre = apply_at_centre(step->operation, a->centre, b->centre, c->centre);
    form->range = px_range_apply(step->operation, &a->range, &b->range, &c->range, PX_OUTWARD);

    if (form->range.may_be_nan) {
        form->range.may_be_nan = can_compute_nan(e, number);
    } else if (step->factors && e->has_slopes && is_tame(form) && !is_constant(form)) {
        const double size = differentiate(e, step, form);
        if (size < LARGEST_FORM) {
            tighten(e, step, form, size);
            return;
        }
    }
    flatten(e, step, form);
}

void px_enclosure_set_candidate(px_enclosure *e, const double *candidate)
{
    e->doubt.count = 0;
    for (size_t i = 0; i < e->tape.fixed_count; i++) {
        const px_node *node = &e->tape.graph->nodes[e->tape.steps[i].node];
        if (node->operation > PX_OUTPUT) {
            enclose_step(e, i);
            continue;
        }
        px_form *form = &e->forms[i];
        form->centre = node->operation == PX_CONSTANT ? node->value : candidate[node->operands[0]];
        form->range =
            (px_range){px_point(isnan(form->centre) ? 0 : form->centre), isnan(form->centre)};
        flatten(e, &e->tape.steps[i], form);
    }
}

void px_enclose(px_enclosure *e, const px_interval *box, const double *centre)
{
    const px_tape *tape = &e->tape;
    e->doubt.count = px_min(e->doubt.count, tape->fixed_count);
    for (size_t i = 0; i < tape->factor_count; i++) {
        px_form *form = &e->forms[tape->fixed_count + i];
        form->range = (px_range){box[i], false};
        form->centre = centre[i];
        form->reach = px_largest_size(px_interval_sum(box[i], px_point(-centre[i]), PX_OUTWARD));
        if (e->has_slopes)
            form->slopes[0] = px_point(form->reach);
        else
            flatten(e, &tape->steps[tape->fixed_count + i], form);
    }
    for (size_t i = tape->fixed_count + tape->factor_count; i < tape->count; i++)
        enclose_step(e, i);
}

void px_enclose_assuming(px_enclosure *e, size_t step, px_interval value)
{
    px_form *form = &e->forms[step];
    form->range = (px_range){value, false};
    form->centre = value.high;
    flatten(e, &e->tape.steps[step], form);
    e->doubt.count = px_min(e->doubt.count, step);
    for (size_t i = step + 1; i < e->tape.count; i++) {
        enclose_step(e, i);
        /* The assumption can lead the centre into a branch that is guarded against it. */
        form = &e->forms[i];
        if (isnan(form->centre)) {
            form->centre = form->range.values.high;
            flatten(e, &e->tape.steps[i], form);
        }
    }
}
