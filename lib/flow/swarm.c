#include "flow/swarm.h"

#include "base/clock.h"
#include "base/threads.h"
#include "flow/bound/bounder.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* Of the time that it shares with particles, the bounder gets no more than this. */
static const double MOST_BOUNDING = 0.75;
/* Seconds that it can save up, so that its share follows its appetite without delay. */
static const double MOST_CREDIT = 0.02;
/* For which a rank without work sleeps, between its looks for news to pass on. */
static const struct timespec NAP = {.tv_nsec = 1000000};

typedef struct {
    px_particle *particle; /* NULL until its first turn */
    size_t edition;        /* of the last best that it took */
    uint64_t evaluations;  /* that the board has yet to count */
    bool is_busy;
} member;

struct px_swarm {
    px_board *board;
    px_relay *relay;
    px_particle_kind kind;
    px_routing start; /* a copy, so that particles can be made while the best changes */
    member *members;
    size_t member_count, next_member;
    size_t first_number, particle_count; /* of this rank's first member; and on all ranks */

    px_bounder *bounder; /* NULL on all ranks but the first */
    size_t bounder_edition;
    double appetite; /* as of its last update */
    double credit;   /* what it is owed: seconds in a race, and updates in lockstep */
    bool is_bounding;

    omp_lock_t lock; /* guards the board, and all here that a busy thread does not own */
    bool has_failed;
    px_error failure; /* the first */
    px_arena arena;
};

static size_t number_of(const px_swarm *s, const member *m)
{
    return s->first_number + (size_t)(m - s->members);
}

/* The steps of a turn. Those that post or take need the lock, or a board that nobody changes. */

static bool hatch(px_swarm *s, member *m, px_error *error)
{
    if (!m->particle)
        m->particle = px_particle_new(s->board->digraph, &s->start, s->kind,
                                      s->board->settings->seed, number_of(s, m), error);
    return m->particle;
}

static void brief_member(const px_swarm *s, member *m)
{
    if (m->edition != px_board_edition(s->board))
        px_particle_take(m->particle, &s->board->design->best);
    m->edition = px_board_edition(s->board);
}

static bool hear_member(px_swarm *s, member *m, px_error *error)
{
    s->board->design->evaluations += m->evaluations;
    m->evaluations = 0;
    return px_board_post(s->board, px_particle_give(m->particle), number_of(s, m), error);
}

static void brief_bounder(px_swarm *s)
{
    if (s->bounder_edition != px_board_edition(s->board))
        px_bounder_take(s->bounder, &s->board->design->best);
    s->bounder_edition = px_board_edition(s->board);
}

/* The classic swarm is a yardstick, so it gets no routing from here short of a proven optimum. */
static bool hear_bounder(px_swarm *s, px_error *error)
{
    const px_routing *found = px_bounder_give(s->bounder);
    const double bound = px_bounder_bound(s->bounder);
    if ((s->kind == PX_HYBRID_PARTICLE || bound == found->cost) &&
        !px_board_post(s->board, found, PX_NONE, error))
        return false;
    px_board_raise(s->board, bound);
    s->appetite = px_bounder_appetite(s->bounder);
    return true;
}

static void record_failure(px_swarm *s, const px_error *error)
{
    omp_set_lock(&s->lock);
    if (!s->has_failed)
        s->failure = *error;
    s->has_failed = true;
    omp_unset_lock(&s->lock);
}

static bool has_succeeded(const px_swarm *s, px_error *error)
{
    if (s->has_failed)
        *error = s->failure;
    return !s->has_failed;
}

/* Under the lock. Only the caller's own thread may reach the monitor. */
static bool goes_on(px_swarm *s)
{
    if (omp_get_thread_num() == 0)
        px_board_report(s->board);
    return !s->has_failed && !px_board_is_closed(s->board);
}

static bool goes_on_now(px_swarm *s)
{
    omp_set_lock(&s->lock);
    const bool answer = goes_on(s);
    omp_unset_lock(&s->lock);
    return answer;
}

static int team_size(const px_swarm *s)
{
    return (int)px_min(px_thread_count(), s->member_count + 1);
}

static bool start_bounder(px_swarm *s, px_error *error)
{
    s->bounder_edition = px_board_edition(s->board);
    s->bounder = px_bounder_new(s->board->digraph, &s->board->design->best, error);
    return s->bounder && hear_bounder(s, error);
}

px_swarm *px_swarm_new(px_board *board, px_relay *relay, px_particle_kind kind, size_t particles,
                       px_error *error)
{
    px_swarm *s = px_allocate(sizeof *s, error);
    if (!s)
        return NULL;
    /* Rounding down spares the first rank. */
    const px_cluster *cluster = board->settings->cluster;
    const size_t first = particles * px_own_rank(cluster) / px_rank_count(cluster);
    const size_t end = particles * (px_own_rank(cluster) + 1) / px_rank_count(cluster);
    *s = (px_swarm){board,
                    relay,
                    kind,
                    .member_count = end - first,
                    .first_number = first,
                    .particle_count = particles};
    omp_init_lock(&s->lock);
    s->start = px_routing_take(board->digraph, &s->arena);
    s->members = PX_NEW(&s->arena, member, s->member_count);
    if (!px_arena_check(&s->arena, error) ||
        (px_is_first_rank(cluster) && !start_bounder(s, error))) {
        px_swarm_free(s);
        return NULL;
    }
    px_routing_copy(board->digraph, &s->start, &board->design->best);
    return s;
}

void px_swarm_free(px_swarm *s)
{
    if (!s)
        return;
    for (size_t i = 0; s->members && i < s->member_count; i++)
        px_particle_free(s->members[i].particle);
    px_bounder_free(s->bounder);
    omp_destroy_lock(&s->lock);
    px_arena_free(&s->arena);
    free(s);
}

bool px_swarm_can_bound(const px_swarm *s)
{
    return s->appetite > 0;
}

bool px_swarm_bound(px_swarm *s, px_error *error)
{
    brief_bounder(s);
    return px_bounder_update(s->bounder, error) && hear_bounder(s, error);
}

/* The race. A thread holds the lock between turns, and lets go of it for the work of one. */

static bool race_bounder(px_swarm *s, px_error *error)
{
    s->is_bounding = true;
    brief_bounder(s);
    omp_unset_lock(&s->lock);
    const bool is_updated = px_bounder_update(s->bounder, error);
    omp_set_lock(&s->lock);
    s->is_bounding = false;
    return is_updated && hear_bounder(s, error);
}

/* They take turns. One is always free, since they are no fewer than the threads that ask. */
static member *claim_member(px_swarm *s)
{
    member *m;
    do {
        m = &s->members[s->next_member];
        s->next_member = (s->next_member + 1) % s->member_count;
    } while (m->is_busy);
    m->is_busy = true;
    return m;
}

static bool race_member(px_swarm *s, px_error *error)
{
    member *m = claim_member(s);
    if (!m->particle) {
        omp_unset_lock(&s->lock);
        const bool is_hatched = hatch(s, m, error);
        omp_set_lock(&s->lock);
        if (!is_hatched) {
            m->is_busy = false;
            return false;
        }
    }
    brief_member(s, m);
    omp_unset_lock(&s->lock);
    m->evaluations = px_particle_update(m->particle);
    omp_set_lock(&s->lock);
    m->is_busy = false;
    return hear_member(s, m, error);
}

/* Every turn earns the bounder its share of the time, and it pays for its own. */
static bool race_either(px_swarm *s, px_error *error)
{
    const bool bounds = px_swarm_can_bound(s) && !s->is_bounding && s->credit >= 0;
    const double began = px_now();
    if (!(bounds ? race_bounder(s, error) : race_member(s, error)))
        return false;
    const double earned = (fmin(s->appetite, MOST_BOUNDING) - bounds) * (px_now() - began);
    s->credit = fmin(s->credit + earned, MOST_CREDIT);
    return true;
}

static bool race_on_thread(px_swarm *s, px_error *error)
{
    const bool has_spare = (size_t)omp_get_num_threads() > s->member_count;
    const bool is_spare = (size_t)omp_get_thread_num() == s->member_count;
    bool (*take_turn)(px_swarm *, px_error *) = is_spare    ? race_bounder
                                                : has_spare ? race_member
                                                            : race_either;
    bool is_well = true;
    omp_set_lock(&s->lock);
    while (is_well && goes_on(s) && (!is_spare || px_swarm_can_bound(s)))
        is_well =
            take_turn(s, error) && (omp_get_thread_num() > 0 || px_relay_gossip(s->relay, error));
    omp_unset_lock(&s->lock);
    return is_well;
}

/* For a rank that has no particle. */
static bool relay_to_the_end(px_swarm *s, px_error *error)
{
    for (; goes_on_now(s); nanosleep(&NAP, NULL)) {
        if (!px_relay_gossip(s->relay, error))
            return false;
    }
    return true;
}

bool px_swarm_race(px_swarm *s, px_error *error)
{
    if (!px_relay_order(s->relay, PX_ORDER_RACE, error))
        return false;
    s->credit = 0;
#pragma omp parallel num_threads(team_size(s))
    {
        px_error own;
        if (!race_on_thread(s, &own))
            record_failure(s, &own);
    }
    return has_succeeded(s, error) && (s->member_count > 0 || relay_to_the_end(s, error));
}

/* Lockstep. Nothing is posted during a round, and afterwards all is, in a fixed order. */

static bool step_bounder(px_swarm *s, px_error *error)
{
    if (!s->bounder)
        return true;
    brief_bounder(s);
    s->credit += s->appetite * (double)s->particle_count;
    while (s->credit > 0 && px_bounder_appetite(s->bounder) > 0 && goes_on_now(s)) {
        if (!px_bounder_update(s->bounder, error))
            return false;
        s->credit--;
    }
    return true;
}

static bool step_member(px_swarm *s, member *m, px_error *error)
{
    if (!goes_on_now(s))
        return true;
    if (!hatch(s, m, error))
        return false;
    brief_member(s, m);
    m->evaluations = px_particle_update(m->particle);
    return true;
}

/* The bounder's task may be the longest, so it comes first. */
static bool step_all(px_swarm *s, px_error *error)
{
#pragma omp parallel for schedule(dynamic) num_threads(team_size(s))
    for (size_t task = 0; task <= s->member_count; task++) {
        px_error own;
        if (!(task == 0 ? step_bounder(s, &own) : step_member(s, &s->members[task - 1], &own)))
            record_failure(s, &own);
    }
    return has_succeeded(s, error);
}

bool px_swarm_step(px_swarm *s, px_error *error)
{
    if (!px_relay_order(s->relay, PX_ORDER_STEP, error) || !step_all(s, error))
        return false;
    for (size_t i = 0; i < s->member_count; i++) {
        if (s->members[i].particle && !hear_member(s, &s->members[i], error))
            return false;
    }
    px_board_report(s->board); /* in case the other threads took all the tasks */
    return px_relay_gather(s->relay, error) && (!s->bounder || hear_bounder(s, error));
}
