/*
 * The problem to which every kind of SVM comes down: minimise b'Kb / 2 + linear'b, for b within its
 * bounds and with its sum unchanged. A b is LIBSVM's alpha times the label, +1 or -1. An engine
 * solves it in rounds: SMO on a small working set, and then one update of the whole gradient.
 */
#ifndef PX_LEARN_SVM_DUAL_H
#define PX_LEARN_SVM_DUAL_H

#include "base/base.h"

/* A run of points in whole panels: a class, or all the data. */
typedef struct {
    size_t first, count;
} px_side;

typedef struct {
    /*
     * The variables are the first side's points and then the second's: two classes, or for
     * regression the same points twice. For one class, the second side is empty.
     */
    px_side sides[2];
    bool separate; /* each side keeps its own sum, as in nu-classification and nu-regression */

    /* All aligned to 64 bytes. Padding, and rows that are held out, have both bounds 0. */
    double *lower, *upper, *linear;
    double *beta;     /* at a bound it equals the bound exactly */
    double *gradient; /* K beta + linear, for every variable */

    uint64_t steps;
} px_dual;

static inline size_t px_dual_size(const px_dual *dual)
{
    return dual->sides[0].count + dual->sides[1].count;
}

/* The end of the first run of variables that keep their sum. The second may be empty. */
static inline size_t px_dual_split(const px_dual *dual)
{
    return dual->separate ? dual->sides[0].count : px_dual_size(dual);
}

static inline size_t px_dual_point(const px_dual *dual, size_t variable)
{
    const size_t split = dual->sides[0].count;
    return variable < split ? dual->sides[0].first + variable
                            : dual->sides[1].first + variable - split;
}

/* Numbers for some of the variables. */
typedef struct {
    const double *factors;
    const uint32_t *variables; /* NULL for all, in order */
    size_t count;
} px_combination;

static inline px_combination px_dual_vector(const px_dual *dual, const double *factors)
{
    return (px_combination){.factors = factors, .count = px_dual_size(dual)};
}

static inline size_t px_combined_variable(px_combination combination, size_t i)
{
    return combination.variables ? combination.variables[i] : i;
}

/* The least gradient where b can rise, and the greatest where it can fall; infinite for none. */
typedef struct {
    double rise, fall;
} px_slopes;

/* Of the variables first .. end - 1. */
px_slopes px_dual_slopes(const px_dual *dual, size_t first, size_t end);

/*
 * LIBSVM's measure of convergence: the greatest gradient where b can fall, less the least where it
 * can rise; on separate sides, the larger of the two. It is NaN if a gradient is not finite.
 */
double px_dual_gap(const px_dual *dual);

#endif
