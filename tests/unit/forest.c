/* Every node of a tree against a search of all cuts, which works out each impurity afresh. */
#include "unit.h"

#include "learn/forest/forest.h"

#include <stdlib.h>

enum { ROWS = 300, FEATURES = 3, MOST_CLASSES = 40 };

typedef struct {
    px_dataset dataset;
    double values[ROWS][FEATURES], outcomes[ROWS], weights[ROWS], drawn[ROWS];
    uint32_t labels[ROWS];
    size_t classes, leaf;
} trial;

typedef struct {
    size_t count;
    uint32_t rows[ROWS];
} subset;

/* Sums are by class; or of the outcomes, in the first place. Returns the weight. */
static double sum_up(const trial *t, const subset *s, double *sums)
{
    double weight = 0;
    memset(sums, 0, MOST_CLASSES * sizeof *sums);
    for (const uint32_t *row = s->rows; row < s->rows + s->count; row++) {
        weight += t->drawn[*row];
        sums[t->labels[*row]] += t->drawn[*row] * (t->classes > 0 ? 1 : t->outcomes[*row]);
    }
    return weight;
}

/* What the squared error falls short of the sum of the squares. */
static double explained(const trial *t, const subset *s)
{
    double sums[MOST_CLASSES], total = 0;
    const double weight = sum_up(t, s, sums);
    for (size_t k = 0; k < px_max(t->classes, 1); k++)
        total += sums[k] * sums[k] / weight;
    return total;
}

/* -1 if the cut is not allowed. */
static double cut(const trial *t, const subset *s, size_t feature, double threshold, subset *sides)
{
    sides[0].count = sides[1].count = 0;
    for (size_t i = 0; i < s->count; i++) {
        subset *side = &sides[t->values[s->rows[i]][feature] > threshold];
        side->rows[side->count++] = s->rows[i];
    }
    return px_min(sides[0].count, sides[1].count) < t->leaf
               ? -1
               : explained(t, &sides[0]) + explained(t, &sides[1]);
}

static void check_node(const trial *t, const px_decision_tree *tree, size_t place, const subset *s)
{
    const px_decision_node *node = &tree->nodes[place];
    subset sides[2];
    double best = -1, sums[MOST_CLASSES];
    for (size_t j = 0; j < FEATURES; j++)
        for (size_t i = 0; i < s->count; i++)
            best = fmax(best, cut(t, s, j, t->values[s->rows[i]][j], sides));
    if (!px_is_vote(node)) {
        const double found = cut(t, s, (size_t)node->subject, node->value, sides);
        EXPECT(found >= 0 && found > best - 1e-9, "a cut gives %g, and the best %g", found, best);
        check_node(t, tree, place + 1, &sides[0]);
        check_node(t, tree, node->next, &sides[1]);
        return;
    }
    EXPECT(best < explained(t, s) + 1e-9, "a leaf could be split");
    const double weight = sum_up(t, s, sums);
    for (const px_decision_node *vote = node; vote < &tree->nodes[node->next]; vote++)
        EXPECT(fabs(vote->value - sums[~vote->subject] / weight) < 1e-12, "a vote is wrong");
    uint32_t leaves[ROWS];
    px_decision_tree_descend(tree, &t->dataset.data, s->rows, s->count, leaves);
    for (size_t i = 0; i < s->count; i++)
        EXPECT(leaves[i] == place, "row %u has lost its way", s->rows[i]);
}

/* Bytes; or doubles with few, some and all different values. */
static void invent(trial *t, px_storage storage, px_random *random)
{
    static const size_t levels[2][FEATURES] = {{4, 60, 256}, {4, 60, 1 << 30}};
    px_data *data = &t->dataset.data;
    *data = (px_data){.columns = FEATURES, .storage = storage};
    for (size_t row = 0; row < ROWS; row++) {
        uint32_t indices[FEATURES];
        double listed[FEATURES];
        size_t count = 0;
        for (size_t j = 0; j < FEATURES; j++) {
            const double level = (double)px_random_below(random, levels[storage != PX_BYTES][j]);
            t->values[row][j] = storage == PX_BYTES ? level : (level - 2) / 3;
            indices[count] = (uint32_t)j;
            listed[count] = t->values[row][j];
            count += listed[count] != 0;
        }
        const px_matrix one = {.values = t->values[row], .rows = 1, .columns = FEATURES};
        MUST(storage == PX_SPARSE
                 ? px_data_append_entries(data, (px_entries){indices, listed, count}, &failure)
                 : px_data_append(data, &one, &failure));
        t->labels[row] = (uint32_t)px_random_below(random, t->classes);
        t->outcomes[row] = px_random_unit(random);
        t->weights[row] = 0.1 + px_random_unit(random);
    }
    t->dataset.labels = t->classes > 0 ? t->labels : NULL;
    t->dataset.encoding.classes.count = t->classes;
    t->dataset.outcomes = (px_matrix){.values = t->outcomes, .rows = ROWS, .columns = 1};
    t->dataset.weights = t->weights;
}

static void check_tree(px_storage storage, size_t classes, size_t leaf)
{
    px_random random = {classes + leaf};
    trial t = {.classes = classes, .leaf = leaf};
    invent(&t, storage, &random);
    px_forest_plan plan = {.dataset = &t.dataset,
                           .settings = {.leaf = leaf, .tries = FEATURES},
                           .weight_unit = 1,
                           .outcome_unit = 1};
    MUST(px_rank_data(&plan.ranks, &t.dataset.data, NULL, &failure));
    PX_AUTO_POINTER(px_grower) grower = px_grower_new(&plan);
    px_decision_tree tree;
    px_growth growth;
    subset sample = {0};
    MUST(grower && px_grow_tree(grower, classes, &tree, &growth));
    for (uint32_t row = 0; row < ROWS; row++) {
        t.drawn[row] = growth.draws[row] * t.weights[row];
        if (growth.draws[row] > 0)
            sample.rows[sample.count++] = row;
    }
    check_node(&t, &tree, 0, &sample);
    free(tree.nodes);
    px_ranked_data_free(&plan.ranks);
    px_data_free(&t.dataset.data);
}

START_TEST(every_split_is_the_best_of_all)
{
    static const size_t classes[] = {0, 2, 9, MOST_CLASSES};
    static const px_storage storages[] = {PX_BYTES, PX_DOUBLES, PX_SPARSE};
    for (size_t i = 0; i < PX_LENGTH(classes); i++)
        for (size_t j = 0; j < PX_LENGTH(storages); j++)
            for (size_t leaf = 1; leaf <= 4; leaf += 3)
                check_tree(storages[j], classes[i], leaf);
}
END_TEST

TESTS
{
    tcase_add_test(plain, every_split_is_the_best_of_all);
}
