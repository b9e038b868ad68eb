#include "mcou/evolution/boxes.h"

#include "base/memory.h"
#include "base/sort.h"
#include "compute/vector.h"

/* A block of points is stored criterion by criterion, so that it is compared in vectors. */
enum { BLOCK_VECTORS = 4, BLOCK_SIZE = BLOCK_VECTORS * PX_VECTOR_WIDTH };

static const double MARGIN = 0.1;

typedef struct {
    size_t slot;
    size_t first_block, end_block; /* of its cell */
} address;

struct px_boxes {
    const px_matrix *points;
    double *blocks; /* a point that has left is infinite in its first criterion */
    address *addresses;
    size_t block_count;
    px_vector *limits; /* room for one query */
    double *sides;
    px_arena arena;
};

static double *value_at(const px_boxes *b, size_t slot, size_t criterion)
{
    return &b->blocks[(slot / BLOCK_SIZE * b->points->columns + criterion) * BLOCK_SIZE +
                      slot % BLOCK_SIZE];
}

static void add_cell(px_boxes *b, const uint32_t *members, size_t count)
{
    const size_t first = b->block_count, blocks = px_divide_up(count, BLOCK_SIZE);
    b->block_count += blocks;
    for (size_t i = 0; i < count; i++) {
        const size_t slot = first * BLOCK_SIZE + i;
        b->addresses[members[i]] = (address){slot, first, first + blocks};
        for (size_t j = 0; j < b->points->columns; j++)
            *value_at(b, slot, j) = px_row(b->points, members[i])[j];
    }
    for (size_t i = count; i < blocks * BLOCK_SIZE; i++)
        *value_at(b, first * BLOCK_SIZE + i, 0) = INFINITY;
}

static size_t widest_criterion(const px_matrix *points, const uint32_t *members, size_t count)
{
    size_t widest = 0;
    double most = 0;
    for (size_t j = 0; j < points->columns; j++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < count; i++) {
            const double value = px_row(points, members[i])[j];
            sum += value;
            squares += value * value;
        }
        const double scatter = squares - sum * sum / (double)count;
        widest = scatter > most ? j : widest;
        most = fmax(most, scatter);
    }
    return widest;
}

static bool cut_into_cells(px_boxes *b, uint32_t *members, size_t count, px_error *error)
{
    if (count <= PX_BOXES_PER_CELL) {
        add_cell(b, members, count);
        return true;
    }
    const size_t criterion = widest_criterion(b->points, members, count), half = count / 2;
    return px_sort_rows(b->points, criterion, 1, members, count, error) &&
           cut_into_cells(b, members, half, error) &&
           cut_into_cells(b, members + half, count - half, error);
}

static bool build(px_boxes *b, const px_matrix *points, px_error *error)
{
    const size_t count = points->rows, most_cells = 2 * count / PX_BOXES_PER_CELL + 1;
    b->points = points;
    b->blocks = PX_NEW(&b->arena, double, (count + most_cells * BLOCK_SIZE) * points->columns);
    b->addresses = PX_NEW(&b->arena, address, count);
    b->limits = PX_NEW(&b->arena, px_vector, points->columns);
    b->sides = PX_NEW(&b->arena, double, points->columns);
    uint32_t *members = PX_NEW(&b->arena, uint32_t, count);
    if (!px_arena_check(&b->arena, error))
        return false;
    for (uint32_t point = 0; point < count; point++)
        members[point] = point;
    return cut_into_cells(b, members, count, error);
}

px_boxes *px_boxes_new(const px_matrix *points, px_error *error)
{
    px_boxes *boxes = px_allocate(sizeof *boxes, error);
    if (boxes && !build(boxes, points, error)) {
        px_boxes_free(boxes);
        return NULL;
    }
    return boxes;
}

static void limit_sides(const px_vector *restrict block, const double *point, size_t criteria,
                        px_vector *restrict sides)
{
    px_vector most[BLOCK_VECTORS];
#pragma GCC unroll 4
    for (size_t v = 0; v < BLOCK_VECTORS; v++)
        most[v] = block[v] - point[0];
    for (size_t j = 1; j < criteria; j++)
#pragma GCC unroll 4
        for (size_t v = 0; v < BLOCK_VECTORS; v++)
            most[v] = px_greater(most[v], block[j * BLOCK_VECTORS + v] - point[j]);
    for (size_t j = 0; j < criteria; j++) {
#pragma GCC unroll 4
        for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            const px_vector lag = block[j * BLOCK_VECTORS + v] - point[j];
            sides[j] = px_lesser(px_nan_where((px_mask)(lag < most[v]), lag), sides[j]);
        }
    }
}

void px_boxes_sides(px_boxes *boxes, size_t point, double *sides)
{
    const size_t criteria = boxes->points->columns;
    const address *own = &boxes->addresses[point];
    const double *values = px_row(boxes->points, point);
    for (size_t j = 0; j < criteria; j++)
        boxes->limits[j] = px_splat(px_clamp(1 - values[j], 0, INFINITY) + MARGIN);
    px_boxes_remove(boxes, point);
    for (size_t block = own->first_block; block < own->end_block; block++)
        limit_sides((const px_vector *)value_at(boxes, block * BLOCK_SIZE, 0), values, criteria,
                    boxes->limits);
    *value_at(boxes, own->slot, 0) = values[0];

    for (size_t j = 0; j < criteria; j++) {
        sides[j] = INFINITY;
        for (size_t lane = 0; lane < PX_VECTOR_WIDTH; lane++)
            sides[j] = px_clamp(boxes->limits[j][lane], 0, sides[j]);
    }
}

double px_boxes_magnitude(px_boxes *boxes, size_t point)
{
    px_boxes_sides(boxes, point, boxes->sides);
    double fraction = 1, exponents = 0;
    for (size_t j = 0; j < boxes->points->columns; j++) {
        int exponent;
        fraction = frexp(fraction * boxes->sides[j], &exponent);
        exponents += exponent;
    }
    return fraction > 0 ? exponents + fraction : -INFINITY;
}

void px_boxes_remove(px_boxes *boxes, size_t point)
{
    *value_at(boxes, boxes->addresses[point].slot, 0) = INFINITY;
}

void px_boxes_free(px_boxes *boxes)
{
    if (boxes)
        px_arena_free(&boxes->arena);
    free(boxes);
}
