/*
 * The control node of pessimax-protocol(7). It searches nothing: it hands a problem to workers,
 * checks what they find, and tells them and the panels. It knows no sockets, so any code can play
 * the gate. Whatever takes time waits for px_control_work().
 */
#ifndef PX_SERVE_NODE_CONTROL_H
#define PX_SERVE_NODE_CONTROL_H

#include "flow/upload.h"
#include "serve/node/campaign.h"
#include "serve/node/visit.h"

typedef struct px_control px_control;

#define PX_NO_QUORUM UINT64_MAX

typedef struct {
    px_allowances allowances;
    uint64_t quorum; /* so many workers start the first run, unless a panel does */
    double seconds;  /* of a run; INFINITY for no limit */
    bool is_batch;   /* the first run is the last */

    px_usher usher;
    const px_monitor *monitor;
    /* Appends the present problem's best flows as a table. */
    bool (*write_flows)(void *context, px_text *text, px_error *error);
    void *context;
} px_control_settings;

px_control *px_control_new(const px_control_settings *settings, px_error *error);

/* Fills in all that a gate needs but its address. Free the gate first. */
void px_control_host(px_control *control, px_gate_settings *gate);

/* For the panels to show. It is borrowed. */
void px_control_set_link(px_control *control, const char *join_link);

/* Replaces the problem, which must not be running, and ends any upload. It borrows the members. */
PX_MUST_USE bool px_control_adopt(px_control *control, const px_campaign_brief *brief,
                                  px_error *error);

/* What a panel wants loaded, or NULL. It lasts until a problem is adopted or it is refused. */
const px_upload *px_control_upload(const px_control *control);
bool px_control_is_upload_cancelled(const px_control *control);
void px_control_refuse_upload(px_control *control, const char *reason);

/* Passes a warning on to the panels. */
void px_control_note(px_control *control, const char *message);

/* Does what is due, in milliseconds, and says for how many seconds the gate may then wait. */
PX_MUST_USE bool px_control_work(px_control *control, double *leisure, px_error *error);

/* Ends any run, and allows no other. Go on until it is over, as the workers have last words. */
void px_control_wind_up(px_control *control);
bool px_control_is_over(const px_control *control);

/* Says goodbye to every guest, and leaves the problem's design to the caller. */
void px_control_close(px_control *control);

/* The present problem and its search, or NULL. */
const px_campaign *px_control_campaign(const px_control *control);

void px_control_free(px_control *control);
PX_DEFINE_AUTO_POINTER(px_control)

#endif
