#include "mcou/evolution/breed.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"

enum { GENES_PER_THREAD = 4096, MUTATION_ATTEMPTS = 8 };

static const double LINE_SHARE = 0.25; /* of the pairs */

typedef struct {
    const px_factors *variables;
    const px_matrix *parents;
    const double *fitness;
    px_random random;
} breeder;

/* The distribution index 15 needs only square roots, which round alike on every machine. */
static double sixteenth_root(double value)
{
    return sqrt(sqrt(sqrt(sqrt(value))));
}

/* A variable with levels is varied by their numbers, so that gaps in a list do not matter. */
static double gene_of(const px_factor *variable, double value)
{
    return variable->levels > 0 ? (double)px_factor_level(variable, value) : value;
}

/* Clamping, not redrawing, is what lets a child land exactly on a bound, where optima often are. */
static double value_of(const px_factor *variable, double gene)
{
    if (variable->levels == 0)
        return px_clamp(gene, variable->low, variable->high);
    return px_factor_level_value(variable,
                                 (size_t)round(px_clamp(gene, 0, (double)variable->levels - 1)));
}

static const double *hold_tournament(breeder *b)
{
    const size_t first = px_random_below(&b->random, b->parents->rows);
    const size_t second = px_random_below(&b->random, b->parents->rows);
    const bool first_wins = b->fitness[first] >= b->fitness[second] || isnan(b->fitness[second]);
    return px_row(b->parents, first_wins ? first : second);
}

/* SBX's spread factor, before the root that its distribution index takes of it. */
static double draw_spread(breeder *b)
{
    const double u = px_random_unit(&b->random);
    return u <= 0.5 ? 2 * u : 0.5 / (1 - u);
}

static void cross_variable(const px_factor *variable, double first, double second, double spread,
                           double *near_first, double *near_second)
{
    first = gene_of(variable, first);
    second = gene_of(variable, second);
    const double half = (second - first) / 2, middle = first + half;
    *near_first = value_of(variable, middle - spread * half);
    *near_second = value_of(variable, middle + spread * half);
}

/* Each variable is crossed or not, and goes to either child, by the toss of a coin. */
static void cross_each_variable(breeder *b, const double *const parents[2],
                                double *const children[2])
{
    for (size_t j = 0; j < b->variables->count; j++) {
        const uint64_t coins = px_random_bits(&b->random);
        const size_t side = coins >> 1 & 1;
        children[0][j] = parents[0][j];
        children[1][j] = parents[1][j];
        if (coins & 1)
            cross_variable(&b->variables->items[j], parents[0][j], parents[1][j],
                           sixteenth_root(draw_spread(b)), &children[side][j],
                           &children[1 - side][j]);
    }
}

/*
 * One wide spread (index 1) for all variables keeps the children on the line through their
 * parents. That follows an active constraint, which separate steps would cross or leave.
 */
static void cross_along_line(breeder *b, const double *const parents[2], double *const children[2])
{
    const double spread = sqrt(draw_spread(b));
    for (size_t j = 0; j < b->variables->count; j++)
        cross_variable(&b->variables->items[j], parents[0][j], parents[1][j], spread,
                       &children[0][j], &children[1][j]);
}

static void mutate_variable(breeder *b, size_t j, double *child)
{
    const px_factor *variable = &b->variables->items[j];
    const double u = px_random_unit(&b->random);
    const double share = u < 0.5 ? sixteenth_root(2 * u) - 1 : 1 - sixteenth_root(2 - 2 * u);
    /* A step of less than one level would be rounded away. */
    const double step = variable->levels > 0
                            ? copysign(ceil(fabs(share) * (double)variable->levels), share)
                            : share * (variable->high - variable->low);
    child[j] = value_of(variable, gene_of(variable, child[j]) + step);
}

/* One variable on average, and at most half. A copy of a parent would waste an evaluation. */
static void mutate(breeder *b, const double *const parents[2], double *child)
{
    const size_t count = b->variables->count;
    for (size_t j = 0; j < count; j++)
        if (px_random_below(&b->random, px_max(count, 2)) == 0)
            mutate_variable(b, j, child);
    for (int attempt = 0; attempt < MUTATION_ATTEMPTS; attempt++) {
        if (!px_same_values(child, parents[0], count) && !px_same_values(child, parents[1], count))
            break;
        mutate_variable(b, px_random_below(&b->random, count), child);
    }
}

bool px_breed(const px_factors *variables, const px_matrix *parents, const double *fitness,
              size_t count, uint64_t seed, px_matrix *children, px_error *error)
{
    const size_t pairs = px_divide_up(count, 2);
    if (!px_matrix_resize(children, 2 * pairs, variables->count, error))
        return false;
    for (size_t i = 0; i < parents->rows * parents->columns; i++) {
        const double value = parents->values[i] + 0.0; /* a table has no -0 */
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        seed = px_random_bits(&(px_random){seed ^ bits});
    }

#pragma omp parallel for if (px_part_count(count * variables->count, GENES_PER_THREAD) > 1)
    for (size_t pair = 0; pair < pairs; pair++) {
        breeder b = {variables, parents, fitness, px_random_stream(seed, pair)};
        const double *mates[2];
        mates[0] = hold_tournament(&b);
        mates[1] = hold_tournament(&b);
        double *const twins[2] = {px_row(children, 2 * pair), px_row(children, 2 * pair + 1)};
        if (px_random_unit(&b.random) < LINE_SHARE)
            cross_along_line(&b, mates, twins);
        else
            cross_each_variable(&b, mates, twins);
        mutate(&b, mates, twins[0]);
        mutate(&b, mates, twins[1]);
    }
    children->rows = count;
    return true;
}

bool px_assess_fitness(const px_matrix *scores, px_compute *compute, double *fitness,
                       px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *counts = PX_NEW(&scratch, uint32_t, scores->rows);
    if (!px_arena_check(&scratch, error) || !px_count_dominators(scores, compute, counts, error))
        return false;
    for (size_t row = 0; row < scores->rows; row++)
        fitness[row] = px_fitness(counts[row], scores->rows, 1);
    return true;
}
