/*
 * Chooses a round's working set: the worst violators, and then those of the last set that are
 * still free, newest first. The search is for each bucket's worst, a variable's bucket being its
 * number modulo BUCKETS. That needs no sorting, and always finds the worst of all.
 */
#define BUCKETS 256

/* Each bucket's best way to rise and to fall. A key is the gradient, negated for a fall. */
typedef struct {
    double keys[2][BUCKETS], variables[2][BUCKETS];
} nominees;

/* Keeps up to `room` of the last set, and hides them from the search by clearing their moves. */
INLINE void keep(global const roster *set, bool whole, uint room, global uchar *moves,
                 local uint *kept, local uchar *kept_moves, local uint *kept_count)
{
    const uint count = set->count;
    SHARE (i, 0, count, 1) {
        kept[i] = set->variables[i];
        kept_moves[i] = moves[kept[i]];
    }
    synchronise();
    if (get_local_id(0) == 0) {
        uint n = 0;
        for (uint i = 0; i < count && n < room; i++) {
            kept[n] = kept[i];
            kept_moves[n] = kept_moves[i];
            n += whole | (kept_moves[i] == (RISE | FALL));
        }
        *kept_count = n;
    }
    synchronise();
    SHARE (i, 0, *kept_count, 1)
        moves[kept[i]] = 0;
    synchronise();
}

/* Also notes the extremes. A gradient that is not finite makes the greatest infinite. */
INLINE void nominate(uint first, uint end, global const double *gradient, global const uchar *moves,
                     local nominees *best, lane_extremes *found)
{
    SHARE (bucket, 0, BUCKETS, LANES) {
        lane_extremes rise = NO_EXTREMES, fall = NO_EXTREMES;
        lanes zero = 0;
        for (uint v = first + bucket; v < end; v += BUCKETS) {
            const lanes g = load_lanes(gradient + v), place = (double)v + LANE_NUMBERS;
            note_least(&rise, allows(load_lanes(moves + v), RISE) ? g : (lanes)INFINITY, place);
            note_least(&fall, allows(load_lanes(moves + v), FALL) ? -g : (lanes)INFINITY, place);
            zero += g - g;
        }
        store_lanes(rise.least, best->keys[0] + bucket);
        store_lanes(fall.least, best->keys[1] + bucket);
        store_lanes(rise.place, best->variables[0] + bucket);
        store_lanes(fall.place, best->variables[1] + bucket);
        note_least(found, zero == 0 ? rise.least : (lanes)-INFINITY, (lanes)0);
        note_greatest(found, zero == 0 ? -fall.least : (lanes)INFINITY);
    }
}

/* Drops those that violate nothing, and for one that is named twice, the lesser violation. */
INLINE void screen(local nominees *best, const extremes *side)
{
    SHARE (bucket, 0, BUCKETS, 1) {
        const double rise = side->greatest - best->keys[0][bucket];
        const double fall = -best->keys[1][bucket] - side->least;
        const bool twice = best->variables[0][bucket] == best->variables[1][bucket];
        if (!(rise > 0) || (twice && rise < fall))
            best->keys[0][bucket] = INFINITY;
        if (!(fall > 0) || (twice && rise >= fall))
            best->keys[1][bucket] = INFINITY;
    }
}

INLINE uint rank_of(local const double *keys, uint bucket)
{
    const double own = keys[bucket];
    lanes ahead = 0;
    const uint near = bucket - bucket % LANES;
    for (uint i = 0; i < near; i += LANES)
        ahead += load_lanes(keys + i) <= own ? (lanes)1 : (lanes)0;
    for (uint i = near; i < BUCKETS; i += LANES)
        ahead += load_lanes(keys + i) < own ? (lanes)1 : (lanes)0;
    double each[LANES], rank = 0;
    store_lanes(ahead, each);
    for (uint lane = 0; lane < LANES; lane++)
        rank += each[lane] + (near + lane < bucket && keys[near + lane] == own);
    return rank;
}

/* Seats the `quota` with the least keys, in order, after the `seated` that there are. */
INLINE void admit(local const double *keys, local const double *variables, uint quota,
                  global roster *set, local uint *seated)
{
    synchronise();
    const uint base = *seated;
    synchronise();
    SHARE (bucket, 0, BUCKETS, 1) {
        const uint rank = keys[bucket] < INFINITY ? rank_of(keys, bucket) : NONE;
        if (rank < quota) {
            set->variables[base + rank] = variables[bucket];
            atomic_inc(seated);
        }
    }
    synchronise();
}

/*
 * For one group. The sides meet at `split`, which is `size` unless they are separate. Once the
 * descent has finished the set is empty, and the rest of a round does nothing.
 */
kernel void choose(uint size, uint split, uint newcomers, global progress *state,
                   global roster *set, global const double *gradient, global uchar *moves)
{
    local nominees best;
    local extremes board[BOARD];
    local uint kept[SEATS], kept_count, seated;
    local uchar kept_moves[SEATS];
    if (size == 0)
        return;
    if (state->finished) {
        if (get_local_id(0) == 0)
            set->count = 0;
        return;
    }
    if (get_local_id(0) == 0)
        seated = 0;
    keep(set, state->whole, SEATS - newcomers, moves, kept, kept_moves, &kept_count);

    const uint sides = split < size ? 2 : 1;
    double gap = 0;
    for (uint s = 0; s < sides; s++) {
        const uint first = s ? split : 0, end = s ? size : split;
        lane_extremes found = NO_EXTREMES;
        nominate(first, end, gradient, moves, &best, &found);
        SHARE (i, 0, kept_count, 1) {
            const bool here = kept[i] >= first && kept[i] < end;
            if (here && kept_moves[i] & RISE)
                note_least(&found, (lanes)gradient[kept[i]], (lanes)0);
            if (here && kept_moves[i] & FALL)
                note_greatest(&found, (lanes)gradient[kept[i]]);
        }
        extremes side;
        agree(&found, board, &side);
        gap = fmax(gap, side.greatest - side.least);
        screen(&best, &side);
        for (uint way = 0; way < 2; way++)
            admit(best.keys[way], best.variables[way], newcomers / (2 * sides), set, &seated);
    }

    SHARE (i, 0, kept_count, 1)
        set->variables[seated + i] = kept[i];
    SHARE (i, 0, seated + kept_count, 1)
        set->weights[i] = 1; /* so that all their rows are fetched */
    if (get_local_id(0) == 0) {
        state->finished = gap <= state->tolerance || gap == INFINITY;
        state->goal = state->whole ? state->tolerance : fmax(gap / 5, state->tolerance / 2);
        set->count = state->finished ? 0 : seated + kept_count;
    }
}
