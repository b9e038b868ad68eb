#include "learn/forest/grower.h"

#include "base/random.h"
#include "learn/forest/cut.h"

#include <stdlib.h>

static const uint32_t NO_SLOT = UINT32_MAX, NO_PARENT = UINT32_MAX;

/* A node that is yet to be grown. */
typedef struct {
    uint32_t first, count; /* its part of the grower's rows */
    uint32_t depth;
    uint32_t parent; /* the split whose upper branch it is, if there is one */
} bud;

struct px_grower {
    const px_forest_plan *plan;
    px_random random;
    uint32_t *draws;
    double *weights;             /* by row, times its draws */
    uint32_t *rows, *spare_rows; /* the sample, in rising order within each node */
    uint32_t *features;          /* shuffled a little further for each split */
    double *gains;
    bud *buds;

    px_crowd crowd; /* of the node in hand, as is all that follows */
    uint32_t *slots_by_class, *classes_by_slot;
    double mean;
    uint32_t *ranks, *best_ranks;
    px_cutter cutter;

    px_decision_tree tree;
    px_arena arena;
};

px_grower *px_grower_new(const px_forest_plan *plan)
{
    const px_dataset *dataset = plan->dataset;
    const size_t rows = dataset->data.rows, classes = dataset->encoding.classes.count;
    px_grower *g = calloc(1, sizeof *g);
    if (!g)
        return NULL;
    px_arena *arena = &g->arena;
    g->plan = plan;
    g->draws = PX_NEW(arena, uint32_t, rows);
    g->weights = PX_NEW(arena, double, rows);
    g->rows = PX_NEW(arena, uint32_t, rows);
    g->spare_rows = PX_NEW(arena, uint32_t, rows);
    g->features = PX_NEW(arena, uint32_t, dataset->data.columns);
    g->gains = PX_NEW(arena, double, dataset->data.columns);
    g->buds = PX_NEW(arena, bud, rows);
    g->crowd.weights = PX_NEW(arena, double, rows);
    if (dataset->labels) {
        g->crowd.slots = PX_NEW(arena, uint32_t, rows);
        g->crowd.shares = PX_NEW(arena, double, classes + 1);
    } else {
        g->crowd.amounts = PX_NEW(arena, double, rows);
    }
    g->slots_by_class = PX_NEW(arena, uint32_t, classes);
    g->classes_by_slot = PX_NEW(arena, uint32_t, classes);
    g->ranks = PX_NEW(arena, uint32_t, rows);
    g->best_ranks = PX_NEW(arena, uint32_t, rows);
    g->cutter = px_make_cutter(rows, classes, plan->settings.leaf, arena);
    /* Each vote has a row of its own, and there are fewer splits than leaves. */
    g->tree.nodes = PX_NEW(arena, px_decision_node, 2 * rows);
    if (arena->failed) {
        px_grower_free(g);
        return NULL;
    }
    for (size_t i = 0; i < classes; i++)
        g->slots_by_class[i] = NO_SLOT;
    return g;
}

/* The bootstrap. Returns the number of different rows. */
static size_t draw_sample(px_grower *g)
{
    const size_t rows = g->plan->dataset->data.rows;
    size_t count = 0;
    memset(g->draws, 0, rows * sizeof *g->draws);
    for (size_t i = 0; i < rows; i++)
        g->draws[px_random_below(&g->random, rows)]++;
    for (size_t row = 0; row < rows; row++) {
        g->weights[row] = g->draws[row] * px_plan_weight(g->plan, row);
        g->rows[count] = (uint32_t)row;
        count += g->draws[row] > 0;
    }
    return count;
}

/* These two fill in the crowd, and return whether its rows differ in their target. */
static bool gather_classes(px_grower *g, const uint32_t *rows)
{
    const uint32_t *labels = g->plan->dataset->labels;
    px_crowd crowd = g->crowd;
    crowd.slot_count = 0;
    for (size_t i = 0; i < crowd.count; i++) {
        const uint32_t label = labels[rows[i]];
        if (g->slots_by_class[label] == NO_SLOT) {
            crowd.shares[crowd.slot_count] = 0;
            g->classes_by_slot[crowd.slot_count] = label;
            g->slots_by_class[label] = (uint32_t)crowd.slot_count++;
        }
        crowd.slots[i] = g->slots_by_class[label];
        crowd.weights[i] = g->weights[rows[i]];
        crowd.shares[crowd.slots[i]] += crowd.weights[i];
    }
    crowd.weight = crowd.purity = crowd.shares[crowd.slot_count] = 0;
    for (size_t slot = 0; slot < crowd.slot_count; slot++)
        crowd.weight += crowd.shares[slot];
    for (size_t slot = 0; slot < crowd.slot_count; slot++) {
        crowd.shares[slot] /= crowd.weight;
        crowd.purity += crowd.shares[slot] * crowd.shares[slot];
        g->slots_by_class[g->classes_by_slot[slot]] = NO_SLOT;
    }
    g->crowd = crowd;
    return crowd.slot_count > 1;
}

/* Outcomes are measured from one of their own, so that an offset costs no digits. */
static bool gather_outcomes(px_grower *g, const uint32_t *rows)
{
    const double *outcomes = g->plan->dataset->outcomes.values;
    const double origin = outcomes[rows[0]], unit = g->plan->outcome_unit;
    px_crowd crowd = g->crowd;
    double sum = 0;
    bool differ = false;
    crowd.weight = 0;
    for (size_t i = 0; i < crowd.count; i++) {
        crowd.weights[i] = g->weights[rows[i]];
        crowd.amounts[i] = (outcomes[rows[i]] - origin) * unit;
        crowd.weight += crowd.weights[i];
        sum += crowd.weights[i] * crowd.amounts[i];
        differ |= crowd.amounts[i] != 0;
    }
    const double mean = sum / crowd.weight;
    for (size_t i = 0; i < crowd.count; i++)
        crowd.amounts[i] = crowd.weights[i] * (crowd.amounts[i] - mean);
    g->mean = origin + mean / unit;
    g->crowd = crowd;
    return differ;
}

static uint32_t draw_feature(px_grower *g, size_t drawn)
{
    const size_t pick = drawn + px_random_below(&g->random, g->plan->dataset->data.columns - drawn);
    const uint32_t feature = g->features[pick];
    g->features[pick] = g->features[drawn];
    return g->features[drawn] = feature;
}

/* Draws more than the usual features while all are constant here. PX_NONE if no cut is allowed. */
static size_t choose_feature(px_grower *g, const uint32_t *rows, px_node_cut *cut)
{
    const px_forest_plan *plan = g->plan;
    const size_t count = g->crowd.count, features = plan->dataset->data.columns;
    size_t chosen = PX_NONE;
    bool varied = false;
    *cut = PX_NO_CUT;
    for (size_t drawn = 0; drawn < (varied ? plan->settings.tries : features); drawn++) {
        const uint32_t feature = draw_feature(g, drawn);
        const px_ranked_column *column = &plan->ranks.columns[feature];
        px_node_cut found = *cut;
        uint32_t *ranks = g->ranks;
        if (column->levels == 1)
            continue;
        px_fetch_ranks(column, rows, count, ranks);
        if (memcmp(ranks, ranks + 1, (count - 1) * sizeof *ranks) == 0)
            continue;
        varied = true;
        px_find_cut(&g->cutter, &g->crowd, ranks, column->levels, &found);
        if (found.gain > cut->gain) {
            *cut = found;
            chosen = feature;
            g->ranks = g->best_ranks;
            g->best_ranks = ranks;
        }
    }
    return chosen;
}

static double value_of_rank(const px_grower *g, const uint32_t *rows, size_t feature, uint32_t rank)
{
    const px_data *data = &g->plan->dataset->data;
    if (data->storage == PX_BYTES)
        return rank;
    size_t i = 0;
    while (g->best_ranks[i] != rank)
        i++;
    return px_feature_of(data, data->storage, rows[i], feature);
}

/* Halfway, unless no double lies between the two. */
static double threshold_between(double below, double above)
{
    const double middle = below / 2 + above / 2;
    return middle >= below && middle < above ? middle : below;
}

/* Keeps the order on either side, and returns the size of the lower one. */
static size_t partition(px_grower *g, uint32_t *rows, uint32_t below)
{
    const size_t count = g->crowd.count;
    size_t lower = 0;
    for (size_t i = 0; i < count; i++) {
        g->spare_rows[i - lower] = rows[lower] = rows[i];
        lower += g->best_ranks[i] <= below;
    }
    memcpy(rows + lower, g->spare_rows, (count - lower) * sizeof *rows);
    return lower;
}

static void add_leaf(px_grower *g)
{
    px_decision_tree *tree = &g->tree;
    const uint32_t end = (uint32_t)(tree->count + px_max(g->crowd.slot_count, 1));
    if (!g->crowd.slots)
        tree->nodes[tree->count++] = (px_decision_node){g->mean, ~0, end};
    for (size_t slot = 0; slot < g->crowd.slot_count; slot++)
        tree->nodes[tree->count++] =
            (px_decision_node){g->crowd.shares[slot], ~(int32_t)g->classes_by_slot[slot], end};
}

/* Adds a split or a leaf. Returns the number of rows in its lower branch, so 0 for a leaf. */
static size_t add_node(px_grower *g, bud node)
{
    const px_forest_settings *settings = &g->plan->settings;
    uint32_t *rows = g->rows + node.first;
    px_node_cut cut;
    g->crowd.count = node.count;
    const bool impure = g->crowd.slots ? gather_classes(g, rows) : gather_outcomes(g, rows);
    const bool has_room =
        node.count >= 2 * settings->leaf && (settings->depth == 0 || node.depth < settings->depth);
    const size_t feature = impure && has_room ? choose_feature(g, rows, &cut) : PX_NONE;
    if (feature == PX_NONE) {
        add_leaf(g);
        return 0;
    }
    const double threshold = threshold_between(value_of_rank(g, rows, feature, cut.below),
                                               value_of_rank(g, rows, feature, cut.above));
    g->tree.nodes[g->tree.count++] = (px_decision_node){threshold, (int32_t)feature, 0};
    g->gains[feature] += cut.gain > 0 ? cut.gain * g->crowd.weight : 0;
    return partition(g, rows, cut.below);
}

bool px_grow_tree(px_grower *g, size_t number, px_decision_tree *tree, px_growth *growth)
{
    g->random = px_random_stream(g->plan->seed, number);
    g->tree.count = 0;
    for (size_t j = 0; j < g->plan->dataset->data.columns; j++) {
        g->features[j] = (uint32_t)j;
        g->gains[j] = 0;
    }
    g->buds[0] = (bud){.count = (uint32_t)draw_sample(g), .parent = NO_PARENT};
    for (size_t waiting = 1; waiting > 0;) {
        const bud node = g->buds[--waiting];
        const uint32_t place = (uint32_t)g->tree.count;
        if (node.parent != NO_PARENT)
            g->tree.nodes[node.parent].next = place;
        const uint32_t lower = (uint32_t)add_node(g, node);
        if (lower == 0)
            continue;
        g->buds[waiting++] = (bud){node.first + lower, node.count - lower, node.depth + 1, place};
        g->buds[waiting++] = (bud){node.first, lower, node.depth + 1, NO_PARENT};
    }

    const size_t size = g->tree.count * sizeof *tree->nodes;
    *growth = (px_growth){g->draws, g->gains};
    *tree = (px_decision_tree){malloc(px_max(size, 1)), g->tree.count};
    return tree->nodes && memcpy(tree->nodes, g->tree.nodes, size);
}

void px_grower_free(px_grower *grower)
{
    if (grower)
        px_arena_free(&grower->arena);
    free(grower);
}
