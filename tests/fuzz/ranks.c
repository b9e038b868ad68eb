/*
 * What one of four ranks is sent. The first part is a letter for its task and a digit for its rank;
 * each other is a letter, or a dot for a moment without one. This file plays MPI.
 */
#include "cluster/errand.h"
#include "cluster/state.h"
#include "flow/relay.h"
#include "fuzz.h"
#include "plan.h"
#include "table/twin.h"

enum { RANKS = 4, ITEMS = 6 };
enum { STEP = 's', RACE = 'r', SERVE = 'd', DELEGATE = 'e', SCAN = 't' };

static px_span unread;
static size_t letter_count;

/* After the last letter, another rank fails. */
static bool probe(size_t from, int tag, px_wire_envelope *envelope)
{
    if (tag != PX_TAG_LETTER || unread.length == 0)
        return tag == PX_TAG_ALARM && unread.length == 0;
    px_span rest = unread;
    const px_span letter = take_part(&rest);
    *envelope =
        (px_wire_envelope){from != PX_NONE ? from : 1 + letter_count % (RANKS - 1), letter.length};
    if (px_span_is(letter, "."))
        unread = rest;
    return !px_span_is(letter, ".");
}

static void receive(px_wire_envelope envelope, int tag, void *bytes)
{
    (void)tag;
    letter_count++;
    memcpy(bytes, take_part(&unread).bytes, envelope.size);
}

static px_wire_request start_send(size_t to, int tag, px_span bytes)
{
    (void)to, (void)tag, (void)bytes;
    return NULL;
}

static bool is_done(px_wire_request request)
{
    (void)request;
    return true;
}

static bool take_turn(px_relay *relay, bool is_first, px_swarm_order order)
{
    if (!is_first && !px_relay_await_order(relay, &order, &failure))
        return false;
    EXPECT(order <= PX_ORDER_END, "the order %u", order);
    if (order == PX_ORDER_END)
        return true;
    return px_relay_order(relay, order, &failure) &&
           (order == PX_ORDER_RACE ? px_relay_gossip : px_relay_gather)(relay, &failure);
}

/* Whatever comes, the board must hold a sound routing. */
static void relay_routings(px_cluster *cluster, px_swarm_order order)
{
    PX_AUTO(plan) p = {.settings.cluster = cluster};
    plan_make_example(&p);
    px_board board = {&p.design, &p.reduced.digraph, &p.settings, .monitor = &proofreader};
    MUST(px_board_open(&board, &failure));
    PX_AUTO_POINTER(px_relay) relay = px_relay_new(&board, &failure);
    MUST(relay);
    bool ok = true;
    while (ok && unread.length > 0 && !board.is_stopped)
        ok = accepted(take_turn(relay, px_is_first_rank(cluster), order));
    if (ok)
        accepted(px_relay_end(relay, &failure));
    plan_check(&p);
}

/* Each sheet becomes the items. */
static bool perform(void *context, px_errand *errand, px_error *error)
{
    (void)context;
    for (size_t i = errand->given_count; i < errand->sheet_count; i++) {
        if (!px_matrix_resize(errand->sheets[i], 0, errand->items->columns, error) ||
            !px_matrix_append(errand->sheets[i], errand->items, error))
            return false;
    }
    return true;
}

/* No answer may spoil what the first rank has worked out itself. */
static void delegate(px_cluster *cluster)
{
    const px_matrix items = {(double[ITEMS]){1, 2, 3, 4, 5, 6}, ITEMS, 1, 0};
    PX_AUTO(px_matrix) sheet = {0};
    px_errand errand = {.items = &items, .sheets = {&sheet}, .sheet_count = 1};
    if (accepted(px_run_errand(cluster, &errand, (px_performer){perform, NULL}, &(px_pace){0},
                               &failure)))
        EXPECT(sheet.rows == ITEMS && sheet.columns == 1 && sheet.values[RANKS] == RANKS + 1,
               "a sheet of %zu by %zu", sheet.rows, sheet.columns);
}

static void scan_blocks(void)
{
    PX_AUTO_POINTER(px_reader) reader =
        px_reader_open_text("table", px_span_of("a,b\n1,2\n"), &(px_reader_options){0}, &failure);
    PX_AUTO_POINTER(px_reader) twin = reader ? px_twin_open(reader, NULL, 0, NULL, &failure) : NULL;
    MUST(twin);
    for (px_rows rows; unread.length > 0;) {
        const px_span block = take_part(&unread);
        if (!accepted(px_twin_scan(twin, block, &rows, &failure)))
            return;
        for (size_t i = 0; i < rows.count * rows.width; i++)
            EXPECT(rows.cells[i].start + rows.cells[i].length <= block.length, "a stray cell");
    }
}

void fuzz_ranks(px_span input)
{
    static const px_wire wire = {
        .start_send = start_send, .probe = probe, .receive = receive, .is_done = is_done};
    const px_span role = take_part(&input);
    if (role.length < 2)
        return;
    px_cluster cluster = {.wire = &wire,
                          .rank = role.bytes[0] == DELEGATE ? 0 : (uint8_t)role.bytes[1] % RANKS,
                          .count = RANKS,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .sent = (uint64_t[RANKS]){0}};
    unread = input;
    letter_count = 0;
    switch (role.bytes[0]) {
    case STEP: relay_routings(&cluster, PX_ORDER_STEP); break;
    case RACE: relay_routings(&cluster, PX_ORDER_RACE); break;
    case SERVE:
        accepted(px_serve_errands(&cluster, NULL, (px_performer){perform, NULL}, &failure));
        break;
    case DELEGATE: delegate(&cluster); break;
    case SCAN: scan_blocks(); break;
    default: break;
    }
}
