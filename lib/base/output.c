#include "base/output.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_ATTEMPTS = 1000 };

static bool cannot_write(const char *name, px_error *error)
{
    return px_fail(error, "%s: cannot write: %s", name, strerror(errno));
}

/* These stand for a descriptor that is open already, even if that leads to a regular file. */
static bool names_descriptor(const char *path)
{
    const px_span span = px_span_of(path);
    return px_span_starts(span, "/dev/std") || px_span_starts(span, "/dev/fd/") ||
           px_span_starts(span, "/proc/");
}

static int directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Where symbolic links lead, so that they stay links; the file there need not exist yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);
    for (int links = 0; current && links < MOST_LINKS; links++) {
        char target[PATH_MAX], *next;
        const ssize_t length = readlink(current, target, sizeof target);
        if (length <= 0)
            break;
        const int kept = target[0] == '/' ? 0 : directory_length(current);
        if (asprintf(&next, "%.*s%.*s", kept, current, (int)length, target) < 0)
            next = NULL;
        free(current);
        current = next;
    }
    return current;
}

static char *directory_of(const char *path)
{
    const int length = directory_length(path);
    return length > 0 ? strndup(path, (size_t)length) : strdup(".");
}

static int link_nameless(const px_output *output, const char *name)
{
    char own[32];
    snprintf(own, sizeof own, "/proc/self/fd/%d", output->descriptor);
    return linkat(AT_FDCWD, own, AT_FDCWD, name, AT_SYMLINK_FOLLOW);
}

/* Names the open file, or else creates one; unlike mkstemp(), with the mode left to the umask. */
static int make_temporary(px_output *output, mode_t mode)
{
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        char *name;
        if (asprintf(&name, "%.*s.pessimax-%ld-%d", directory_length(output->path), output->path,
                     (long)getpid(), attempt) < 0)
            return -1;
        const int result = output->name ? link_nameless(output, name)
                                        : open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (result >= 0) {
            output->temporary = name;
            return result;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

static int create_temporary(px_output *output, mode_t mode)
{
    char *directory = access("/proc/self/fd", X_OK) == 0 ? directory_of(output->path) : NULL;
    const int descriptor = directory ? open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
    free(directory);
    return descriptor >= 0 ? descriptor : make_temporary(output, mode);
}

static int open_descriptor(px_output *output, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return -1;
    if (names_descriptor(path) || (exists && !S_ISREG(old.st_mode)))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (exists && access(path, W_OK) != 0)
        return -1;

    output->replaces = exists;
    output->path = follow_links(path);
    if (!output->path)
        return -1;
    const int descriptor = create_temporary(output, exists ? old.st_mode & 0777 : 0666);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777); /* some file systems have no modes */
    return descriptor;
}

bool px_output_open(px_output *output, const char *path, px_error *error)
{
    const bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "standard output" : path;
    *output = (px_output){0};
    /* A copy, so that every output can be closed alike; above 2, in case one of those is shut. */
    output->descriptor = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                  : open_descriptor(output, path);
    if (output->descriptor < 0)
        return cannot_write(name, error);
    output->name = name;
    return true;
}

bool px_output_write(px_output *output, px_span bytes, px_error *error)
{
    if (output->text) {
        px_text_add(output->text, bytes);
        return px_text_check(output->text, error);
    }
    while (bytes.length > 0) {
        output->started = true;
        const ssize_t written = write(output->descriptor, bytes.bytes, bytes.length);
        if (written >= 0)
            bytes = px_span_after(bytes, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return cannot_write(output->name, error);
    }
    return true;
}

static bool stat_directory(const char *path, struct stat *status)
{
    char *directory = directory_of(path);
    const bool found = directory && stat(directory, status) == 0;
    free(directory);
    return found;
}

bool px_is_named_by(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

bool px_output_leads_to(const px_output *output, const char *path)
{
    const char *own = output->path;
    char *other = own ? follow_links(path) : NULL;
    struct stat a, b;
    const bool same = other &&
                      strcmp(own + directory_length(own), other + directory_length(other)) == 0 &&
                      stat_directory(own, &a) && stat_directory(other, &b) &&
                      a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    free(other);
    return same;
}

bool px_output_close(px_output *output, px_error *error)
{
    const char *name = output->name;
    if (!name)
        return true;
    /* The older file may be the only copy of the input, so the new one goes to disk first. */
    if (output->replaces && fsync(output->descriptor) != 0 && errno != EINVAL)
        return cannot_write(name, error);
    if (output->path && !output->temporary && make_temporary(output, 0) < 0)
        return cannot_write(name, error);
    output->name = NULL;
    return close(output->descriptor) == 0 || cannot_write(name, error);
}

bool px_output_publish(px_output *output, const char *suffix, px_error *error)
{
    if (!output->temporary)
        return true;
    char path[2 * PATH_MAX]; /* no allocation may fail once another output has its name */
    snprintf(path, sizeof path, "%s%s", output->path, suffix);
    if (rename(output->temporary, path) != 0)
        return cannot_write(path, error);
    char *published = output->temporary;
    output->temporary = NULL;
    free(published);
    return true;
}

void px_output_remove(const px_output *output, const char *suffix)
{
    PX_AUTO(px_arena) scratch = {0};
    const char *path =
        output->path ? px_arena_format(&scratch, "%s%s", output->path, suffix) : NULL;
    if (path)
        unlink(path);
}

void px_output_free(px_output *output)
{
    const px_output old = *output;
    if (old.temporary)
        unlink(old.temporary);
    *output = (px_output){0};
    if (old.name)
        close(old.descriptor);
    free(old.temporary);
    free(old.path);
}
