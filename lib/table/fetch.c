#include "table/fetch.h"

#include "base/threads.h"

#include <unistd.h>

size_t px_ascii_prefix(px_span text)
{
    size_t length = 0;
    for (uint64_t words[4]; length + sizeof words <= text.length; length += sizeof words) {
        memcpy(words, text.bytes + length, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080)
            break;
    }
    while (length < text.length && (unsigned char)text.bytes[length] < 0x80)
        length++;
    return length;
}

px_fetched px_fetch(int descriptor, size_t count, px_text *text)
{
    const size_t parts = px_part_count(count, PX_TEXT_PER_THREAD);
    const off_t offset = parts > 1 ? lseek(descriptor, 0, SEEK_CUR) : -1;
    char *room = offset < 0 ? NULL : px_text_room(text, count);
    if (!room)
        return (px_fetched){0};

    bool is_whole = true, is_plain = true, has_quotes = false;
#pragma omp parallel for reduction(& : is_whole, is_plain) reduction(| : has_quotes)
    for (size_t i = 0; i < parts; i++) {
        const size_t start = px_part_start(count, parts, i);
        const px_span part = {room + start, px_part_start(count, parts, i + 1) - start};
        if (pread(descriptor, room + start, part.length, offset + (off_t)start) !=
            (ssize_t)part.length) {
            is_whole = false;
            continue;
        }
        is_plain &= px_ascii_prefix(part) == part.length && !memchr(part.bytes, 0, part.length);
        has_quotes |= memchr(part.bytes, '"', part.length) != NULL;
    }
    if (!is_whole || lseek(descriptor, (off_t)count, SEEK_CUR) < 0)
        return (px_fetched){0};
    text->length += count;
    return (px_fetched){count, is_plain, has_quotes};
}
