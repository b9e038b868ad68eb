/*
 * The matrix products of dense layers, each fused with what follows it. The sizes come from
 * lib/compute/dense/opencl/queue.c, which joins this file and dense_examples.cl into one program.
 *
 * A sheet has a row for each example: its units, and then ones up to a whole number of vectors. So
 * the biases are a row of weights like any other.
 *
 * A work-item sums a strip of ROWS vectors. Tiled, the strips of a group lie ACROSS by DOWN, and
 * share their factors in local memory; wide, a work-item is alone in its group.
 */
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define INLINE static inline __attribute__((always_inline))

/* Shares a loop among a group's items. */
#define SHARE(i, end) for (uint i = get_local_id(0); i < (end); i += get_local_size(0))

typedef JOIN(float, WIDTH) floats;
#define load(address) JOIN(vload, WIDTH)(0, address)
#define store(data, address) JOIN(vstore, WIDTH)(data, 0, address)

/* A sheet's vectors are aligned, and so move in one piece. */
#define vector_at(address) (*(global floats *)(address))

#define TILE_ROWS (DOWN * ROWS)
#define TILE_COLUMNS (ACROSS * WIDTH)

#ifdef TILED
#define LANES (float4)(0, 1, 2, 3)
#define DEPTH 16
#define STAGE_PITCH (TILE_ROWS + 1) /* odd, to spread a column over the banks */
#define STAGE (DEPTH * (TILE_COLUMNS + STAGE_PITCH))
#else
#define LANES (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define STAGE 1
#endif

INLINE size_t pitch_of(uint units)
{
    return (units / WIDTH + 1) * WIDTH;
}

/* Keeps the first `count` lanes. */
INLINE floats pad(floats data, uint count, float filler)
{
    return LANES < (float)count ? data : (floats)filler;
}

INLINE floats load_some(global const float *address, uint count)
{
    if (count >= WIDTH)
        return load(address);
    float lanes[WIDTH];
    for (uint i = 0; i < WIDTH; i++)
        lanes[i] = address[min(i, count - 1)];
    return load(lanes);
}

INLINE void store_some(floats data, global float *address, uint count)
{
    if (count >= WIDTH) {
        store(data, address);
        return;
    }
    float lanes[WIDTH];
    store(data, lanes);
    for (uint i = 0; i < count; i++)
        address[i] = lanes[i];
}

/* Where the work-item's strip starts. */
INLINE uint first_row(void)
{
    return get_group_id(0) * TILE_ROWS + get_local_id(0) / ACROSS * ROWS;
}

INLINE uint first_column(void)
{
    return get_group_id(1) * TILE_COLUMNS + get_local_id(0) % ACROSS * WIDTH;
}

/*
 * The strip of the sums over k < depth of a[row * a_down + k * a_along] * b[k * b_down + column],
 * in the order of k. Whatever lies outside the product is arbitrary.
 */
INLINE void multiply(floats *sums, uint rows, uint columns, uint depth, global const float *a,
                     size_t a_down, size_t a_along, global const float *b, size_t b_down,
                     local float *stage)
{
    const uint row = first_row(), column = first_column();
    floats strip[ROWS];
#pragma unroll
    for (uint i = 0; i < ROWS; i++)
        strip[i] = 0;
#ifdef TILED
    local float *a_stage = stage + DEPTH * TILE_COLUMNS;
    const uint down = row % TILE_ROWS, across = column % TILE_COLUMNS;
    for (uint base = 0; base < depth; base += DEPTH) {
        barrier(CLK_LOCAL_MEM_FENCE);
        SHARE (n, DEPTH * TILE_ROWS) { /* neighbours read neighbours, whichever way a lies */
            const uint i = a_along == 1 ? n / DEPTH : n % TILE_ROWS;
            const uint k = a_along == 1 ? n % DEPTH : n / TILE_ROWS;
            a_stage[k * STAGE_PITCH + i] =
                a[min(row - down + i, rows - 1) * a_down + min(base + k, depth - 1) * a_along];
        }
        SHARE (n, DEPTH * TILE_COLUMNS)
            stage[n] = b[min(base + n / TILE_COLUMNS, depth - 1) * b_down +
                         min(column - across + n % TILE_COLUMNS, columns - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < min(depth - base, (uint)DEPTH); k++) {
            const floats factors = load(stage + k * TILE_COLUMNS + across);
#pragma unroll
            for (uint i = 0; i < ROWS; i++)
                strip[i] = a_stage[k * STAGE_PITCH + down + i] * factors + strip[i];
        }
    }
#else
    for (uint k = 0; k < depth; k++) {
        const floats factors = load(b + k * b_down + column); /* every buffer has slack for this */
#pragma unroll
        for (uint i = 0; i < ROWS; i++)
            strip[i] = a[min(row + i, rows - 1) * a_down + k * a_along] * factors + strip[i];
    }
#endif
#pragma unroll
    for (uint i = 0; i < ROWS; i++)
        sums[i] = strip[i];
}

INLINE floats apply_curve(uint curve, floats sum)
{
    if (curve == RELU)
        return sum < 0 ? 0 : sum;
    if (curve == TANH)
        return tanh(sum);
    return curve == LOGISTIC ? 1 / (1 + exp(-sum)) : sum;
}

/* Where the curve has this value. */
INLINE floats slope(uint curve, floats value)
{
    if (curve == RELU)
        return value > 0 ? 1 : value;
    if (curve == TANH)
        return 1 - value * value;
    return curve == LOGISTIC ? value * (1 - value) : (floats)1;
}

/* The third dimension is the networks, whose layers and sheets are the strides apart. */
kernel void forward(uint examples, uint fan_in, uint units, uint curve, uint start, uint stride,
                    uint input_stride, uint output_stride, global const float *weights,
                    global const float *inputs, global float *restrict outputs)
{
    local float stage[STAGE];
    if (examples == 0)
        return;
    const size_t network = get_group_id(2);
    floats sums[ROWS];
    multiply(sums, examples, units, fan_in + 1, inputs + network * input_stride, pitch_of(fan_in),
             1, weights + start + network * stride, units, stage);

    const uint row = first_row(), column = first_column();
    for (uint i = 0; i < ROWS && row + i < examples && column < units; i++)
        vector_at(outputs + network * output_stride + (row + i) * pitch_of(units) + column) =
            pad(apply_curve(curve, sums[i]), units - column, 1);
}

/* Writes a layer's weights as a sheet with a row for each unit. */
kernel void transpose(uint fan_in, uint units, uint start, global const float *weights,
                      global float *restrict transposed)
{
    const size_t input = get_global_id(0), unit = get_global_id(1);
    if (input < fan_in)
        transposed[unit * pitch_of(fan_in) + input] = weights[start + input * units + unit];
}

/*
 * The scratch has the transposed weights. But here and below, a depth of 0 means that
 * CLBlast has left the whole product there.
 */
kernel void backward(uint examples, uint fan_in, uint depth, uint curve,
                     global const float *scratch, global const float *inputs,
                     global const float *deltas, global float *restrict earlier)
{
    local float stage[STAGE];
    if (examples == 0)
        return;
    floats sums[ROWS];
    multiply(sums, examples, fan_in, depth, deltas, pitch_of(depth), 1, scratch, pitch_of(fan_in),
             stage);

    const uint row = first_row(), column = first_column();
    for (uint i = 0; i < ROWS && row + i < examples && column < fan_in; i++) {
        const size_t at = (row + i) * pitch_of(fan_in) + column;
        const floats sum = depth > 0 ? sums[i] : load(scratch + at);
        vector_at(earlier + at) = sum * slope(curve, load(inputs + at));
    }
}

/* Adam's step for the first `count` lanes of a vector of weights. */
INLINE void step_weights(floats weight, floats derivative, uint count, float rate, float epsilon,
                         global float *weights, global float *means, global float *squares)
{
    floats mean = load_some(means, count), square = load_some(squares, count);
    mean += MEAN_PACE * (derivative - mean);
    square += SQUARE_PACE * (derivative * derivative - square);
    store_some(mean, means, count);
    store_some(square, squares, count);
    store_some(weight - rate * mean / (sqrt(square) + epsilon), weights, count);
}

kernel void descend(uint rows, uint units, uint depth, uint start, float rate, float epsilon,
                    float decay, global const float *scratch, global const float *inputs,
                    global const float *deltas, global float *restrict weights,
                    global float *restrict means, global float *restrict squares)
{
    local float stage[STAGE];
    if (rows == 0)
        return;
    const uint fan_in = rows - 1;
    floats sums[ROWS];
    multiply(sums, rows, units, depth, inputs, 1, pitch_of(fan_in), deltas, pitch_of(units), stage);

    const uint row = first_row(), column = first_column(), left = units - column;
    for (uint i = 0; i < ROWS && row + i < rows && column < units; i++) {
        const size_t at = start + (size_t)(row + i) * units + column;
        const floats sum =
            depth > 0 ? sums[i] : load(scratch + (row + i) * pitch_of(units) + column);
        const floats weight = load_some(weights + at, left);
        const floats derivative = row + i < fan_in ? sum + decay * weight : sum;
        step_weights(weight, derivative, left, rate, epsilon, weights + at, means + at,
                     squares + at);
    }
}

kernel void derive(uint rows, uint units, uint depth, uint start, global const float *scratch,
                   global const float *inputs, global const float *deltas,
                   global float *restrict derivatives)
{
    local float stage[STAGE];
    if (rows == 0)
        return;
    floats sums[ROWS];
    multiply(sums, rows, units, depth, inputs, 1, pitch_of(rows - 1), deltas, pitch_of(units),
             stage);

    const uint row = first_row(), column = first_column();
    for (uint i = 0; i < ROWS && row + i < rows && column < units; i++)
        store_some(depth > 0 ? sums[i] : load(scratch + (row + i) * pitch_of(units) + column),
                   derivatives + start + (size_t)(row + i) * units + column, units - column);
}

/* `start` is where the network's derivatives do. */
kernel void adjust(uint count, uint first, uint start, float rate, float epsilon, float decay,
                   global const float *derivatives, global float *restrict weights,
                   global float *restrict means, global float *restrict squares)
{
    const size_t done = get_global_id(0) * WIDTH, at = first + done;
    if (done >= count)
        return;
    const uint left = count - done;
    const floats weight = load_some(weights + at, left);
    step_weights(weight, load_some(derivatives + start + at, left) + decay * weight, left, rate,
                 epsilon, weights + at, means + at, squares + at);
}
