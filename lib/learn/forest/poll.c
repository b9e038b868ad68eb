/* Asks the trees about rows. Each row hears them in their order, however the rows are cut up. */
#include "learn/forest/forest.h"

#include "base/threads.h"

enum { DESCENTS_PER_THREAD = 1 << 12, MOST_SUMS = 1 << 17 };

/* A block of rows, which goes through one tree while that is in the cache. */
typedef struct {
    size_t first, count;
    uint32_t voters[PX_ROWS_PER_DESCENT];
    double *sums; /* for each row, each class's shares; or the mean of the estimates so far */
} poll;

static size_t list_rows(const poll *p, const px_bags *bags, size_t tree, uint32_t *rows)
{
    const uint64_t *bag = bags ? bags->bits + tree * bags->words : NULL;
    size_t count = 0;
    for (size_t row = p->first; row < p->first + p->count; row++) {
        rows[count] = (uint32_t)row;
        count += !bag || !(bag[row / 64] >> row % 64 & 1);
    }
    return count;
}

static void ask_tree(poll *p, const px_forest *forest, size_t tree, const px_data *data,
                     const px_bags *bags)
{
    const px_decision_node *nodes = forest->trees[tree].nodes;
    uint32_t rows[PX_ROWS_PER_DESCENT], leaves[PX_ROWS_PER_DESCENT];
    const size_t count = list_rows(p, bags, tree, rows);
    px_decision_tree_descend(&forest->trees[tree], data, rows, count, leaves);
    for (size_t i = 0; i < count; i++) {
        const size_t place = rows[i] - p->first;
        const px_decision_node *vote = &nodes[leaves[i]], *end = &nodes[vote->next];
        p->voters[place]++;
        if (forest->classes == 0)
            p->sums[place] += (vote->value - p->sums[place]) / p->voters[place];
        else
            for (; vote < end; vote++)
                p->sums[place * forest->classes + (size_t)~vote->subject] += vote->value;
    }
}

static void conclude(const double *sums, size_t classes, size_t voters, double *result,
                     size_t width)
{
    size_t winner = 0;
    for (size_t k = 1; k < classes; k++)
        winner = sums[k] > sums[winner] ? k : winner;
    result[0] = voters == 0 || !isfinite(sums[0]) ? NAN : classes > 0 ? (double)winner : sums[0];
    for (size_t k = 1; k < width; k++)
        result[k] = sums[k - 1] / (double)voters;
}

static void poll_block(poll *p, const px_forest *forest, const px_data *data, const px_bags *bags,
                       double *results, size_t columns)
{
    const size_t width = px_max(forest->classes, 1);
    memset(p->voters, 0, p->count * sizeof *p->voters);
    memset(p->sums, 0, p->count * width * sizeof *p->sums);
    for (size_t tree = 0; tree < forest->settings.trees; tree++)
        ask_tree(p, forest, tree, data, bags);
    for (size_t i = 0; i < p->count; i++)
        conclude(p->sums + i * width, forest->classes, p->voters[i], results + i * columns,
                 columns);
}

static bool poll_rows(const px_forest *forest, const px_data *data, px_portion rows,
                      const px_bags *bags, bool probabilities, px_matrix *results, px_error *error)
{
    const size_t width = px_max(forest->classes, 1), count = rows.end - rows.first;
    const size_t block = px_min(PX_ROWS_PER_DESCENT, px_divide_up(MOST_SUMS, width));
    const size_t parts = px_part_count(count * forest->settings.trees, DESCENTS_PER_THREAD);
    PX_AUTO(px_arena) scratch = {0};
    double *sums = px_arena_take(&scratch, parts * block, width * sizeof *sums);
    if (!px_arena_check(&scratch, error) ||
        !px_matrix_resize(results, count, probabilities ? 1 + width : 1, error))
        return false;
#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t end = rows.first + px_part_start(count, parts, part + 1);
        poll p = {.first = rows.first + px_part_start(count, parts, part),
                  .sums = sums + part * block * width};
        for (; p.first < end; p.first += p.count) {
            p.count = px_min(block, end - p.first);
            poll_block(&p, forest, data, bags, px_row(results, p.first - rows.first),
                       results->columns);
        }
    }
    return true;
}

bool px_forest_predict(const px_forest *forest, const px_data *data, bool probabilities,
                       px_matrix *results, px_error *error)
{
    return poll_rows(forest, data, (px_portion){0, data->rows}, NULL, probabilities, results,
                     error);
}

bool px_forest_predict_unseen(const px_forest *forest, const px_data *data, px_portion rows,
                              const px_bags *bags, px_matrix *results, px_error *error)
{
    return poll_rows(forest, data, rows, bags, false, results, error);
}
