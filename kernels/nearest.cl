/*
 * For each query and each leaf of lib/compute/nearest/tree.h, a bound below half the squared gap to
 * any of the leaf's rows. `queries` holds one coordinate for all items, and then the next. A
 * group's items read the same leaf at the same time, and neighbouring queries.
 */
#define STRIPS 4 /* of 16 rows, in a leaf */
#ifdef TILED
#define QUERIES 1 /* for each work-item */
typedef float floats;
#else
#define QUERIES 4
typedef float4 floats;
#endif

typedef union {
    floats all;
    float each[QUERIES];
} per_query;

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
find_floors(uint count, uint leaves, uint width, uint halving_bits,
            global const floats *restrict queries, global const float16 *restrict panels,
            global const float16 *restrict halves, global const float *restrict anchors,
            global float *restrict floors)
{
    const uint item = get_global_id(0), items = (count + QUERIES - 1) / QUERIES;
    const uint first = item * QUERIES;
    if (first >= count)
        return;
    for (size_t leaf = get_global_id(1); leaf < leaves; leaf += get_global_size(1)) {
        global const float16 *panel = panels + leaf * STRIPS * width;
        global const float *anchor = anchors + leaf * ((width + 15) / 16 * 16);
        float16 sums[QUERIES][STRIPS];
        per_query squares = {0};
#pragma unroll
        for (uint i = 0; i < QUERIES * STRIPS; i++)
            sums[i / STRIPS][i % STRIPS] = 0;
        for (size_t j = 0; j < width; j++) {
            const per_query gaps = {queries[j * items + item] - anchor[j]};
            squares.all += gaps.all * gaps.all;
#pragma unroll
            for (uint i = 0; i < QUERIES * STRIPS; i++)
                sums[i / STRIPS][i % STRIPS] +=
                    gaps.each[i / STRIPS] * panel[(size_t)(i % STRIPS) * width + j];
        }
#pragma unroll
        for (uint i = 0; i < QUERIES; i++) {
            float16 lows = INFINITY;
#pragma unroll
            for (uint strip = 0; strip < STRIPS; strip++)
                lows = fmin(lows, halves[leaf * STRIPS + strip] - sums[i][strip]);
            if (first + i < count)
                floors[(size_t)(first + i) * leaves + leaf] =
                    least(lows) + as_float(halving_bits) * squares.each[i];
        }
    }
}
