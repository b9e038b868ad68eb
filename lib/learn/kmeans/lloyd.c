#include "learn/kmeans/lloyd.h"

#include "base/threads.h"
#include "compute/algebra/pooling.h"
#include "compute/algebra/shares.h"
#include "learn/kmeans/anchors.h"

enum { MOST_VECTORS = 8, VALUES_PER_VECTOR = 16 };

typedef struct {
    const px_kmeans_space *space;
    const double *weights;
    px_centres *centres;
    px_labelling now;
    px_anchors anchors;

    uint32_t *summed;       /* the cluster in whose sums each row is, or PX_NO_CENTRE */
    double *sums, *changes; /* for each cluster: its features less its anchors, and its weight */
    uint64_t *members;      /* on all ranks */
    uint64_t *arrivals;     /* less the departures, for each cluster; and then all of them */
    bool has_changed;       /* any row, on any rank */
    double *moves;

    uint32_t *picks; /* the rows in doubt, and then those that have changed */
    size_t pick_count;
    bool *doubtful;
    double *squares;
} lloyd;

static void pick_changed(lloyd *l)
{
    size_t changed = 0;
    for (size_t i = 0; i < l->pick_count; i++) {
        const uint32_t row = l->picks[changed] = l->picks[i];
        changed += l->now.labels[row] != l->summed[row];
    }
    l->pick_count = changed;
}

/* Counts the changed rows in their new clusters. A loss wraps round, and is right in the end. */
static bool count_members(lloyd *l, px_error *error)
{
    const size_t count = l->centres->count;
    memset(l->arrivals, 0, count * sizeof *l->arrivals);
    l->arrivals[count] = l->pick_count;
    for (size_t i = 0; i < l->pick_count; i++) {
        const uint32_t row = l->picks[i];
        l->arrivals[l->now.labels[row]]++;
        if (l->summed[row] != PX_NO_CENTRE)
            l->arrivals[l->summed[row]]--;
    }
    if (!px_cluster_add_counts(l->space->cluster, l->arrivals, count + 1, error))
        return false;
    for (size_t c = 0; c < count; c++)
        l->members[c] += l->arrivals[c];
    l->has_changed = l->arrivals[count] > 0;
    return true;
}

static void forget_sums(lloyd *l)
{
    memset(l->sums, 0, l->centres->count * (l->space->columns + 1) * sizeof *l->sums);
    l->pick_count = l->space->rows;
    for (uint32_t row = 0; row < l->space->rows; row++) {
        l->picks[row] = row;
        l->summed[row] = PX_NO_CENTRE;
    }
}

/* Gives the cluster the first of the farthest rows that are not alone. */
static bool fill_cluster(lloyd *l, uint32_t c, px_error *error)
{
    px_cluster *cluster = l->space->cluster;
    uint32_t *labels = l->now.labels, donor = 0;
    size_t farthest = 0, holder;
    double square = -1;
    for (size_t row = 0; row < l->space->rows; row++)
        if (l->members[labels[row]] > 1 && l->squares[row] > square) {
            square = l->squares[row];
            farthest = row;
        }
    if (!px_pool_winners(cluster, &square, 1, &holder, error))
        return false;
    if (holder == px_own_rank(cluster)) {
        donor = labels[farthest];
        labels[farthest] = c;
        l->now.uppers[farthest] = INFINITY;
    }
    if (!px_cluster_broadcast(cluster, holder, &donor, sizeof donor, error))
        return false;
    l->members[donor]--;
    l->members[c]++;
    return true;
}

static bool fill_empty_clusters(lloyd *l, bool *filled, px_error *error)
{
    *filled = false;
    for (uint32_t c = 0; c < l->centres->count; c++) {
        if (l->members[c] > 0)
            continue;
        if (!*filled)
            px_measure_rows(l->space, l->centres->landmarks, l->now.labels, l->squares);
        *filled = true;
        if (!fill_cluster(l, c, error))
            return false;
    }
    return true;
}

static void add_to_cluster(const lloyd *l, size_t row, size_t cluster, double sign, double *sums)
{
    const size_t columns = l->space->columns;
    const double weight = l->weights ? sign * l->weights[row] : sign;
    sums += cluster * (columns + 1);
    px_add_about_anchor(&l->anchors, l->space, row, cluster, weight, sums);
    sums[columns] += weight;
}

static void add_changes(const void *context, px_share share)
{
    const lloyd *l = context;
    for (size_t i = share.first; i < share.end; i++) {
        const uint32_t row = l->picks[i];
        px_prefetch_row(&l->space->ruler, l->picks[px_min(i + 2, share.end - 1)]);
        if (l->summed[row] != PX_NO_CENTRE)
            add_to_cluster(l, row, l->summed[row], -1, share.sums);
        add_to_cluster(l, row, l->summed[row] = l->now.labels[row], 1, share.sums);
    }
}

/* Whichever way rounds less. */
static double mean_of(double anchor, double sum, double weight)
{
    const double gap = sum / weight;
    return 2 * fabs(gap) < fabs(anchor) ? anchor + gap : (anchor * weight + sum) / weight;
}

static bool move_centres(lloyd *l, px_error *error)
{
    enum { COST_OF_VALUE = 32 };
    const px_centring *centring = l->space->centring;
    const size_t columns = l->space->columns, count = l->centres->count;
    const px_row_sum sum = {.rows = l->pick_count,
                            .size = count * (columns + 1),
                            .row_cost = COST_OF_VALUE * px_values_per_row(&l->space->ruler.raw),
                            .add = add_changes,
                            .context = l};
    if (!px_sum_rows(&sum, l->changes, error) ||
        !px_cluster_add(l->space->cluster, l->changes, sum.size, error))
        return false;
    for (size_t i = 0; i < sum.size; i++)
        l->sums[i] += l->changes[i];
    for (size_t c = 0; c < count; c++) {
        const double *sums = l->sums + c * (columns + 1);
        double *centre = l->centres->values + c * columns, square = 0;
        for (size_t j = 0; j < columns; j++) {
            const double mean = mean_of(l->anchors.values[c * columns + j], sums[j], sums[columns]);
            const double step = (mean - centre[j]) * centring->scales[j];
            square += step * step;
            centre[j] = mean;
        }
        l->moves[c] = sqrt(square);
    }
    return true;
}

static void find_group_moves(const lloyd *l, px_bounds *moves)
{
    const size_t count = l->centres->count, groups = l->now.vectors * PX_BOUND_LANES;
    for (size_t g = 0; g < groups; g++) {
        double move = 0;
        for (size_t c = px_part_start(count, groups, g); c < px_part_start(count, groups, g + 1);
             c++)
            move = fmax(move, l->moves[c]);
        moves[g / PX_BOUND_LANES][g % PX_BOUND_LANES] = (float)(move * (1 + PX_BOUND_MARGIN));
    }
}

/* Loosens the bounds by how far the centres have moved. */
static void pick_doubtful(lloyd *l)
{
    typedef int32_t verdicts __attribute__((vector_size(sizeof(px_bounds))));
    const size_t rows = l->space->rows, vectors = l->now.vectors;
    px_bounds moves[MOST_VECTORS] = {0};
    find_group_moves(l, moves);
#pragma omp parallel for num_threads(px_kmeans_space_threads(l->space, PX_BOUND_LANES *vectors))
    for (size_t row = 0; row < rows; row++) {
        const double upper = l->now.uppers[row] += l->moves[l->now.labels[row]];
        const float limit = (float)(upper * (1 + PX_BOUND_MARGIN));
        px_bounds *lowers = l->now.lowers + row * vectors;
        verdicts safe = ~(verdicts){0};
        for (size_t v = 0; v < vectors; v++) {
            lowers[v] = (lowers[v] - moves[v]) * (float)(1 - PX_BOUND_MARGIN);
            safe &= lowers[v] > limit;
        }
        l->doubtful[row] = !(safe[0] & safe[1] & safe[2] & safe[3]);
    }
    size_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        l->picks[count] = row;
        count += l->doubtful[row];
    }
    l->pick_count = count;
}

/* Assigns the picked rows, and keeps those that change. */
static bool reassign(lloyd *l, px_error *error)
{
    px_centres_settle(l->centres, l->space);
    if (!px_assign(l->space, l->centres, l->picks, l->pick_count, &l->now, error))
        return false;
    for (size_t i = 0; i < l->pick_count; i++)
        if (l->now.labels[l->picks[i]] == PX_NO_CENTRE)
            return px_fail(error, "the distances to the centres overflow; use other units");
    pick_changed(l);
    return count_members(l, error);
}

static bool iterate(lloyd *l, size_t limit, px_lloyd_end *end, px_error *error)
{
    /* Sums of bytes are exact. Others gather rounding as rows come and go, so the last are fresh.
     */
    const bool exact = l->space->ruler.raw.value_size == 1 && !l->weights;
    *end = (px_lloyd_end){0};
    forget_sums(l);
    if (!reassign(l, error))
        return false;
    while (!end->converged && end->iterations < limit) {
        const bool is_first = end->iterations == 0;
        const bool is_last = !l->has_changed || ++end->iterations == limit;
        bool filled;
        if (!fill_empty_clusters(l, &filled, error))
            return false;
        const bool fresh = filled || l->weights || is_first || (is_last && !exact);
        if (fresh) {
            forget_sums(l);
            if (!px_choose_anchors(&l->anchors, l->space, l->weights, l->now.labels, error))
                return false;
        }
        if (!move_centres(l, error))
            return false;
        pick_doubtful(l);
        if (!reassign(l, error))
            return false;
        end->converged = !l->has_changed && (exact || fresh);
    }
    return true;
}

bool px_lloyd(const px_kmeans_space *space, const double *weights, size_t limit,
              px_centres *centres, uint32_t *labels, px_lloyd_end *end, px_error *error)
{
    const size_t rows = space->rows, count = centres->count, size = count * (space->columns + 1);
    const size_t affordable = px_divide_up(px_values_per_row(&space->ruler.raw), VALUES_PER_VECTOR);
    const size_t vectors =
        px_min(px_min(px_divide_up(count, PX_BOUND_LANES), MOST_VECTORS), affordable);
    PX_AUTO(px_arena) scratch = {0};
    lloyd l = {.space = space,
               .weights = weights,
               .centres = centres,
               .now = {labels, vectors, PX_NEW(&scratch, double, rows),
                       PX_NEW(&scratch, px_bounds, rows * vectors)},
               .anchors = px_anchors_new(count, space, &scratch),
               .summed = PX_NEW(&scratch, uint32_t, rows),
               .sums = PX_NEW(&scratch, double, size),
               .changes = PX_NEW(&scratch, double, size),
               .members = PX_NEW(&scratch, uint64_t, count),
               .arrivals = PX_NEW(&scratch, uint64_t, count + 1),
               .moves = PX_NEW(&scratch, double, count),
               .picks = PX_NEW(&scratch, uint32_t, rows),
               .doubtful = PX_NEW(&scratch, bool, rows),
               .squares = PX_NEW(&scratch, double, rows)};
    if (!px_arena_check(&scratch, error) || !iterate(&l, limit, end, error))
        return false;
    px_measure_rows(space, centres->landmarks, labels, l.squares);
    for (size_t row = 0; row < rows; row++)
        end->inertia += weights ? weights[row] * l.squares[row] : l.squares[row];
    return px_cluster_add(space->cluster, &end->inertia, 1, error);
}
