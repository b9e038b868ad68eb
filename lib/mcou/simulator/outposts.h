/* The places on other ranks in which the first one has the command run. */
#ifndef PX_MCOU_SIMULATOR_OUTPOSTS_H
#define PX_MCOU_SIMULATOR_OUTPOSTS_H

#include "cluster/deputy.h"
#include "mcou/simulator/reply.h"

/* What has been seen of one rank's runs. */
typedef struct {
    bool has_command, has_succeeded;
    size_t runs;
} px_track_record;

typedef struct {
    px_cluster *cluster;
    size_t count;
    size_t *ranks;            /* of each outpost */
    px_track_record *records; /* of each rank */
    size_t *idle, idle_count;
    uint64_t recalls;
    double last_news;
    px_letter letter;
    px_arena arena;
} px_outposts;

/* Collective: each deputy offers so many. Fills in zeroed outposts, which must be freed. */
PX_MUST_USE bool px_outposts_open(px_outposts *outposts, px_cluster *cluster, size_t offered,
                                  px_error *error);

/* px_command_start() in an idle outpost, whose number it gives. */
PX_MUST_USE bool px_outposts_start(px_outposts *outposts, const px_matrix *cases, size_t *number,
                                   px_error *error);

/* Gives an outpost whose run has ended, or PX_NONE, and what px_read_reply() made of that run. */
PX_MUST_USE bool px_outposts_poll(px_outposts *outposts, size_t *number, px_reply *reply,
                                  px_matrix *outputs, px_error *error);

/* For how many seconds they may be left unpolled. */
double px_outposts_patience(const px_outposts *outposts);

/* Has all runs ended, and does not wait for that. */
void px_outposts_recall(px_outposts *outposts);

void px_outposts_free(px_outposts *outposts);

/* A deputy's part, until it is dismissed. */
PX_MUST_USE bool px_keep_outposts(px_command *command, px_shells *shells, px_error *error);

#endif
