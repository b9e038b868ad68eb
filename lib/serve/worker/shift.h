/* A native worker's time on one connection: what it says, and what it does when it is told. */
#ifndef PX_SERVE_WORKER_SHIFT_H
#define PX_SERVE_WORKER_SHIFT_H

#include "serve/gate/line.h"
#include "serve/worker/worker.h"

/* What outlasts a connection. */
typedef struct {
    bool was_welcome;
    char token[256]; /* of the last welcome, which resumes that identity */
    uint64_t evaluations, improvements;
} px_worker_record;

typedef enum {
    PX_SHIFT_DONE,  /* the node has said goodbye, or the deadline or the monitor has ended it */
    PX_SHIFT_CUT,   /* another connection may do better */
    PX_SHIFT_FAILED /* it would not */
} px_shift_ending;

/* Says hello and works. Unless it is done, the error says why not. */
px_shift_ending px_work_shift(px_line *line, const px_worker_settings *settings,
                              px_worker_record *record, const px_monitor *monitor, px_error *error);

#endif
