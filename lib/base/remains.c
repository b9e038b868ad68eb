#include "base/remains.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_FOLDER = 256 };

/* readdir() would allocate. */
typedef struct {
    int descriptor;
    size_t at, length;
    _Alignas(struct dirent64) char entries[2048];
} listing;

static bool open_listing(listing *list, int parent, const char *name)
{
    list->at = list->length = 0;
    list->descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return list->descriptor >= 0;
}

static const char *next_name(listing *list)
{
    for (;;) {
        if (list->at == list->length) {
            const ssize_t length =
                getdents64(list->descriptor, list->entries, sizeof list->entries);
            if (length <= 0)
                return NULL;
            list->at = 0;
            list->length = (size_t)length;
        }
        const char *entry = list->entries + list->at;
        const char *name = entry + offsetof(struct dirent64, d_name);
        unsigned short size;
        memcpy(&size, entry + offsetof(struct dirent64, d_reclen), sizeof size);
        list->at += size;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            return name;
    }
}

static void empty_folder(int parent, const char *folder, int depth)
{
    listing list;
    struct stat status;
    if (depth > DEEPEST_FOLDER || fstatat(parent, folder, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISDIR(status.st_mode))
        return;
    if ((status.st_mode & S_IRWXU) != S_IRWXU)
        fchmodat(parent, folder, S_IRWXU, 0);
    if (!open_listing(&list, parent, folder))
        return;
    for (const char *name; (name = next_name(&list));) {
        if (unlinkat(list.descriptor, name, 0) == 0 || errno != EISDIR)
            continue;
        empty_folder(list.descriptor, name, depth + 1);
        unlinkat(list.descriptor, name, AT_REMOVEDIR);
    }
    close(list.descriptor);
}

void px_empty_folder(const char *path)
{
    empty_folder(AT_FDCWD, path, 0);
}

static pid_t leading_number(const char *text)
{
    pid_t number = 0;
    for (; px_is_digit(*text); text++)
        number = 10 * number + (*text - '0');
    return number;
}

/* /proc/PID/stat starts "PID (NAME) S PARENT", and NAME may hold anything. */
static pid_t parent_of(int proc, const char *process)
{
    char path[NAME_MAX + sizeof "/stat"], line[128];
    stpcpy(stpcpy(path, process), "/stat");
    const int descriptor = openat(proc, path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    const ssize_t length = read(descriptor, line, sizeof line - 1);
    close(descriptor);
    line[length > 0 ? length : 0] = '\0';
    const char *end = strrchr(line, ')');
    return end && strlen(end) > strlen(") S ") ? leading_number(end + strlen(") S ")) : 0;
}

size_t px_signal_children(int number)
{
    listing list;
    if (!open_listing(&list, AT_FDCWD, "/proc"))
        return 0;
    size_t reached = 0;
    const pid_t self = getpid();
    for (const char *name; (name = next_name(&list));) {
        const pid_t process = leading_number(name);
        if (process > 0 && parent_of(list.descriptor, name) == self)
            reached += kill(process, number) == 0;
    }
    close(list.descriptor);
    return reached;
}
