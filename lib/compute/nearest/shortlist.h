/* The nearest rows that a query has met so far: a heap with the worst on top. */
#ifndef PX_COMPUTE_NEAREST_SHORTLIST_H
#define PX_COMPUTE_NEAREST_SHORTLIST_H

#include "compute/nearest/nearest.h"

/* It lives in the query's places among the results. */
typedef struct {
    size_t count;
    uint32_t *rows;
    double *squares;
} px_shortlist;

#define PX_NO_ROW UINT32_MAX

static inline px_shortlist px_shortlist_start(const px_neighbors *found, size_t query)
{
    const size_t count = found->count;
    const px_shortlist list = {count, found->rows + query * count,
                               found->distances + query * count};
    for (size_t i = 0; i < count; i++) {
        list.rows[i] = PX_NO_ROW;
        list.squares[i] = INFINITY;
    }
    return list;
}

static inline bool px_beats(const px_shortlist *list, size_t place, double square, uint32_t row)
{
    return (square < list->squares[place]) |
           ((square == list->squares[place]) & (row < list->rows[place]));
}

static inline void px_replace_worst(const px_shortlist *list, double square, uint32_t row)
{
    size_t place = 0;
    for (size_t child = 1; child < list->count; place = child, child = 2 * child + 1) {
        if (child + 1 < list->count)
            child += px_beats(list, child + 1, list->squares[child], list->rows[child]);
        if (!px_beats(list, child, square, row))
            break;
        list->squares[place] = list->squares[child];
        list->rows[place] = list->rows[child];
    }
    list->squares[place] = square;
    list->rows[place] = row;
}

/* Returns whether the row has made the list. */
static inline bool px_shortlist_offer(const px_shortlist *list, double square, uint32_t row)
{
    if (!px_beats(list, 0, square, row))
        return false;
    px_replace_worst(list, square, row);
    return true;
}

/* Sorts it, and turns into distances the squares of gaps that were multiplied by `gain`. */
static inline void px_shortlist_finish(const px_shortlist *list, px_distance distance, double gain)
{
    for (px_shortlist rest = *list; rest.count > 0;) {
        const double square = rest.squares[0];
        const uint32_t row = rest.rows[0];
        const size_t last = --rest.count;
        px_replace_worst(&rest, rest.squares[last], rest.rows[last]);
        rest.squares[last] = distance == PX_COSINE ? square / 2 : sqrt(square) / gain;
        rest.rows[last] = row;
    }
    const bool failed = !isfinite(list->squares[list->count - 1]);
    for (size_t i = 0; failed && i < list->count; i++) {
        list->rows[i] = 0;
        list->squares[i] = NAN;
    }
}

#endif
