#include "table/spool.h"

#include "base/descriptor.h"
#include "cluster/collective.h"
#include "table/copies.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 20 };

/* The files of /proc claim to be empty, and are taken for streams. So is what is not there. */
size_t px_regular_size(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return (size_t)status.st_size;
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool refuse_folder(const char *name, px_error *error)
{
    return px_fail(error, "%s: cannot keep a copy in %s: %s; name a file, or set TMPDIR", name,
                   temporary_folder(), strerror(errno));
}

static bool open_copy(px_source *copy, const char *name, px_error *error)
{
    PX_AUTO(px_text) path = {0};
    px_text_format(&path, "%s/pessimax-XXXXXX", temporary_folder());
    if (!px_text_check(&path, error))
        return false;
    const int descriptor = mkostemp(path.bytes, O_CLOEXEC);
    if (descriptor < 0)
        return refuse_folder(name, error);
    unlink(path.bytes);
    *copy = (px_source){.name = name, .descriptor = descriptor};
    return true;
}

bool px_spool(px_source *copy, const char *path, px_cluster *cluster, px_error *error)
{
    PX_AUTO(px_source) stream = {0};
    PX_AUTO(px_text) chunk = {0};
    const bool reads = px_is_first_rank(cluster);
    if ((reads && !px_source_open(&stream, path, error)) ||
        !open_copy(copy, px_source_name(path), error))
        return false;
    do {
        chunk.length = 0;
        if ((reads && !px_source_read_raw(&stream, &chunk, CHUNK, error)) ||
            !px_cluster_broadcast_text(cluster, 0, &chunk, error))
            return false;
        if (!px_write_all(copy->descriptor, px_text_span(&chunk)))
            return refuse_folder(copy->name, error);
        copy->size += chunk.length;
    } while (chunk.length == CHUNK);
    return px_source_seek(copy, 0, PX_ASCII, error);
}

bool px_source_open_on_all(px_source *source, const char *path, px_cluster *cluster,
                           px_error *error)
{
    bool is_stream = cluster && px_is_first_rank(cluster) && px_regular_size(path) == 0;
    return px_cluster_any(cluster, &is_stream, error) &&
           (is_stream
                ? px_spool(source, path, cluster, error)
                : px_check_copies(path, cluster, error) && px_source_open(source, path, error));
}
