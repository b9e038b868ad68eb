/*
 * What all the methods work from: the rows to train on and to judge by, and an engine.
 *
 * If the rows are shared out, every rank runs the whole method on the same networks. Whatever is
 * summed over rows is summed over the ranks too, so all decide alike, and such calls are
 * collective.
 */
#ifndef PX_LEARN_MLP_METHOD_COURSE_H
#define PX_LEARN_MLP_METHOD_COURSE_H

#include "learn/mlp/engine/engine.h"
#include "learn/mlp/method/aims.h"
#include "learn/score/buckets.h"

enum { PX_MOST_TRAINING_SCENARIOS = 1000000, PX_MOST_GRUDGES = 4000000 /* times the aims */ };

/* Some of the rows. Only the list, and `own`, are of this rank alone. */
typedef struct {
    size_t count, own;
    px_buckets rows;  /* by group */
    double mass;      /* their weight */
    px_matrix masses; /* for each aim and group: the weight of the rows that the aim concerns */
} px_jury;

/* The seed's separate uses. */
typedef enum {
    PX_FOR_DEALING,
    PX_FOR_WEIGHTS,
    PX_FOR_LEANINGS,
    PX_FOR_LESSONS,
    PX_FOR_BREEDING
} px_seed_use;

typedef struct {
    const px_dataset *dataset;
    const px_mlp_settings *settings;
    const px_monitor *monitor;
    px_cluster *cluster;          /* that shares the rows, or NULL */
    size_t groups, perturbations; /* at least one of each */
    size_t network_size;
    size_t loss_count; /* of an example */

    double *weights;        /* of the rows, the greatest being 1; or NULL */
    px_scaling targets;     /* which standardises them */
    px_matrix coefficients; /* for each aim: what each of an example's losses counts */
    double *units;          /* of each aim that is a root of squared errors */
    px_jury trained, held;  /* the second has no rows without validation */

    px_material material;
    px_mlp_engine *engine;
    px_compute host; /* for ranking a few networks, which is never worth a device */
    px_arena arena;
} px_course;

/* Fills in a zeroed course, but for its engine. The arguments must outlive it. */
PX_MUST_USE bool px_course_plan(px_course *course, const px_dataset *dataset,
                                const px_mlp_settings *settings, const px_monitor *monitor,
                                px_error *error);

/* `passes` is about how often a network will run over the rows, which decides the device. */
PX_MUST_USE bool px_course_start(px_course *course, size_t pupils, double passes,
                                 px_compute *compute, px_error *error);

/* The untrained network of that number. */
void px_course_draw(const px_course *course, size_t number, float *network);

/* The rows on which the result is chosen and measured. */
static inline const px_jury *px_final_jury(const px_course *course)
{
    return course->held.count > 0 ? &course->held : &course->trained;
}

static inline size_t px_group_of(const px_course *course, size_t row)
{
    return course->settings->groups ? course->settings->groups[row] : 0;
}

static inline double px_weight_of(const px_course *course, size_t row)
{
    return course->weights ? course->weights[row] : 1;
}

static inline double px_total_loss(const float *losses, size_t count)
{
    enum { LANES = 8 }; /* so that no addition waits for the one before */
    double sums[LANES] = {0}, total = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += losses[i + lane];
    for (; i < count; i++)
        total += losses[i];
    for (size_t lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

/* The sum of an example's losses, as an aim counts them. */
static inline double px_blend_losses(const px_course *course, size_t aim, const float *losses)
{
    const double *coefficients = px_row(&course->coefficients, aim);
    double sum = 0;
    for (size_t i = 0; i < course->loss_count; i++)
        sum += coefficients[i] * losses[i];
    return sum;
}

void px_course_free(px_course *course);

#endif
