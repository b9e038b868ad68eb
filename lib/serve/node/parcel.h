/* A panel's upload: u32 length, a head in JSON that lists the files, and their bytes. */
#ifndef PX_SERVE_NODE_PARCEL_H
#define PX_SERVE_NODE_PARCEL_H

#include "flow/upload.h"

enum { PX_MOST_UPLOAD_BYTES = 64 << 20 };

typedef struct {
    px_upload upload; /* which points into the other members */
    px_text message;
    char names[4][256];
} px_parcel;

/* Takes the message's bytes over if it succeeds. */
px_parcel *px_parcel_open(px_text *message, px_error *error);

void px_parcel_free(px_parcel *parcel);

#endif
