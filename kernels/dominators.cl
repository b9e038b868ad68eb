/*
 * How many rows dominate each point of a cloud, by comparing all pairs.
 *
 * As lib/mcou/dominance/cloud.h explains, a point dominates another exactly if it comes earlier and
 * has a lower place on every axis. `places` holds AXES arrays of `size` places. A launch covers the
 * points from `start` up to `end`.
 */
#ifdef TILED

/* A work-item has one point, and its group loads the rivals together. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
count_dominators(uint end, uint start, uint size, global const int *restrict places,
                 global const int *restrict weights, global int *restrict counts)
{
    local int rival_places[AXES * GROUP], rival_weights[GROUP];
    if (end == 0)
        return;
    const uint item = get_local_id(0), point = start + get_global_id(0);
    const uint group_end = min(point - item + GROUP, end);
    int own[AXES], count = 0;
    for (uint axis = 0; axis < AXES; axis++)
        own[axis] = places[(size_t)axis * size + min(point, end - 1)];

    for (uint base = 0; base < group_end; base += GROUP) {
        const uint rival = min(base + item, end - 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint axis = 0; axis < AXES; axis++)
            rival_places[axis * GROUP + item] = places[(size_t)axis * size + rival];
        rival_weights[item] = weights[rival];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < GROUP; i++) {
            int beaten = base + i < point;
            for (uint axis = 0; axis < AXES; axis++)
                beaten &= rival_places[axis * GROUP + i] < own[axis];
            count += beaten ? rival_weights[i] : 0;
        }
    }
    if (point < end)
        counts[point] = count;
}

#else

/* A work-item has LANES points, in VECTORS vectors, so that each rival's loads serve many. */
#define VECTORS (LANES / 16)

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
count_dominators(uint end, uint start, uint size, global const int *restrict places,
                 global const int *restrict weights, global int *restrict counts)
{
    const uint first = start + get_global_id(0) * LANES;
    if (first >= end)
        return;
    int lanes[LANES];
    int16 own[AXES][VECTORS], tallies[VECTORS];
    for (uint axis = 0; axis < AXES; axis++) {
        for (uint lane = 0; lane < LANES; lane++)
            lanes[lane] = places[(size_t)axis * size + min(first + lane, end - 1)];
        for (uint v = 0; v < VECTORS; v++)
            own[axis][v] = vload16(v, lanes);
    }
    for (uint v = 0; v < VECTORS; v++)
        tallies[v] = 0;

    for (uint rival = 0; rival < first; rival++) {
#pragma unroll
        for (uint v = 0; v < VECTORS; v++) {
            int16 gain = (int16)weights[rival];
#pragma unroll
            for (uint axis = 0; axis < AXES; axis++)
                gain &= (int16)places[(size_t)axis * size + rival] < own[axis][v];
            tallies[v] += gain;
        }
    }
    for (uint v = 0; v < VECTORS; v++)
        vstore16(tallies[v], v, lanes);

    /* That leaves the work-item's own points as each other's rivals. */
    for (uint point = first; point < min(first + LANES, end); point++) {
        int count = lanes[point - first];
        for (uint rival = first; rival < point; rival++) {
            int beaten = 1;
            for (uint axis = 0; axis < AXES; axis++)
                beaten &= places[(size_t)axis * size + rival] < places[(size_t)axis * size + point];
            count += beaten ? weights[rival] : 0;
        }
        counts[point] = count;
    }
}

#endif
