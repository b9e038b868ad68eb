#include "learn/kmeans/seeding.h"

#include "compute/algebra/pooling.h"

/* Adds this rank's new rows to those that have been found, until there are enough. */
static size_t collect_distinct(const px_kmeans_space *space, px_centres *centres, size_t found)
{
    for (size_t row = 0; row < space->rows && found < centres->count; row++) {
        size_t c = 0;
        while (c < found && px_squared_gap(&space->ruler, row, centres->landmarks[c]) > 0)
            c++;
        if (c == found)
            px_centres_place(centres, found++, space, row);
    }
    return found;
}

bool px_check_distinct_rows(const px_kmeans_space *space, px_centres *centres, px_error *error)
{
    px_cluster *cluster = space->cluster;
    size_t found = collect_distinct(space, centres, 0);
    bool suffice = found == centres->count;
    if (!px_cluster_any(cluster, &suffice, error))
        return false;
    /* It is rare that no rank has enough by itself. Then each goes on from the one before. */
    for (size_t rank = 0; !suffice && rank < px_rank_count(cluster); rank++) {
        if (rank > 0 && rank == px_own_rank(cluster)) {
            px_centres_settle(centres, space);
            found = collect_distinct(space, centres, found);
        }
        if (!px_cluster_broadcast(cluster, rank, &found, sizeof found, error) ||
            !px_cluster_broadcast(cluster, rank, centres->values,
                                  found * space->columns * sizeof(double), error))
            return false;
        suffice = found == centres->count;
    }
    return suffice ||
           px_fail(error, "%zu clusters are too many for only %zu distinct row%s; ask for fewer",
                   centres->count, found, px_plural(found));
}

typedef struct {
    const px_kmeans_space *space;
    const double *weights;
    px_centres draws;
    double *nearest;    /* each row's squared distance to the centres so far */
    double *cumulative; /* of those, weighted */
    double *outcomes;   /* what `nearest` would become: all rows for each draw in turn */
    double *potentials; /* for each block and draw, the weighted sum of those */
    double *totals;     /* of the potentials, for each draw */
    size_t *rows;       /* that have been drawn, as px_fetch_rows() takes them */
} seeding;

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a px_block_visitor */
static void try_draws(void *context, size_t first, size_t count, double *products)
{
    enum { TRUSTED = 100 }; /* leeways; a shorter distance is measured anew */
    const seeding *s = context;
    const size_t draws = s->draws.count;
    for (size_t d = 0; d < draws; d++) {
        double potential = 0;
        for (size_t row = first; row < first + count; row++) {
            const double squares = s->space->squares[row] + s->draws.squares[d];
            double square = squares - 2 * products[(row - first) * draws + d];
            if (!(square > TRUSTED * px_kmeans_space_leeway(s->space, squares)))
                square = px_squared_gap(&s->space->ruler, row, s->draws.landmarks[d]);
            square = square < s->nearest[row] ? square : s->nearest[row];
            s->outcomes[d * s->space->rows + row] = square;
            potential += s->weights ? s->weights[row] * square : square;
        }
        s->potentials[first / PX_TABLEAU_BLOCK * draws + d] = potential;
    }
}

/* The row in which the running sum passes the mark, or else the last; PX_NONE on other ranks. */
static size_t find_mark(const seeding *s, double earlier, double mark)
{
    if (s->space->rows == 0 || earlier > mark)
        return PX_NONE;
    size_t low = 0, high = s->space->rows - 1;
    if (earlier + s->cumulative[high] <= mark && !s->space->has_last_row)
        return PX_NONE;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (earlier + s->cumulative[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* A row's chance is its weight, times its squared distance to the centres if there are any. */
static bool draw_rows(seeding *s, bool is_first, px_random *random, px_error *error)
{
    double sum = 0;
    for (size_t row = 0; row < s->space->rows; row++)
        s->cumulative[row] = sum +=
            (s->weights ? s->weights[row] : 1) * (is_first ? 1 : s->nearest[row]);
    double earlier = sum, total;
    if (!px_pool_preceding(s->space->cluster, &earlier, 1, &total, error))
        return false;
    for (size_t d = 0; d < s->draws.count; d++)
        s->rows[d] = find_mark(s, earlier, px_random_unit(random) * total);
    if (!px_fetch_rows(s->space, s->rows, s->draws.count, s->draws.values, error))
        return false;
    px_centres_settle(&s->draws, s->space);
    return true;
}

static bool find_best_draw(const seeding *s, size_t *best, px_error *error)
{
    for (size_t d = 0; d < s->draws.count; d++) {
        double potential = 0;
        for (size_t block = 0; block * PX_TABLEAU_BLOCK < s->space->rows; block++)
            potential += s->potentials[block * s->draws.count + d];
        s->totals[d] = potential;
    }
    if (!px_cluster_add(s->space->cluster, s->totals, s->draws.count, error))
        return false;
    *best = 0;
    for (size_t d = 1; d < s->draws.count; d++)
        if (s->totals[d] < s->totals[*best])
            *best = d;
    return true;
}

bool px_seed_centres(const px_kmeans_space *space, const double *weights, px_random random,
                     px_centres *centres, px_error *error)
{
    const size_t rows = space->rows, columns = space->columns;
    const size_t draws = 2 + (size_t)log((double)centres->count);
    PX_AUTO(px_arena) scratch = {0};
    seeding s = {.space = space,
                 .weights = weights,
                 .draws = px_centres_new(draws, columns, &scratch),
                 .nearest = PX_NEW(&scratch, double, rows),
                 .cumulative = PX_NEW(&scratch, double, rows),
                 .outcomes = PX_NEW(&scratch, double, rows *draws),
                 .potentials =
                     PX_NEW(&scratch, double, px_divide_up(rows, PX_TABLEAU_BLOCK) * draws),
                 .totals = PX_NEW(&scratch, double, draws),
                 .rows = PX_NEW(&scratch, size_t, draws)};
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        s.nearest[row] = INFINITY;
    for (size_t c = 0; c < centres->count; c++) {
        size_t best;
        s.draws.count = c > 0 ? draws : 1;
        if (!draw_rows(&s, c == 0, &random, error) ||
            !px_tableau_pass(space->tableau, s.draws.factor, s.draws.count, try_draws, &s, NULL,
                             error) ||
            !find_best_draw(&s, &best, error))
            return false;
        memcpy(centres->values + c * columns, s.draws.values + best * columns,
               columns * sizeof(double));
        memcpy(s.nearest, s.outcomes + best * rows, rows * sizeof *s.nearest);
    }
    return true;
}
