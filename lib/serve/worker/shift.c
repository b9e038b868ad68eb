#include "serve/worker/shift.h"

#include "base/clock.h"
#include "serve/worker/gang.h"

#include <inttypes.h>
#include <json.h>
#include <math.h>
#include <stdio.h>
#include <sys/utsname.h>

enum { PROTOCOL = 1 };

/* Seconds: between pulses; between solutions; for a welcome; and for a last verdict. */
static const double PULSE = 1, GLANCE = 0.02, WELCOME_WAIT = 30, PARTING_WAIT = 1;

typedef struct {
    px_line *line;
    const px_worker_settings *settings;
    px_worker_record *record;
    const px_monitor *monitor;

    px_gang *gang; /* NULL before the first problem */
    uint32_t problem;
    size_t particles; /* that are running */
    double next_pulse, next_solution;
    bool is_welcome, awaits_verdict, is_dismissed, is_cut;
    char status[128]; /* for the progress line */
    px_text draft;
} shift;

static void json_object_free_pointer(json_object **object)
{
    json_object_put(*object);
}

/* Members that are absent, or of the wrong type, are "" and NaN. */

static const char *text_in(const json_object *object, const char *name)
{
    json_object *member = json_object_object_get(object, name);
    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : "";
}

static px_excerpt excerpt_in(const json_object *object, const char *name)
{
    return px_excerpt_of(px_span_of(text_in(object, name)));
}

static double number_in(const json_object *object, const char *name)
{
    const json_object *member = json_object_object_get(object, name);
    return json_object_is_type(member, json_type_int) ||
                   json_object_is_type(member, json_type_double)
               ? json_object_get_double(member)
               : NAN;
}

static bool is_count(double number)
{
    return number >= 0 && number <= 0x1p53 && number == floor(number);
}

/* What it says. */

static bool send_draft(shift *s, px_message_kind kind, px_error *error)
{
    const bool is_sent = px_text_check(&s->draft, error) &&
                         px_line_send(s->line, kind, px_text_span(&s->draft), error);
    s->draft.length = 0;
    return is_sent;
}

static void put_member(px_text *draft, const char *name, px_span text)
{
    PX_AUTO_POINTER(json_object) string = json_object_new_string_len(text.bytes, (int)text.length);
    const char *quoted = string ? json_object_to_json_string(string) : NULL;
    if (quoted)
        px_text_format(draft, ",\"%s\":%s", name, quoted);
    else
        draft->failed = true;
}

static bool send_hello(shift *s, px_error *error)
{
    struct utsname host = {0};
    uname(&host);
    px_text_format(&s->draft,
                   "{\"type\":\"hello\",\"protocol\":%d,\"device\":\"desktop\",\"cores\":%zu",
                   PROTOCOL, s->settings->cores);
    put_member(&s->draft, "system", px_span_of(host.sysname));
    put_member(&s->draft, "name",
               px_span_of(s->settings->name ? s->settings->name : host.nodename));
    if (s->record->token.length > 0)
        put_member(&s->draft, "token", px_text_span(&s->record->token));
    px_text_put(&s->draft, "}");
    return send_draft(s, PX_TEXT_MESSAGE, error);
}

static bool send_pulse(shift *s, px_error *error)
{
    const px_labour labour = s->gang ? px_gang_collect(s->gang) : (px_labour){0};
    s->record->evaluations += labour.evaluations;
    s->next_pulse = px_now() + PULSE;
    px_text_format(&s->draft,
                   "{\"type\":\"pulse\",\"problem\":%" PRIu32 ",\"evaluations\":%" PRIu64
                   ",\"updates\":%" PRIu64 ",\"particles\":%zu,\"paused\":false}",
                   s->problem, labour.evaluations, labour.updates, s->particles);
    return send_draft(s, PX_TEXT_MESSAGE, error);
}

static bool send_news(shift *s, px_error *error)
{
    if (!s->gang || s->awaits_verdict || !px_gang_tell(s->gang, &s->draft))
        return true;
    s->awaits_verdict = true;
    s->next_solution = px_now() + GLANCE;
    return send_draft(s, PX_BINARY_MESSAGE, error);
}

static bool rest(shift *s, px_error *error)
{
    if (s->particles == 0)
        return true;
    px_gang_rest(s->gang);
    s->particles = 0;
    return send_news(s, error) && send_pulse(s, error);
}

/* What it is told. */

static bool hear_welcome(shift *s, const json_object *message, px_error *error)
{
    if (number_in(message, "protocol") != PROTOCOL)
        return px_fail(error, "the server speaks another protocol; use its version of Pessimax");
    px_text *token = &s->record->token;
    token->length = 0;
    px_text_put(token, text_in(message, "token"));
    s->is_welcome = true;
    px_tell(s->monitor, PX_NOTE, "joined as \"%s\"", excerpt_in(message, "name").text);
    return px_text_check(token, error);
}

static bool hear_work(shift *s, const json_object *message, px_error *error)
{
    const double particles = number_in(message, "particles"), first = number_in(message, "first");
    if (!s->gang || number_in(message, "problem") != s->problem || !is_count(particles) ||
        !is_count(first))
        return px_fail(error, "the server has asked for work that makes no sense");
    s->particles = (size_t)fmin(particles, (double)s->settings->cores);
    px_tell(s->monitor, PX_DETAIL, "running %zu particle%s", s->particles, px_plural(s->particles));
    return px_gang_work(s->gang, s->particles, (size_t)first, error);
}

static bool hear_rest(shift *s, const json_object *message, px_error *error)
{
    px_tell(s->monitor, PX_DETAIL, "resting: %s", excerpt_in(message, "reason").text);
    return rest(s, error);
}

static void hear_verdict(shift *s, const json_object *message)
{
    s->awaits_verdict = false;
    s->record->improvements += json_object_get_boolean(json_object_object_get(message, "improved"));
    if (!json_object_get_boolean(json_object_object_get(message, "accepted")))
        px_tell(s->monitor, PX_DETAIL, "a solution was refused: %s",
                excerpt_in(message, "reason").text);
}

static void hear_standing(shift *s, const json_object *message)
{
    if (s->particles > 0)
        snprintf(s->status, sizeof s->status, "cost %.10g, %zu particle%s",
                 number_in(message, "cost"), s->particles, px_plural(s->particles));
    else
        snprintf(s->status, sizeof s->status, "waiting for work");
}

/* A server that has once been willing may be so again. */
static bool hear_error(shift *s, const json_object *message, px_error *error)
{
    s->is_cut = s->record->token.length > 0;
    return px_fail(error, "the server says: %s", excerpt_in(message, "message").text);
}

static bool hear_text(shift *s, const char *text, px_error *error)
{
    PX_AUTO_POINTER(json_object) message = json_tokener_parse(text);
    const px_span type = px_span_of(text_in(message, "type"));
    if (type.length == 0)
        return px_fail(error, "the server has sent a message that has no type");
    if (px_span_is(type, "welcome"))
        return hear_welcome(s, message, error);
    if (px_span_is(type, "work"))
        return hear_work(s, message, error);
    if (px_span_is(type, "rest"))
        return hear_rest(s, message, error);
    if (px_span_is(type, "error"))
        return hear_error(s, message, error);
    if (px_span_is(type, "verdict"))
        hear_verdict(s, message);
    if (px_span_is(type, "standing"))
        hear_standing(s, message);
    s->is_dismissed |= px_span_is(type, "bye");
    return true;
}

static bool take_problem(shift *s, const px_packet *packet, px_error *error)
{
    if (!rest(s, error))
        return false;
    px_gang_free(s->gang);
    s->gang = px_gang_new(packet, error);
    s->problem = packet->problem;
    return s->gang;
}

static bool hear_packet(shift *s, px_span message, px_error *error)
{
    px_packet packet;
    if (!px_decode_packet(message, &packet, error))
        return false;
    if (packet.kind == PX_PACKET_PROBLEM)
        return take_problem(s, &packet, error);
    return packet.kind != PX_PACKET_BEST || !s->gang || px_gang_hear(s->gang, &packet, error);
}

static bool listen_for(shift *s, double seconds, px_error *error)
{
    PX_AUTO_POINTER(px_message) message = NULL;
    s->is_cut = !px_line_receive(s->line, seconds, &message, error);
    if (!message)
        return !s->is_cut;
    const px_span content = px_text_span(&message->content);
    if (message->kind == PX_TEXT_MESSAGE)
        return hear_text(s, content.bytes, error);
    return hear_packet(s, content, error) ||
           px_fail_within(error, "cannot use what the server has sent: ");
}

/* Its day. */

static bool take_turn(shift *s, px_error *error)
{
    if (s->is_welcome && px_now() >= s->next_pulse && !send_pulse(s, error))
        return false;
    if (s->gang && !px_gang_check(s->gang, error))
        return false;
    return (px_now() < s->next_solution || send_news(s, error)) &&
           listen_for(s, s->gang && s->particles > 0 ? GLANCE : 5 * GLANCE, error);
}

/* The verdict on the last find shows that it has arrived. */
static bool take_leave(shift *s, px_error *error)
{
    const double deadline = px_now() + PARTING_WAIT;
    while (!s->is_dismissed && px_now() < deadline) {
        if (!rest(s, error) || !send_news(s, error))
            return false;
        if (!s->awaits_verdict)
            break;
        if (!listen_for(s, GLANCE, error))
            return s->is_cut;
    }
    return true;
}

static bool work(shift *s, px_error *error)
{
    const double began = px_now();
    if (!send_hello(s, error))
        return false;
    while (!s->is_dismissed && px_now() < s->settings->deadline &&
           px_progress(s->monitor, NAN, "%s", s->status)) {
        if (!take_turn(s, error))
            return false;
        s->is_cut = !s->is_welcome && px_now() > began + WELCOME_WAIT;
        if (s->is_cut)
            return px_fail(error, "the server does not answer");
    }
    return take_leave(s, error);
}

px_shift_ending px_work_shift(px_line *line, const px_worker_settings *settings,
                              px_worker_record *record, const px_monitor *monitor, px_error *error)
{
    shift s = {line, settings, record, monitor, .status = "joining"};
    const bool is_done = work(&s, error);
    px_gang_free(s.gang);
    px_text_free(&s.draft);
    return is_done ? PX_SHIFT_DONE : s.is_cut ? PX_SHIFT_CUT : PX_SHIFT_FAILED;
}
