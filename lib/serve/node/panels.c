/* Panels give orders, and watch. One that sends nonsense is told so, and may go on. */
#include "base/clock.h"
#include "serve/node/json.h"
#include "serve/node/parts.h"

#include <math.h>
#include <qrencode.h>
#include <stdlib.h>

const px_house_rules px_panel_rules = {.most_guests = 16,
                                       .most_text = 16 << 10,
                                       .most_binary = PX_MOST_UPLOAD_BYTES,
                                       .most_unfinished = 4 * (size_t)PX_MOST_UPLOAD_BYTES,
                                       .messages_a_second = 20,
                                       .bytes_a_second = 2.0 * PX_MOST_UPLOAD_BYTES};

/* Seconds between states. They list the workers, so with a crowd they come less often. */
static const double SHORTEST_PAUSE = 0.25, PAUSE_PER_WORKER = 1e-3;

enum { SOLUTIONS_AT_ONCE = 500, LONGEST_QR_TEXT = 1024 };

px_visit *px_viewer_open(px_control *c, px_guest *guest)
{
    px_viewer *viewer = malloc(sizeof *viewer);
    if (!viewer)
        return NULL;
    *viewer = (px_viewer){.visit = {&c->settings.usher, guest, .door = PX_PANEL_DOOR},
                          .wants_state = true};
    TAILQ_INSERT_TAIL(&c->viewers, viewer, among_all);
    px_visit_wake(&viewer->visit);
    return &viewer->visit;
}

void px_viewer_close(px_control *c, px_viewer *viewer)
{
    TAILQ_REMOVE(&c->viewers, viewer, among_all);
    px_visit_free(&viewer->visit);
    free(viewer);
}

static bool set_allowances(px_control *c, const px_json *order, px_error *error)
{
    px_allowances allowances = c->settings.allowances;
    for (size_t type = 0; type < PX_DEVICE_TYPES; type++) {
        if (!px_json_get_count(order, px_device_type_names[type], PX_MOST_ALLOWANCE,
                               &allowances.particles[type], error))
            return false;
    }
    c->settings.allowances = allowances;
    c->has_urgent_news = true;
    px_wake_workers(c);
    return true;
}

static void put_rows(px_text *memo, const QRcode *code)
{
    const size_t width = (size_t)code->width;
    PX_AUTO(px_text) row = {0};
    char *digits = px_text_room(&row, width + 1);
    memo->failed |= !digits;
    px_json_open(memo, "rows", '[');
    for (size_t y = 0; digits && y < width; y++) {
        for (size_t x = 0; x < width; x++)
            digits[x] = code->data[y * width + x] & 1 ? '1' : '0';
        digits[width] = '\0';
        px_json_put_text(memo, NULL, digits);
    }
    px_json_close(memo, ']');
}

static bool draw_qr_code(px_viewer *viewer, const px_json *order, px_error *error)
{
    px_span text = px_span_of(""); /* json-c puts a terminator after it */
    if (!px_json_get_text(order, "text", &text, error))
        return false;
    if (text.length == 0 || text.length > LONGEST_QR_TEXT || strlen(text.bytes) != text.length)
        return px_fail(error, "a QR code takes a text of 1 to %d bytes", LONGEST_QR_TEXT);
    QRcode *code = QRcode_encodeString8bit(text.bytes, 0, QR_ECLEVEL_M);
    if (!code)
        return px_fail_memory(error);
    px_text memo = px_memo_begin("qr");
    px_json_put_text(&memo, "text", text.bytes);
    put_rows(&memo, code);
    QRcode_free(code);
    px_visit_reply(&viewer->visit, px_memo_seal(&memo));
    return true;
}

static bool obey(px_control *c, px_viewer *viewer, px_span text, px_error *error)
{
    PX_AUTO_POINTER(px_json) order = px_json_parse(text, error);
    px_span type = px_span_of("");
    if (!order || !px_json_get_text(order, "type", &type, error))
        return false;
    if (px_span_is(type, "start"))
        return px_control_start(c, error);
    if (px_span_is(type, "particles"))
        return set_allowances(c, order, error);
    if (px_span_is(type, "qr"))
        return draw_qr_code(viewer, order, error);
    if (px_span_is(type, "hello"))
        return px_fail(error, "this is the panel's link; a worker needs the join link");
    if (!px_span_is(type, "stop"))
        return px_fail(error, "a panel cannot send \"%s\"", px_excerpt_of(type).text);
    c->is_cancelled = c->bundle != NULL;
    px_control_stop(c, PX_ENDED_BY_USER);
    return true;
}

static bool take_upload(px_control *c, px_text *content, px_error *error)
{
    if (isfinite(c->last_call))
        return px_fail(error, "the server is ending");
    if (px_control_is_running(c))
        return px_fail(error, "a search is running; stop it first");
    if (c->bundle)
        return px_fail(error, "another problem is being loaded; wait for it, or stop it");
    c->bundle = px_bundle_open(content, error);
    c->is_cancelled = false;
    c->has_urgent_news |= c->bundle != NULL;
    return c->bundle;
}

void px_viewer_receive(px_control *c, px_viewer *viewer, px_message_kind kind, px_text *content)
{
    px_error error;
    if (!(kind == PX_TEXT_MESSAGE ? obey(c, viewer, px_text_span(content), &error)
                                  : take_upload(c, content, &error)))
        px_visit_reply(&viewer->visit, px_memo_saying("error", error.message));
}

px_message *px_viewer_next(const px_control *c, px_viewer *viewer)
{
    const px_campaign *campaign = c->campaign;
    const uint32_t problem = campaign ? campaign->serial : 0;
    if (campaign && viewer->problem == problem && viewer->shown < viewer->told) {
        const size_t from = viewer->shown;
        viewer->shown = px_min(viewer->told, from + SOLUTIONS_AT_ONCE);
        return px_report_solutions(campaign, from, viewer->shown);
    }
    if (!viewer->wants_state)
        return NULL;
    if (viewer->problem != problem)
        viewer->shown = 0;
    viewer->problem = problem;
    viewer->told = campaign ? campaign->bound_count : 0;
    viewer->wants_state = false;
    return px_report_state(c);
}

void px_viewer_conclude(const px_control *c, px_viewer *viewer)
{
    viewer->wants_state = true;
    px_message *message;
    while (viewer->visit.reply_count + 1 < PX_MOST_REPLIES && !viewer->visit.is_dismissed &&
           (message = px_viewer_next(c, viewer)))
        px_visit_reply(&viewer->visit, message);
}

void px_tell_panels(const px_control *c, const char *type, const char *message)
{
    PX_AUTO_POINTER(px_message) memo = px_memo_saying(type, message);
    for (px_viewer *v = TAILQ_FIRST(&c->viewers); v; v = TAILQ_NEXT(v, among_all)) {
        /* A flood of notes leaves room for what matters more. */
        if (strcmp(type, "note") != 0 || v->visit.reply_count < PX_MOST_REPLIES / 2)
            px_visit_reply(&v->visit, px_message_hold(memo));
    }
}

double px_refresh_panels(px_control *c)
{
    if (!c->has_news && !c->has_urgent_news && !px_control_is_running(c))
        return INFINITY;
    const size_t listed = c->muster.present_count + c->muster.absent_count;
    const double pause = c->has_urgent_news ? 0 : PAUSE_PER_WORKER * (double)listed;
    const double due = c->last_state + fmax(SHORTEST_PAUSE, pause);
    if (px_now() < due)
        return due;
    c->last_state = px_now();
    c->has_news = c->has_urgent_news = false;
    for (px_viewer *v = TAILQ_FIRST(&c->viewers); v; v = TAILQ_NEXT(v, among_all)) {
        v->wants_state = true;
        px_visit_wake(&v->visit);
    }
    return INFINITY;
}
