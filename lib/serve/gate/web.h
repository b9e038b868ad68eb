/* The files of cmd/web/ and particle.wasm, which embed.sh puts in lib/libweb.a. */
#ifndef PX_SERVE_GATE_WEB_H
#define PX_SERVE_GATE_WEB_H

#include "base/text.h"

typedef struct {
    const char *name;
    px_span content;
} px_web_file;

/* The last has no name. */
extern const px_web_file px_web_files[];

#endif
