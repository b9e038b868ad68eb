/*
 * Gradient steps towards the criteria. Each pupil of the engine has a coach, who leans to some of
 * the aims, and turns them into weights of the examples, emphases on the targets, and a decay. An
 * epoch is one lesson, or several if there are many rows.
 */
#ifndef PX_LEARN_MLP_METHOD_SCHOOL_H
#define PX_LEARN_MLP_METHOD_SCHOOL_H

#include "learn/mlp/method/adversary.h"

typedef struct {
    double *leanings; /* to each aim, from 0 to 1 */
    double *shares;   /* of each aim in the loss */
    float *grudges;   /* an adversary for each aim; neighbours share huge ones */
    float *weights;   /* of a lesson's examples; NULL if they are all 1 */
    float *emphases;
    uint32_t *perturbations;
} px_coach;

typedef struct {
    const px_course *course;
    size_t scenarios;
    px_coach *coaches;
    px_epoch *lessons; /* each pupil's last */
    size_t lessons_per_epoch, epoch_count, lesson_count;

    /* Of the last epoch, as the examples were met; means over the pupils. */
    double loss;  /* the weighted loss that they minimised */
    double worst; /* the first aim's stand-in in its worst scenario, if there are several */
    double peak;  /* the greatest loss that any pupil has had in a lesson */

    uint32_t *order; /* of this rank's rows, which all pupils share */
    float *attention;
    double *stakes; /* for each aim and group: what it adds to a row's weight */
    px_finding *findings;
    px_arena arena;
} px_school;

/* Fills in a zeroed school, whose coaches are spread over the trade-offs between the aims. */
PX_MUST_USE bool px_school_open(px_school *school, const px_course *course, size_t pupils,
                                px_error *error);

/* Gives a coach its place among `pupils` coaches. One on its own is impartial. */
void px_school_place(px_school *school, size_t pupil, size_t pupils);

/* Makes each of the first `count` pupils an untrained network. `room` is for one. */
PX_MUST_USE bool px_school_enrol(const px_school *school, size_t count, float *room,
                                 px_error *error);

/* Copies out their networks, one after another. */
PX_MUST_USE bool px_school_fetch(const px_school *school, size_t count, float *networks,
                                 px_error *error);

/* Fails if one of the networks, as they were fetched, has diverged. */
PX_MUST_USE bool px_check_pupils(const px_school *school, size_t count, const float *networks,
                                 px_error *error);

/* Gives all the other coaches the first one's grudges. */
void px_school_confer(px_school *school, size_t pupils);

/* An epoch for each of the first `count` pupils. It fails if a loss is not finite. */
PX_MUST_USE bool px_school_teach(px_school *school, size_t count, double first_rate,
                                 double last_rate, px_error *error);

void px_school_free(px_school *school);

#endif
