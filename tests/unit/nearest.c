/* The nearest rows, against a sort of all the distances in long double. */
#include "unit.h"

#include "compute/nearest/nearest.h"
#include "learn/data/raw_rows.h"

#ifdef PX_HAVE_OPENCL
#include "compute/opencl/runtime.h"
#endif

#include <stdlib.h>
#include <unistd.h>

typedef enum { GRID, PIXELS, SHEET, FAR_CLUSTERS, WORDS, FEW_WORDS } shape;

typedef struct {
    shape shape;
    size_t rows, columns;
    double unit, offset;
    px_distance distance;
    bool scaled;
} example;

/* From 2048 rows on, sketches are projected. */
static const example examples[] = {
    {GRID, 1, 1, .unit = 1},
    {GRID, 700, 2, .unit = 1},
    {GRID, 300, 3, .unit = 1, .offset = 1e15},
    {GRID, 130, 9, .unit = 0x1p-700},
    {GRID, 130, 9, .unit = 0x1p700, .offset = -0x1p701},
    {GRID, 300, 4, .unit = 0.5, .offset = -0.5, .distance = PX_COSINE},
    {PIXELS, 2100, 83, .unit = 1},
    {PIXELS, 200, 83, .unit = 1, .distance = PX_COSINE, .scaled = true},
    {PIXELS, 200, 83, .unit = 1, .distance = PX_COSINE},
    {GRID, 300, 3, .unit = 1, .distance = PX_COSINE},
    {SHEET, 2100, 40, .unit = 1, .offset = 1e6, .scaled = true},
    {SHEET, 2100, 7, .unit = 1e-3, .offset = 1, .distance = PX_COSINE},
    {SHEET, 20, 300, .unit = 1},
    {FAR_CLUSTERS, 2100, 5, .unit = 1},
    {FAR_CLUSTERS, 2100, 5, .unit = 0.7, .scaled = true},
    {WORDS, 150, 30, .unit = 1},
    {WORDS, 150, 30, .unit = 1, .distance = PX_COSINE, .scaled = true},
    {FEW_WORDS, 120, 260, .unit = 0x1p600, .scaled = true},
    {FEW_WORDS, 120, 260, .unit = 1, .distance = PX_COSINE}};

enum { QUERIES = 13, MOST_COLUMNS = 300, MOST_ROWS = 2100, MOST_NEIGHBORS = 70 };

static double draw(const example *e, px_random *random, size_t row, size_t column)
{
    px_random own = px_random_stream(7, row);
    const double first = px_random_unit(&own), second = px_random_unit(&own);
    const double wave =
        first * ((double)(column % 5) / 2 - 1) + second * ((double)(column % 3) - 1);
    switch (e->shape) {
    case GRID: return (double)px_random_below(random, 4);
    case PIXELS: return floor(120 + 55 * wave + 9 * px_random_unit(random));
    case SHEET: return wave + 0.01 * px_random_unit(random);
    case FAR_CLUSTERS:
        return (row % 97 == 1 ? 1e30 : 1e7 * (double)(row % 3)) + px_random_unit(random);
    default:
        return px_random_below(random, e->columns) < 3 ? 1 + (double)px_random_below(random, 3) : 0;
    }
}

static px_data make_rows(const example *e, size_t first, size_t count)
{
    px_data data = {.columns = e->columns, .storage = e->shape >= WORDS ? PX_SPARSE : PX_BYTES};
    for (size_t row = first; row < first + count; row++) {
        px_random random = px_random_stream(1, row);
        double values[MOST_COLUMNS];
        uint32_t indices[MOST_COLUMNS];
        size_t kept = 0;
        for (uint32_t j = 0; j < e->columns; j++) {
            indices[kept] = j;
            values[kept] = e->offset + e->unit * draw(e, &random, row, j);
            kept += data.storage != PX_SPARSE || values[kept] != 0;
        }
        if (data.storage == PX_SPARSE)
            MUST(px_data_append_entries(&data, (px_entries){indices, values, kept}, &failure));
        else
            MUST(px_data_append(&data, &(px_matrix){values, 1, kept, kept}, &failure));
    }
    return data;
}

static long double plain_distance(const example *e, const px_raw_rows *scaling, const double *a,
                                  const double *b)
{
    long double lengths[2] = {0}, sum = 0, x[MOST_COLUMNS], y[MOST_COLUMNS];
    for (size_t j = 0; j < e->columns; j++) {
        const long double divisor = e->scaled ? scaling->divisors[j] : 1;
        const long double offset = e->distance == PX_EUCLIDEAN ? b[j]
                                   : e->scaled                 ? scaling->offsets[j]
                                                               : 0;
        x[j] = (a[j] - offset) / divisor;
        y[j] = (b[j] - offset) / divisor;
        lengths[0] += x[j] * x[j];
        lengths[1] += y[j] * y[j];
    }
    if (e->distance == PX_EUCLIDEAN)
        return sqrtl(lengths[0]);
    if (lengths[0] == 0 || lengths[1] == 0)
        return lengths[0] != lengths[1];
    const long double length_x = sqrtl(lengths[0]), length_y = sqrtl(lengths[1]);
    for (size_t j = 0; j < e->columns; j++)
        sum += (x[j] / length_x - y[j] / length_y) * (x[j] / length_x - y[j] / length_y);
    return sum / 2;
}

/* Whole numbers leave no doubt, so there the order of ties is checked too. */
static void check_query(const example *e, const px_raw_rows *scaling, const px_data *data,
                        const double *query, size_t own_row, const px_neighbors *found, size_t at)
{
    const bool exact =
        e->distance == PX_EUCLIDEAN && !e->scaled && e->shape != SHEET && e->shape != FAR_CLUSTERS;
    long double all[MOST_ROWS] = {0};
    double values[MOST_COLUMNS];
    bool taken[MOST_ROWS] = {0};
    for (size_t row = 0; row < data->rows; row++) {
        px_data_row(data, row, values);
        all[row] = row == own_row ? INFINITY : plain_distance(e, scaling, query, values);
    }
    const uint32_t *rows = found->rows + at * found->count;
    const double *distances = found->distances + at * found->count;
    for (size_t i = 0; i < found->count; i++) {
        size_t best = PX_NONE;
        for (size_t row = 0; row < data->rows; row++)
            if (!taken[row] && (best == PX_NONE || all[row] < all[best]))
                best = row;
        const long double doubt =
            1e-14 * (e->distance == PX_COSINE ? sqrtl(all[best]) + 1e-14 : all[best]);
        EXPECT(rows[i] < data->rows && !taken[rows[i]] && (!exact || rows[i] == best) &&
                   all[rows[i]] <= all[best] + doubt && fabsl(distances[i] - all[best]) <= doubt,
               "example %td, query %zu, place %zu: row %u at %.17g, not %zu at %.17Lg",
               e - examples, at, i, rows[i], distances[i], best, all[best]);
        taken[rows[i]] = true;
    }
}

static void check_example(const example *e, size_t neighbors, px_compute *device)
{
    static uint32_t rows[2][MOST_ROWS * 3];
    static double distances[2][MOST_ROWS * 3];
    PX_AUTO(px_data) data = make_rows(e, 0, e->rows), queries = make_rows(e, e->rows - 1, QUERIES);
    double offsets[MOST_COLUMNS], divisors[MOST_COLUMNS], query[MOST_COLUMNS];
    for (size_t j = 0; j < e->columns; j++) {
        offsets[j] = e->offset + 0.3 * (double)j;
        divisors[j] = 0.7 + (double)(j % 5);
    }
    const px_raw_rows raw =
        px_raw_rows_of(&data, e->scaled ? offsets : NULL, e->scaled ? divisors : NULL);
    const px_raw_rows asked = px_raw_rows_of(&queries, NULL, NULL);
    PX_AUTO(px_compute) plain = {.choice = PX_DEVICE_CPU};
    px_compute *computes[] = {e->shape == FEW_WORDS ? &plain : device, &plain};
    PX_AUTO_POINTER(px_nearest) eager =
        px_nearest_new(&raw, e->distance, 5000, computes[0], &failure);
    PX_AUTO_POINTER(px_nearest) lazy = px_nearest_new(&raw, e->distance, 1, computes[1], &failure);
    MUST(eager && lazy);

    px_neighbors found = {px_min(e->rows, neighbors), rows[0], distances[0]};
    MUST(px_nearest_find(eager, &asked, &found, &failure));
    MUST(px_nearest_find(lazy, &asked, &(px_neighbors){found.count, rows[1], distances[1]},
                         &failure));
    for (size_t i = 0; i < QUERIES * found.count; i++)
        EXPECT(rows[0][i] == rows[1][i] && distances[0][i] == distances[1][i],
               "the answer depends on the device or the projection");
    for (size_t i = 0; i < QUERIES; i += 4) {
        px_data_row(&queries, i, query);
        check_query(e, &raw, &data, query, PX_NONE, &found, i);
    }

    found.count = 3;
    ck_assert(px_nearest_others(eager, &found, &failure) == (e->rows > 3));
    for (size_t row = 1; e->rows > 3 && row < e->rows; row += e->rows / 2) {
        px_data_row(&data, row, query);
        check_query(e, &raw, &data, query, row, &found, row);
    }
}

START_TEST(finds_what_a_full_sort_finds)
{
    PX_AUTO(px_compute) device = open_test_device();
    for (size_t i = 0; i < PX_LENGTH(examples); i++)
        check_example(&examples[i], i % 2 ? MOST_NEIGHBORS : 4, &device);
}
END_TEST

START_TEST(gives_nan_to_a_query_without_distances)
{
    const double values[] = {0, 1, 2}, asked[] = {NAN, 1.9, INFINITY, 1e300};
    const px_raw_rows raw = {3, 1, values, .value_size = sizeof(double)};
    const px_raw_rows queries = {4, 1, asked, .value_size = sizeof(double)};
    uint32_t rows[4];
    double distances[4];
    PX_AUTO(px_compute) device = open_test_device();
    PX_AUTO_POINTER(px_nearest) nearest = px_nearest_new(&raw, PX_EUCLIDEAN, 4, &device, &failure);
    MUST(nearest &&
         px_nearest_find(nearest, &queries, &(px_neighbors){1, rows, distances}, &failure));
    ck_assert(isnan(distances[0]) && isnan(distances[2]) && isnan(distances[3]));
    ck_assert(rows[1] == 2 && distances[1] == 2 - 1.9);
}
END_TEST

#ifdef PX_HAVE_OPENCL
/* Each buffer holds its context. */
static cl_uint count_holders(const px_opencl *opencl)
{
    cl_uint count = 0;
    clGetContextInfo(opencl->context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

START_TEST(leaves_nothing_on_the_device)
{
    const double values[] = {0, 1, 2};
    const px_raw_rows raw = {3, 1, values, .value_size = sizeof(double)};
    PX_AUTO(px_compute) device = open_test_device();
    if (!device.opencl)
        return;
    const cl_uint before = count_holders(device.opencl);
    px_nearest *nearest = px_nearest_new(&raw, PX_EUCLIDEAN, 4, &device, &failure);
    MUST(nearest);
    px_nearest_free(nearest);
    /* A driver may let go on a thread of its own. */
    for (int look = 0; look < 200 && count_holders(device.opencl) > before; look++)
        usleep(10000);
    ck_assert_uint_eq(count_holders(device.opencl), before);
}
END_TEST
#endif

TESTS
{
#ifdef PX_HAVE_OPENCL
    tcase_add_test(on_device, leaves_nothing_on_the_device);
#endif
    tcase_add_test(on_device, finds_what_a_full_sort_finds);
    tcase_add_test(on_device, gives_nan_to_a_query_without_distances);
}
