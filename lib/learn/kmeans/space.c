#include "learn/kmeans/space.h"

#include "base/threads.h"
#include "cluster/collective.h"

#include <float.h>

/* Squares below this keep the products within the range of floats. */
static const double TAME = 1e36;

size_t px_kmeans_space_threads(const px_kmeans_space *space, size_t work)
{
    enum { WORK_PER_THREAD = 1 << 16 };
    return px_part_count(space->rows * work, WORK_PER_THREAD);
}

void px_measure_rows(const px_kmeans_space *space, const px_landmark *centres,
                     const uint32_t *labels, double *squares)
{
#pragma omp parallel for num_threads( \
    px_kmeans_space_threads(space, px_values_per_row(&space->ruler.raw)))
    for (size_t row = 0; row < space->rows; row++)
        squares[row] = px_squared_gap(&space->ruler, row, centres[labels ? labels[row] : 0]);
}

bool px_kmeans_space_open(px_kmeans_space *space, const px_data *data, const px_centring *centring,
                          px_simd simd, px_opencl *opencl, px_error *error)
{
    enum { FURTHER_ROUNDINGS = 16 }; /* of the factors, beside one for each term of a product */
    const px_raw_rows raw = px_raw_rows_of(data, centring->means, centring->divisors);
    const double roundings = (double)(data->columns + FURTHER_ROUNDINGS);
    space->rows = data->rows;
    space->columns = data->columns;
    space->cluster = data->cluster;
    space->has_last_row = data->rows > 0 && data->first_row == data->other_rows;
    space->centring = centring;
    space->ruler = px_ruler_for(&raw, centring->scales, simd);
    const px_landmark mean = px_landmark_at(&space->ruler, centring->means);
    /* Sparse rows are multiplied in double, but before they are centred. */
    space->slack = roundings * (raw.starts ? 0x1p8 * DBL_EPSILON : FLT_EPSILON / 2);
    space->fuzz = roundings * FLT_MIN + space->slack * mean.square;
    space->squares = PX_NEW(&space->arena, double, data->rows);
    if (!px_arena_check(&space->arena, error))
        return false;
    px_measure_rows(space, &mean, NULL, space->squares);
    space->tableau = px_tableau_load(&raw, PX_IN_FLOAT, simd, opencl, error);
    return space->tableau;
}

void px_kmeans_space_free(px_kmeans_space *space)
{
    px_tableau_free(space->tableau);
    px_arena_free(&space->arena);
    *space = (px_kmeans_space){0};
}

bool px_fetch_rows(const px_kmeans_space *space, const size_t *rows, size_t count, double *values,
                   px_error *error)
{
    const size_t columns = space->columns;
    for (size_t i = 0; i < count; i++)
        if (rows[i] == PX_NONE)
            memset(values + i * columns, 0, columns * sizeof *values);
        else
            px_raw_row_values(&space->ruler.raw, rows[i], values + i * columns);
    return px_cluster_add(space->cluster, values, count * columns, error);
}

px_centres px_centres_new(size_t count, size_t columns, px_arena *arena)
{
    return (px_centres){.count = count,
                        .values = PX_NEW(arena, double, count *columns),
                        .landmarks = PX_NEW(arena, px_landmark, count),
                        .factor = PX_NEW(arena, double, count *columns),
                        .squares = PX_NEW(arena, double, count)};
}

void px_centres_settle(px_centres *centres, const px_kmeans_space *space)
{
    const px_centring *centring = space->centring;
    centres->greatest_square = 0;
    for (size_t c = 0; c < centres->count; c++) {
        const double *values = centres->values + c * space->columns;
        double square = 0;
        for (size_t j = 0; j < space->columns; j++) {
            const double gap = (values[j] - centring->means[j]) * centring->scales[j];
            centres->factor[j * centres->count + c] = gap;
            square += gap * gap;
        }
        centres->landmarks[c] = px_landmark_at(&space->ruler, values);
        centres->squares[c] = square;
        centres->greatest_square = fmax(centres->greatest_square, square);
    }
}

void px_centres_place(px_centres *centres, size_t centre, const px_kmeans_space *space, size_t row)
{
    double *values = centres->values + centre * space->columns;
    px_raw_row_values(&space->ruler.raw, row, values);
    centres->landmarks[centre] = px_landmark_at(&space->ruler, values);
}

typedef struct {
    const px_kmeans_space *space;
    const px_centres *centres;
    const uint32_t *picks;
    const px_labelling *labelling;
} assigning;

PX_INLINE double least_of(const double *values, size_t first, size_t end)
{
    double even = INFINITY, odd = INFINITY;
    for (; first + 1 < end; first += 2) {
        even = values[first] < even ? values[first] : even;
        odd = values[first + 1] < odd ? values[first + 1] : odd;
    }
    even = first < end && values[first] < even ? values[first] : even;
    return even < odd ? even : odd;
}

/* Turns the products into lower bounds of the squared distances, and returns an upper one. */
static double bound(const assigning *a, size_t row, double *lows)
{
    const size_t count = a->centres->count;
    const double own = a->space->squares[row], *squares = a->centres->squares;
    const double share = 1 - a->space->slack, base = own - px_kmeans_space_leeway(a->space, own);
    if (!(own + a->centres->greatest_square + a->space->fuzz < TAME)) {
        memset(lows, 0, count * sizeof *lows);
        return INFINITY;
    }
#pragma omp simd
    for (size_t c = 0; c < count; c++)
        lows[c] = base + share * squares[c] - 2 * lows[c];
    return least_of(lows, 0, count) +
           2 * px_kmeans_space_leeway(a->space, own + a->centres->greatest_square);
}

static uint32_t find_nearest(const assigning *a, size_t row, const double *lows, double high)
{
    uint32_t nearest = 0, rivals = 0;
    for (uint32_t c = 0; c < a->centres->count; c++) {
        const uint32_t is_rival = lows[c] <= high;
        nearest += is_rival * c; /* without a branch; it is right if there is only one */
        rivals += is_rival;
    }
    if (rivals == 1)
        return nearest;
    double least = INFINITY;
    nearest = PX_NO_CENTRE;
    for (uint32_t c = 0; c < a->centres->count; c++) {
        if (lows[c] > high)
            continue;
        const double square = px_squared_gap(&a->space->ruler, row, a->centres->landmarks[c]);
        if (square < least) {
            least = square;
            nearest = c;
        }
    }
    return nearest;
}

static void assign_block(void *context, size_t first, size_t count, double *products)
{
    const assigning *a = context;
    const px_labelling *out = a->labelling;
    const size_t width = a->centres->count, groups = out->vectors * PX_BOUND_LANES;
    const size_t size = groups ? width / groups : 0, larger = groups ? width % groups : 0;
    for (size_t i = first; i < first + count; i++, products += width) {
        const size_t row = a->picks ? a->picks[i] : i;
        const double high = bound(a, row, products);
        const uint32_t nearest = out->labels[row] = find_nearest(a, row, products, high);
        if (groups == 0 || nearest == PX_NO_CENTRE)
            continue;
        out->uppers[row] = sqrt(high);
        products[nearest] = INFINITY;
        float *lowers = (float *)(out->lowers + row * out->vectors);
        for (size_t g = 0, start = 0; g < groups; g++) {
            const size_t end = start + size + (g < larger);
            const double low = least_of(products, start, end);
            lowers[g] = low > FLT_MIN ? sqrtf((float)(low * (1 - 2 * PX_BOUND_MARGIN))) : 0;
            start = end;
        }
    }
}

bool px_assign(const px_kmeans_space *space, const px_centres *centres, const uint32_t *picks,
               size_t count, const px_labelling *labelling, px_error *error)
{
    return px_tableau_visit(space->tableau, picks, count, centres->factor, centres->count,
                            assign_block, &(assigning){space, centres, picks, labelling}, error);
}
