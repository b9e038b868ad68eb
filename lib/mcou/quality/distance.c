/*
 * Neither distance shrinks as a point gets worse. So no point of a set is nearer than the set's
 * ideal, which has its best value in each criterion, and a k-d tree of ideals prunes the search.
 */
#include "mcou/quality/distance.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/threads.h"

#include <math.h>

enum { LEAF_SIZE = 16, TRUE_POINTS_PER_THREAD = 512 };

typedef struct {
    const px_matrix *points;
    uint32_t *order;
    px_matrix ideals; /* of each node; the root is 1 */
} tree;

static void tree_free(tree *t)
{
    px_matrix_free(&t->ideals);
}

/* A run of `order`. */
typedef struct {
    size_t number, first, count;
} node;

static node child_of(node parent, bool upper)
{
    const size_t half = parent.count / 2;
    return upper ? (node){2 * parent.number + 1, parent.first + half, parent.count - half}
                 : (node){2 * parent.number, parent.first, half};
}

/* Fills in the node's ideal, and returns the criterion in which its points vary most. */
static size_t find_ideal(tree *t, node n)
{
    size_t widest = 0;
    double widest_range = 0;
    for (size_t j = 0; j < t->points->columns; j++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = n.first; i < n.first + n.count; i++) {
            const double value = px_row(t->points, t->order[i])[j];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        px_row(&t->ideals, n.number)[j] = low;
        if (high - low > widest_range) {
            widest = j;
            widest_range = high - low;
        }
    }
    return widest;
}

static bool grow(tree *t, node n, px_error *error)
{
    const size_t widest = find_ideal(t, n);
    return n.count <= LEAF_SIZE ||
           (px_sort_rows(t->points, widest, 1, t->order + n.first, n.count, error) &&
            grow(t, child_of(n, false), error) && grow(t, child_of(n, true), error));
}

typedef double distance(const double *point, const double *target, size_t criteria);

static double largest_gap(const double *point, const double *target, size_t criteria)
{
    double largest = -INFINITY;
    for (size_t j = 0; j < criteria; j++)
        largest = point[j] - target[j] > largest ? point[j] - target[j] : largest;
    return largest;
}

static double length_of_gaps(const double *point, const double *target, size_t criteria)
{
    double squares = 0, length = 0;
    for (size_t j = 0; j < criteria; j++) {
        const double gap = (point[j] > target[j] ? point[j] : target[j]) - target[j];
        squares += gap * gap;
    }
    if (isnormal(squares))
        return sqrt(squares);
    for (size_t j = 0; j < criteria; j++) /* slower, but safe from overflow and underflow */
        length = point[j] > target[j] ? hypot(length, point[j] - target[j]) : length;
    return length;
}

/* The least distance in a node, if that is below `best`. */
static double search(const tree *t, node n, distance *measure, const double *target, double best)
{
    const size_t criteria = t->points->columns;
    if (n.count <= LEAF_SIZE) {
        for (size_t i = n.first; i < n.first + n.count; i++) {
            const double own = measure(px_row(t->points, t->order[i]), target, criteria);
            best = own < best ? own : best;
        }
        return best;
    }
    const double bounds[2] = {measure(px_row(&t->ideals, 2 * n.number), target, criteria),
                              measure(px_row(&t->ideals, 2 * n.number + 1), target, criteria)};
    const bool nearer = bounds[1] < bounds[0];
    if (bounds[nearer] < best)
        best = search(t, child_of(n, nearer), measure, target, best);
    if (bounds[!nearer] < best)
        best = search(t, child_of(n, !nearer), measure, target, best);
    return best;
}

bool px_measure_shortfall(const px_matrix *points, const px_matrix *truth, px_shortfall *shortfall,
                          px_error *error)
{
    const node root = {1, 0, points->rows};
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(tree) t = {.points = points, .order = PX_NEW(&scratch, uint32_t, points->rows)};
    px_shortfall *each = PX_NEW(&scratch, px_shortfall, truth->rows);
    if (!px_arena_check(&scratch, error) ||
        !px_matrix_resize(&t.ideals, 4 * (points->rows / LEAF_SIZE + 1), points->columns, error))
        return false;
    for (uint32_t i = 0; i < points->rows; i++)
        t.order[i] = i;
    if (!grow(&t, root, error))
        return false;

    const bool large = px_part_count(truth->rows, TRUE_POINTS_PER_THREAD) > 1;
#pragma omp parallel for schedule(dynamic, 64) if (large)
    for (size_t i = 0; i < truth->rows; i++)
        each[i] = (px_shortfall){search(&t, root, length_of_gaps, px_row(truth, i), INFINITY),
                                 search(&t, root, largest_gap, px_row(truth, i), INFINITY)};

    *shortfall = (px_shortfall){0, -INFINITY};
    for (size_t i = 0; i < truth->rows; i++) {
        shortfall->igd_plus += each[i].igd_plus;
        shortfall->epsilon = fmax(shortfall->epsilon, each[i].epsilon);
    }
    shortfall->igd_plus /= (double)truth->rows;
    return true;
}
