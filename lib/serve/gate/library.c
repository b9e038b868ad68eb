#include "serve/gate/library.h"

#include <dlfcn.h>

#define FIND(name) found &= (routines->name = dlsym(library, "lws_" #name)) != NULL;

bool px_load_websockets(px_websockets *routines, px_error *error)
{
    void *library = dlopen(PX_WEBSOCKETS_NAME, RTLD_LAZY | RTLD_LOCAL);
    bool found = library;
    if (library) {
        PX_WEBSOCKETS_ROUTINES(FIND)
    }
    return found || px_fail(error, "cannot load libwebsockets (%s); install it", dlerror());
}
