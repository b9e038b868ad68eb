/* A problem's files as bytes in memory, from someone who may not touch this machine's own. */
#ifndef PX_FLOW_UPLOAD_H
#define PX_FLOW_UPLOAD_H

#include "base/text.h"

typedef struct {
    const char *name; /* any text, which is never opened; NULL if there is no such file */
    px_span bytes;
} px_upload_file;

/* The network's name says whether it is a table or a model. */
typedef struct {
    px_upload_file network, data, supplies, scenarios;
} px_upload;

#endif
