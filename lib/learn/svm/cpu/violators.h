/* The variables that are furthest from meeting the conditions of optimality. */
#ifndef PX_LEARN_SVM_CPU_VIOLATORS_H
#define PX_LEARN_SVM_CPU_VIOLATORS_H

#include "learn/svm/dual.h"

enum { PX_MOST_VIOLATORS = 128 };

typedef struct {
    double urgency;
    uint32_t variable;
} px_violator;

/* A heap, with the least urgent on top. */
typedef struct {
    px_violator items[PX_MOST_VIOLATORS];
    size_t count;
} px_violators;

typedef struct {
    px_slopes slopes;
    size_t extremes[2];           /* the variables that have those slopes, or PX_NONE */
    px_violators risers, fallers; /* whose urgency is -gradient, and gradient */
} px_violations;

/*
 * Finds up to `wanted` of each kind among the variables first .. end - 1, less those that are free
 * and have a seat. The slopes are those of all.
 */
void px_find_violations(const px_dual *dual, size_t first, size_t end, const uint16_t *seat_of,
                        size_t wanted, px_violations *found);

#endif
