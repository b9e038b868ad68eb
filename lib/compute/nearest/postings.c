#include "compute/nearest/postings.h"

#include "base/sort.h"
#include "base/threads.h"
#include "compute/nearest/shortlist.h"
#include "compute/nearest/space.h"

enum { FEWEST_COLUMNS = 256, ZEROS_PER_VALUE = 16, PAIRS_PER_THREAD = 1 << 15 };

typedef struct px_posting {
    uint32_t column, row;
    double value; /* scaled */
} posting;

typedef struct {
    uint32_t *columns;
    double *values;
    size_t count;
} sparse_point;

/* Offsets cancel in a gap, but they change an angle. */
bool px_suits_postings(const px_raw_rows *rows, px_distance distance)
{
    return rows->starts && (distance == PX_EUCLIDEAN || !rows->offsets) &&
           rows->columns >= FEWEST_COLUMNS &&
           rows->starts[rows->rows] / rows->rows < rows->columns / ZEROS_PER_VALUE;
}

static sparse_point point_of(const px_postings *p, size_t row)
{
    const size_t start = p->rows.starts[row];
    return (sparse_point){(uint32_t *)p->rows.indices + start, p->points + start,
                          p->rows.starts[row + 1] - start};
}

static double divided(const px_postings *p, uint32_t column, double value)
{
    return p->rows.divisors ? value / p->rows.divisors[column] : value;
}

/* Points for the cosine are scaled already. */
static double scaled(const px_postings *p, uint32_t column, double gap)
{
    return p->distance == PX_COSINE ? gap : divided(p, column, gap) * p->gain;
}

static double squared_length(const px_postings *p, sparse_point point)
{
    double sum = 0;
    for (size_t i = 0; i < point.count; i++) {
        const double value = scaled(p, point.columns[i], point.values[i]);
        sum += value * value;
    }
    return sum;
}

static double largest_value(const px_postings *p, sparse_point point)
{
    double largest = 0;
    for (size_t i = 0; i < point.count; i++)
        largest = fmax(largest, fabs(divided(p, point.columns[i], point.values[i])));
    return largest;
}

static void normalise(const px_postings *p, sparse_point point)
{
    const double largest = largest_value(p, point);
    if (largest == 0)
        return;
    for (size_t i = 0; i < point.count; i++)
        point.values[i] = divided(p, point.columns[i], point.values[i]) / largest;
    const double length = sqrt(squared_length(p, point));
    for (size_t i = 0; i < point.count; i++)
        point.values[i] /= length;
}

/* By the rows' mean exponent, which an outlier hardly moves. */
static double choose_gain(const px_postings *p)
{
    double exponents = 0, count = 0;
    for (size_t row = 0; row < p->rows.rows; row++) {
        const double largest = largest_value(p, point_of(p, row));
        exponents += isnormal(largest) ? logb(largest) : 0;
        count += isnormal(largest) != 0;
    }
    return px_gain_for(ldexp(1, (int)(exponents / fmax(count, 1))));
}

bool px_postings_make(px_postings *p, px_arena *arena, px_error *error)
{
    const size_t rows = p->rows.rows, count = p->rows.starts[rows];
    if (count > UINT32_MAX)
        return px_fail(error, "more than %u values to search among; use fewer rows", UINT32_MAX);
    PX_AUTO(px_arena) scratch = {0};
    double *columns = PX_NEW(&scratch, double, count);
    uint32_t *order = PX_NEW(&scratch, uint32_t, count),
             *owners = PX_NEW(&scratch, uint32_t, count);
    p->points = PX_NEW(arena, double, count);
    p->squares = PX_NEW(arena, double, rows);
    p->entries = PX_NEW(arena, posting, count);
    if (!px_arena_check(&scratch, error) || !px_arena_check(arena, error))
        return false;
    for (size_t i = 0, row = 0; i < count; i++) {
        while (p->rows.starts[row + 1] <= i)
            row++;
        owners[i] = (uint32_t)row;
        columns[i] = p->rows.indices[i];
        p->points[i] = ((const double *)p->rows.values)[i];
    }
    p->gain = p->distance == PX_COSINE ? 1 : choose_gain(p);
    for (size_t row = 0; row < rows; row++) {
        if (p->distance == PX_COSINE)
            normalise(p, point_of(p, row));
        p->squares[row] = squared_length(p, point_of(p, row));
    }
    if (!px_sort_values(columns, count, order, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = p->rows.indices[order[i]];
        p->entries[i] = (posting){column, owners[order[i]], scaled(p, column, p->points[order[i]])};
    }
    return true;
}

/* The square of space.h. */
static double measure(const px_postings *p, sparse_point a, sparse_point b)
{
    double square = 0, product = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        const uint32_t next_a = i < a.count ? a.columns[i] : UINT32_MAX;
        const uint32_t next_b = j < b.count ? b.columns[j] : UINT32_MAX;
        const double own = next_a <= next_b ? a.values[i++] : 0;
        const double other = next_b <= next_a ? b.values[j++] : 0;
        const double gap = scaled(p, (uint32_t)px_min(next_a, next_b), own - other);
        square += gap * gap;
        product += own * other;
    }
    if (p->distance == PX_EUCLIDEAN)
        return square;
    /* A row of zeros is 1 from any other, give or take the rounding. */
    return square < 0.5 ? square : 2 - 2 * product;
}

static void add_products(const px_postings *p, uint32_t column, double value, double *products)
{
    const size_t count = p->rows.starts[p->rows.rows];
    size_t at = 0;
    for (size_t end = count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (p->entries[middle].column < column)
            at = middle + 1;
        else
            end = middle;
    }
    for (; at < count && p->entries[at].column == column; at++)
        products[p->entries[at].row] += value * p->entries[at].value;
}

static void search(const px_postings *p, sparse_point query, size_t own_row,
                   const px_shortlist *list, double *products)
{
    const double own = squared_length(p, query);
    const double share = 1 - (double)(p->rows.columns + 16) * 0x1p-50;
    memset(products, 0, p->rows.rows * sizeof *products);
    for (size_t i = 0; i < query.count; i++)
        add_products(p, query.columns[i], scaled(p, query.columns[i], query.values[i]), products);
    for (size_t row = 0; row < p->rows.rows; row++) {
        const double least = share * (own + p->squares[row]) - 2 * products[row];
        if (row != own_row && !(least > list->squares[0] && isfinite(least)))
            px_shortlist_offer(list, measure(p, query, point_of(p, row)), (uint32_t)row);
    }
}

static size_t entry_count(const px_raw_rows *rows, size_t row)
{
    return rows->starts ? rows->starts[row + 1] - rows->starts[row] : rows->columns;
}

/* Keeps the values that are not 0 and whose columns are known. False if one is not finite. */
static bool take_query(const px_postings *p, const px_raw_rows *queries, size_t query,
                       sparse_point *point)
{
    const size_t count = entry_count(queries, query), size = queries->value_size;
    const size_t first = queries->starts ? queries->starts[query] : query * count;
    point->count = 0;
    if (count > 0)
        px_nearest_loops_baseline.widen(
            (px_stored_row){(const char *)queries->values + first * size, size, count},
            point->values);
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = queries->starts ? queries->indices[first + i] : (uint32_t)i;
        if (point->values[i] == 0 || column >= p->rows.columns)
            continue;
        if (!isfinite(divided(p, column, point->values[i])))
            return false;
        point->columns[point->count] = column;
        point->values[point->count++] = point->values[i];
    }
    if (p->distance == PX_COSINE)
        normalise(p, *point);
    return true;
}

bool px_postings_search(const px_postings *p, const px_raw_rows *queries, const px_neighbors *found,
                        px_error *error)
{
    const px_raw_rows *asked = queries ? queries : &p->rows;
    const size_t rows = p->rows.rows, parts = px_part_count(asked->rows * rows, PAIRS_PER_THREAD);
    size_t longest = 0;
    for (size_t query = 0; query < asked->rows; query++)
        longest = px_max(longest, entry_count(asked, query));
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *columns = PX_NEW(&scratch, uint32_t, (parts * longest));
    double *values = PX_NEW(&scratch, double, (parts * longest));
    double *products = PX_NEW(&scratch, double, (parts * rows));
    if (!px_arena_check(&scratch, error))
        return false;
#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        sparse_point point = {columns + part * longest, values + part * longest, 0};
        for (size_t query = part; query < asked->rows; query += parts) {
            const px_shortlist list = px_shortlist_start(found, query);
            if (take_query(p, asked, query, &point))
                search(p, point, queries ? PX_NONE : query, &list, products + part * rows);
            px_shortlist_finish(&list, p->distance, p->gain);
        }
    }
    return true;
}
