#include "mcou/evolution/thin.h"

#include "base/memory.h"
#include "base/sort.h"
#include "mcou/evolution/crowding.h"
#include "mcou/evolution/volume.h"

/* With two criteria, a point's own area lies between its neighbours along the front. */
typedef struct {
    double x, y;
    uint32_t left, right;
} link;

#define NO_NEIGHBOUR UINT32_MAX

typedef struct {
    px_matrix points;
    uint32_t *rows; /* of each point */
    link *chain;
    px_volumes *volumes;
    size_t champions[3]; /* the best point in each of three criteria */
    px_arena arena;
} front;

static void front_free(front *f)
{
    px_matrix_free(&f->points);
    px_volumes_free(f->volumes);
    px_arena_free(&f->arena);
}

static bool make_chain(front *f, px_error *error)
{
    const uint32_t count = (uint32_t)f->points.rows;
    f->chain = PX_NEW(&f->arena, link, count);
    if (!px_arena_check(&f->arena, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        f->chain[i] = (link){px_row(&f->points, i)[0], px_row(&f->points, i)[1],
                             i > 0 ? i - 1 : NO_NEIGHBOUR, i + 1 < count ? i + 1 : NO_NEIGHBOUR};
    return true;
}

static bool make_volumes(front *f, px_error *error)
{
    for (size_t j = 0; j < PX_LENGTH(f->champions); j++)
        for (size_t i = 1; i < f->points.rows; i++)
            if (px_row(&f->points, i)[j] < px_row(&f->points, f->champions[j])[j])
                f->champions[j] = i;
    f->volumes = px_volumes_new(&f->points, error);
    return f->volumes;
}

/* Repeats of a row add nothing, so the last of them leave at once. Returns how many rows stay. */
static size_t drop_repeats(front *f, const px_matrix *scores, size_t count, size_t wanted,
                           bool *kept)
{
    size_t left = count;
    for (size_t i = count - 1; i > 0 && left > wanted; i--) {
        if (px_same_values(px_row(scores, f->rows[i]), px_row(scores, f->rows[i - 1]),
                           px_criterion_count(scores))) {
            kept[f->rows[i]] = false;
            left--;
        }
    }
    for (size_t i = 0, next = 0; i < count; i++)
        if (kept[f->rows[i]])
            f->rows[next++] = f->rows[i];
    return left;
}

static double contribution(front *f, uint32_t point)
{
    if (f->volumes) {
        const bool champion =
            point == f->champions[0] || point == f->champions[1] || point == f->champions[2];
        return champion ? INFINITY : px_exclusive_volume(f->volumes, point);
    }
    const link *own = &f->chain[point];
    if (own->left == NO_NEIGHBOUR || own->right == NO_NEIGHBOUR)
        return INFINITY;
    return (f->chain[own->right].x - own->x) * (f->chain[own->left].y - own->y);
}

static void remove_point(front *f, uint32_t point)
{
    if (f->volumes) {
        px_volumes_remove(f->volumes, point);
        return;
    }
    const link *own = &f->chain[point];
    if (own->left != NO_NEIGHBOUR)
        f->chain[own->left].right = own->right;
    if (own->right != NO_NEIGHBOUR)
        f->chain[own->right].left = own->left;
}

typedef struct {
    double contribution;
    uint32_t point, row;
} entry;

static bool leaves_before(const entry *a, const entry *b)
{
    return (a->contribution < b->contribution) |
           ((a->contribution == b->contribution) & (a->row > b->row));
}

static void sift_down(entry *heap, size_t count, size_t place)
{
    const entry moved = heap[place];
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && leaves_before(&heap[child + 1], &heap[child]);
        if (!leaves_before(&heap[child], &moved))
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

/* Contributions only grow as others leave, so one needs updating only when it comes up. */
static bool remove_greedily(front *f, size_t wanted, bool *kept, px_error *error)
{
    size_t count = f->points.rows;
    entry *heap = PX_NEW(&f->arena, entry, count);
    if (!px_arena_check(&f->arena, error))
        return false;
    for (uint32_t point = 0; point < count; point++)
        heap[point] = (entry){contribution(f, point), point, f->rows[point]};
    for (size_t place = count / 2; place-- > 0;)
        sift_down(heap, count, place);

    while (count > wanted) {
        const double now = contribution(f, heap[0].point);
        if (now > heap[0].contribution) {
            heap[0].contribution = now;
        } else {
            remove_point(f, heap[0].point);
            kept[heap[0].row] = false;
            heap[0] = heap[--count];
        }
        sift_down(heap, count, 0);
    }
    return true;
}

static bool thin_by_volume(front *f, const px_matrix *scores, size_t count, size_t wanted,
                           bool *kept, px_error *error)
{
    return px_scale_scores(scores, f->rows, count, &f->points, error) &&
           (f->points.columns == 2 ? make_chain(f, error) : make_volumes(f, error)) &&
           remove_greedily(f, wanted, kept, error);
}

static bool thin_by_crowding(front *f, const px_matrix *scores, size_t count, size_t wanted,
                             bool *kept, px_error *error)
{
    double *distances = PX_NEW(&f->arena, double, count);
    uint32_t *order = PX_NEW(&f->arena, uint32_t, count);
    if (!px_arena_check(&f->arena, error) ||
        !px_crowding(scores, f->rows, count, distances, error) ||
        !px_sort_values(distances, count, order, error))
        return false;
    for (size_t i = 0; i < count - wanted; i++)
        kept[f->rows[order[i]]] = false;
    return true;
}

bool px_thin(const px_matrix *scores, const uint32_t *rows, size_t count, size_t wanted, bool *kept,
             px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    PX_AUTO(front) f = {0};
    f.rows = PX_NEW(&f.arena, uint32_t, count);
    if (!px_arena_check(&f.arena, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        f.rows[i] = rows[i];
        kept[rows[i]] = true;
    }
    if (!px_sort_rows(scores, 0, criteria, f.rows, count, error))
        return false;
    count = drop_repeats(&f, scores, count, wanted, kept);
    if (count <= wanted)
        return true;
    return criteria == 2 || criteria == 3
               ? thin_by_volume(&f, scores, count, wanted, kept, error)
               : thin_by_crowding(&f, scores, count, wanted, kept, error);
}
