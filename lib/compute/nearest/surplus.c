/* Squares are long, so that they stay in range. */
#include "compute/nearest/surplus.h"

#include <math.h>

typedef struct {
    const uint32_t *columns;
    const double *values;
    size_t count;
} entries;

static long double scaled_square(const px_raw_rows *rows, size_t column, long double value)
{
    value -= rows->offsets ? rows->offsets[column] : 0;
    value /= rows->divisors ? rows->divisors[column] : 1;
    return value * value;
}

/* Offsets give a length to the columns that are not listed, too. */
static long double squared_length(const px_raw_rows *rows, entries known)
{
    long double sum = 0;
    for (size_t i = 0; i < known.count; i++)
        sum += scaled_square(rows, known.columns[i], known.values[i]);
    for (size_t column = 0, i = 0; rows->offsets && column < rows->columns; column++) {
        if (i < known.count && known.columns[i] == column)
            i++;
        else
            sum += scaled_square(rows, column, 0);
    }
    return sum;
}

static void lengthen(px_neighbors own, long double surplus)
{
    for (size_t i = 0; i < own.count; i++)
        own.distances[i] = (double)hypotl(own.distances[i], sqrtl(surplus));
}

/* Every cosine loses the same share. If that is all of it, the rows tie. */
static void turn_away(px_neighbors own, long double known, long double surplus)
{
    const long double loss = surplus / (known + surplus + sqrtl(known * (known + surplus)));
    for (size_t i = 0; i < own.count; i++) {
        own.distances[i] = (double)(own.distances[i] + loss * (1.0L - own.distances[i]));
        own.rows[i] = known > 0 ? own.rows[i] : (uint32_t)i;
    }
}

static void count_for_one(const px_raw_rows *rows, px_distance distance, entries query,
                          px_neighbors own)
{
    long double surplus = 0;
    for (; query.count > 0 && query.columns[query.count - 1] >= rows->columns; query.count--)
        surplus += (long double)query.values[query.count - 1] * query.values[query.count - 1];
    if (surplus == 0 || isnan(own.distances[0]))
        return;
    if (distance == PX_EUCLIDEAN)
        lengthen(own, surplus);
    else
        turn_away(own, squared_length(rows, query), surplus);
    if (isfinite(own.distances[own.count - 1]))
        return;
    for (size_t i = 0; i < own.count; i++) {
        own.rows[i] = 0;
        own.distances[i] = NAN;
    }
}

void px_count_surplus(const px_raw_rows *rows, px_distance distance, const px_raw_rows *queries,
                      const px_neighbors *found)
{
    for (size_t i = 0; queries->starts && i < queries->rows; i++) {
        const size_t start = queries->starts[i], first = i * found->count;
        const entries query = {queries->indices + start, (const double *)queries->values + start,
                               queries->starts[i + 1] - start};
        count_for_one(rows, distance, query,
                      (px_neighbors){found->count, found->rows + first, found->distances + first});
    }
}
