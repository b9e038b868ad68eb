#include "mcou/evolution/thin.h"

#include "base/memory.h"
#include "base/sort.h"
#include "mcou/evolution/boxes.h"
#include "mcou/evolution/chain.h"
#include "mcou/evolution/volume.h"

typedef struct {
    px_matrix points;
    const uint32_t *rows; /* of each point */
    px_chain *chain;      /* for two criteria, */
    px_volumes *volumes;  /* for three, */
    px_boxes *boxes;      /* or for more */
    bool *is_champion;    /* the best point in some criterion */
    px_arena arena;
} front;

static void front_free(front *f)
{
    px_matrix_free(&f->points);
    px_chain_free(f->chain);
    px_volumes_free(f->volumes);
    px_boxes_free(f->boxes);
    px_arena_free(&f->arena);
}

/* A gain in one criterion that costs a million times as much in the others is no gain. */
static bool find_champions(front *f, px_error *error)
{
    const px_matrix *points = &f->points;
    double *handicaps = PX_NEW(&f->arena, double, points->rows);
    f->is_champion = PX_NEW(&f->arena, bool, points->rows);
    if (!px_arena_check(&f->arena, error))
        return false;
    for (size_t i = 0; i < points->rows; i++)
        for (size_t j = 0; j < points->columns; j++)
            handicaps[i] += 1e-6 * px_row(points, i)[j];
    for (size_t j = 0; j < points->columns; j++) {
        size_t best = 0;
        for (size_t i = 1; i < points->rows; i++)
            if (px_row(points, i)[j] + handicaps[i] < px_row(points, best)[j] + handicaps[best])
                best = i;
        f->is_champion[best] = true;
    }
    return true;
}

/* Stragglers must not set a criterion's scale: 1 is at most three times its ninth decile. */
static bool scale_by_bulk(front *f, px_error *error)
{
    px_matrix *points = &f->points;
    double *values = PX_NEW(&f->arena, double, points->rows);
    uint32_t *order = PX_NEW(&f->arena, uint32_t, points->rows);
    if (!px_arena_check(&f->arena, error))
        return false;
    for (size_t j = 0; j < points->columns; j++) {
        for (size_t i = 0; i < points->rows; i++)
            values[i] = px_row(points, i)[j];
        if (!px_sort_values(values, points->rows, order, error))
            return false;
        const double span = 3 * values[order[points->rows * 9 / 10]];
        for (size_t i = 0; i < points->rows && span > 1e-9 && span < 1; i++)
            px_row(points, i)[j] /= span;
    }
    return true;
}

static bool prepare(front *f, px_error *error)
{
    switch (f->points.columns) {
    case 2: return (f->chain = px_chain_new(&f->points, error));
    case 3: return find_champions(f, error) && (f->volumes = px_volumes_new(&f->points, error));
    default:
        return scale_by_bulk(f, error) && find_champions(f, error) &&
               (f->boxes = px_boxes_new(&f->points, error));
    }
}

static double contribution(front *f, uint32_t point)
{
    if (f->chain)
        return px_exclusive_area(f->chain, point);
    if (f->is_champion[point])
        return INFINITY;
    return f->volumes ? px_exclusive_volume(f->volumes, point)
                      : px_boxes_magnitude(f->boxes, point);
}

static void remove_point(front *f, uint32_t point)
{
    if (f->chain)
        px_chain_remove(f->chain, point);
    else if (f->volumes)
        px_volumes_remove(f->volumes, point);
    else
        px_boxes_remove(f->boxes, point);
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
        /* A large heap misses the cache at each level, unless it is read ahead. */
        for (size_t ahead = 4 * child + 3; ahead < 4 * child + 15 && ahead < count; ahead += 4)
            __builtin_prefetch(&heap[ahead]);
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
        for (size_t child = 1; f->chain && child <= 2 && child < count; child++)
            px_chain_prefetch(f->chain, heap[child].point);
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

static bool settle(front *f, bool *kept, px_error *error)
{
    bool *chosen = PX_NEW(&f->arena, bool, f->points.rows);
    if (!px_arena_check(&f->arena, error) || !px_chain_settle(f->chain, chosen, error))
        return false;
    for (size_t point = 0; point < f->points.rows; point++)
        kept[f->rows[point]] = chosen[point];
    return true;
}

static bool thin_once(const px_matrix *scores, const uint32_t *rows, size_t count, size_t wanted,
                      bool *kept, px_error *error)
{
    PX_AUTO(front) f = {.rows = rows};
    return px_scale_scores(scores, rows, count, &f.points, error) && prepare(&f, error) &&
           remove_greedily(&f, wanted, kept, error) && (!f.chain || settle(&f, kept, error));
}

/* Repeats of a row add nothing, so the last of them leave at once. */
static void drop_repeats(const px_matrix *scores, const uint32_t *rows, size_t count, size_t wanted,
                         bool *kept)
{
    for (size_t i = count - 1, left = count; i > 0 && left > wanted; i--) {
        if (px_same_values(px_row(scores, rows[i]), px_row(scores, rows[i - 1]),
                           px_criterion_count(scores))) {
            kept[rows[i]] = false;
            left--;
        }
    }
}

static size_t close_up(uint32_t *rows, size_t count, const bool *kept)
{
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[rows[i]])
            rows[left++] = rows[i];
    return left;
}

bool px_thin(const px_matrix *scores, const uint32_t *rows, size_t count, size_t wanted, bool *kept,
             px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *sorted = PX_NEW(&scratch, uint32_t, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = rows[i];
        kept[rows[i]] = true;
    }
    if (!px_sort_rows(scores, 0, criteria, sorted, count, error))
        return false;
    drop_repeats(scores, sorted, count, wanted, kept);
    while ((count = close_up(sorted, count, kept)) > wanted) {
        /* Cells do not see each other, so they are cut anew before they run empty. */
        const bool has_cells = criteria > 3 && count > PX_BOXES_PER_CELL;
        if (!thin_once(scores, sorted, count, has_cells ? px_max(wanted, count / 2) : wanted, kept,
                       error))
            return false;
    }
    return true;
}
