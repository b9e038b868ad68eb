#include "serve/node/caption.h"

static bool is_control(uint32_t character)
{
    static const uint32_t ranges[][2] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},
                                         {0x200b, 0x200b}, {0x200e, 0x200f}, {0x2028, 0x202e},
                                         {0x2060, 0x206f}, {0xfeff, 0xfeff}, {0xfffe, 0xffff}};
    for (size_t i = 0; i < PX_LENGTH(ranges); i++) {
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    }
    return false;
}

bool px_make_caption(char *caption, size_t size, px_span text)
{
    size_t used = 0;
    while (text.length > 0) {
        uint32_t character = 0;
        const size_t length = px_max(1, px_utf8_decode(text, &character));
        if (!is_control(character) && (used > 0 || character != ' ')) {
            if (used + length >= size)
                break;
            memcpy(caption + used, text.bytes, length);
            used += length;
        }
        text = px_span_after(text, length);
    }
    while (used > 0 && caption[used - 1] == ' ')
        used--;
    caption[used] = '\0';
    return text.length == 0;
}
