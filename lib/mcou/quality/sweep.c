/*
 * Volumes in up to three dimensions. The boxes are visited from the highest to the lowest, and each
 * adds its height times the area that its base adds to the bases before it.
 */
#include "base/memory.h"
#include "base/sort.h"
#include "mcou/dominance/staircase.h"
#include "mcou/quality/boxes.h"

enum { HEIGHT, WIDTH, DEPTH };

static bool order_boxes(const px_matrix *boxes, uint32_t *lowest_first, px_error *error)
{
    bool descending = true; /* as a front is listed */
    for (size_t i = 0; i < boxes->rows; i++) {
        lowest_first[i] = (uint32_t)(boxes->rows - 1 - i);
        descending &= i == 0 || px_row(boxes, i)[HEIGHT] <= px_row(boxes, i - 1)[HEIGHT];
    }
    return descending || px_sort_rows(boxes, HEIGHT, 1, lowest_first, boxes->rows, error);
}

/* A side that the boxes lack is 1. */
static double side_of(const px_matrix *boxes, size_t box, size_t side)
{
    return side < boxes->columns ? px_row(boxes, box)[side] : 1;
}

bool px_sweep_volume(const px_matrix *boxes, double *volume, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_staircase) bases = {0};
    uint32_t *order = PX_NEW(&scratch, uint32_t, boxes->rows);
    if (!px_arena_check(&scratch, error) || !order_boxes(boxes, order, error))
        return false;
    px_sum sum = {0};
    for (size_t i = boxes->rows; i-- > 0;) {
        const double x = -side_of(boxes, order[i], WIDTH), y = -side_of(boxes, order[i], DEPTH);
        const px_spot spot = px_staircase_find(&bases, x, y);
        double area = 0;
        if (!spot.covered && !px_staircase_add(&bases, &spot, x, y, &area))
            return px_fail_memory(error);
        px_sum_add(&sum, side_of(boxes, order[i], HEIGHT) * area);
    }
    *volume = sum.total;
    return true;
}
