/* Finds the variables that are furthest from optimal, with no sorting and no branch. */
#ifndef PX_LEARN_SVM_CPU_VIOLATORS_H
#define PX_LEARN_SVM_CPU_VIOLATORS_H

#include "compute/reals.h"
#include "learn/svm/cpu/loops.h"

PX_INLINE px_vector load_doubles(const double *values)
{
    return *(const px_vector *)values;
}

/* The heats of one vector's lanes: every `stride`-th variable. */
PX_INLINE void run_heats(const px_dual *dual, size_t first, size_t end, size_t stride,
                         px_heat *heats, px_vector *faults)
{
    px_vector rise = px_splat(INFINITY), fall = px_splat(-INFINITY), risers = {0}, fallers = {0};
    px_vector place = px_splat((double)first);
    for (size_t i = first; i < end; i += stride, place += (double)stride) {
        const px_vector gradient = load_doubles(dual->gradient + i);
        const px_vector beta = load_doubles(dual->beta + i);
        const px_vector rising = px_nan_where(beta >= load_doubles(dual->upper + i), gradient);
        const px_vector falling = px_nan_where(beta <= load_doubles(dual->lower + i), gradient);
        risers = px_select(rising < rise, place, risers);
        fallers = px_select(falling > fall, place, fallers);
        rise = px_lesser(rising, rise);
        fall = px_greater(falling, fall);
        *faults = (px_vector)((px_mask)*faults | px_unordered(gradient * 0, gradient));
    }
    for (size_t lane = 0; lane < PX_VECTOR_WIDTH; lane++)
        heats[lane] = (px_heat){{rise[lane], fall[lane]},
                                (uint32_t)risers[lane] + lane,
                                (uint32_t)fallers[lane] + lane};
}

static bool survey(const px_dual *dual, size_t first, size_t end, size_t count, px_heat *heats)
{
    px_vector faults = {0};
    for (size_t h = 0; h < count; h += PX_VECTOR_WIDTH)
        run_heats(dual, first + h, end, count, heats + h, &faults);
    for (size_t lane = 0; lane < PX_VECTOR_WIDTH; lane++)
        if (isnan(faults[lane]))
            return false;
    return true;
}

#endif
