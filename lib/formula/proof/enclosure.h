/*
 * Encloses every step of a tape over a box of scenarios, in two ways that tighten each other: by
 * a range, and by the mean-value form, whose excess shrinks with the square of the box's size.
 *
 * Both hold for every way to evaluate the formula in which each operation is either exact or
 * rounded, and so for its real value and for what any device computes. NaN is a matter of the
 * devices alone: where only the real value is undefined, nothing is said of it.
 */
#ifndef PX_FORMULA_PROOF_ENCLOSURE_H
#define PX_FORMULA_PROOF_ENCLOSURE_H

#include "formula/proof/doubt.h"

/*
 * Let t[i] in [-1, 1] be how far factor i is from the centre, in units of the longer half of its
 * side. Then the value lies in centre + sum(slopes[i] * t[i]) + rest. Between any two points it
 * changes by sum(slopes[i] * change of t[i]), give or take the width of `rest`.
 */
typedef struct {
    px_range range;
    double centre;       /* the value that the CPU computes there */
    px_interval *slopes; /* for the step's factors, from its first */
    px_interval rest;    /* rounding, and all of a jump; it holds zero */
    double reach;        /* the sum of the slopes' sizes */
    px_factor_set rough; /* the factors behind jumps in `rest`, or a NaN or infinity */
} px_form;

typedef struct {
    px_tape tape;
    px_form *forms; /* of each step */
    px_doubt doubt;
    bool has_slopes; /* not if they would take too much memory */
} px_enclosure;

PX_MUST_USE bool px_enclosure_init(px_enclosure *enclosure, const px_graph *graph, px_ref target,
                                   px_arena *arena, px_error *error);

/* Computes all that does not depend on the scenario. */
void px_enclosure_set_candidate(px_enclosure *enclosure, const double *candidate);

/* Both arrays have an entry for each of the tape's factors. */
void px_enclose(px_enclosure *enclosure, const px_interval *box, const double *centre);

/* Encloses the later steps again, as if this one had one value; the centres are then fictions. */
void px_enclose_assuming(px_enclosure *enclosure, size_t step, px_interval value);

static inline px_interval px_enclosure_slope(const px_enclosure *enclosure, size_t step,
                                             size_t factor)
{
    const px_tape_step *s = &enclosure->tape.steps[step];
    return enclosure->has_slopes && factor >= s->first && factor < s->end
               ? enclosure->forms[step].slopes[factor - s->first]
               : px_point(0);
}

#endif
