/*
 * The gate with a host that only echoes, and a line that talks to it, for serve-gate.test.
 *
 *   echo serve ADDRESS GUESTS BYTES MESSAGES-A-SECOND BYTES-A-SECOND PATIENCE
 *   echo dial LINK SIZE...
 *
 * Unfinished messages may take 8 times BYTES in all.
 * A guest may also say "allow N", for that limit on binary messages; "large", for the message that
 * is flows.csv too; and "bye", to be dismissed.
 */
#include "base/memory.h"
#include "serve/gate/gate.h"
#include "serve/gate/line.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGE = 8 << 20, PERIOD = 251, HOPELESS = 4 };

static volatile sig_atomic_t stopped;

typedef struct {
    px_guest *guest;
    px_message **replies;
    size_t count, sent, capacity;
} visit;

static px_message *make_pattern(size_t size)
{
    px_text pattern = {0};
    char *bytes = px_text_room(&pattern, size + 1);
    for (; bytes && pattern.length < size; pattern.length++)
        bytes[pattern.length] = (char)(pattern.length % PERIOD);
    return px_message_take(PX_BINARY_MESSAGE, &pattern);
}

static void *arrive(void *large, px_guest *guest, px_door door)
{
    (void)large, (void)door;
    visit *new = malloc(sizeof *new);
    if (new)
        *new = (visit){.guest = guest};
    return new;
}

static void receive(void *large, void *context, px_message_kind kind, px_text *content)
{
    visit *v = context;
    const px_span text = kind == PX_TEXT_MESSAGE ? px_span_of(content->bytes) : px_span_of("");
    if (px_span_starts(text, "allow "))
        px_guest_rules(v->guest)->most_binary = strtoul(text.bytes + strlen("allow "), NULL, 10);
    if (px_span_is(text, "bye"))
        px_guest_dismiss(v->guest);
    if (!px_reserve(&v->replies, &v->capacity, v->count + 1, sizeof(px_message *)))
        abort();
    v->replies[v->count++] =
        px_span_is(text, "large") ? px_message_hold(large) : px_message_take(kind, content);
    px_guest_wake(v->guest);
}

static px_message *next(void *large, void *context)
{
    (void)large;
    visit *v = context;
    return v->sent < v->count ? v->replies[v->sent++] : NULL;
}

static void leave(void *large, void *context, const char *reason)
{
    visit *v = context;
    fprintf(stderr, "left: %s\n", reason ? reason : "by itself");
    while (v->sent < v->count)
        px_message_free(next(large, v));
    free(v->replies);
    free(v);
}

static px_message *download(void *large, const char *name)
{
    return strcmp(name, "flows.csv") == 0 ? px_message_hold(large) : NULL;
}

static void stop(int number)
{
    stopped = number;
}

static bool serve(char **arguments, px_error *error)
{
    PX_AUTO_POINTER(px_message) large = make_pattern(LARGE);
    const px_house_rules rules = {.most_guests = strtoul(arguments[1], NULL, 10),
                                  .most_text = strtoul(arguments[2], NULL, 10),
                                  .most_binary = strtoul(arguments[2], NULL, 10),
                                  .most_unfinished = 8 * strtoul(arguments[2], NULL, 10),
                                  .messages_a_second = strtod(arguments[3], NULL),
                                  .bytes_a_second = strtod(arguments[4], NULL),
                                  .patience = strtod(arguments[5], NULL)};
    const px_gate_settings settings = {
        arguments[0], {rules, rules}, {arrive, receive, next, leave, download, large}};
    PX_AUTO_POINTER(px_gate) gate = px_gate_open(&settings, error);
    if (!gate)
        return false;
    signal(SIGTERM, stop);
    fprintf(stderr, "local: %s\npanel: %s\njoin: %s\n", px_gate_is_local(gate) ? "yes" : "no",
            px_gate_link(gate, PX_PANEL_DOOR), px_gate_link(gate, PX_JOIN_DOOR));
    while (!stopped)
        px_gate_turn(gate, 10);
    px_gate_drain(gate, 1);
    return true;
}

static bool is_echoed(px_line *line, size_t size, px_error *error)
{
    PX_AUTO_POINTER(px_message) sent = make_pattern(size);
    PX_AUTO_POINTER(px_message) echo = NULL;
    if (!sent)
        return px_fail_memory(error);
    if (!px_line_send(line, sent->kind, px_text_span(&sent->content), error) ||
        !px_line_receive(line, 30, &echo, error))
        return false;
    return (echo && echo->kind == sent->kind &&
            px_span_equal(px_text_span(&echo->content), px_text_span(&sent->content))) ||
           px_fail(error, "%zu bytes have not come back", size);
}

static bool dial(char **arguments, px_error *error)
{
    bool hopeless;
    PX_AUTO_POINTER(px_line) line = px_line_open(arguments[0], 30, &hopeless, error);
    if (!line) {
        if (hopeless && error->status == PX_FAILED)
            error->status = (px_status)HOPELESS;
        return false;
    }
    bool fine = true;
    while (fine && *++arguments)
        fine = is_echoed(line, strtoul(*arguments, NULL, 10), error);
    return fine;
}

int main(int count, char **arguments)
{
    px_error error = {PX_USAGE, .message = "see echo.c for the arguments"};
    if (count == 8 && strcmp(arguments[1], "serve") == 0 && serve(arguments + 2, &error))
        return 0;
    if (count > 2 && strcmp(arguments[1], "dial") == 0 && dial(arguments + 2, &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
