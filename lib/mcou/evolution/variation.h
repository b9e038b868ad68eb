/* The ways to make a child. Each suits another kind of landscape. */
#ifndef PX_MCOU_EVOLUTION_VARIATION_H
#define PX_MCOU_EVOLUTION_VARIATION_H

#include "formula/factor.h"
#include "mcou/evolution/mates.h"

typedef enum {
    PX_CROSS_WIDELY,   /* SBX with any mate, and polynomial mutation */
    PX_CROSS_NEARBY,   /* SBX with a neighbour */
    PX_FOLLOW_LINE,    /* a point on the line through a neighbour */
    PX_ADD_DIFFERENCE, /* a step as from one neighbour to another */
    PX_SHIFT_VARIABLE, /* a step in one variable, as between any two parents */
    PX_NUDGE_VARIABLE, /* a short step in one variable */
    PX_JUMP_VARIABLE,  /* a long step in one variable */
    PX_VARIATIONS
} px_variation;

/* Makes `child` from the parent at that place in the queue. It fits the variables. */
void px_vary(px_variation variation, const px_factors *variables, const px_mates *mates,
             size_t parent, px_random *random, double *child);

#endif
