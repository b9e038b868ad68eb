/* One problem, and the search for its design through any number of starts and stops. */
#ifndef PX_SERVE_NODE_CAMPAIGN_H
#define PX_SERVE_NODE_CAMPAIGN_H

#include "flow/board.h"
#include "flow/bound/child.h"
#include "flow/core/codec.h"
#include "flow/network/network.h"
#include "flow/search/merger.h"
#include "serve/gate/message.h"
#include "serve/node/muster.h"

typedef struct {
    const char *name;
    const px_network *network;
    const px_digraph *digraph;
    px_design *design;            /* with a feasible routing, and no trace yet */
    px_design_settings *settings; /* whose clock the campaign sets */
} px_campaign_brief;

typedef enum {
    PX_NOT_ENDED,
    PX_ENDED_OPTIMAL,
    PX_ENDED_AT_GAP,
    PX_ENDED_AT_LIMIT,
    PX_ENDED_BY_USER
} px_ending;

typedef struct {
    px_campaign_brief brief;
    uint32_t serial;
    px_board board;
    px_bound_child *bounder; /* NULL once it has died */
    px_message *problem;     /* PROBLEM */

    bool is_running;
    px_ending ending;  /* of the last run, until the next */
    double seconds;    /* for which it had run when it last stopped */
    double iterations; /* as the workers report them */

    /* An improvement's particle is an index of the finders. The bounds go with the trace. */
    px_badge *finders;
    double *bounds;
    size_t finder_count, finder_room, bound_count, bound_room;

    px_routing offer, blend;
    px_merger *merger; /* NULL for the classic swarm, which is a yardstick */
    px_arena arena;
} px_campaign;

px_campaign *px_campaign_new(const px_campaign_brief *brief, uint32_t serial,
                             const px_monitor *monitor, px_error *error);

/* The clock runs only between these two, up to the limit. */
void px_campaign_start(px_campaign *campaign, double limit);
void px_campaign_stop(px_campaign *campaign, px_ending ending);

/* Why it should stop now, if it should. */
px_ending px_campaign_due_ending(const px_campaign *campaign);

static inline bool px_campaign_has_begun(const px_campaign *campaign)
{
    return campaign->is_running || campaign->ending != PX_NOT_ENDED;
}

/* Gives the bound's process the best routing, and takes its news. */
PX_MUST_USE bool px_campaign_raise_bound(px_campaign *campaign, px_error *error);

/* Checks a SOLUTION and costs it afresh. If it is sound, it becomes the offer. */
PX_MUST_USE bool px_campaign_examine(px_campaign *campaign, const px_packet *solution,
                                     px_error *error);

/* Improves the best with the offer, or with those parts of it that are cheaper, if any are. */
PX_MUST_USE bool px_campaign_accept(px_campaign *campaign, px_recruit *finder, bool *has_improved,
                                    px_error *error);

/* A BEST, or NULL for lack of memory. */
px_message *px_campaign_best(const px_campaign *campaign);

/* For how long it has run in all. */
double px_campaign_seconds(const px_campaign *campaign);

/* A cost of the digraph as the user knows it. */
double px_campaign_price(const px_campaign *campaign, double cost);

typedef struct {
    double cost, bound, gap; /* the user's */
} px_figures;

/* All are NaN for NULL. */
px_figures px_campaign_figures(const px_campaign *campaign);

void px_campaign_free(px_campaign *campaign);

#endif
