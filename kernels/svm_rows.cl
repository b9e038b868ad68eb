/*
 * Rows of the kernel matrix. An order is a point, the probe, and the slot of `rows` to fill with
 * its row. The first `split` columns are the points from `first`, and the others those from
 * `second`. A value depends on nothing but its two points.
 */

/* The kernel function of x.y; or for RBF, of -|x - y|^2 / 2. */
INLINE values apply_function(global const function *f, values product)
{
#ifdef QUICK
    return exp((float)(2 * f->gamma) * (product > 0 ? 0 : product));
#else
    if (f->shape == RBF)
        return exp(f->gamma * (2 * product));
    if (f->shape == LINEAR)
        return product;
    values base = f->gamma * product + f->coef0, power = 1;
    if (f->shape == SIGMOID)
        return tanh(base);
    for (uint degree = f->degree; degree > 0; degree /= 2, base *= base)
        if (degree % 2)
            power *= base;
    return power;
#endif
}

#ifndef SPARSE

/* Features are taken DEPTH at a time, and probes in strips whose sums fit in registers. */
#define DEPTH 128
#ifdef TILED
#define STRIP PANEL
#define STAGE local
#else
#define STRIP (16 / sizeof(value))
#define STAGE global
#endif

INLINE void add_strip(values *sums, global const value *own, STAGE const value *probes, uint depth,
                      bool by_differences)
{
    values strip[STRIP];
#pragma unroll
    for (uint i = 0; i < STRIP; i++)
        strip[i] = sums[i];
    for (uint feature = 0; feature < depth; feature++, own += PANEL, probes += PANEL) {
        const values x = load_across(own);
#pragma unroll
        for (uint i = 0; i < STRIP; i++) {
            const values a = by_differences ? x - probes[i] : x;
            const values b = by_differences ? a : (values)probes[i];
            strip[i] = a * b + strip[i];
        }
    }
#pragma unroll
    for (uint i = 0; i < STRIP; i++)
        sums[i] = strip[i];
}

/* A work-item takes WIDTH columns through some panels of probes, which are `packed` in order. */
kernel void compute_rows(uint columns, uint split, uint first, uint second, uint dimension,
                         global const function *f, global const uint *order_count,
                         global const order *orders, global value *restrict rows,
                         global const double *probe_lifts, global const value *packed,
                         global const double *lifts, global const value *panels)
{
#ifdef TILED
    local value staged[DEPTH * PANEL];
#endif
    if (columns == 0)
        return;
    const uint count = *order_count, wanted = get_global_id(0) * WIDTH;
    const uint column = min(wanted, columns - WIDTH);
    const uint point = column < split ? first + column : second + (column - split);
    global const value *own = panels + (size_t)(point - point % PANEL) * dimension + point % PANEL;
    const bool by_differences = sizeof(value) == sizeof(double) && f->shape == RBF;

    for (uint base = get_group_id(1) * PANEL; base < count; base += get_num_groups(1) * PANEL) {
        const uint probes = min(count - base, (uint)PANEL);
        values sums[PANEL];
        for (uint i = 0; i < PANEL; i++)
            sums[i] = 0;
        for (size_t feature = 0; feature < dimension; feature += DEPTH) {
            const uint depth = min((uint)(dimension - feature), (uint)DEPTH);
            global const value *source = packed + (size_t)base * dimension + feature * PANEL;
#ifdef TILED
            barrier(CLK_LOCAL_MEM_FENCE);
            SHARE (i, 0, depth * PANEL, 1)
                staged[i] = source[i];
            barrier(CLK_LOCAL_MEM_FENCE);
#else
            global const value *staged = source;
#endif
            for (uint i = 0; i < probes; i += STRIP)
                if (by_differences)
                    add_strip(sums + i, own + feature * PANEL, staged + i, depth, true);
                else
                    add_strip(sums + i, own + feature * PANEL, staged + i, depth, false);
        }
        const values lift = ACROSS(JOIN(convert_, VALUE))(load_across(lifts + point));
        for (uint i = 0; i < probes && wanted < columns; i++) {
            const uint probe = orders[base + i].point, slot = orders[base + i].slot;
            const values product = by_differences ? sums[i] * (value)-0.5f
                                                  : sums[i] + (lift + (value)probe_lifts[probe]);
            store_across(apply_function(f, product), rows + (size_t)slot * columns + column);
        }
    }
}

#else

/* Lifts that cancel to less than this share of themselves have lost too many digits. */
#define CANCELLED 0x1p-10

/* Lists of entries: a point's features, or a feature's points. */
#define LISTS(name)                                                        \
    global const offset *name##_starts, global const uint *name##_indices, \
        global const double *name##_values
#define PASS(name) name##_starts, name##_indices, name##_values

INLINE double squared_distance(LISTS(a), uint a_point, LISTS(b), uint b_point)
{
    offset i = a_starts[a_point], j = b_starts[b_point];
    const offset a_end = a_starts[a_point + 1], b_end = b_starts[b_point + 1];
    double sum = 0;
    while (i < a_end || j < b_end) {
        const uint in_a = i < a_end ? a_indices[i] : NONE, in_b = j < b_end ? b_indices[j] : NONE;
        const double gap = (in_a <= in_b ? a_values[i++] : 0) - (in_b <= in_a ? b_values[j++] : 0);
        sum += gap * gap;
    }
    return sum;
}

INLINE offset first_from(global const uint *indices, offset low, offset high, uint wanted)
{
    while (low < high) {
        const offset middle = low + (high - low) / 2;
        if (indices[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * A group takes up to SPAN columns of one side through some probes. It visits only the points
 * that share a feature with the probe, which it finds in that feature's list.
 */
kernel void compute_rows(uint columns, uint split, uint first, uint second, uint dimension,
                         global const function *f, global const uint *order_count,
                         global const order *orders, global double *restrict rows,
                         global const double *probe_lifts, LISTS(probe), global const double *lifts,
                         LISTS(point), LISTS(feature))
{
    local double sums[SPAN];
    local offset begins[GROUP], ends[GROUP];
    if (columns == 0)
        return;
    const uint count = *order_count, reach = get_group_id(0) * SPAN;
    const uint padded_split = (split + SPAN - 1) / SPAN * SPAN;
    const uint column = reach < split ? reach : split + (reach - padded_split);
    const uint point = column < split ? first + column : second + (column - split);
    const uint span = min((column < split ? split : columns) - column, (uint)SPAN);

    for (uint n = get_group_id(1); n < count; n += get_num_groups(1)) {
        const uint probe = orders[n].point;
        const offset end = probe_starts[probe + 1];
        SHARE (i, 0, span, 1)
            sums[i] = 0;
        for (offset base = probe_starts[probe]; base < end; base += GROUP) {
            const uint entries = min(end - base, (offset)GROUP);
            SHARE (e, 0, entries, 1) {
                global const offset *list = feature_starts + probe_indices[base + e];
                begins[e] = first_from(feature_indices, list[0], list[1], point);
                ends[e] = first_from(feature_indices, begins[e], min(list[1], begins[e] + span),
                                     point + span);
            }
            synchronise();
            for (uint e = 0; e < entries; e++) {
                const double factor = probe_values[base + e];
                const offset begin = begins[e];
                const uint length = ends[e] - begin;
                SHARE (i, 0, length, 1)
                    sums[feature_indices[begin + i] - point] += factor * feature_values[begin + i];
                synchronise();
            }
        }
        SHARE (i, 0, span, 1) {
            const double lift = lifts[point + i] + probe_lifts[probe];
            sums[i] += lift;
            if (f->shape == RBF && !(sums[i] <= CANCELLED * lift && isfinite(lift)))
                sums[i] = -0.5 * squared_distance(PASS(probe), probe, PASS(point), point + i);
        }
        SHARE (i, 0, span, WIDTH)
            store_across(apply_function(f, load_across(sums + i)),
                         rows + (size_t)orders[n].slot * columns + column + i);
    }
}

#endif

/* Adds weighted rows one by one, so that it does not matter where a list is cut. */
INLINE totals add_rows(totals sum, global const value *column, uint columns,
                       global const uint *slots, global const double *weights, uint begin, uint end)
{
    for (uint i = begin; i < end; i++)
        if (weights[i] != 0)
            sum = weights[i] *
                      ACROSS(convert_double)(load_across(column + (size_t)slots[i] * columns)) +
                  sum;
    return sum;
}

/* Each machine's weighted sum of its support vectors' rows. */
kernel void decide(uint columns, uint machines, global const uint *starts,
                   global const uint *vectors, global const double *coefficients,
                   global const value *rows, global double *restrict sums)
{
    const uint column = get_global_id(0) * WIDTH;
    if (column >= columns)
        return;
    for (uint m = get_group_id(1); m < machines; m += get_num_groups(1))
        store_across(
            add_rows(0, rows + column, columns, vectors, coefficients, starts[m], starts[m + 1]),
            sums + (size_t)m * columns + column);
}
