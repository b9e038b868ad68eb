/*
 * Volumes in up to three dimensions. The boxes are visited from the highest to the lowest, and each
 * adds its height times the area that its base adds to the staircase of the bases before it.
 */
#include "base/memory.h"
#include "base/sort.h"
#include "mcou/quality/boxes.h"

#include <math.h>

enum { WORD_BITS = 64, LEVELS = 6 };

/* A set of numbers below 2^36. A bit says whether a word of the level below has any. */
typedef struct {
    uint64_t *words[LEVELS];
} bit_tree;

static void insert(bit_tree *set, size_t number)
{
    for (size_t level = 0; level < LEVELS; level++, number /= WORD_BITS) {
        uint64_t *word = &set->words[level][number / WORD_BITS];
        const bool announced = *word != 0;
        *word |= UINT64_C(1) << number % WORD_BITS;
        if (announced)
            return;
    }
}

static void erase(bit_tree *set, size_t number)
{
    for (size_t level = 0; level < LEVELS; level++, number /= WORD_BITS) {
        uint64_t *word = &set->words[level][number / WORD_BITS];
        *word &= ~(UINT64_C(1) << number % WORD_BITS);
        if (*word != 0)
            return;
    }
}

/* The least member above a number. There must be one. */
static size_t successor(const bit_tree *set, size_t number)
{
    size_t level = 0;
    uint64_t above;
    while (!(above = set->words[level][number / WORD_BITS] & ~UINT64_C(1) << number % WORD_BITS)) {
        level++;
        number /= WORD_BITS;
    }
    number = number - number % WORD_BITS + (size_t)__builtin_ctzll(above);
    while (level-- > 0)
        number = number * WORD_BITS + (size_t)__builtin_ctzll(set->words[level][number]);
    return number;
}

typedef struct {
    double width, depth;
    uint32_t left; /* the step before it, while it is on the staircase */
} step;

/* The bases by ascending width, between two that nothing covers. Depths descend on the stairs. */
typedef struct {
    step *steps;
    bit_tree present;
} staircase;

/* Returns the area that the step adds. */
static double add_step(staircase *stairs, uint32_t place)
{
    step *steps = stairs->steps, *own = &steps[place];
    step *right = &steps[successor(&stairs->present, place)];
    if (right->depth >= own->depth)
        return 0;

    double area = 0, edge = own->width, covered = right->depth;
    for (own->left = right->left;; own->left = steps[own->left].left) {
        const step *left = &steps[own->left];
        area += (edge - left->width) * (own->depth - covered);
        if (left->depth > own->depth)
            break;
        edge = left->width;
        covered = left->depth;
        erase(&stairs->present, own->left);
    }
    right->left = place;
    insert(&stairs->present, place);
    return area;
}

/* Ascending in one side. */
static bool order_boxes(const px_matrix *boxes, size_t side, uint32_t *order, px_error *error)
{
    for (uint32_t box = 0; box < boxes->rows; box++)
        order[box] = box;
    return px_sort_rows(boxes, side, 1, order, boxes->rows, error);
}

static bool sweep_solids(const px_matrix *boxes, const uint32_t *by_height, px_sum *volume,
                         px_error *error)
{
    enum { HEIGHT, WIDTH, DEPTH };
    const size_t count = boxes->rows;
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *by_width = PX_NEW(&scratch, uint32_t, count);
    uint32_t *places = PX_NEW(&scratch, uint32_t, count);
    staircase stairs = {.steps = PX_NEW(&scratch, step, count + 2)};
    for (size_t level = 0, bits = count + 2; level < LEVELS; level++) {
        bits = px_divide_up(bits, WORD_BITS);
        stairs.present.words[level] = PX_NEW(&scratch, uint64_t, bits);
    }
    if (!px_arena_check(&scratch, error) || !order_boxes(boxes, WIDTH, by_width, error))
        return false;

    stairs.steps[0].depth = INFINITY;
    for (uint32_t place = 1; place <= count; place++) {
        const double *box = px_row(boxes, by_width[place - 1]);
        stairs.steps[place] = (step){box[WIDTH], box[DEPTH], 0};
        places[by_width[place - 1]] = place;
    }
    insert(&stairs.present, count + 1);
    for (size_t i = count; i-- > 0;)
        px_sum_add(volume,
                   px_row(boxes, by_height[i])[HEIGHT] * add_step(&stairs, places[by_height[i]]));
    return true;
}

/* With fewer dimensions a base is a mere length, which for one dimension is 1. */
static void sweep_flat(const px_matrix *boxes, const uint32_t *by_height, px_sum *volume)
{
    double covered = 0;
    for (size_t i = boxes->rows; i-- > 0;) {
        const double *box = px_row(boxes, by_height[i]), base = boxes->columns == 2 ? box[1] : 1;
        if (base > covered) {
            px_sum_add(volume, box[0] * (base - covered));
            covered = base;
        }
    }
}

bool px_sweep_volume(const px_matrix *boxes, double *volume, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *by_height = PX_NEW(&scratch, uint32_t, boxes->rows);
    px_sum sum = {0};
    if (!px_arena_check(&scratch, error) || !order_boxes(boxes, 0, by_height, error))
        return false;
    if (boxes->columns < 3)
        sweep_flat(boxes, by_height, &sum);
    else if (!sweep_solids(boxes, by_height, &sum, error))
        return false;
    *volume = sum.total;
    return true;
}
