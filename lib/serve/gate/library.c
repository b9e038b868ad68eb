#include "serve/gate/library.h"

#include <dlfcn.h>
#include <pthread.h>

#define FIND(name) found &= (px_lws.name = dlsym(library, "lws_" #name)) != NULL;

px_websockets px_lws;
static px_error failure;

static void load(void)
{
    void *library = dlopen(PX_WEBSOCKETS_NAME, RTLD_LAZY | RTLD_LOCAL);
    bool found = library;
    if (library) {
        PX_WEBSOCKETS_ROUTINES(FIND)
    }
    if (!found)
        px_error_set(&failure, PX_FAILED, "cannot load libwebsockets (%s); install it", dlerror());
}

bool px_load_websockets(px_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (failure.status != PX_OK)
        *error = failure;
    return failure.status == PX_OK;
}
