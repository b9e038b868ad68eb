#include "base/descriptor.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10 };

bool px_read_all(int descriptor, size_t most, px_text *text)
{
    for (const size_t start = text->length; text->length - start <= most;) {
        char *room = px_text_room(text, READ_SIZE);
        if (!room) {
            errno = ENOMEM;
            return false;
        }
        const ssize_t length = read(descriptor, room, READ_SIZE);
        if (length > 0)
            text->length += (size_t)length;
        else if (length == 0 || errno != EINTR)
            return length == 0;
    }
    errno = EFBIG;
    return false;
}

bool px_read_at(int descriptor, size_t offset, size_t count, px_text *text)
{
    char *room = px_text_room(text, count);
    if (!room) {
        errno = ENOMEM;
        return false;
    }
    for (size_t filled = 0; filled < count;) {
        const ssize_t length =
            pread(descriptor, room + filled, count - filled, (off_t)(offset + filled));
        if (length == 0)
            break;
        if (length < 0 && errno != EINTR)
            return false;
        if (length > 0) {
            filled += (size_t)length;
            text->length += (size_t)length;
        }
    }
    return true;
}

bool px_write_all(int descriptor, px_span bytes)
{
    while (bytes.length > 0) {
        const ssize_t length = write(descriptor, bytes.bytes, bytes.length);
        if (length >= 0)
            bytes = px_span_after(bytes, (size_t)length);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void px_close_from(int first)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
#endif
    for (long descriptor = sysconf(_SC_OPEN_MAX); descriptor-- > first;)
        close((int)descriptor);
}
