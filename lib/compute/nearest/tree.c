#include "compute/nearest/tree.h"

#include "base/random.h"
#include "base/threads.h"

enum { WIDEST_BOX = 64, SPREAD_SAMPLE = 64, LEAVES_PER_TASK = 32 };

/* Until the leaves are packed, the panels' memory holds one sketch after another. */
static float *sketch_at(const px_tree *tree, size_t place)
{
    return tree->panels + place * tree->sketcher->width;
}

static size_t axis_count(const px_tree *tree)
{
    return px_min(tree->sketcher->width, WIDEST_BOX);
}

static uint32_t widest_axis(const px_tree *tree, const uint64_t *keys, size_t count)
{
    const size_t axes = axis_count(tree);
    const float *origin = sketch_at(tree, (uint32_t)keys[0]);
    float sums[WIDEST_BOX] = {0}, squares[WIDEST_BOX] = {0};
    for (size_t i = 0; i < SPREAD_SAMPLE; i++) {
        const float *sketch = sketch_at(tree, (uint32_t)keys[i * count / SPREAD_SAMPLE]);
#pragma omp simd
        for (size_t j = 0; j < axes; j++) {
            sums[j] += sketch[j] - origin[j];
            squares[j] += (sketch[j] - origin[j]) * (sketch[j] - origin[j]);
        }
    }
    uint32_t widest = 0;
    for (uint32_t j = 0; j < axes; j++) {
        squares[j] -= sums[j] * sums[j] / SPREAD_SAMPLE;
        widest = squares[j] > squares[widest] ? j : widest;
    }
    return widest;
}

/* Keys rise with the coordinate and then with the row, which is their lower half. */
static uint64_t key_of(float coordinate, uint32_t row)
{
    uint32_t bits;
    memcpy(&bits, &coordinate, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | UINT32_C(1) << 31) << 32 | row;
}

/* Quickselect, without a branch on the keys: puts one in its place, and the lesser before it. */
static void select_key(uint64_t *keys, size_t count, size_t place)
{
    px_random random = {count};
    for (size_t first = 0, end = count; end - first > 1;) {
        const size_t drawn = first + px_random_below(&random, end - first);
        const uint64_t pivot = keys[drawn];
        keys[drawn] = keys[end - 1];
        size_t border = first;
        for (size_t i = first; i < end - 1; i++) {
            const uint64_t key = keys[i];
            keys[i] = keys[border];
            keys[border] = key;
            border += key < pivot;
        }
        keys[end - 1] = keys[border];
        keys[border] = pivot;
        first = border <= place ? border + 1 : first;
        end = border >= place ? border : end;
        if (border == place)
            return;
    }
}

static void divide(const px_tree *tree, size_t node, size_t leaf, uint64_t *keys, size_t count)
{
    px_tree_node *own = &tree->nodes[node];
    own->leaf = (uint32_t)leaf;
    if (count <= PX_PANEL)
        return;
    const size_t leaves = px_divide_up(count, PX_PANEL) / 2, half = leaves * PX_PANEL;
    own->second = (uint32_t)(node + 2 * leaves);
    own->axis = widest_axis(tree, keys, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(sketch_at(tree, (uint32_t)keys[i])[own->axis], (uint32_t)keys[i]);
    select_key(keys, count, half - 1);
    own->split = sketch_at(tree, (uint32_t)keys[half - 1])[own->axis];
#pragma omp task if (leaves >= LEAVES_PER_TASK)
    divide(tree, node + 1, leaf, keys, half);
    divide(tree, own->second, leaf + leaves, keys + half, count - half);
}

/* Moves the sketches into the order of the rows, a cycle at a time, so that one copy is enough. */
static void reorder(const px_tree *tree, size_t count, bool *moved, float *spare)
{
    const size_t size = tree->sketcher->width * sizeof *spare;
    for (size_t start = 0; start < count; start++) {
        if (moved[start])
            continue;
        memcpy(spare, sketch_at(tree, start), size);
        for (size_t place = start; !moved[place]; place = tree->rows[place]) {
            const size_t row = tree->rows[place];
            memcpy(sketch_at(tree, place), row == start ? spare : sketch_at(tree, row), size);
            moved[place] = true;
        }
    }
}

static void widen_box(const px_tree *tree, float *box, const float *lows, const float *highs)
{
    float *tops = box + tree->box_width;
    const size_t axes = axis_count(tree);
#pragma omp simd
    for (size_t j = 0; j < axes; j++) {
        box[j] = lows[j] < box[j] ? lows[j] : box[j];
        tops[j] = highs[j] > tops[j] ? highs[j] : tops[j];
    }
}

/* Children come after their parents, so from the last node back. */
static void summarise(const px_tree *tree, size_t count)
{
    for (size_t node = 2 * tree->leaf_count - 1; node-- > 0;) {
        px_tree_node *own = &tree->nodes[node];
        float *box = px_tree_box(tree, node);
        if (own->second) {
            const float *second = px_tree_box(tree, own->second);
            memcpy(box, px_tree_box(tree, node + 1), 2 * tree->box_width * sizeof *box);
            widen_box(tree, box, second, second + tree->box_width);
            own->earliest_row =
                (uint32_t)px_min(own[1].earliest_row, tree->nodes[own->second].earliest_row);
            continue;
        }
        const size_t first = (size_t)own->leaf * PX_PANEL;
        memcpy(box, sketch_at(tree, first), axis_count(tree) * sizeof *box);
        memcpy(box + tree->box_width, box, axis_count(tree) * sizeof *box);
        own->earliest_row = UINT32_MAX;
        for (size_t place = first; place < px_min(first + PX_PANEL, count); place++) {
            widen_box(tree, box, sketch_at(tree, place), sketch_at(tree, place));
            own->earliest_row = (uint32_t)px_min(own->earliest_row, tree->rows[place]);
        }
    }
}

static void pack_strip(const px_tree *tree, size_t first, size_t count, float *spare)
{
    const px_nearest_loops *loops = tree->sketcher->space->loops;
    const size_t width = tree->sketcher->width;
    const float halving = px_sketch_halving(tree->sketcher);
    float *strip = sketch_at(tree, first), *anchor = px_tree_anchor(tree, first / PX_PANEL);
    if (first % PX_PANEL == 0)
        memcpy(anchor, strip, width * sizeof *anchor);
    memcpy(spare, strip, PX_STRIP * width * sizeof *spare);
    for (size_t i = 0; i < PX_STRIP; i++) {
        float *gap = spare + i * width;
        loops->add_multiple(gap, -1, anchor, width);
        tree->halves[first + i] =
            first + i < count ? halving * loops->dot(gap, gap, width) : INFINITY;
    }
    for (size_t j = 0; j < width; j++)
        for (size_t i = 0; i < PX_STRIP; i++)
            strip[px_panel_index(width, i, j)] = spare[i * width + j];
}

static bool arrange(const px_tree *tree, size_t count, px_error *error)
{
    const size_t parts = px_part_count(tree->leaf_count, LEAVES_PER_TASK);
    const size_t strip_size = PX_STRIP * tree->sketcher->width;
    PX_AUTO(px_arena) scratch = {0};
    uint64_t *keys = PX_NEW(&scratch, uint64_t, count);
    bool *moved = PX_NEW(&scratch, bool, count);
    float *spare = PX_NEW(&scratch, float, (parts * strip_size));
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < count; row++)
        keys[row] = row;
#pragma omp parallel if (parts > 1)
#pragma omp single
    divide(tree, 0, 0, keys, count);
    for (size_t place = 0; place < count; place++)
        tree->rows[place] = (uint32_t)keys[place];
    reorder(tree, count, moved, spare);
    summarise(tree, count);
#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t end = px_part_start(tree->leaf_count, parts, part + 1) * PX_PANEL;
        for (size_t first = px_part_start(tree->leaf_count, parts, part) * PX_PANEL; first < end;
             first += PX_STRIP)
            pack_strip(tree, first, count, spare + part * strip_size);
    }
    return true;
}

bool px_tree_grow(px_tree *tree, const px_sketcher *sketcher, px_error *error)
{
    const px_space *space = sketcher->space;
    const size_t count = space->rows.rows, leaves = px_divide_up(count, PX_PANEL);
    tree->sketcher = sketcher;
    tree->leaf_count = leaves;
    tree->box_width = px_divide_up(axis_count(tree), PX_STRIP) * PX_STRIP;
    tree->nodes = PX_NEW(&tree->arena, px_tree_node, 2 * leaves);
    tree->boxes = PX_NEW(&tree->arena, float, 4 * leaves * tree->box_width);
    tree->rows = PX_NEW(&tree->arena, uint32_t, count);
    tree->halves = PX_NEW(&tree->arena, float, (leaves * PX_PANEL));
    tree->anchors = PX_NEW(&tree->arena, float, (leaves * px_sketch_stride(sketcher)));
    if (!px_arena_check(&tree->arena, error) ||
        !px_pages_take(&tree->pages, leaves * PX_PANEL * sketcher->width * sizeof(float), error))
        return false;
    tree->panels = (void *)tree->pages.bytes;
    const px_sketches sketches = {.values = tree->panels,
                                  .stride = sketcher->width,
                                  .lengths = space->distance == PX_COSINE ? space->lengths : NULL};
    return px_sketch(sketcher, &space->rows, NULL, count, &sketches, error) &&
           arrange(tree, count, error);
}

size_t px_tree_home(const px_tree *tree, const float *sketch)
{
    const px_tree_node *node = tree->nodes;
    while (node->second)
        node = px_goes_first(node, sketch) ? node + 1 : tree->nodes + node->second;
    return node->leaf;
}

void px_tree_free(px_tree *tree)
{
    px_pages_free(&tree->pages);
    px_arena_free(&tree->arena);
}
