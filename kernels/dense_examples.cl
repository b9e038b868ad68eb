/* Where examples enter and leave the layers of dense.cl. A buffer that is absent is null. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define NONE ((place)-1)

typedef JOIN(double, WIDTH) doubles;
#define convert(type, data) JOIN(convert_##type, WIDTH)(data)

INLINE double stored_value(global const uchar *values, uint value_size, size_t at)
{
    return value_size == 1   ? values[at]
           : value_size == 4 ? ((global const float *)values)[at]
                             : ((global const double *)values)[at];
}

INLINE doubles stored_values(global const uchar *values, uint value_size, size_t at)
{
    if (value_size == 1)
        return convert(double, load(values + at));
    if (value_size == 4)
        return convert(double, load((global const float *)values + at));
    return load((global const double *)values + at);
}

/* A group for each example. The arguments are those of px_picks and px_supply. */
kernel void gather(uint columns, uint first, uint value_size, uint variant_size,
                   global const uint *rows, global const uint *picked_variants,
                   global const uchar *values, global const place *starts,
                   global const uint *indices, global const double *offsets,
                   global const double *divisors, global const double *variants,
                   global const place *gain_of, global const place *shift_of,
                   global float *restrict features)
{
    if (columns == 0)
        return;
    const size_t example = get_group_id(0), row = rows[first + example];
    const bool varies = picked_variants && gain_of;
    const size_t variant = varies ? (size_t)picked_variants[first + example] * variant_size : 0;
    place entry = starts ? starts[row] : 0;
    const place end = starts ? starts[row + 1] : 0;
    global float *own = features + example * pitch_of(columns);

    /* Plain rows go by whole vectors, as far as those reach. */
    const uint vectors = starts || varies ? 0 : columns / WIDTH;
    SHARE (i, vectors) {
        doubles value = stored_values(values, value_size, row * columns + i * WIDTH);
        if (offsets)
            value = (value - load(offsets + i * WIDTH)) / load(divisors + i * WIDTH);
        vector_at(own + i * WIDTH) = convert(float, value);
    }
    SHARE (i, columns - vectors * WIDTH) {
        const uint column = vectors * WIDTH + i;
        double value = 0;
        while (entry < end && indices[entry] < column)
            entry++;
        if (!starts)
            value = stored_value(values, value_size, row * columns + column);
        else if (entry < end && indices[entry] == column)
            value = stored_value(values, sizeof(double), entry);
        if (varies && gain_of[column] != NONE)
            value *= variants[variant + gain_of[column]];
        if (varies && shift_of[column] != NONE)
            value += variants[variant + shift_of[column]];
        if (offsets)
            value = (value - offsets[column]) / divisors[column];
        own[column] = (float)value;
    }
}

INLINE float sum_of_lanes(floats data)
{
#ifdef TILED
    const float4 four = data;
#else
    const float8 eight = data.lo + data.hi;
    const float4 four = eight.lo + eight.hi;
#endif
    const float2 two = four.lo + four.hi;
    return two.lo + two.hi;
}

/*
 * A work-item for each example and, in the second dimension, network. The arguments are those of
 * px_assessment; `pick` is the first of its picks.
 */
kernel void assess_classes(uint examples, uint units, uint pick, uint first, uint stride,
                           uint output_stride, float share, global const uint *rows,
                           global const float *weights, global const float *outputs,
                           global float *restrict losses, global float *restrict deltas,
                           global const uint *labels, global uint *restrict guesses)
{
    const size_t example = get_global_id(0), network = get_global_id(1);
    if (example >= examples)
        return;
    global const float *own = outputs + network * output_stride + example * pitch_of(units);
    uint guess = 0;
    float top = own[0], total = 0;
    for (uint unit = 1; unit < units; unit++) {
        guess = own[unit] > top ? unit : guess;
        top = own[unit] > top ? own[unit] : top;
    }
    for (uint unit = 0; unit < units; unit += WIDTH)
        total +=
            sum_of_lanes(pad(exp(pad(load(own + unit) - top, units - unit, 0)), units - unit, 0));

    const uint label = labels[rows[pick + example]];
    if (losses)
        losses[first + network * stride + example] = log(total) + (top - own[label]);
    if (guesses)
        guesses[first + network * stride + example] = guess;
    if (!deltas)
        return;
    const float weight = weights ? share * weights[pick + example] : share;
    for (uint unit = 0; unit < units; unit += WIDTH) {
        const floats truth = LANES == (float)((int)label - (int)unit) ? (floats)1 : (floats)0;
        const floats chance = exp(pad(load(own + unit) - top, units - unit, 0)) / total;
        vector_at(deltas + example * pitch_of(units) + unit) = weight * (chance - truth);
    }
}

kernel void assess_targets(uint examples, uint units, uint pick, uint first, uint stride,
                           uint output_stride, float share, global const uint *rows,
                           global const float *weights, global const float *outputs,
                           global float *restrict losses, global float *restrict deltas,
                           global const float *targets, global const float *emphases)
{
    const size_t example = get_global_id(0), network = get_global_id(1);
    if (example >= examples)
        return;
    global const float *own = outputs + network * output_stride + example * pitch_of(units);
    const size_t row = rows[pick + example];
    const float weight = weights ? share * weights[pick + example] : share;
    for (uint unit = 0; unit < units; unit++) {
        const float miss = own[unit] - targets[row * units + unit];
        if (losses)
            losses[(first + network * stride + example) * units + unit] = miss * miss;
        if (deltas)
            deltas[example * pitch_of(units) + unit] =
                weight * (emphases ? emphases[unit] : 1) * miss;
    }
}
