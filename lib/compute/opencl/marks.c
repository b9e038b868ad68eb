#include "compute/opencl/marks.h"

#include "base/base.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool find_path(uint64_t fingerprint, char path[PATH_MAX])
{
    /* In the order in which PoCL tries them. */
    static const struct {
        const char *variable, *below;
    } caches[] = {{"POCL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/pocl"}, {"HOME", "/.cache/pocl"}};
    for (size_t i = 0; i < PX_LENGTH(caches); i++) {
        const char *top = getenv(caches[i].variable);
        if (top && *top)
            return snprintf(path, PATH_MAX, "%s%s/pessimax-%016" PRIx64, top, caches[i].below,
                            fingerprint) < PATH_MAX;
    }
    return false;
}

bool px_is_marked_compiled(uint64_t fingerprint)
{
    char path[PATH_MAX];
    return find_path(fingerprint, path) && access(path, F_OK) == 0;
}

void px_mark_compiled(uint64_t fingerprint)
{
    char path[PATH_MAX];
    if (!find_path(fingerprint, path))
        return;
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        close(descriptor);
}
