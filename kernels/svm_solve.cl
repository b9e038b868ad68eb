/*
 * SMO on the working set, in one group, with the second-order choice of Fan, Chen and Lin (2005).
 * It leaves each variable's change as its weight in the roster.
 */
#define LEAST_CURVATURE 1e-12 /* LIBSVM's, for a pair that has none */

/* A seat's moves are shifted by two bits on the second of separate sides. */
typedef struct {
    double gradient[SEATS], diagonal[SEATS], beta[SEATS], lower[SEATS], upper[SEATS];
    uchar moves[SEATS];
} seats;

typedef struct {
    uint riser, faller;
    double rise, fall;
} pair_step;

INLINE uchar moves_of(local const seats *s, uint i)
{
    return (s->beta[i] < s->upper[i] ? RISE : 0) | (s->beta[i] > s->lower[i] ? FALL : 0);
}

INLINE lanes load_row(global const value *block, uint padded, uint row, uint i)
{
    return IN_LANES(convert_double)(load_lanes(block + row * padded + i));
}

/* Brings the gradient up to date with the last step, and finds its extremes on one side. */
INLINE void find_riser(local seats *s, global const value *block, uint padded,
                       const pair_step *last, uint shift, lane_extremes *found)
{
    lanes place = (double)(get_local_id(0) * LANES) + LANE_NUMBERS;
    const bool moved = last->rise != 0 || last->fall != 0;
    SHARE (i, 0, padded, LANES) {
        lanes g = load_lanes(s->gradient + i);
        if (moved)
            g += last->rise * load_row(block, padded, last->riser, i) -
                 last->fall * load_row(block, padded, last->faller, i);
        store_lanes(g, s->gradient + i);
        note_least(found, allows(load_lanes(s->moves + i), RISE << shift) ? g : (lanes)INFINITY,
                   place);
        note_greatest(found,
                      allows(load_lanes(s->moves + i), FALL << shift) ? g : (lanes)-INFINITY);
        place += (double)(get_local_size(0) * LANES);
    }
}

/* Finds the partner with which the objective would drop most, were there no bounds. */
INLINE void find_faller(local const seats *s, global const value *block, uint padded, uint riser,
                        uint shift, lane_extremes *found)
{
    lanes place = (double)(get_local_id(0) * LANES) + LANE_NUMBERS;
    const double least = s->gradient[riser], own = s->diagonal[riser];
    SHARE (i, 0, padded, LANES) {
        const lanes slope = load_lanes(s->gradient + i) - least;
        const lanes curvature =
            own + load_lanes(s->diagonal + i) - 2 * load_row(block, padded, riser, i);
        const lanes drop = slope * slope / (curvature > 0 ? curvature : (lanes)LEAST_CURVATURE);
        const mask fits = allows(load_lanes(s->moves + i), FALL << shift) & (slope > 0);
        note_least(found, fits ? -drop : (lanes)INFINITY, place);
        place += (double)(get_local_size(0) * LANES);
    }
}

/* Finds the pair's optimum within its bounds. False on overflow, which also leaves no partner. */
INLINE bool plan_step(local const seats *s, global const value *block, uint padded, pair_step *step,
                      double *risen, double *fallen)
{
    const uint i = step->riser, j = step->faller;
    const double slope = s->gradient[j] - s->gradient[i];
    const double curvature = s->diagonal[i] + s->diagonal[j] - 2 * (double)block[i * padded + j];
    const double headroom = s->upper[i] - s->beta[i], legroom = s->beta[j] - s->lower[j];
    const double ideal = slope / (curvature > 0 ? curvature : LEAST_CURVATURE);
    const double room = headroom < legroom ? headroom : legroom;
    const double length = ideal < room ? ideal : room;
    const double high = s->beta[i] + length, low = s->beta[j] - length;
    *risen = length == headroom || high > s->upper[i] ? s->upper[i] : high;
    *fallen = length == legroom || low < s->lower[j] ? s->lower[j] : low;
    step->rise = *risen - s->beta[i];
    step->fall = s->beta[j] - *fallen;
    return i != j && isfinite(slope) && isfinite(curvature);
}

INLINE void place_seat(local seats *s, uint i, double beta, uint shift)
{
    s->beta[i] = beta;
    s->moves[i] = moves_of(s, i) << shift;
}

kernel void solve(uint size, uint split, uint most_steps, global progress *state,
                  global roster *set, global const value *restrict block,
                  global const double *gradient, global const double *lower,
                  global const double *upper, global double *beta, global uchar *moves)
{
    local seats s;
    local extremes board[BOARD];
    local uint changes;
    if (size == 0 || set->count == 0)
        return;
    const uint count = set->count, padded = whole_lanes(count), sides = split < size ? 2 : 1;
    const uint budget = min(state->steps_left, (ulong)most_steps);
    const double goal = state->goal;
    if (get_local_id(0) == 0)
        changes = 0;
    SHARE (i, 0, count, 1) {
        const uint variable = set->variables[i];
        s.gradient[i] = gradient[variable];
        s.diagonal[i] = block[i * padded + i];
        s.beta[i] = beta[variable];
        s.lower[i] = lower[variable];
        s.upper[i] = upper[variable];
        s.moves[i] = moves_of(&s, i) << (variable < split ? 0 : 2);
    }
    SHARE (i, count, padded, 1)
        s.gradient[i] = s.diagonal[i] = s.moves[i] = 0;
    synchronise();

    /*
     * Separate sides take turns, until neither has a step to make. The loop's test has a barrier
     * on every side, without which PoCL 3.1 miscompiles the tiled layout.
     */
    pair_step step = {0, 0, 0, 0};
    uint steps = 0, idle = 0;
    bool finite = true;
    for (uint shift = 0; (idle < sides) & (steps < budget) & finite; shift ^= 2 * (sides - 1)) {
        lane_extremes risers = NO_EXTREMES, fallers = NO_EXTREMES;
        extremes side, partner;
        synchronise();
        find_riser(&s, block, padded, &step, shift, &risers);
        agree(&risers, board, &side);
        step.riser = side.place < count ? side.place : 0;
        find_faller(&s, block, padded, step.riser, shift, &fallers);
        agree(&fallers, board, &partner);
        step.faller = partner.place < count ? partner.place : step.riser;
        step.rise = step.fall = 0;
        double risen = 0, fallen = 0;
        if (side.greatest - side.least > goal)
            finite = plan_step(&s, block, padded, &step, &risen, &fallen);
        const bool moved = step.rise != 0 || step.fall != 0;
        synchronise();
        if (moved && get_local_id(0) == 0) {
            place_seat(&s, step.riser, risen, shift);
            place_seat(&s, step.faller, fallen, shift);
        }
        synchronise();
        idle = moved ? 0 : idle + 1;
        steps += moved;
    }
    synchronise();

    SHARE (i, 0, count, 1) {
        const uint variable = set->variables[i];
        set->weights[i] = finite ? s.beta[i] - beta[variable] : NAN;
        if (set->weights[i] != 0)
            atomic_inc(&changes);
        beta[variable] = s.beta[i];
        moves[variable] = moves_of(&s, i);
    }
    synchronise();
    if (get_local_id(0) == 0) {
        state->steps_left -= steps;
        state->finished = state->steps_left == 0 || changes == 0;
    }
}
