/* How the library, which never prints, reaches whoever is watching. */
#ifndef PX_BASE_MONITOR_H
#define PX_BASE_MONITOR_H

#include "base/base.h"

typedef enum {
    PX_NOTE,  /* something that the user should know, unless they asked for quiet */
    PX_DETAIL /* only for those who asked for more */
} px_verbosity;

/* Wherever a monitor is taken, NULL stands for nobody. It is called from one thread only. */
typedef struct {
    void (*tell)(void *context, px_verbosity verbosity, const char *message);
    /* `share` is in [0, 1], or NaN if the end is unknown. Returns false to stop a search. */
    bool (*progress)(void *context, double share, const char *status);
    void *context;
} px_monitor;

void px_tell(const px_monitor *monitor, px_verbosity verbosity, const char *format, ...)
    PX_PRINTF(3, 4);

bool px_progress(const px_monitor *monitor, double share, const char *format, ...) PX_PRINTF(3, 4);

#endif
