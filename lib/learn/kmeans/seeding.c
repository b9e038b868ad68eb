#include "learn/kmeans/seeding.h"

bool px_check_distinct_rows(const px_space *space, px_centres *centres, px_error *error)
{
    size_t found = 0;
    for (size_t row = 0; row < space->rows && found < centres->count; row++) {
        size_t c = 0;
        while (c < found && px_squared_gap(&space->ruler, row, centres->landmarks[c]) > 0)
            c++;
        if (c == found)
            px_centres_place(centres, found++, space, row);
    }
    return found == centres->count ||
           px_fail(error, "%zu clusters are too many for only %zu distinct row%s; ask for fewer",
                   centres->count, found, px_plural(found));
}

typedef struct {
    const px_space *space;
    const double *weights;
    px_centres draws;
    double *nearest;    /* each row's squared distance to the centres so far */
    double *cumulative; /* of those, weighted */
    double *outcomes;   /* what `nearest` would become: all rows for each draw in turn */
    double *potentials; /* for each block and draw, the weighted sum of those */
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
            if (!(square > TRUSTED * px_leeway(s->space, squares)))
                square = px_squared_gap(&s->space->ruler, row, s->draws.landmarks[d]);
            square = square < s->nearest[row] ? square : s->nearest[row];
            s->outcomes[d * s->space->rows + row] = square;
            potential += s->weights ? s->weights[row] * square : square;
        }
        s->potentials[first / PX_TABLEAU_BLOCK * draws + d] = potential;
    }
}

static size_t draw_row(const seeding *s, px_random *random)
{
    size_t low = 0, high = s->space->rows - 1;
    const double mark = px_random_unit(random) * s->cumulative[high];
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (s->cumulative[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static size_t best_draw(const seeding *s)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t d = 0; d < s->draws.count; d++) {
        double potential = 0;
        for (size_t block = 0; block * PX_TABLEAU_BLOCK < s->space->rows; block++)
            potential += s->potentials[block * s->draws.count + d];
        if (potential < least) {
            least = potential;
            best = d;
        }
    }
    return best;
}

bool px_seed_centres(const px_space *space, const double *weights, px_random random,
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
                     PX_NEW(&scratch, double, px_divide_up(rows, PX_TABLEAU_BLOCK) * draws)};
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        s.nearest[row] = INFINITY;
    for (size_t c = 0; c < centres->count; c++) {
        double sum = 0;
        for (size_t row = 0; row < rows; row++)
            s.cumulative[row] = sum += (weights ? weights[row] : 1) * (c > 0 ? s.nearest[row] : 1);
        s.draws.count = c > 0 ? draws : 1;
        for (size_t d = 0; d < s.draws.count; d++)
            px_centres_place(&s.draws, d, space, draw_row(&s, &random));
        px_centres_settle(&s.draws, space);
        if (!px_tableau_pass(space->tableau, s.draws.factor, s.draws.count, try_draws, &s, NULL,
                             error))
            return false;
        const size_t best = best_draw(&s);
        memcpy(centres->values + c * columns, s.draws.values + best * columns,
               columns * sizeof(double));
        memcpy(s.nearest, s.outcomes + best * rows, rows * sizeof *s.nearest);
    }
    return true;
}
