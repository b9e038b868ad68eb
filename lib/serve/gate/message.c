#include "serve/gate/message.h"

#include <stdlib.h>

px_message *px_message_take(px_message_kind kind, px_text *content)
{
    px_message *message = content->failed ? NULL : malloc(sizeof *message);
    if (message)
        *message = (px_message){.kind = kind, .content = *content, .holders = 1};
    else
        px_text_free(content);
    *content = (px_text){0};
    return message;
}

px_message *px_message_copy(px_message_kind kind, px_span content)
{
    px_text copy = {0};
    px_text_add(&copy, content);
    return px_message_take(kind, &copy);
}

px_message *px_message_hold(px_message *message)
{
    if (message)
        message->holders++;
    return message;
}

void px_message_free(px_message *message)
{
    if (message && --message->holders == 0) {
        px_text_free(&message->content);
        free(message);
    }
}
