#include "mcou/simulator/outposts.h"

#include "base/clock.h"
#include "cluster/collective.h"
#include "cluster/parcel.h"

/*
 * A letter cannot wake a rank that waits for its shells, so it has to look. It does so ever more
 * seldom, which keeps both the delay and the work of looking to a small share of a run.
 */
static const double SHORTEST_NAP = 200e-6, LONGEST_NAP = 10e-3, NAP_SHARE = 1.0 / 32;

static double nap_since(double last_news)
{
    return px_clamp((px_now() - last_news) * NAP_SHARE, SHORTEST_NAP, LONGEST_NAP);
}

/* Heads an order, before the cases, and its answer, before the reply and the outputs. */
typedef struct {
    uint64_t recalls; /* so far; an answer from before the last is void */
    size_t outpost;
    size_t rows; /* of cases; none in a recall */
} ticket;

static void pack_reply(px_text *parcel, const px_reply *reply)
{
    px_pack(parcel, reply, offsetof(px_reply, fault), 1);
    px_pack_span(parcel, px_span_of(reply->fault.message));
    px_pack_span(parcel, px_span_of(reply->last_words.message));
}

static bool unpack_message(px_span *rest, px_error *message, px_error *error)
{
    px_span text;
    if (!px_unpack_span(rest, &text, error))
        return false;
    px_error_set(message, PX_FAILED, "%.*s", (int)text.length, text.bytes);
    return true;
}

static bool unpack_reply(px_span *rest, px_reply *reply, px_error *error)
{
    return px_unpack(rest, reply, offsetof(px_reply, fault), 1, error) &&
           unpack_message(rest, &reply->fault, error) &&
           unpack_message(rest, &reply->last_words, error);
}

static bool unpack_rows(px_span *rest, px_matrix *matrix, size_t rows, size_t columns,
                        px_error *error)
{
    return px_matrix_resize(matrix, rows, columns, error) &&
           PX_UNPACK(rest, matrix->values, rows * columns, error);
}

/* The last of the list is taken first. */
static void make_all_idle(px_outposts *o)
{
    for (o->idle_count = 0; o->idle_count < o->count; o->idle_count++)
        o->idle[o->idle_count] = o->count - 1 - o->idle_count;
}

bool px_outposts_open(px_outposts *o, px_cluster *cluster, size_t offered, px_error *error)
{
    const size_t ranks = px_rank_count(cluster);
    size_t *offers = PX_NEW(&o->arena, size_t, ranks), total = 0;
    if (!px_arena_check(&o->arena, error) ||
        !px_cluster_gather(cluster, &offered, sizeof offered, offers, error))
        return false;
    for (size_t rank = 1; rank < ranks; rank++)
        total += offers[rank];
    o->cluster = cluster;
    o->ranks = PX_NEW(&o->arena, size_t, total);
    o->records = PX_NEW(&o->arena, px_track_record, ranks);
    o->idle = PX_NEW(&o->arena, size_t, total);
    if (!px_arena_check(&o->arena, error))
        return false;
    /* The ranks take turns, so that a few runs do not crowd on one host. */
    for (size_t turn = 0; o->count < total; turn++)
        for (size_t rank = 1; rank < ranks; rank++)
            if (turn < offers[rank])
                o->ranks[o->count++] = rank;
    make_all_idle(o);
    return true;
}

bool px_outposts_start(px_outposts *o, const px_matrix *cases, size_t *number, px_error *error)
{
    px_text *order = &o->letter.body;
    *number = o->idle[--o->idle_count];
    const ticket t = {o->recalls, *number, cases->rows};
    order->length = 0;
    PX_PACK(order, &t, 1);
    PX_PACK(order, cases->values, cases->rows * cases->columns);
    o->last_news = px_now();
    return px_text_check(order, error) &&
           px_cluster_send(o->cluster, o->ranks[*number], px_text_span(order), error);
}

bool px_outposts_poll(px_outposts *o, size_t *number, px_reply *reply, px_matrix *outputs,
                      px_error *error)
{
    *number = PX_NONE;
    while (px_cluster_poll(o->cluster, PX_NONE, &o->letter, error)) {
        if (o->letter.sender == PX_NONE)
            return true;
        px_span rest = px_text_span(&o->letter.body);
        ticket t;
        if (!PX_UNPACK(&rest, &t, 1, error))
            return false;
        if (t.recalls != o->recalls)
            continue;
        *number = o->idle[o->idle_count++] = t.outpost;
        o->last_news = px_now();
        if (!unpack_reply(&rest, reply, error))
            return false;
        px_track_record *record = &o->records[o->letter.sender];
        record->has_command |= !reply->cannot_run;
        record->has_succeeded |= reply->status == PX_CASE_OK;
        record->runs++;
        return unpack_rows(&rest, outputs, t.rows, rest.length / sizeof(double) / t.rows, error);
    }
    return false;
}

double px_outposts_patience(const px_outposts *o)
{
    return o->idle_count < o->count ? nap_since(o->last_news) : INFINITY;
}

void px_outposts_recall(px_outposts *o)
{
    const ticket recall = {.recalls = ++o->recalls};
    px_error ignored; /* the runs then end with the job */
    if (px_tell_deputies(o->cluster, (px_span){(const char *)&recall, sizeof recall}, &ignored))
        make_all_idle(o);
}

void px_outposts_free(px_outposts *o)
{
    px_letter_free(&o->letter);
    px_arena_free(&o->arena);
}

/* What one of a deputy's shells is running. Its ticket has no rows if it is idle. */
typedef struct {
    ticket ticket;
    px_matrix cases;
} run;

typedef struct {
    px_command *command;
    px_shells *shells;
    run *runs;
    size_t busy_count;
    double last_news;
    px_letter letter;
    px_matrix outputs;
    px_arena arena;
} garrison;

static void garrison_free(garrison *g)
{
    for (size_t i = 0; g->runs && i < g->shells->count; i++)
        px_matrix_free(&g->runs[i].cases);
    px_letter_free(&g->letter);
    px_matrix_free(&g->outputs);
    px_arena_free(&g->arena);
}

static void end_runs(garrison *g)
{
    px_shells_end(g->shells);
    for (size_t i = 0; i < g->shells->count; i++)
        g->runs[i].ticket.rows = 0;
    g->busy_count = 0;
}

static bool obey(garrison *g, px_error *error)
{
    px_span rest = px_text_span(&g->letter.body);
    ticket t;
    if (!PX_UNPACK(&rest, &t, 1, error))
        return false;
    g->last_news = px_now();
    if (t.rows == 0) {
        end_runs(g);
        return true;
    }
    run *r = g->runs;
    while (r->ticket.rows > 0)
        r++;
    px_shell *shell = &g->shells->items[r - g->runs];
    r->ticket = t;
    g->busy_count++;
    return unpack_rows(&rest, &r->cases, t.rows, g->command->simulation->input_count, error) &&
           px_shell_prepare(g->shells, shell, error) &&
           px_command_start(g->command, shell, &r->cases, error);
}

static bool report(garrison *g, run *r, const px_shell *shell, px_error *error)
{
    const px_simulation *simulation = g->command->simulation;
    px_text *answer = &g->letter.body;
    px_reply reply;
    if (!px_matrix_resize(&g->outputs, r->cases.rows, simulation->output_count, error) ||
        !px_read_reply(g->command, shell, &r->cases, &g->outputs, &reply, error))
        return false;
    answer->length = 0;
    PX_PACK(answer, &r->ticket, 1);
    pack_reply(answer, &reply);
    PX_PACK(answer, g->outputs.values, g->outputs.rows * g->outputs.columns);
    r->ticket.rows = 0;
    g->busy_count--;
    g->last_news = px_now();
    return px_text_check(answer, error) &&
           px_cluster_send(simulation->cluster, 0, px_text_span(answer), error);
}

/* With no shell idle, only a recall can come. */
static bool watch(garrison *g, px_error *error)
{
    px_shells *shells = g->shells;
    const double nap = g->busy_count < shells->count ? nap_since(g->last_news) : LONGEST_NAP;
    if (!px_shells_wait(shells, nap, error))
        return false;
    for (size_t i = 0; i < shells->count; i++)
        if (g->runs[i].ticket.rows > 0 && !shells->items[i].running &&
            !report(g, &g->runs[i], &shells->items[i], error))
            return false;
    return true;
}

bool px_keep_outposts(px_command *command, px_shells *shells, px_error *error)
{
    const px_simulation *simulation = command->simulation;
    PX_AUTO(garrison) g = {.command = command, .shells = shells, .last_news = px_now()};
    g.runs = PX_NEW(&g.arena, run, shells->count);
    if (!px_arena_check(&g.arena, error))
        return false;
    while (px_poll_order(simulation->cluster, simulation->monitor, &g.letter, error)) {
        if (px_is_dismissal(&g.letter))
            return true;
        if (!(g.letter.sender == PX_NONE ? watch : obey)(&g, error))
            return false;
    }
    return false;
}
