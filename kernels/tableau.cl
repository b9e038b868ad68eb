/*
 * The products of a data set. lib/compute/algebra/opencl.c defines RAW, the type of its values;
 * REAL, that of the arithmetic; a strip of ROWS vectors of WIDTH, which a work-item sums; and
 * BLOCK.
 */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define load(address) JOIN(vload, WIDTH)(0, address)
#define store(data, address) JOIN(vstore, WIDTH)(data, 0, address)
#define widen JOIN(convert_double, WIDTH)

typedef JOIN(REAL, WIDTH) reals;
typedef JOIN(double, WIDTH) doubles;

/* Makes a slab of reals from the picked rows, or from all, starting with `first`. An item a vector.
 */
kernel void expand(uint count, uint columns, uint pitch, uint first, uint is_picked,
                   uint is_weighted, global const RAW *raw, global const uint *picks,
                   global const double *offsets, global const double *divisors,
                   global const double *weights, global REAL *slab)
{
    const size_t item = get_global_id(0);
    if (item >= count)
        return;
    const uint place = item * WIDTH / pitch, column = item * WIDTH % pitch;
    const size_t row = is_picked ? picks[first + place] : first + place;
    const double weight = is_weighted ? weights[row] : 1;
    raw += row * columns;
    slab += item * WIDTH;
    if (column + WIDTH <= columns) {
        const doubles gaps = widen(load(raw + column)) - load(offsets + column);
        store(JOIN(JOIN(convert_, REAL), WIDTH)(gaps / load(divisors + column) * weight), slab);
        return;
    }
    for (uint j = column; j < column + WIDTH; j++)
        *slab++ = j < columns ? (raw[j] - offsets[j]) / divisors[j] * weight : 0;
}

/*
 * c[i * pitch + j] gains, or becomes, the sum over k of a[i * down + k * along] * b[k * pitch + j].
 * The second dimension cuts k into slices, each of which has a whole `c` of its own.
 */
kernel void multiply(uint count, uint rows, uint pitch, uint depth, uint slice, uint down,
                     uint along, uint adds, uint is_symmetric, global const REAL *a,
                     global const REAL *b, global double *c)
{
    const size_t item = get_global_id(0), layer = get_global_id(1);
    if (item >= count)
        return;
    const size_t top = item * WIDTH / pitch * ROWS, column = item * WIDTH % pitch;
    const size_t end =
        is_symmetric && column + WIDTH <= top ? 0 : min((size_t)depth, (layer + 1) * slice);
    c += (layer * rows + top) * pitch + column;
    size_t starts[ROWS];
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        starts[r] = min(top + r, (size_t)rows - 1) * down;
        if (!adds && top + r < rows)
            store((doubles)0, c + r * pitch);
    }
    for (size_t first = layer * slice; first < end; first += BLOCK) {
        reals sums[ROWS];
#pragma unroll
        for (uint r = 0; r < ROWS; r++)
            sums[r] = 0;
        for (size_t k = first; k < min(first + BLOCK, end); k++) {
            const reals factors = *(global const reals *)(b + k * pitch + column);
#pragma unroll
            for (uint r = 0; r < ROWS; r++)
                sums[r] += a[starts[r] + k * along] * factors;
        }
#pragma unroll
        for (uint r = 0; r < ROWS; r++)
            if (top + r < rows)
                store(load(c + r * pitch) + widen(sums[r]), c + r * pitch);
    }
}
