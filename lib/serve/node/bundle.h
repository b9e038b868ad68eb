/* A panel's upload: u32 length, a head in JSON that lists the files, and their bytes. */
#ifndef PX_SERVE_NODE_BUNDLE_H
#define PX_SERVE_NODE_BUNDLE_H

#include "flow/upload.h"

enum { PX_MOST_UPLOAD_BYTES = 64 << 20 };

typedef struct {
    px_upload upload; /* which points into the other members */
    px_text message;
    char names[4][256];
} px_bundle;

/* Takes the message's bytes over if it succeeds. */
px_bundle *px_bundle_open(px_text *message, px_error *error);

void px_bundle_free(px_bundle *bundle);

#endif
