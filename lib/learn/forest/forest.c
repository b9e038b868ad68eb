#include "learn/forest/forest.h"

#include "base/threads.h"
#include "cluster/collective.h"
#include "learn/forest/pool.h"

#include <omp.h>
#include <stdlib.h>

enum { ROWS_PER_THREAD = 1 << 12, MOST_EXPONENT = 1000 };

/* A tree's importances sum to this. They are whole, so trees can add theirs in any order. */
static const double IMPORTANCE_UNIT = 0x1p43;

static double unit_for(double size)
{
    return size > 0 ? ldexp(1, -(int)px_clamp(ilogb(size), -MOST_EXPONENT, MOST_EXPONENT)) : 1;
}

static bool choose_units(px_forest_plan *plan, px_error *error)
{
    const px_dataset *dataset = plan->dataset;
    px_limits outcomes = PX_NO_LIMITS;
    double heaviest = 0;
    for (size_t row = 0; dataset->weights && row < dataset->data.rows; row++)
        heaviest = fmax(heaviest, dataset->weights[row]);
    plan->weight_unit = unit_for(heaviest);
    if (dataset->labels)
        return true;
    px_limits_widen(&outcomes, &dataset->outcomes, 0);
    plan->outcome_unit = unit_for(outcomes.high - outcomes.low);
    return isfinite(outcomes.high - outcomes.low) ||
           px_fail(error, "the target runs from %g to %g, which is too far; use larger units",
                   outcomes.low, outcomes.high);
}

static void px_forest_plan_free(px_forest_plan *plan)
{
    px_ranked_data_free(&plan->ranks);
}

/* What the trees leave beside themselves. */
typedef struct {
    px_bags bags;
    uint64_t *importances;
    size_t grown;
} records;

static void record(records *r, const px_data *data, size_t tree, px_growth growth)
{
    uint64_t *bag = r->bags.bits + tree * r->bags.words;
    double total = 0;
    for (size_t row = 0; row < data->rows; row++)
        bag[row / 64] |= (uint64_t)(growth.draws[row] > 0) << row % 64;
    for (size_t j = 0; j < data->columns; j++)
        total += growth.gains[j];
    for (size_t j = 0; j < data->columns; j++) {
        if (growth.gains[j] > 0) {
            const uint64_t share = (uint64_t)llrint(growth.gains[j] / total * IMPORTANCE_UNIT);
#pragma omp atomic
            r->importances[j] += share;
        }
    }
}

static bool grow_trees(px_forest *forest, const px_forest_plan *plan, records *r,
                       const px_compute *compute, px_error *error)
{
    const px_data *data = &plan->dataset->data;
    const px_portion own = px_own_portion(compute->cluster, plan->settings.trees);
    const size_t trees = own.end - own.first;
    const size_t parts = px_part_count(trees * data->rows, ROWS_PER_THREAD);
    bool sound = true;
#pragma omp parallel reduction(&& : sound) if (parts > 1)
    {
        PX_AUTO_POINTER(px_grower) grower = px_grower_new(plan);
#pragma omp for schedule(dynamic)
        for (size_t i = own.first; i < own.end; i++) {
            px_growth growth;
            size_t grown;
            sound = sound && grower && px_grow_tree(grower, i, &forest->trees[i], &growth);
            if (!sound)
                continue;
            record(r, data, i, growth);
#pragma omp atomic capture
            grown = ++r->grown;
            if (omp_get_thread_num() == 0)
                px_progress(compute->monitor, (double)grown / (double)trees, "%zu of %zu trees%s",
                            grown, trees, compute->cluster ? " on this rank" : "");
        }
    }
    return sound || px_fail_memory(error);
}

static void share_importances(px_forest *forest, const uint64_t *importances, size_t features)
{
    uint64_t total = 0;
    for (size_t j = 0; j < features; j++)
        total += importances[j];
    for (size_t j = 0; total > 0 && j < features; j++)
        forest->importances[j] = (double)importances[j] / (double)total;
}

/* The spread of the outcomes is summed as in Welford's method. */
static void score(px_forest *forest, const px_forest_plan *plan, const double *predictions)
{
    const px_dataset *dataset = plan->dataset;
    double total = 0, loss = 0, mean = 0, spread = 0;
    for (size_t row = 0; row < dataset->data.rows; row++) {
        const double weight = px_plan_weight(plan, row);
        if (isnan(predictions[row]))
            continue;
        forest->oob_rows++;
        total += weight;
        if (dataset->labels) {
            loss += predictions[row] == dataset->labels[row] ? 0 : weight;
            continue;
        }
        const double *outcomes = dataset->outcomes.values;
        const double miss = (predictions[row] - outcomes[row]) * plan->outcome_unit;
        const double gap = (outcomes[row] - outcomes[0]) * plan->outcome_unit - mean;
        loss += weight * miss * miss;
        mean += gap * (weight / total);
        spread += weight * gap * gap * (1 - weight / total);
    }
    forest->oob_score = dataset->labels ? (total - loss) / total
                        : spread > 0    ? 1 - loss / spread
                                        : NAN;
    forest->oob_rmse = dataset->labels ? NAN : sqrt(loss / total) / plan->outcome_unit;
}

static bool score_out_of_bag(px_forest *forest, const px_forest_plan *plan, const px_bags *bags,
                             px_cluster *cluster, px_error *error)
{
    const px_data *data = &plan->dataset->data;
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) own = {0};
    if (!px_forest_predict_unseen(forest, data, px_own_portion(cluster, data->rows), bags, &own,
                                  error))
        return false;
    const double *predictions = px_pool_predictions(cluster, &own, &scratch, error);
    if (predictions)
        score(forest, plan, predictions);
    return predictions;
}

bool px_forest_fit(px_forest *forest, const px_dataset *dataset, px_forest_settings settings,
                   uint64_t seed, const px_compute *compute, px_error *error)
{
    const px_data *data = &dataset->data;
    px_cluster *cluster = compute->cluster;
    PX_AUTO(px_forest_plan) plan = {.dataset = dataset, .settings = settings, .seed = seed};
    PX_AUTO(px_arena) scratch = {0};
    records r = {.bags.words = px_divide_up(data->rows, 64)};
    r.bags.bits = px_arena_take(&scratch, settings.trees, r.bags.words * sizeof *r.bags.bits);
    r.importances = PX_NEW(&scratch, uint64_t, data->columns);
    forest->settings = settings;
    forest->classes = dataset->encoding.classes.count;
    forest->rows = data->rows;
    forest->trees = PX_NEW(&forest->arena, px_decision_tree, settings.trees);
    forest->importances = PX_NEW(&forest->arena, double, data->columns);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&forest->arena, error) ||
        !choose_units(&plan, error) || !px_rank_data(&plan.ranks, data, cluster, error) ||
        !grow_trees(forest, &plan, &r, compute, error) ||
        !px_pool_trees(cluster, forest, &r.bags, error) ||
        !px_cluster_add_counts(cluster, r.importances, data->columns, error))
        return false;
    share_importances(forest, r.importances, data->columns);
    return score_out_of_bag(forest, &plan, &r.bags, cluster, error);
}

size_t px_forest_leaf_count(const px_forest *forest)
{
    size_t count = forest->settings.trees;
    for (const px_decision_tree *tree = forest->trees;
         tree < forest->trees + forest->settings.trees; tree++)
        for (size_t i = 0; i < tree->count; i++)
            count += !px_is_vote(&tree->nodes[i]);
    return count;
}

void px_forest_free(px_forest *forest)
{
    for (size_t i = 0; forest->trees && !forest->is_pooled && i < forest->settings.trees; i++)
        free(forest->trees[i].nodes);
    px_arena_free(&forest->arena);
}
