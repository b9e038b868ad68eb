/* Who the workers are and what each has done, which outlasts their connections for a while. */
#ifndef PX_SERVE_NODE_MUSTER_H
#define PX_SERVE_NODE_MUSTER_H

#include "serve/node/devices.h"

#include <sys/queue.h>

enum { PX_CAPTION_SIZE = 64 + 1, PX_TOKEN_DIGITS = 32 };

typedef struct {
    uint64_t id; /* from 1 */
    char name[PX_CAPTION_SIZE];
    px_device_type device;
} px_badge;

/* A worker's part in the present problem. */
typedef struct {
    uint64_t evaluations, improvements;
    size_t most_particles; /* that it has been told to run */
    size_t finder;         /* its number among those who have improved the best, or PX_NONE */
    double best_cost;      /* without the constant; INFINITY for none */
    px_text best;          /* the body of that SOLUTION, unless memory is short */
} px_service;

typedef struct px_recruit {
    px_badge badge;
    char system[PX_CAPTION_SIZE], token[PX_TOKEN_DIGITS + 1];
    uint64_t cores;
    size_t offences;
    px_service service;
    struct px_stint *stint; /* its connection, or NULL */
    TAILQ_ENTRY(px_recruit) by_id, by_absence;
} px_recruit;

/* Open it, and leave it where it is. */
typedef struct {
    TAILQ_HEAD(, px_recruit) all, absent;
    size_t present_count, absent_count;
    size_t kept_bytes; /* of all their bests */
    uint64_t last_id;
} px_muster;

void px_muster_open(px_muster *muster);

/* Whoever has this token, or NULL. */
px_recruit *px_muster_find(const px_muster *muster, px_span token);

/* A new recruit, who is absent so far. */
px_recruit *px_muster_enlist(px_muster *muster, px_error *error);

PX_MUST_USE bool px_recruit_renew_token(px_recruit *recruit, px_error *error);

/* Gives a recruit this name, made fit to show and unlike those of the others who are present. */
void px_muster_name(const px_muster *muster, px_recruit *recruit, px_span name);

void px_muster_arrive(px_muster *muster, px_recruit *recruit, struct px_stint *stint);

/* This may forget another, who has been absent for long. */
void px_muster_depart(px_muster *muster, px_recruit *recruit);

/* Remembers a checked solution if it is the recruit's best. */
void px_muster_keep(px_muster *muster, px_recruit *recruit, double cost, px_span solution);

/* For a new problem: forgets those who are absent, and what the others have done. */
void px_muster_reset(px_muster *muster);

/* All must have departed. */
void px_muster_free(px_muster *muster);

#endif
