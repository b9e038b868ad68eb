/*
 * For each query and each leaf of lib/compute/nearest/tree.h, the least half - product among the
 * leaf's rows. `queries` holds one coordinate of all of them, and then the next. A group's items
 * read the same leaf at the same time, and neighbouring queries.
 */
#define STRIPS 4 /* of 16 rows, in a leaf */
#ifdef TILED
#define QUERIES 1
#else
#define QUERIES 4
#endif

float least(float16 values)
{
    float lanes[16], low = INFINITY;
    vstore16(values, 0, lanes);
#pragma unroll
    for (uint lane = 0; lane < 16; lane++)
        low = fmin(low, lanes[lane]);
    return low;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
find_floors(uint count, uint leaves, uint width, global const float *restrict queries,
            global const float16 *restrict panels, global const float16 *restrict halves,
            global float *restrict floors)
{
    const uint first = get_global_id(0) * QUERIES;
    if (first >= count)
        return;
    for (size_t leaf = get_global_id(1); leaf < leaves; leaf += get_global_size(1)) {
        global const float16 *panel = panels + leaf * STRIPS * width;
        float16 sums[QUERIES][STRIPS];
#pragma unroll
        for (uint i = 0; i < QUERIES * STRIPS; i++)
            sums[i / STRIPS][i % STRIPS] = 0;
        for (size_t j = 0; j < width; j++) {
#pragma unroll
            for (uint i = 0; i < QUERIES; i++) {
                const float factor = queries[j * count + min(first + i, count - 1)];
#pragma unroll
                for (uint strip = 0; strip < STRIPS; strip++)
                    sums[i][strip] += factor * panel[(size_t)strip * width + j];
            }
        }
#pragma unroll
        for (uint i = 0; i < QUERIES; i++) {
            float16 lows = INFINITY;
#pragma unroll
            for (uint strip = 0; strip < STRIPS; strip++)
                lows = fmin(lows, halves[leaf * STRIPS + strip] - sums[i][strip]);
            if (first + i < count)
                floors[(size_t)(first + i) * leaves + leaf] = least(lows);
        }
    }
}
