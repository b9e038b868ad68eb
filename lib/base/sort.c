#include "base/sort.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { FEW_ITEMS = 24, MOST_DIGIT_BITS = 11 };

typedef struct {
    uint64_t key;
    uint32_t row;
} item;

/* An integer that sorts as the number does. */
static uint64_t key_of(double value)
{
    if (isnan(value))
        return UINT64_MAX;
    value += 0.0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static void insertion_sort(item *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const item moved = items[i];
        size_t j = i;
        for (; j > 0 && items[j - 1].key > moved.key; j--)
            items[j] = items[j - 1];
        items[j] = moved;
    }
}

static size_t bit_length(uint64_t value)
{
    return 64 - (size_t)__builtin_clzll(value);
}

/*
 * Spreads the items over buckets that divide the range of their keys, and again within each
 * large bucket. Afterwards no item is more than FEW_ITEMS from its place.
 */
static void distribute(item *items, item *spare, size_t count)
{
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = items[i].key < least ? items[i].key : least;
        most = items[i].key > most ? items[i].key : most;
    }
    if (least == most)
        return;
    const size_t range_bits = bit_length(most - least);
    const size_t digit_bits = px_min(px_min(bit_length(count), MOST_DIGIT_BITS), range_bits);
    const size_t shift = range_bits - digit_bits, buckets = (size_t)1 << digit_bits;

    uint32_t places[(1 << MOST_DIGIT_BITS) + 1];
    memset(places, 0, (buckets + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[((items[i].key - least) >> shift) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        places[bucket] += places[bucket - 1];
    for (size_t i = 0; i < count; i++)
        spare[places[(items[i].key - least) >> shift]++] = items[i];
    memcpy(items, spare, count * sizeof *items);

    for (size_t bucket = 0, start = 0; bucket < buckets; start = places[bucket++])
        if (places[bucket] - start > FEW_ITEMS)
            distribute(items + start, spare, places[bucket] - start);
}

static void sort_by_column(const px_matrix *matrix, size_t column, item *items, item *spare,
                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        items[i].key = key_of(px_row(matrix, items[i].row)[column]);
    if (count > FEW_ITEMS)
        distribute(items, spare, count);
    insertion_sort(items, count);
}

/* Sorts each run of tied items by another column, and says whether any ties are left. */
static bool break_ties(const px_matrix *matrix, size_t column, item *items, item *spare,
                       bool *ties_previous, size_t count)
{
    bool tied = false;
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && ties_previous[end];)
            end++;
        if (end - start == 1)
            continue;
        sort_by_column(matrix, column, items + start, spare, end - start);
        for (size_t i = start + 1; i < end; i++) {
            ties_previous[i] = items[i].key == items[i - 1].key;
            tied |= ties_previous[i];
        }
    }
    return tied;
}

bool px_sort_rows(const px_matrix *matrix, size_t first, size_t columns, uint32_t *rows,
                  size_t count, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    item *items = PX_NEW(&scratch, item, count);
    item *spare = PX_NEW(&scratch, item, count);
    bool *ties_previous = PX_NEW(&scratch, bool, count);
    if (!px_arena_check(&scratch, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        items[i].row = rows[i];
        ties_previous[i] = true;
    }
    for (size_t column = first; column < first + columns; column++)
        if (!break_ties(matrix, column, items, spare, ties_previous, count))
            break;
    for (size_t i = 0; i < count; i++)
        rows[i] = items[i].row;
    return true;
}

bool px_sort_values(const double *values, size_t count, uint32_t *order, px_error *error)
{
    const px_matrix column = {.values = (double *)values, .rows = count, .columns = 1};
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    return px_sort_rows(&column, 0, 1, order, count, error);
}
