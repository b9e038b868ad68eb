#include "serve/node/visit.h"

#include "serve/node/json.h"

px_text px_memo_begin(const char *type)
{
    px_text memo = {0};
    px_json_open(&memo, NULL, '{');
    px_json_put_text(&memo, "type", type);
    return memo;
}

px_message *px_memo_seal(px_text *memo)
{
    px_json_close(memo, '}');
    return px_message_take(PX_TEXT_MESSAGE, memo);
}

px_message *px_memo_saying(const char *type, const char *message)
{
    px_text memo = px_memo_begin(type);
    px_json_put_text(&memo, "message", message);
    return px_memo_seal(&memo);
}

void px_visit_wake(const px_visit *visit)
{
    visit->usher->wake(visit->guest);
}

static void show_out(px_visit *visit)
{
    if (!visit->is_dismissed)
        visit->usher->dismiss(visit->guest);
    visit->is_dismissed = true;
}

void px_visit_reply(px_visit *visit, px_message *reply)
{
    if (!reply || visit->is_dismissed || visit->reply_count == PX_MOST_REPLIES) {
        px_message_free(reply);
        show_out(visit);
        return;
    }
    visit->replies[(visit->first_reply + visit->reply_count++) % PX_MOST_REPLIES] = reply;
    px_visit_wake(visit);
}

void px_visit_dismiss(px_visit *visit, px_message *reply)
{
    px_visit_reply(visit, reply);
    show_out(visit);
}

px_message *px_visit_next(px_visit *visit)
{
    if (visit->reply_count == 0)
        return NULL;
    px_message *reply = visit->replies[visit->first_reply];
    visit->first_reply = (visit->first_reply + 1) % PX_MOST_REPLIES;
    visit->reply_count--;
    return reply;
}

void px_visit_free(px_visit *visit)
{
    while (visit->reply_count > 0)
        px_message_free(px_visit_next(visit));
}
