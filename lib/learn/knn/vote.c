#include "learn/knn/vote.h"

#include "table/number.h"

/* Rows that equal the query share all the say. Sums are long, so that no weight overflows them. */
static long double say_of(const px_knn *knn, const px_neighbors *found, size_t i)
{
    const long double weight = knn->weights ? knn->weights[found->rows[i]] : 1;
    const double nearest = found->distances[0], own = found->distances[i];
    return knn->by_distance && own > nearest ? weight * nearest / own : weight;
}

double px_knn_estimate(const px_knn *knn, const px_neighbors *found)
{
    /* From the first outcome, so that the mean of equal ones is that. */
    const long double first = knn->targets[found->rows[0]];
    long double gaps = 0, total = 0;
    for (size_t i = 0; i < found->count; i++) {
        const long double say = say_of(knn, found, i);
        gaps += say * (knn->targets[found->rows[i]] - first);
        total += say;
    }
    return (double)(first + gaps / total);
}

/* Numbers by their values, and then words by their bytes. */
static bool sorts_before(px_span a, px_span b)
{
    double x, y;
    const bool a_counts = px_parse_number(a, &x) == PX_NUMBER;
    const bool b_counts = px_parse_number(b, &y) == PX_NUMBER;
    if (a_counts != b_counts)
        return a_counts;
    return a_counts && x != y ? x < y : strcmp(a.bytes, b.bytes) < 0;
}

static size_t class_of(const px_knn *knn, const px_neighbors *found, size_t i)
{
    return (size_t)knn->targets[found->rows[i]] - 1;
}

size_t px_knn_vote(const px_knn *knn, const px_names *classes, const px_neighbors *found,
                   long double *tally, double *shares)
{
    long double total = 0;
    for (size_t i = 0; i < found->count; i++) {
        const long double say = say_of(knn, found, i);
        tally[class_of(knn, found, i)] += say;
        total += say;
    }
    size_t winner = class_of(knn, found, 0);
    for (size_t i = 1; i < found->count; i++) {
        const size_t rival = class_of(knn, found, i);
        if (tally[rival] > tally[winner] ||
            (rival != winner && tally[rival] == tally[winner] &&
             sorts_before(px_names_get(classes, rival), px_names_get(classes, winner))))
            winner = rival;
    }
    for (size_t i = 0; shares && i < classes->count; i++)
        shares[i] = (double)(tally[i] / total);
    for (size_t i = 0; i < found->count; i++)
        tally[class_of(knn, found, i)] = 0;
    return winner;
}
