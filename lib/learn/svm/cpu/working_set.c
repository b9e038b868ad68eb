#include "learn/svm/cpu/working_set.h"

#include <math.h>

/* A round ends when this share of the gap is left, or just within the tolerance. */
static const double GAP_LEFT = 0.2, WITHIN = 0.9;
enum { STEPS_PER_SEAT = 20 };

bool px_working_set_start(px_working_set *set, const px_points *points, size_t size, px_simd simd,
                          px_error *error)
{
    const size_t seats = px_min(size, PX_SEATS);
    set->seat_of = PX_NEW(&set->arena, uint16_t, size);
    set->problem.matrix =
        px_arena_take(&set->arena, seats * PX_MATRIX_STRIDE, px_value_size(points->precision));
    if (!px_arena_check(&set->arena, error))
        return false;
    if (points->frame->sparse)
        return px_probes_start(&set->probes, points, simd, error);
    set->points = points;
    return px_points_reserve(&set->copies, points->frame, points->precision, seats, error) &&
           px_probes_start(&set->probes, &set->copies, simd, error);
}

static void vacate(px_working_set *set, size_t seat)
{
    set->seat_of[set->members[seat]] = 0;
    set->members[seat] = PX_EMPTY_SEAT;
}

void px_working_set_clear(px_working_set *set)
{
    for (size_t seat = 0; seat < set->problem.extent; seat++)
        if (set->members[seat] != PX_EMPTY_SEAT)
            vacate(set, seat);
    set->problem.extent = 0;
}

static bool is_free(const px_dual *dual, size_t variable)
{
    return dual->beta[variable] > dual->lower[variable] &&
           dual->beta[variable] < dual->upper[variable];
}

/* The variables that are to take a seat. */
typedef struct {
    uint32_t variables[PX_SEATS];
    size_t count;
} queue;

/* seat_of, for a variable in the queue. */
enum { WAITING = UINT16_MAX };

static void call(px_working_set *set, size_t variable, queue *newcomers)
{
    const size_t seat = set->seat_of[variable];
    if (seat == 0) {
        set->seat_of[variable] = WAITING;
        newcomers->variables[newcomers->count++] = (uint32_t)variable;
    } else if (seat != WAITING) {
        set->calls[seat - 1] = set->round;
    }
}

/* The winners of the heats that violate clearly against the extreme of the other kind. */
static void call_winners(px_working_set *set, const px_heat *heats, size_t count, px_slopes slopes,
                         double tolerance, queue *newcomers)
{
    for (const px_heat *heat = heats; heat < heats + count; heat++) {
        if (slopes.fall - heat->slopes.rise > tolerance)
            call(set, heat->riser, newcomers);
        if (heat->slopes.fall - slopes.rise > tolerance)
            call(set, heat->faller, newcomers);
    }
}

static void vacate_oldest(px_working_set *set, size_t count)
{
    while (count > 0) {
        uint64_t oldest = UINT64_MAX;
        for (size_t seat = 0; seat < set->problem.extent; seat++)
            if (set->members[seat] != PX_EMPTY_SEAT && set->calls[seat] < oldest)
                oldest = set->calls[seat];
        for (size_t seat = 0; seat < set->problem.extent && count > 0; seat++)
            if (set->members[seat] != PX_EMPTY_SEAT && set->calls[seat] == oldest) {
                vacate(set, seat);
                count--;
            }
    }
}

/* Members at a bound go, unless they were called again; and then the oldest, as far as needed. */
static void make_room(px_working_set *set, const px_dual *dual, size_t needed)
{
    for (size_t seat = 0; seat < set->problem.extent; seat++) {
        const uint32_t member = set->members[seat];
        if (member == PX_EMPTY_SEAT)
            continue;
        if (set->calls[seat] == set->round || is_free(dual, member))
            needed++;
        else
            vacate(set, seat);
    }
    if (needed > PX_SEATS)
        vacate_oldest(set, needed - PX_SEATS);
}

/* Fills the lowest seats, which it lists, and finds the new extent. */
static void seat_newcomers(px_working_set *set, const px_dual *dual, const queue *newcomers)
{
    size_t extent = set->problem.extent;
    for (size_t i = 0, seat = 0; i < newcomers->count; seat++) {
        if (seat == extent)
            for (size_t lane = 0; lane < PX_PANEL; lane++)
                set->members[extent++] = PX_EMPTY_SEAT;
        if (set->members[seat] != PX_EMPTY_SEAT)
            continue;
        const uint32_t variable = newcomers->variables[i];
        set->members[seat] = variable;
        set->seat_of[variable] = (uint16_t)(seat + 1);
        set->calls[seat] = set->round;
        set->places[seat] = (uint32_t)px_dual_point(dual, variable);
        if (set->points)
            px_point_copy(&set->copies, seat, set->points, set->places[seat]);
        set->new_seats[i++] = (uint32_t)seat;
    }
    set->newcomer_count = newcomers->count;
    while (extent > 0 && set->members[extent - 1] == PX_EMPTY_SEAT)
        extent--;
    set->problem.extent = px_whole_panels(extent);
}

static void compute_matrix(px_working_set *set)
{
    const uint32_t *seats = set->new_seats;
    const size_t count = set->newcomer_count;
    px_subproblem *problem = &set->problem;
    px_probes *probes = &set->probes;
    const size_t row_bytes = PX_MATRIX_STRIDE * px_value_size(probes->points->precision);
    const uint32_t *places = set->points ? NULL : set->places;
    for (size_t first = 0; first < count; first += PX_MOST_PROBES) {
        const size_t some = px_min(PX_MOST_PROBES, count - first);
        uint32_t picks[PX_MOST_PROBES];
        void *rows[PX_MOST_PROBES];
        for (size_t i = 0; i < some; i++) {
            const uint32_t seat = seats[first + i];
            picks[i] = places ? places[seat] : seat;
            rows[i] = (char *)problem->matrix + seat * row_bytes;
        }
        px_probes_pick(probes, picks, some);
        probes->loops->rows(probes, probes->points, places, 0, problem->extent, rows);
    }
    probes->loops->mirror(problem, seats, count);
}

static void pose(px_working_set *set, const px_dual *dual)
{
    const px_slopes *slopes = set->slopes;
    px_subproblem *p = &set->problem;
    double levels[2] = {0};
    for (size_t group = 0; group < p->group_count; group++) {
        levels[group] = isfinite(slopes[group].rise) ? slopes[group].rise : slopes[group].fall;
    }
    for (size_t seat = 0; seat < p->extent; seat++) {
        const uint32_t member = set->members[seat];
        if (member == PX_EMPTY_SEAT) {
            p->lower[seat] = p->upper[seat] = p->beta[seat] = p->gradient[seat] = 0;
            continue;
        }
        p->groups[seat] = dual->separate && member >= dual->sides[0].count;
        p->lower[seat] = dual->lower[member];
        p->upper[seat] = dual->upper[member];
        p->beta[seat] = dual->beta[member];
        p->gradient[seat] = (dual->gradient[member] - levels[p->groups[seat]]) / p->gap;
    }
}

bool px_working_set_renew(px_working_set *set, const px_dual *dual, const px_contest *contest,
                          double tolerance)
{
    px_subproblem *problem = &set->problem;
    problem->group_count = contest->group_count;
    problem->gap = 0;
    for (size_t g = 0; g < contest->group_count; g++) {
        set->slopes[g] = px_contest_slopes(contest, g);
        problem->gap = fmax(problem->gap, set->slopes[g].fall - set->slopes[g].rise);
    }
    if (contest->is_void || problem->gap <= tolerance)
        return false;

    queue newcomers;
    newcomers.count = 0;
    set->round++;
    for (size_t g = 0; g < contest->group_count; g++)
        call_winners(set, contest->heats + g * contest->heat_count, contest->heat_count,
                     set->slopes[g], tolerance / 2, &newcomers);
    make_room(set, dual, newcomers.count);
    seat_newcomers(set, dual, &newcomers);
    return true;
}

size_t px_working_set_optimise(px_working_set *set, const px_dual *dual, double tolerance,
                               uint64_t most_steps)
{
    px_subproblem *problem = &set->problem;
    compute_matrix(set);
    pose(set, dual);
    const double share = fmax(GAP_LEFT, WITHIN * tolerance / problem->gap);
    return set->probes.loops->optimise(problem, share,
                                       px_min(STEPS_PER_SEAT * problem->extent, most_steps));
}

px_combination px_working_set_commit(px_working_set *set, px_dual *dual)
{
    size_t count = 0;
    for (size_t seat = 0; seat < set->problem.extent; seat++) {
        const uint32_t member = set->members[seat];
        const double beta = set->problem.beta[seat];
        if (member == PX_EMPTY_SEAT || beta == dual->beta[member])
            continue;
        set->movers[count] = member;
        set->moves[count++] = beta - dual->beta[member];
        dual->beta[member] = beta;
    }
    return (px_combination){set->moves, set->movers, count};
}

void px_working_set_free(px_working_set *set)
{
    px_probes_free(&set->probes);
    px_points_free(&set->copies);
    px_arena_free(&set->arena);
}
