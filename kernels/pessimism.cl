/*
 * The point of extreme pessimism: each target's extreme over the scenarios, for every candidate.
 *
 * lib/formula/generate.c defines the sizes, and the formulas as three macros: PER_CANDIDATE and
 * PER_SCENARIO declare values, and EACH_TARGET(DO) is DO(number, value, greatest) for each target.
 * A row of results is the extremes and then, with WITNESSES, the scenario of each. With
 * FINITE, the host has proved that no outcome is NaN.
 */
#define WIDTH (TARGETS * (1 + WITNESSES))

/* Padding repeats the last candidate. */
real load_variable(global const double *candidates, uint first, uint count, uint column)
{
    double lanes[LANES];
    for (uint lane = 0; lane < LANES; lane++)
        lanes[lane] = candidates[(size_t)min(first + lane, count - 1) * VARIABLES + column];
    return load_lanes(lanes);
}

void store_result(global double *results, size_t stride, uint first, uint count, real value)
{
    double lanes[LANES];
    store_lanes(value, lanes);
    for (uint lane = 0; lane < LANES && first + lane < count; lane++)
        results[(first + lane) * stride] = lanes[lane];
}

/* The first NaN is the most extreme of all. */
#define displaces(value, extreme, greatest) \
    (!(greatest ? value <= extreme : value >= extreme) & (extreme == extreme))

#define VARIABLE(column) load_variable(candidates, first, count, column)
#define TABLED_VALUE(column) (real) row[column]

#define START(n, value, greatest)                                      \
    real extreme##n = (real)(double)(greatest ? -INFINITY : INFINITY); \
    real witness##n = (real)(double)begin;                             \
    mask undefined##n = (mask)0;

#if WITNESSES
#define KEEP(n, value, greatest)                                      \
    const mask displaced##n = displaces(value, extreme##n, greatest); \
    extreme##n = displaced##n ? value : extreme##n;                   \
    witness##n = displaced##n ? (real)(double)scenario : witness##n;
#else
#define KEEP(n, value, greatest)       \
    if (!FINITE)                       \
        undefined##n |= is_nan(value); \
    extreme##n = (greatest ? value > extreme##n : value < extreme##n) ? value : extreme##n;
#endif

#define FINISH(n, value, greatest)                                                      \
    store_result(out + n, stride, first, count, undefined##n ? UNDEFINED : extreme##n); \
    if (WITNESSES)                                                                      \
        store_result(out + TARGETS + n, stride, first, count, witness##n);

/* A work-item takes LANES candidates through one slice of the scenarios. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
find_extremes(uint count, uint scenarios, uint slice_length, uint first_slice, uint slices,
              global const double *restrict candidates, global const double *restrict table,
              global double *restrict results)
{
#if TILE
    local double tile[TILE * TABLED];
#endif
    if (count == 0)
        return;
    const uint first = get_global_id(0) * LANES, slice = first_slice + get_global_id(1);
    const uint begin = slice * slice_length, end = min(begin + slice_length, scenarios);
    PER_CANDIDATE
    EACH_TARGET(START)

#if TILE
    for (uint base = begin; base < end; base += TILE) {
        const uint stop = min(base + TILE, end);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = get_local_id(0); i < (stop - base) * TABLED; i += GROUP)
            tile[i] = table[(size_t)base * TABLED + i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint scenario = base; scenario < stop; scenario++) {
            local const double *row = tile + (scenario - base) * TABLED;
            PER_SCENARIO
            EACH_TARGET(KEEP)
        }
    }
#else
    for (uint scenario = begin; scenario < end; scenario++) {
        global const double *row = table + (size_t)scenario * TABLED;
        PER_SCENARIO
        EACH_TARGET(KEEP)
    }
#endif

    global double *out = results + (size_t)slice * WIDTH;
    const size_t stride = (size_t)slices * WIDTH;
    EACH_TARGET(FINISH)
}

void merge_target(global const double *slice, uint slices, bool greatest, global double *out)
{
    global const double *best = slice;
    for (uint i = 1; i < slices; i++) {
        slice += WIDTH;
        if (displaces(slice[0], best[0], greatest))
            best = slice;
    }
    out[0] = best[0];
    if (WITNESSES)
        out[TARGETS] = best[TARGETS];
}

#define MERGE(n, value, greatest) merge_target(in + n, slices, greatest, out + n);

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
merge_slices(uint count, uint slices, global const double *restrict partial,
             global double *restrict results)
{
    const size_t candidate = get_global_id(0);
    if (candidate >= count)
        return;
    global const double *in = partial + candidate * slices * WIDTH;
    global double *out = results + candidate * WIDTH;
    EACH_TARGET(MERGE)
}
