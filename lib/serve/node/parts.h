/* What the files of the control node share. */
#ifndef PX_SERVE_NODE_PARTS_H
#define PX_SERVE_NODE_PARTS_H

#include "serve/node/bundle.h"
#include "serve/node/control.h"

/*
 * One connection of a worker. Beside its replies nothing is queued: it remembers what it has been
 * told, and is sent the difference whenever its socket has room.
 */
typedef struct px_stint {
    px_visit visit;
    px_recruit *recruit; /* NULL before its hello, and once it is expelled */

    uint32_t problem;        /* the last that it was sent, or 0 */
    size_t edition;          /* of the last routing that it was sent */
    size_t particles;        /* that it was told to run */
    const char *rest_reason; /* or why it was told to run none */
    bool wants_standing;

    bool is_paused, is_busy; /* the second until it says that it runs no particles */
    size_t weight;           /* its part of the particles at work */
    double last_pulse;
    double rate, rate_since, rate_evaluations;

    px_text solution; /* that waits for its check; else empty */
    TAILQ_ENTRY(px_stint) among_all, in_line;
} px_stint;

/* One connection of a panel. */
typedef struct px_viewer {
    px_visit visit;
    bool wants_state;
    uint32_t problem;   /* of the last state that it was sent */
    size_t shown, told; /* improvements that it has been sent, and that that state counted */
    TAILQ_ENTRY(px_viewer) among_all;
} px_viewer;

/* Times are by px_now(). */
struct px_control {
    px_control_settings settings;
    const char *join_link;
    px_campaign *campaign; /* or NULL */
    px_bundle *bundle;     /* that is being loaded, or NULL */
    bool is_cancelled;     /* that loading */
    double last_call;      /* for the workers' last words; INFINITY until it is wound up */

    px_muster muster;
    TAILQ_HEAD(, px_stint) stints, line;
    size_t busy_count, working_particles;
    size_t line_bytes;
    double next_check;

    px_message *best; /* the last BEST that was announced, or NULL */
    size_t best_edition;
    double next_announcement;

    TAILQ_HEAD(, px_viewer) viewers;
    bool has_news, has_urgent_news; /* for the panels */
    double last_state;
};

static inline bool px_control_is_running(const px_control *control)
{
    return control->campaign && control->campaign->is_running;
}

/* control.c */
PX_MUST_USE bool px_control_start(px_control *control, px_error *error);
void px_control_stop(px_control *control, px_ending ending);

/* workers.c: the conversation with each. */
extern const px_house_rules px_worker_rules;
px_visit *px_stint_open(px_control *control, px_guest *guest);
void px_stint_receive(px_control *control, px_stint *stint, px_message_kind kind, px_text *content);
void px_stint_expel(px_control *control, px_stint *stint, const char *reason);
void px_stint_close(px_control *control, px_stint *stint, const char *reason);

/* Brings the count of the particles at work up to date. */
void px_stint_weigh(px_control *control, px_stint *stint);

/* orders.c: what they are sent. */
px_message *px_stint_next(px_control *control, px_stint *stint);
void px_wake_workers(const px_control *control);

/* Returns when it will next have something to do, or INFINITY. */
double px_announce_best(px_control *control);

/* verdicts.c: their solutions. */
PX_MUST_USE bool px_submit_solution(px_control *control, px_stint *stint, px_text *content,
                                    px_error *error);
PX_MUST_USE bool px_judge_solutions(px_control *control, px_error *error);
void px_withdraw_solution(px_control *control, px_stint *stint);

/* panels.c */
extern const px_house_rules px_panel_rules;
px_visit *px_viewer_open(px_control *control, px_guest *guest);
void px_viewer_receive(px_control *control, px_viewer *viewer, px_message_kind kind,
                       px_text *content);
px_message *px_viewer_next(const px_control *control, px_viewer *viewer);
void px_viewer_close(px_control *control, px_viewer *viewer);
void px_tell_panels(const px_control *control, const char *type, const char *message);

/* Queues the last state, and the solutions that it has yet to see. */
void px_viewer_conclude(const px_control *control, px_viewer *viewer);

/* Returns when it will next have something to do, or INFINITY. */
double px_refresh_panels(px_control *control);

/* reports.c. A message is NULL for lack of memory. */
const char *px_control_state_name(const px_control *control);
px_message *px_report_state(const px_control *control);
px_message *px_report_solutions(const px_campaign *campaign, size_t from, size_t end);
px_message *px_report_statistics(const px_control *control);

#endif
