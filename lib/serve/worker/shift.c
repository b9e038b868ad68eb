#include "serve/worker/shift.h"

#include "base/clock.h"
#include "serve/node/json.h"
#include "serve/worker/gang.h"

#include <math.h>
#include <stdio.h>
#include <sys/utsname.h>

/* Seconds: between pulses, and between looks for finds or for a reason to stop. */
static const double PULSE = 1, GLANCE = 0.02, IDLE_GLANCE = 0.1;
/* For a welcome, and for a last verdict. */
static const double WELCOME_WAIT = 30, PARTING_WAIT = 1;
/*
 * A solution costs the node and all workers passes over the problem, so after one it waits a second
 * for so many bytes of that. Finds in a large network rarely collide, and can wait.
 */
static const double BYTES_A_SECOND = 5e7;

typedef struct {
    px_line *line;
    const px_worker_settings *settings;
    px_worker_record *record;
    const px_monitor *monitor;

    px_gang *gang; /* NULL before the first problem */
    uint32_t problem;
    size_t particles; /* that are running */
    double next_pulse, next_solution, solution_interval;
    bool is_welcome, awaits_verdict, is_dismissed, is_cut;
    char status[128]; /* for the progress line */
    px_text draft;
} shift;

/* What it says. */

static bool send_draft(shift *s, px_message_kind kind, px_error *error)
{
    const bool is_sent = px_text_check(&s->draft, error) &&
                         px_line_send(s->line, kind, px_text_span(&s->draft), error);
    s->draft.length = 0;
    return is_sent;
}

static void begin_memo(shift *s, const char *type)
{
    px_json_open(&s->draft, NULL, '{');
    px_json_put_text(&s->draft, "type", type);
}

static bool send_memo(shift *s, px_error *error)
{
    px_json_close(&s->draft, '}');
    return send_draft(s, PX_TEXT_MESSAGE, error);
}

static bool send_hello(shift *s, px_error *error)
{
    struct utsname host = {0};
    uname(&host);
    begin_memo(s, "hello");
    px_json_put_count(&s->draft, "protocol", PX_PROTOCOL_VERSION);
    px_json_put_text(&s->draft, "device", "desktop");
    px_json_put_text(&s->draft, "system", host.sysname);
    px_json_put_text(&s->draft, "name", s->settings->name ? s->settings->name : host.nodename);
    px_json_put_count(&s->draft, "cores", s->settings->cores);
    if (*s->record->token)
        px_json_put_text(&s->draft, "token", s->record->token);
    return send_memo(s, error);
}

static bool send_pulse(shift *s, px_error *error)
{
    const px_labour labour = s->gang ? px_gang_collect(s->gang) : (px_labour){0};
    s->record->evaluations += labour.evaluations;
    s->next_pulse = px_now() + PULSE;
    begin_memo(s, "pulse");
    px_json_put_count(&s->draft, "problem", s->problem);
    px_json_put_count(&s->draft, "evaluations", labour.evaluations);
    px_json_put_count(&s->draft, "updates", labour.updates);
    px_json_put_count(&s->draft, "particles", s->particles);
    px_json_put_flag(&s->draft, "paused", false);
    return send_memo(s, error);
}

static bool send_news(shift *s, px_error *error)
{
    if (!s->gang || s->awaits_verdict || !px_gang_tell(s->gang, &s->draft))
        return true;
    s->awaits_verdict = true;
    s->next_solution = px_now() + s->solution_interval;
    return send_draft(s, PX_BINARY_MESSAGE, error);
}

/* A pulse without particles tells the node that no find is left to wait for. */
static bool send_what_is_due(shift *s, px_error *error)
{
    const double now = px_now();
    if ((now >= s->next_solution || s->particles == 0) && !send_news(s, error))
        return false;
    const bool is_winding_down = s->particles == 0 && s->awaits_verdict;
    return !s->is_welcome || now < s->next_pulse || is_winding_down || send_pulse(s, error);
}

static void rest(shift *s)
{
    if (s->particles == 0)
        return;
    px_gang_rest(s->gang);
    s->particles = 0;
    s->next_pulse = 0;
}

/* What it is told. */

static bool hear_welcome(shift *s, const px_json *welcome, px_error *error)
{
    px_span name = px_span_of(""), token = name;
    if (px_json_get_real(welcome, "protocol") != PX_PROTOCOL_VERSION)
        return px_fail(error, "it is not version %d of the protocol", PX_PROTOCOL_VERSION);
    if (!px_json_get_text(welcome, "name", &name, error) ||
        !px_json_get_text(welcome, "token", &token, error))
        return false;
    snprintf(s->record->token, sizeof s->record->token, "%.*s", (int)token.length, token.bytes);
    s->is_welcome = s->record->was_welcome = true;
    px_tell(s->monitor, PX_NOTE, "joined as \"%s\"", px_excerpt_of(name).text);
    return true;
}

static bool hear_work(shift *s, const px_json *work, px_error *error)
{
    uint64_t particles = 0, first = 0;
    if (!s->gang || px_json_get_real(work, "problem") != s->problem)
        return px_fail(error, "the work is for a problem that has not come");
    if (!px_json_get_count(work, "particles", UINT32_MAX, &particles, error) ||
        !px_json_get_count(work, "first", UINT32_MAX, &first, error))
        return false;
    s->particles = px_min(particles, s->settings->cores);
    px_tell(s->monitor, PX_DETAIL, "running %zu particle%s", s->particles, px_plural(s->particles));
    return px_gang_work(s->gang, s->particles, first, error);
}

static bool hear_rest(shift *s, const px_json *order, px_error *error)
{
    px_span reason = px_span_of("");
    if (!px_json_get_text(order, "reason", &reason, error))
        return false;
    rest(s);
    snprintf(s->status, sizeof s->status, "resting: %s", px_excerpt_of(reason).text);
    px_tell(s->monitor, PX_DETAIL, "%s", s->status);
    return true;
}

static bool hear_verdict(shift *s, const px_json *verdict, px_error *error)
{
    bool has_improved = false;
    px_span reason = px_span_of("");
    if (!px_json_get_flag(verdict, "improved", &has_improved, error) ||
        !px_json_get_text(verdict, "reason", &reason, error))
        return false;
    s->awaits_verdict = false;
    s->record->improvements += has_improved;
    if (reason.length > 0)
        px_tell(s->monitor, PX_DETAIL, "a solution was refused: %s", px_excerpt_of(reason).text);
    return true;
}

static void hear_standing(shift *s, const px_json *standing)
{
    if (s->particles > 0)
        snprintf(s->status, sizeof s->status, "cost %.10g, %zu particle%s",
                 px_json_get_real(standing, "cost"), s->particles, px_plural(s->particles));
}

static bool hear_error(shift *s, const px_json *complaint, px_error *error)
{
    px_span message = px_span_of("");
    if (!px_json_get_text(complaint, "message", &message, error))
        return false;
    s->is_cut = true;
    return px_fail(error, "%s", px_excerpt_of(message).text);
}

static bool hear_text(shift *s, px_span text, px_error *error)
{
    PX_AUTO_POINTER(px_json) message = px_json_parse(text, error);
    px_span type = px_span_of("");
    if (!message || !px_json_get_text(message, "type", &type, error))
        return false;
    if (px_span_is(type, "welcome"))
        return hear_welcome(s, message, error);
    if (px_span_is(type, "work"))
        return hear_work(s, message, error);
    if (px_span_is(type, "rest"))
        return hear_rest(s, message, error);
    if (px_span_is(type, "verdict"))
        return hear_verdict(s, message, error);
    if (px_span_is(type, "error"))
        return hear_error(s, message, error);
    if (px_span_is(type, "standing"))
        hear_standing(s, message);
    s->is_dismissed |= px_span_is(type, "bye");
    return true;
}

static bool take_problem(shift *s, const px_packet *packet, px_error *error)
{
    rest(s);
    px_gang_free(s->gang);
    s->gang = px_gang_new(packet, error);
    s->problem = packet->problem;
    s->solution_interval = fmax(GLANCE, (double)packet->body.length / BYTES_A_SECOND);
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
    const bool is_heard = message->kind == PX_TEXT_MESSAGE ? hear_text(s, content, error)
                                                           : hear_packet(s, content, error);
    return is_heard || px_fail_within(error, "the server's message: ");
}

static bool take_turn(shift *s, px_error *error)
{
    return (!s->gang || px_gang_check(s->gang, error)) && send_what_is_due(s, error) &&
           listen_for(s, s->particles > 0 ? GLANCE : IDLE_GLANCE, error);
}

/* The verdict on the last find shows that it has arrived. */
static bool take_leave(shift *s, px_error *error)
{
    const double deadline = px_now() + PARTING_WAIT;
    while (!s->is_dismissed && px_now() < deadline) {
        rest(s);
        if (!send_what_is_due(s, error))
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
